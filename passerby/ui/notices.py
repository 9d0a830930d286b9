"""A card that says how an edit to the running world went, or gives a hint."""

import textwrap
from typing import NamedTuple

from passerby.ui.shapes import CORAL, DARK, GOLD, GREY, WHITE, Box, Panel, plate, text
from passerby.ui.text import cached_layout, shortened, width_of

COLUMNS, MOST_LINES, WIDEST_TITLE = 62, 7, 520
ADVICE_COLUMNS = 40
"""Few enough for the card to keep clear of the speech of someone in the middle of a screen."""


class Notice(NamedTuple):
    """A title, and under it either an error or advice."""

    title: str
    fault: str = ""
    advice: str = ""
    aside: str = ""
    """A last line, in grey."""


@cached_layout(16)
def notice_card(notice: Notice) -> Panel:
    size, pad, step = 15, 16, 22
    title = shortened(notice.title, size, WIDEST_TITLE, bold=True)
    lines = textwrap.wrap(notice.fault, COLUMNS, max_lines=MOST_LINES, placeholder=" …")
    lines += textwrap.wrap(notice.advice, ADVICE_COLUMNS)
    inked = [(line, WHITE) for line in lines] + [(notice.aside, GREY)] * bool(notice.aside)
    widths = [width_of(title, size, True), *(width_of(line, size) for line, _ in inked)]
    width = max(widths) + 2 * pad
    height = (len(inked) + 1) * step + pad
    shapes = [
        plate(Box(0, 0, width, height), 12, (*DARK[:3], 240)),
        text(title, pad, (pad + step) / 2, size, CORAL if notice.fault else GOLD, bold=True),
    ]
    for k, (line, ink) in enumerate(inked):
        shapes.append(text(line, pad, pad / 2 + (k + 1.5) * step, size, ink))
    return Panel(width, height, tuple(shapes))
