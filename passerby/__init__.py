"""The application: everything that touches a window, a device or the clock."""
