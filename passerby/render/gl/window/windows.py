"""The window on Windows."""

from typing import Any

from pyglet import gl
from pyglet.libs.win32 import _user32, constants
from pyglet.window.win32 import Win32EventHandler

from passerby.render.gl.window.base import Window, us_symbol
from passerby.render.gl.window.windows_frame import WindowFrame

MAPVK_VSC_TO_VK = 1


class WindowsWindow(Window):
    _scan_code = 0
    _frame: WindowFrame | None = None

    def keep_running_while_dragged(self) -> None:
        self._frame = WindowFrame(self._hwnd)
        self._event_handlers.update(self._frame.handlers())

    def dispatch_events(self) -> None:
        super().dispatch_events()
        if self._frame:
            self._frame.follow_mouse()

    def set_vsync(self, vsync: bool) -> None:
        """pyglet leaves the pacing of a window to the compositor, and then does not wait for it."""
        super().set_vsync(vsync)
        self.context.set_vsync(self.vsync)

    def switch_to(self) -> None:
        """pyglet skips this if it believes its context current, though a VR runtime's may be."""
        gl.current_context = None
        super().switch_to()

    def dispatch_event(self, kind: str, *details: Any) -> None:
        if kind in ("on_key_press", "on_key_release"):
            self._layout_symbol, modifiers = details
            details = us_symbol(self._scan_code, self._layout_symbol), modifiers
        super().dispatch_event(kind, *details)

    @Win32EventHandler(constants.WM_KEYDOWN)
    @Win32EventHandler(constants.WM_KEYUP)
    @Win32EventHandler(constants.WM_SYSKEYDOWN)
    @Win32EventHandler(constants.WM_SYSKEYUP)
    def _event_key(self, message: int, virtual_key: int, flags: int) -> int | None:
        # With the ninth bit, which tells media keys from the letters whose codes they share.
        self._scan_code = flags >> 16 & 0x1FF
        try:
            return super()._event_key(message, virtual_key, flags)
        finally:
            self._scan_code = 0  # Shift is reported from elsewhere

    def _character_at(self, scan_code: int) -> int:
        virtual_key = _user32.MapVirtualKeyW(scan_code, MAPVK_VSC_TO_VK)
        return _user32.MapVirtualKeyW(virtual_key, constants.MAPVK_VK_TO_CHAR)
