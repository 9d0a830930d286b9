"""Tracked hands that hold no controller, made to work as one."""
