"""Draws the place: terrain, buildings, props and world events."""
