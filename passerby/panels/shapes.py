"""What a panel is made of. Lengths are in points from its top left: pixels, on 720 rows."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from passerby.panels.lettering import LINE_HEIGHT, width_of

Ink = tuple[int, int, int, int]
DARK: Ink = (24, 30, 38, 214)
PAPER: Ink = (255, 253, 247, 244)
WHITE: Ink = (250, 250, 248, 255)
GREY: Ink = (190, 199, 209, 255)
GOLD: Ink = (255, 205, 92, 255)
BLUE: Ink = (125, 200, 255, 255)
CORAL: Ink = (255, 138, 118, 255)
INK: Ink = (36, 40, 48, 255)


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


class Kind(IntEnum):
    """The panel shader knows these by number."""

    PLATE = 0
    TEXT = 1
    RING = 2
    TAIL = 3
    OUTLINE = 4


class Shape(NamedTuple):
    kind: Kind
    box: Box
    ink: Ink
    amount: float = 0.0
    """The radius of a plate's corners, or how much of a ring is filled."""
    text: str = ""
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    width: float
    height: float
    shapes: tuple[Shape, ...]


def plate(box: Box, radius: float, ink: Ink) -> Shape:
    return Shape(Kind.PLATE, box, ink, radius)


def text(
    words: str, x: float, y: float, size: float, ink: Ink, *, bold: bool = False, align: float = 0.0
) -> Shape:
    """A line whose middle is at y. `align` is 0 to start it at x, 0.5 to centre it there."""
    width, height = width_of(words, size, bold), LINE_HEIGHT * size
    box = Box(x - align * width, y - height / 2, width, height)
    return Shape(Kind.TEXT, box, ink, 0.0, words, bold)
