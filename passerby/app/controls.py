"""What the keys and mouse buttons of the window do."""

from typing import Any

from passerby.devices.desktop import Desktop

HELP = (
    ("W A S D", "walk; Shift hurries"),
    ("Mouse", "look; hold someone's eye to stop them"),
    ("Right button", "hold it and draw a gesture:"),
    ("   ↔ ↔", "wave: side to side"),
    ("   ↕ ↕", "come here: up and down"),
    ("   V  R", "the letters, in one stroke"),
    ("Tab", "navmesh, routes and attention"),
    ("P", "save a picture"),
    ("H", "hide or show this card"),
    ("Esc", "free the mouse"),
    ("Ctrl+Q", "quit"),
)
HELD_KEYS = {
    "W": "forward",
    "UP": "forward",
    "S": "back",
    "DOWN": "back",
    "A": "left",
    "D": "right",
    "LEFT": "turn left",
    "RIGHT": "turn right",
    "LSHIFT": "hurry",
    "RSHIFT": "hurry",
}


class Controls:
    """pyglet calls the methods named `on_...`."""

    def __init__(self, window: Any, desktop: Desktop) -> None:
        # Not at the top: importing pyglet.window settles whether it uses a display.
        from pyglet.window import key, mouse

        self._key, self._mouse = key, mouse
        self._window, self._desktop = window, desktop
        self.shows_help, self.shows_overlay = True, False
        self.captured = self.wants_picture = self.quit = False
        window.push_handlers(self)

    def capture(self, captured: bool) -> None:
        self.captured = captured
        self._window.set_exclusive_mouse(captured)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = self._key.symbol_string(symbol)
        if name in HELD_KEYS:
            self._desktop.held.add(HELD_KEYS[name])
        elif name == "ESCAPE":
            self.capture(False)
        self.shows_overlay ^= name == "TAB" and not modifiers & self._key.MOD_ALT
        self.shows_help ^= name == "H"
        self.wants_picture |= name == "P"
        self.quit |= name == "Q" and bool(modifiers & self._key.MOD_ACCEL)
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._desktop.held.discard(HELD_KEYS.get(self._key.symbol_string(symbol), ""))

    def on_mouse_motion(self, x: int, y: int, dx: float, dy: float) -> None:
        if self.captured or self._desktop.drawing:
            self._desktop.move_mouse(dx, dy)

    def on_mouse_drag(self, x: int, y: int, dx: float, dy: float, *buttons: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == self._mouse.RIGHT:
            self._desktop.press()
        elif button == self._mouse.LEFT and not self.captured:
            self.capture(True)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == self._mouse.RIGHT:
            self._desktop.release()

    def on_activate(self) -> None:
        self._desktop.paused = False

    def on_deactivate(self) -> None:
        """Keys let go in another window would never be reported."""
        self._desktop.paused = True
        self._desktop.held.clear()
        self._desktop.release()

    def on_close(self) -> bool:
        self.quit = True
        return True
