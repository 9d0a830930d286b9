"""Panels that are only read: labels, speech, cards and the dwell ring."""

from functools import cache, lru_cache

from passerby.ui import shapes
from passerby.ui.shapes import Box, Kind, Panel, Rgba, Shape, plate, text
from passerby.ui.text import cached_layout, width_of, wrapped

Rows = tuple[tuple[str, str], ...]
LABEL_INKS = shapes.GOLD, shapes.DARK
SPEECH_WIDTH = 350
"""About 36 Latin letters, or 18 Han characters."""


@cached_layout(256)
def label(strong: str, plain: str = "", *, inks: tuple[Rgba, Rgba] = LABEL_INKS) -> Panel:
    """One line: a word in gold, then more in white. `inks` are the word's and the plate's."""
    size, pad, height = 15, 14, 30
    indent = width_of(strong, size, True) + (9 if strong and plain else 0)
    width = indent + width_of(plain, size) + 2 * pad
    parts = (
        plate(Box(0, 0, width, height), height / 2, inks[1]),
        text(strong, pad, height / 2, size, inks[0], bold=True),
        text(plain, pad + indent, height / 2, size, shapes.WHITE),
    )
    return Panel(width, height, parts)


def name_tag(name: str, gesture: str = "") -> Panel:
    """A user's name. Its colour tells them from the crowd."""
    return label(name, gesture, inks=(shapes.WHITE, (24, 92, 178, 230)))


@cached_layout(256)
def speech(words: str) -> Panel:
    size, pad, step, tail = 19, 16, 25, 9
    lines = wrapped(" ".join(words.splitlines()), size, SPEECH_WIDTH) or [""]
    width = max(width_of(line, size) for line in lines) + 2 * pad
    height = len(lines) * step + pad
    point = Box(width / 2 - tail - 1, height - 1, 2 * tail + 2, tail + 1)
    bubble = plate(Box(0, 0, width, height), 14, shapes.PAPER)
    parts = [bubble, Shape(Kind.TAIL, point, shapes.PAPER)]
    for k, line in enumerate(lines):
        parts.append(text(line, width / 2, pad / 2 + (k + 0.5) * step, size, shapes.INK, align=0.5))
    return Panel(width, height + tail, tuple(parts))


@cached_layout(16)
def card(title: str, rows: Rows) -> Panel:
    """A heading over two columns."""
    size, pad, step = 13, 16, 21
    indent = max(width_of(left, size, True) for left, _ in rows) + 14
    widest = indent + max(width_of(right, size) for _, right in rows)
    width = max(width_of(title, 16, True), widest) + 2 * pad
    height = (len(rows) + 1.3) * step + 1.5 * pad
    parts = [
        plate(Box(0, 0, width, height), 12, shapes.DARK),
        text(title, pad, pad + 0.35 * step, 16, shapes.WHITE, bold=True),
    ]
    for k, (left, right) in enumerate(rows):
        y = pad + (k + 1.6) * step
        parts.append(text(left, pad, y, size, shapes.GOLD, bold=True))
        parts.append(text(right, pad + indent, y, size, shapes.WHITE))
    return Panel(width, height, tuple(parts))


@lru_cache(256)
def ring(percent: int, ink: Rgba = shapes.GOLD) -> Panel:
    """A ring, filled clockwise from the top."""
    return Panel(38, 38, (Shape(Kind.RING, Box(0, 0, 38, 38), ink, percent / 100),))


@cache
def dot() -> Panel:
    rim, middle = Box(0, 0, 7, 7), Box(1.2, 1.2, 4.6, 4.6)
    return Panel(7, 7, (plate(rim, 3.5, (0, 0, 0, 90)), plate(middle, 2.3, (255, 255, 255, 220))))


@cache
def touch_mark() -> Panel:
    """A bar for the edge of the screen, with a rim that shows against the sky."""
    rim, middle = Box(0, 0, 10, 150), Box(2, 2, 6, 146)
    return Panel(10, 150, (plate(rim, 5, (0, 0, 0, 70)), plate(middle, 3, shapes.GOLD)))
