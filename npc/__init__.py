"""Attention, gaze, personalities, actions and the animator. `worlds` drives this package."""
