"""Real keys, for whichever of the menu's pages wants text."""

from functools import partial

import pyglet  # not pyglet.window, whose import settles whether it uses a display

from passerby.app.menu.menu import Menu


class TextInput:
    """Handlers for typing. pyglet calls them before those of the window's other controls."""

    def __init__(self, menu: Menu) -> None:
        self._menu = menu

    def on_text(self, text: str) -> None:
        if (page := self._menu.text_page) and page.keyboard and text.isprintable():
            page.act(partial(page.keyboard.type, text))

    def on_text_motion(self, motion: int) -> None:
        page = self._menu.text_page
        if page and page.keyboard and motion == pyglet.window.key.MOTION_BACKSPACE:
            page.act(page.keyboard.backspace)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """Whether the key was taken as text, and so must not do what it otherwise does."""
        page = self._menu.text_page
        key = pyglet.window.key
        if not (page and page.keyboard):
            return False
        if symbol in (key.ENTER, key.NUM_ENTER):
            page.act(page.go_on)
        return symbol != key.ESCAPE and not modifiers & key.MOD_ACCEL
