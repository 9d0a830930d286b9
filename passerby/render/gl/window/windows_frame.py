"""The title bar and edges of a window on Windows, worked without holding up the program.

Left to itself, Windows follows a press on any of them in a loop of its own, which returns only on
release. A headset would get no frames meanwhile.
"""

from collections.abc import Callable
from ctypes import byref, c_int16
from ctypes.wintypes import POINT, RECT
from typing import NamedTuple

from pyglet.libs.win32 import _user32, constants

SIDES = {
    constants.HTCAPTION: ("left", "top", "right", "bottom"),
    constants.HTLEFT: ("left",),
    constants.HTRIGHT: ("right",),
    constants.HTTOP: ("top",),
    constants.HTBOTTOM: ("bottom",),
    constants.HTTOPLEFT: ("top", "left"),
    constants.HTTOPRIGHT: ("top", "right"),
    constants.HTBOTTOMLEFT: ("bottom", "left"),
    constants.HTBOTTOMRIGHT: ("bottom", "right"),
}
"""The sides that move with each part of the frame."""
BUTTONS = {
    constants.HTCLOSE: constants.SC_CLOSE,
    constants.HTMINBUTTON: constants.SC_MINIMIZE,
    constants.HTMAXBUTTON: constants.SC_MAXIMIZE,
}
LOOPING = (constants.SC_MOVE, constants.SC_SIZE, constants.SC_KEYMENU, constants.SC_MOUSEMENU)
"""The system's commands that run such a loop."""
SMALLEST = 160
"""Pixels each way, which leaves a title bar to take hold of."""


class Drag(NamedTuple):
    """A press on the frame that is still held."""

    sides: tuple[str, ...]
    cursor: POINT
    """Where the cursor was at the press."""
    bounds: RECT
    """Where the window was."""


class WindowFrame:
    """Handlers of the frame's messages. As in pyglet, one that returns None passes it on."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self._drag: Drag | None = None
        self._pressed: int | None = None

    def handlers(self) -> dict[int, Callable[[int, int, int], int | None]]:
        return {
            constants.WM_NCLBUTTONDOWN: self._press,
            constants.WM_NCLBUTTONUP: self._release,
            constants.WM_SYSCOMMAND: self._command,
            constants.WM_NCRBUTTONDOWN: self._ignore,
            constants.WM_CONTEXTMENU: self._ignore,
        }

    def follow_mouse(self) -> None:
        """Move or size the window, if it is being dragged."""
        if self._drag is None:
            return
        if _user32.GetKeyState(constants.VK_LBUTTON) >= 0:
            self._drag = None
            _user32.ReleaseCapture()
            return
        sides, start, before = self._drag
        cursor, bounds = _cursor(), RECT.from_buffer_copy(before)
        for side in sides:
            shift = cursor.x - start.x if side in ("left", "right") else cursor.y - start.y
            setattr(bounds, side, getattr(before, side) + shift)
        size = bounds.right - bounds.left, bounds.bottom - bounds.top
        if min(size) >= min(SMALLEST, before.right - before.left, before.bottom - before.top):
            flags = constants.SWP_NOZORDER
            _user32.SetWindowPos(self._handle, None, bounds.left, bounds.top, *size, flags)

    def _press(self, message: int, part: int, position: int) -> int:
        self._pressed = part
        _user32.SetForegroundWindow(self._handle)
        if part in SIDES and not _user32.IsZoomed(self._handle):
            bounds = RECT()
            _user32.GetWindowRect(self._handle, byref(bounds))
            # Not where the cursor is now: the press may have waited a frame to be read.
            pressed_at = POINT(c_int16(position).value, c_int16(position >> 16).value)
            self._drag = Drag(SIDES[part], pressed_at, bounds)
            _user32.SetCapture(self._handle)  # or a release outside the window would go unseen
        return 0

    def _release(self, message: int, part: int, position: int) -> int:
        if part == self._pressed and (command := BUTTONS.get(part)):
            if command == constants.SC_MAXIMIZE and _user32.IsZoomed(self._handle):
                command = constants.SC_RESTORE
            _user32.PostMessageW(self._handle, constants.WM_SYSCOMMAND, command, 0)
        self._pressed = None
        return 0

    def _command(self, message: int, command: int, position: int) -> int | None:
        return 0 if command & 0xFFF0 in LOOPING else None  # the low bits are Windows' own

    def _ignore(self, message: int, part: int, position: int) -> int:
        return 0


def _cursor() -> POINT:
    cursor = POINT()
    _user32.GetCursorPos(byref(cursor))
    return cursor
