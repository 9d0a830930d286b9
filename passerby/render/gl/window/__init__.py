"""pyglet's window, made to behave alike on every system.

Import this only through `open_window`: importing `pyglet.window` settles whether it uses a display.
"""

import sys

import pyglet

from passerby.render.gl.window.base import Window


def create_window(size: tuple[int, int]) -> Window:
    """A hidden window of this system's kind."""
    if pyglet.options.headless:
        return Window(size)
    if sys.platform == "win32":
        from passerby.render.gl.window.windows import WindowsWindow as SystemWindow
    elif sys.platform == "darwin":
        from passerby.render.gl.window.macos import MacWindow as SystemWindow
    else:
        from passerby.render.gl.window.x11 import X11Window as SystemWindow
    return SystemWindow(size)
