"""Panels that are only read: labels, speech, cards and the dwell ring."""

import textwrap
from functools import cache, lru_cache

from passerby.panels.lettering import width_of
from passerby.panels.shapes import (
    DARK,
    GOLD,
    INK,
    PAPER,
    WHITE,
    Box,
    Ink,
    Kind,
    Panel,
    Shape,
    plate,
    text,
)

Rows = tuple[tuple[str, str], ...]


@lru_cache(256)
def label(strong: str, plain: str = "", *, inks: tuple[Ink, Ink] = (GOLD, DARK)) -> Panel:
    """One line: a word in gold, then more in white. `inks` are the word's and the plate's."""
    size, pad, height = 15, 14, 30
    indent = width_of(strong, size, True) + (9 if strong and plain else 0)
    width = indent + width_of(plain, size) + 2 * pad
    shapes = (
        plate(Box(0, 0, width, height), height / 2, inks[1]),
        text(strong, pad, height / 2, size, inks[0], bold=True),
        text(plain, pad + indent, height / 2, size, WHITE),
    )
    return Panel(width, height, shapes)


def name_tag(name: str, gesture: str = "") -> Panel:
    """A user's. Its colour tells them from the crowd."""
    return label(name, gesture, inks=(WHITE, (24, 92, 178, 230)))


@lru_cache(256)
def speech(words: str) -> Panel:
    lines, size, pad, step, tail = textwrap.wrap(words, 36), 19, 16, 25, 9
    width = max(width_of(line, size) for line in lines) + 2 * pad
    height = len(lines) * step + pad
    shapes = (
        plate(Box(0, 0, width, height), 14, PAPER),
        Shape(Kind.TAIL, Box(width / 2 - tail - 1, height - 1, 2 * tail + 2, tail + 1), PAPER),
        *(
            text(line, width / 2, pad / 2 + (k + 0.5) * step, size, INK, align=0.5)
            for k, line in enumerate(lines)
        ),
    )
    return Panel(width, height + tail, shapes)


@lru_cache(16)
def card(title: str, rows: Rows) -> Panel:
    """A heading over two columns."""
    size, pad, step = 13, 16, 21
    indent = max(width_of(left, size, True) for left, _ in rows) + 14
    widest = indent + max(width_of(right, size) for _, right in rows)
    width = max(width_of(title, 16, True), widest) + 2 * pad
    height = (len(rows) + 1.3) * step + 1.5 * pad
    shapes = [
        plate(Box(0, 0, width, height), 12, DARK),
        text(title, pad, pad + 0.35 * step, 16, WHITE, bold=True),
    ]
    for k, (left, right) in enumerate(rows):
        y = pad + (k + 1.6) * step
        shapes += [
            text(left, pad, y, size, GOLD, bold=True),
            text(right, pad + indent, y, size, WHITE),
        ]
    return Panel(width, height, tuple(shapes))


@lru_cache(256)
def ring(percent: int, ink: Ink = GOLD) -> Panel:
    """Filled clockwise from the top."""
    return Panel(38, 38, (Shape(Kind.RING, Box(0, 0, 38, 38), ink, percent / 100),))


@cache
def dot() -> Panel:
    rim, middle = Box(0, 0, 7, 7), Box(1.2, 1.2, 4.6, 4.6)
    return Panel(7, 7, (plate(rim, 3.5, (0, 0, 0, 90)), plate(middle, 2.3, (255, 255, 255, 220))))


@cache
def touch_mark() -> Panel:
    """A bar for the edge of the screen, with a rim that shows against the sky."""
    rim, middle = Box(0, 0, 10, 150), Box(2, 2, 6, 146)
    return Panel(10, 150, (plate(rim, 5, (0, 0, 0, 70)), plate(middle, 3, GOLD)))
