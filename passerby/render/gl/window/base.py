"""What the window does on every system."""

from typing import Any

import pyglet.window
from pyglet import gl
from pyglet.window import key

ROWS = {0x02: "1234567890", 0x10: "QWERTYUIOP", 0x1E: "ASDFGHJKL;", 0x2C: "ZXCVBNM,./"}
"""The rows of a US keyboard, by the PC scan code of each one's first key."""
US_KEYS = {code: letter for first, row in ROWS.items() for code, letter in enumerate(row, first)}


def us_symbol(scan_code: int, otherwise: int) -> int:
    """pyglet's symbol for the key that a US keyboard has in that position."""
    return ord(US_KEYS[scan_code].lower()) if scan_code in US_KEYS else otherwise


class Window(pyglet.window.Window):  # type: ignore[misc]
    """A window whose key events name positions, as on a US keyboard. Typed text follows the layout.

    Ctrl+Q comes as `on_close`.
    """

    _layout_symbol = 0
    """What the layout calls the key of the latest event, where the system tells us."""

    def __init__(self, size: tuple[int, int], context: Any = None) -> None:
        super().__init__(*size, "Passerby", resizable=True, visible=False, context=context)

    def key_labels(self) -> dict[int, str]:
        """A table for `str.translate`, from US names to what this keyboard's keys have on them."""
        labels = {}
        for scan_code, character in US_KEYS.items():
            label = self._character_at(scan_code)
            # Layouts of other scripts have the US letters on their keys too, and all have digits.
            if 0x20 < label < 0x7F and not character.isdigit():
                labels[ord(character)] = chr(label).upper()
        return labels

    def keep_running_while_dragged(self) -> None:
        """Have `dispatch_events` return while the frame is held, as it does on most systems."""

    def flip(self) -> None:
        # With any other framebuffer bound at the swap, macOS shows nothing.
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        super().flip()

    def dispatch_event(self, kind: str, *details: Any) -> None:
        if kind == "on_key_press" and self._is_quit(*details):
            super().dispatch_event("on_close")
        else:
            super().dispatch_event(kind, *details)

    def _is_quit(self, symbol: int, modifiers: int) -> bool:
        """Whether it is Ctrl+Q: by the letter, or Ctrl+A would quit on a French keyboard."""
        is_latin = key.A <= self._layout_symbol <= key.Z
        letter = self._layout_symbol if is_latin else symbol
        # Windows reports AltGr as Ctrl with Alt, and on a German keyboard AltGr+Q types "@".
        return letter == key.Q and modifiers & (key.MOD_CTRL | key.MOD_ALT) == key.MOD_CTRL

    def _character_at(self, scan_code: int) -> int:
        """The code point that the key types, or 0 if that is not known."""
        return 0
