"""How NPCs move their bodies: clips, feet, gaze and face."""
