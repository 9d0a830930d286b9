"""The ways to run a world: in a window, in a headset, or offscreen with the scripted visitor."""
