"""Real keys, for whichever of the recorder's pages wants text."""

from functools import partial

from passerby.app.menu import Menu


class Typist:
    """pyglet calls the methods named `on_...`, before those of the window's other controls."""

    def __init__(self, menu: Menu) -> None:
        # Not at the top: importing pyglet.window settles whether it uses a display.
        from pyglet.window import key

        self._menu, self._key = menu, key

    def on_text(self, text: str) -> None:
        if (recorder := self._menu.recording) and recorder.keyboard and text.isprintable():
            recorder.act(partial(recorder.keyboard.type, text))

    def on_text_motion(self, motion: int) -> None:
        recorder = self._menu.recording
        if recorder and recorder.keyboard and motion == self._key.MOTION_BACKSPACE:
            recorder.act(recorder.keyboard.rub_out)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        """True keeps a letter from doing what it otherwise does."""
        recorder, key = self._menu.recording, self._key
        if not (recorder and recorder.keyboard):
            return False
        if symbol in (key.ENTER, key.NUM_ENTER):
            recorder.act(recorder.go_on)
        return symbol != key.ESCAPE and not modifiers & key.MOD_ACCEL
