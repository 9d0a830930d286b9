"""What NPCs notice: a user's gaze, calls and touch, each other's glances, and world events."""
