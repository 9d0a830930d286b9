"""The two ways to run a world: in a window, or offscreen with the scripted visitor."""
