"""What the keys and the mouse do about a list of replies."""

import pyglet  # not pyglet.window, whose import settles whether it uses a display

from passerby.app.menu.menu import Menu
from passerby.devices.desktop import Desktop
from passerby.ui.replies import ReplyChooser

HINT = "press a number, or aim and click"


class ReplyControls:
    """Handlers that pyglet calls before the wheel's. One that returns True hides the others."""

    def __init__(self, menu: Menu) -> None:
        self._menu = menu
        self._chooser = ReplyChooser()
        self._scrolled = 0.0

    def enter(self, desktop: Desktop, chooser: ReplyChooser) -> None:
        self._desktop = desktop
        self._chooser = chooser
        chooser.hint = HINT
        chooser.on_choice = desktop.reply

    @property
    def _is_listening(self) -> bool:
        """The menu and the wheel of gestures hide the list, and have the keys while they do."""
        if not self._chooser.count or self._menu.is_open:
            return False
        return not (self._desktop.performer.choosing or self._desktop.drawing)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = pyglet.window.key.symbol_string(symbol).removeprefix("NUM").removeprefix("_")
        if not self._is_listening:
            return False
        if name in ("ENTER", "RETURN"):
            return self._choose(self._chooser.hovered)
        return name.isdecimal() and self._choose(int(name) - 1)

    def on_mouse_scroll(self, x: int, y: int, right: float, up: float) -> bool:
        if not self._is_listening:
            return False
        self._scrolled -= up  # a trackpad sends a stream of fractions
        if abs(self._scrolled) >= 1:
            chooser = self._chooser
            step = 1 if self._scrolled > 0 else -1
            index = min(step, 0) if chooser.hovered is None else chooser.hovered + step
            chooser.hover(index % chooser.count)
            self._scrolled = 0.0
        return True

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> bool:
        if button != pyglet.window.mouse.LEFT or not self._is_listening:
            return False
        return not self._desktop.performer.aiming and self._choose(self._chooser.hovered)

    def _choose(self, index: int | None) -> bool:
        """Give a reply, and return whether there was such a one."""
        if index is None or not 0 <= index < self._chooser.count:
            return False
        self._chooser.choose(index)
        return True
