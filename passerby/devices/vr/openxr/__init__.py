"""A headset, its controllers and bare hands through OpenXR."""
