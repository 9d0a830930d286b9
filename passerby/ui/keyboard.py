"""A line of text, typed on real keys or by pointing at drawn ones."""

from collections.abc import Callable
from functools import partial

from passerby.ui.forms import BODY, BUTTON_HEIGHT, CORNER, GAP, INSET, TEXT_SIZE, Button, FormBody
from passerby.ui.shapes import GOLD, GREY, WHITE, Box, plate, text
from passerby.ui.text import width_of

KEYS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm")
PUNCTUATION = "'.,!?"
FIELD_SIZE = 24


class Keyboard:
    """A text field with drawn keys. With `sentences`, they give a capital where one begins."""

    def __init__(self, longest: int, allows: Callable[[str], bool], *, sentences: bool) -> None:
        self.text = ""
        self._longest = longest
        self._allows = allows
        self._sentences = sentences

    def type(self, typed: str) -> None:
        self.text = (self.text + "".join(filter(self._allows, typed))).lstrip()[: self._longest]

    def backspace(self) -> None:
        self.text = self.text[:-1]

    def body(self, prompt: str) -> FormBody:
        field = Box(BODY.left, BODY.top, BODY.width, 56)
        shown = self.text
        while width_of(shown, FIELD_SIZE) > field.width - 40:
            shown = "…" + shown[2:]
        middle = field.top + field.height / 2
        caret = Box(field.left + 16 + width_of(shown, FIELD_SIZE), middle - 15, 2, 30)
        if shown:
            words = text(shown, field.left + 14, middle, FIELD_SIZE, WHITE)
        else:
            words = text(prompt, field.left + 28, middle, TEXT_SIZE, GREY)
        body = FormBody([plate(field, CORNER, INSET), plate(caret, 1, GOLD), words], [])
        lines = [[(self._key(key), 1) for key in keys] for keys in KEYS]
        marks = [(self._key(key), 1) for key in PUNCTUATION if self._allows(key)]
        lines[-1].append((Button("Delete", self.backspace), 3))
        lines.append([(Button("Space", partial(self.type, " ")), 10 - len(marks)), *marks])
        step = (BODY.width + GAP) / 10
        for row, keys in enumerate(lines):
            left, top = BODY.left, field.top + field.height + 2 * GAP + row * (BUTTON_HEIGHT + GAP)
            for button, keys_wide in keys:
                body.buttons.append((Box(left, top, keys_wide * step - GAP, BUTTON_HEIGHT), button))
                left += keys_wide * step
        return body

    def _key(self, key: str) -> Button:
        begins = self._sentences and (not self.text or self.text[-2:] in (". ", "! ", "? "))
        key = key.upper() if begins else key
        return Button(key, partial(self.type, key))
