"""Panels that are worked by pointing, with a mouse or a controller."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from passerby.panels.lettering import shortened, width_of
from passerby.panels.shapes import (
    CORAL,
    GOLD,
    GREY,
    INK,
    WHITE,
    Box,
    Ink,
    Panel,
    Shape,
    plate,
    text,
)

WIDTH, HEIGHT, PAD = 720, 620, 28
TEXT_SIZE = 19
BUTTON_HEIGHT, GAP = 44, 8
LABEL_WIDTH = 190
MOST_IN_A_LINE = 6
BACK: Ink = (24, 30, 38, 250)
BUTTON: Ink = (54, 64, 78, 255)
GLOW: Ink = (255, 255, 255, 56)


class Button(NamedTuple):
    label: str
    press: Callable[[], None]
    chosen: bool = False


class Row(NamedTuple):
    """A label, and beside it either buttons or words."""

    label: str
    buttons: Sequence[Button] = ()
    words: str = ""


class Form:
    """Always the same size, so that turning a page moves nothing from under the pointer."""

    def __init__(
        self,
        tabs: Sequence[Button],
        rows: Sequence[Row],
        footer: Sequence[Button],
        warning: str = "",
    ) -> None:
        self.buttons: list[tuple[Box, Button]] = []
        self._shapes: list[Shape] = [plate(Box(0, 0, WIDTH, HEIGHT), 22, BACK)]
        self._shapes.append(text("Passerby", PAD, PAD + BUTTON_HEIGHT / 2, 26, WHITE, bold=True))
        y = self._add_buttons(tabs, PAD + LABEL_WIDTH, PAD) + GAP
        self._shapes.append(plate(Box(PAD, y, WIDTH - 2 * PAD, 2), 1, BUTTON))
        y += 2 * GAP + 2
        for row in rows:
            y = self._add_choice(row, y) if row.buttons else self._add_words(row, y)
        bottom = HEIGHT - PAD - BUTTON_HEIGHT
        for k, line in enumerate(reversed(textwrap.wrap(warning, 68, max_lines=4))):
            self._shapes.append(text(line, PAD, bottom - 22 - 23 * k, 17, CORAL))
        self._add_buttons(footer, PAD, bottom)
        self.panel = Panel(WIDTH, HEIGHT, tuple(self._shapes))
        self._glows = [Panel(WIDTH, HEIGHT, (plate(box, 10, GLOW),)) for box, _ in self.buttons]

    def index_at(self, x: float, y: float) -> int | None:
        """Of the button under a point."""
        return next((k for k, (box, _) in enumerate(self.buttons) if box.holds(x, y)), None)

    def layers(self, hovered: int | None) -> tuple[Panel, ...]:
        """What to draw, from the back."""
        return (self.panel,) if hovered is None else (self.panel, self._glows[hovered])

    def _add_choice(self, row: Row, top: float) -> float:
        self._shapes.append(text(row.label, PAD, top + BUTTON_HEIGHT / 2, TEXT_SIZE, GREY))
        return self._add_buttons(row.buttons, PAD + LABEL_WIDTH, top)

    def _add_words(self, row: Row, top: float) -> float:
        step = 30
        self._shapes += [
            text(row.label, PAD, top + step / 2, TEXT_SIZE, GOLD, bold=True),
            text(row.words, PAD + LABEL_WIDTH, top + step / 2, TEXT_SIZE, WHITE),
        ]
        return top + step

    def _add_buttons(self, buttons: Sequence[Button], left: float, top: float) -> float:
        """Of equal width, on as many lines as they need. Returns where the next row starts."""
        room = WIDTH - PAD - left + GAP
        widest = max(width_of(button.label, TEXT_SIZE) for button in buttons) + 2 * GAP
        across = min(max(int(room // (widest + GAP)), 2), len(buttons), MOST_IN_A_LINE)
        width, step = room / across - GAP, BUTTON_HEIGHT + GAP
        for k, button in enumerate(buttons):
            line, column = divmod(k, across)
            box = Box(left + column * (width + GAP), top + line * step, width, BUTTON_HEIGHT)
            middle = box.left + width / 2, box.top + BUTTON_HEIGHT / 2
            words = shortened(button.label, TEXT_SIZE, width - 2 * GAP)
            self._shapes += [
                plate(box, 10, GOLD if button.chosen else BUTTON),
                text(words, *middle, TEXT_SIZE, INK if button.chosen else WHITE, align=0.5),
            ]
            self.buttons.append((box, button))
        return top + (line + 1) * step
