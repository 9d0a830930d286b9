"""A headset and its controllers through OpenVR."""
