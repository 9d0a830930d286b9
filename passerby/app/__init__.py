"""The frame loop, its state, displays and menus, and the offscreen walk. Start at frame_loop.py."""
