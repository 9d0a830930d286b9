"""What NPCs do about what they perceive: personalities, triggers, steps and scripts."""
