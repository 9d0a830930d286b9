"""The window under X11."""

from contextlib import suppress
from typing import Any

import pyglet.display
from pyglet import gl
from pyglet.libs.x11 import xlib

from passerby.render.gl.window.base import Window, us_symbol

FIRST_KEYCODE = 8
"""X11's number for scan code 0."""
NEWER_VERSIONS = [(4, minor) for minor in range(6, -1, -1)]


class X11Window(Window):
    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__(size, _newest_context())

    def _event_text_symbol(self, event: Any) -> tuple[str | None, int]:
        text, symbol = super()._event_text_symbol(event)
        self._layout_symbol = symbol or 0
        return text, us_symbol(event.xkey.keycode - FIRST_KEYCODE, symbol)

    def _character_at(self, scan_code: int) -> int:
        return xlib.XKeycodeToKeysym(self._x_display, scan_code + FIRST_KEYCODE, 0)


def _newest_context() -> Any:
    """A context of OpenGL 4, or None for pyglet's 3.3.

    NVIDIA's driver gives just the version that is asked for, and VR runtimes want more than 3.3.
    """
    screen = pyglet.display.get_display().get_default_screen()
    for major, minor in NEWER_VERSIONS:
        wish = gl.Config(
            double_buffer=True, depth_size=24, major_version=major, minor_version=minor
        )
        with suppress(gl.ContextException, pyglet.window.NoSuchConfigException):
            return screen.get_best_config(wish).create_context(gl.current_context)
    return None
