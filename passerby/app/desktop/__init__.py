"""The desktop display: a window, with keyboard and mouse."""
