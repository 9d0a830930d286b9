"""Rows that set one value each: a slider, swatches of colour, or a choice to step through."""

from collections.abc import Callable, Sequence
from functools import partial

from passerby.ui.forms import BODY, GAP, LABEL_WIDTH, TEXT_SIZE, Button, FormBody, spread
from passerby.ui.shapes import GOLD, GREY, INK, WHITE, Box, plate, text

STEP, HEIGHT = 46, 40
NOTCHES = 11
"""A slider moves by notches, since a controller's ray is too unsteady to drag with."""


class ValueRows:
    """Builds a form's `body`, a row at a time."""

    def __init__(self) -> None:
        self.body = FormBody([], [])
        self._rows = 0

    def slider(self, label: str, share: float, choose: Callable[[float], None]) -> None:
        last = NOTCHES - 1
        at = round(share * last)
        row = self._row(label)
        notches = [Button("", partial(choose, k / last), k == at) for k in range(NOTCHES)]
        for k, (box, _) in enumerate(self._add(notches, row)):
            size = 6 + 2 * k
            ink = INK if k == at else GOLD if k < at else GREY
            bar = Box(box.left + box.width / 2 - 3, box.top + (HEIGHT - size) / 2, 6, size)
            self.body.shapes.append(plate(bar, 3, ink))

    def swatches(
        self, label: str, colours: Sequence[str], now: str, choose: Callable[[str], None]
    ) -> None:
        """Add a row of colours, which are written as "#rrggbb"."""
        buttons = [Button("", partial(choose, colour), colour == now.lower()) for colour in colours]
        for colour, (box, _) in zip(colours, self._add(buttons, self._row(label)), strict=True):
            red, green, blue = bytes.fromhex(colour[1:])
            patch = Box(box.left + 4, box.top + 4, box.width - 8, box.height - 8)
            self.body.shapes.append(plate(patch, 7, (red, green, blue, 255)))

    def stepper(self, label: str, now: str, step: Callable[[int], None], *more: Button) -> None:
        left, top, width, _ = self._row(label)
        if more:
            width -= 130 + GAP
            self._add(more, Box(left + width + GAP, top, 130, HEIGHT))
        self._add([Button("<", partial(step, -1))], Box(left, top, 80, HEIGHT))
        self._add([Button(">", partial(step, 1))], Box(left + width - 80, top, 80, HEIGHT))
        middle = left + width / 2, top + HEIGHT / 2
        self.body.shapes.append(text(now, *middle, TEXT_SIZE, WHITE, align=0.5))

    def buttons(self, label: str, buttons: Sequence[Button]) -> None:
        self._add(buttons, self._row(label))

    def _row(self, label: str) -> Box:
        top = BODY.top + STEP * self._rows
        self._rows += 1
        self.body.shapes.append(text(label, BODY.left, top + HEIGHT / 2, TEXT_SIZE, GREY))
        return Box(BODY.left + LABEL_WIDTH, top, BODY.width - LABEL_WIDTH, HEIGHT)

    def _add(self, buttons: Sequence[Button], box: Box) -> list[tuple[Box, Button]]:
        self.body.buttons.extend(placed := spread(buttons, box))
        return placed
