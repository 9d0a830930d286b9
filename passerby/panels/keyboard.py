"""A line of text, typed on real keys or by pointing at drawn ones."""

from collections.abc import Callable
from functools import partial

from passerby.panels.forms import BODY, BUTTON_HEIGHT, CORNER, GAP, TEXT_SIZE, WELL, Body, Button
from passerby.panels.lettering import width_of
from passerby.panels.shapes import GOLD, GREY, WHITE, Box, plate, text

KEYS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm")
PUNCTUATION = "'.,!?"
FIELD_SIZE = 24


class Keyboard:
    def __init__(self, longest: int, allows: Callable[[str], bool], *, sentences: bool) -> None:
        """With `sentences`, drawn keys give a capital where one begins."""
        self.text, self._longest, self._allows, self._sentences = "", longest, allows, sentences

    def type(self, typed: str) -> None:
        self.text = (self.text + "".join(filter(self._allows, typed))).lstrip()[: self._longest]

    def rub_out(self) -> None:
        self.text = self.text[:-1]

    def body(self, prompt: str) -> Body:
        field, shown = Box(BODY.left, BODY.top, BODY.width, 56), self.text
        while width_of(shown, FIELD_SIZE) > field.width - 40:
            shown = "…" + shown[2:]
        middle, caret = field.top + field.height / 2, field.left + 16 + width_of(shown, FIELD_SIZE)
        body = Body(
            [plate(field, CORNER, WELL), plate(Box(caret, middle - 15, 2, 30), 1, GOLD)], []
        )
        body.shapes.append(
            text(shown, field.left + 14, middle, FIELD_SIZE, WHITE)
            if shown
            else text(prompt, field.left + 28, middle, TEXT_SIZE, GREY)
        )
        lines = [[(self._key(key), 1) for key in keys] for keys in KEYS]
        marks = [(self._key(key), 1) for key in PUNCTUATION if self._allows(key)]
        lines[-1].append((Button("Delete", self.rub_out), 3))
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
