"""The headset display, and the window that accompanies it."""
