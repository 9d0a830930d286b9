"""Lines that belong to a panel, and may stand out of it. A headset shows their depth."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from passerby.ui.shapes import Rgba
from passerby_base.arrays import Floats


class Polylines(NamedTuple):
    """Segments, in the panel's points: right, down, and toward the reader."""

    starts: Floats
    ends: Floats
    colours: Floats
    widths: Floats

    @classmethod
    def of(cls, starts: Floats, ends: Floats, ink: Rgba, width: float) -> Self:
        count = len(starts)
        return cls(starts, ends, np.full((count, 4), ink) / 255, np.full(count, width))


def line(points: Floats, ink: Rgba, width: float) -> Polylines:
    """One point makes a dot."""
    starts, ends = (points[:-1], points[1:]) if len(points) > 1 else (points, points)
    return Polylines.of(starts, ends, ink, width)


def joined(figures: Sequence[Polylines]) -> Polylines:
    return Polylines._make(map(np.concatenate, zip(*figures, strict=True)))
