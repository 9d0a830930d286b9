"""A card that says how an edit to the running world went."""

import textwrap
from functools import lru_cache
from typing import NamedTuple

from passerby.ui.shapes import CORAL, DARK, GOLD, WHITE, Box, Panel, plate, text
from passerby.ui.text import shortened, width_of

COLUMNS, MOST_LINES, WIDEST_TITLE = 62, 7, 520


class Notice(NamedTuple):
    """A title, and the error if there was one."""

    title: str
    fault: str = ""


@lru_cache(16)
def notice_card(notice: Notice) -> Panel:
    size, pad, step = 15, 16, 22
    title = shortened(notice.title, size, WIDEST_TITLE, bold=True)
    lines = textwrap.wrap(notice.fault, COLUMNS, max_lines=MOST_LINES, placeholder=" …")
    widths = [width_of(title, size, True), *(width_of(line, size) for line in lines)]
    width = max(widths) + 2 * pad
    height = (len(lines) + 1) * step + pad
    shapes = (
        plate(Box(0, 0, width, height), 12, (*DARK[:3], 240)),
        text(title, pad, (pad + step) / 2, size, CORAL if lines else GOLD, bold=True),
        *(text(line, pad, pad / 2 + (k + 1.5) * step, size, WHITE) for k, line in enumerate(lines)),
    )
    return Panel(width, height, shapes)
