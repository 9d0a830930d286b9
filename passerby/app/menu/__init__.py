"""The menu's pages, which the desktop and the headset both show."""
