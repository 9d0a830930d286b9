"""Draws what is shown over the world: panels, lines and the HUD."""
