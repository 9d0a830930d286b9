"""Draws snapshots with OpenGL 3.3."""
