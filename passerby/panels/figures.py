"""Lines that belong to a panel, and may stand out of it. A headset shows their depth."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from npc.arrays import Floats
from passerby.panels.shapes import Ink


class Figure(NamedTuple):
    """Segments, in the panel's points: right, down, and toward the reader."""

    starts: Floats
    ends: Floats
    colours: Floats
    widths: Floats

    @classmethod
    def of(cls, starts: Floats, ends: Floats, ink: Ink, width: float) -> Self:
        count = len(starts)
        return cls(starts, ends, np.full((count, 4), ink) / 255, np.full(count, width))


def line(points: Floats, ink: Ink, width: float) -> Figure:
    """One point makes a dot."""
    return Figure.of(points[: max(len(points) - 1, 1)], points[len(points) > 1 :], ink, width)


def joined(figures: Sequence[Figure]) -> Figure:
    return Figure._make(map(np.concatenate, zip(*figures, strict=True)))
