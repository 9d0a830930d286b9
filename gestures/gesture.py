"""What a performer's hands drew."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from passerby_base.arrays import Floats
from passerby_base.errors import PasserbyError

MAX_STROKES = 1000


class GestureError(PasserbyError):
    """A stroke, template or template file that cannot be used."""


@dataclass(frozen=True, eq=False)
class HandStroke:
    """A stroke with what is known of the hand that drew it, in a row for each point."""

    points: ArrayLike
    rotations: ArrayLike | None = None
    """Quaternions, w first, from the hand's own frame to the performer's."""
    curls: ArrayLike | None = None
    """The thumb's, which may be NaN, and each finger's."""


class HandTrack(NamedTuple):
    """One hand's strokes, and its rotations and curls through them all, if each has them."""

    strokes: tuple[Floats, ...]
    rotations: Floats | None
    curls: Floats | None


class Gesture:
    """The strokes of each hand, in metres: x right, y up, z toward the performer.

    A stroke is (n, 3), or (n, 2) for z = 0, or a `HandStroke`. Strokes are copied and never
    altered. `eyes` is the y of the performer's eyes, if it is known.
    """

    def __init__(
        self,
        right: Iterable[ArrayLike | HandStroke] = (),
        left: Iterable[ArrayLike | HandStroke] = (),
        *,
        eyes: float | None = None,
    ) -> None:
        self.tracks = {"right": _as_track(right), "left": _as_track(left)}
        self.right, self.left = self.tracks["right"].strokes, self.tracks["left"].strokes
        self.eyes = eyes

    def __repr__(self) -> str:
        right, left = ([len(stroke) for stroke in hand] for hand in (self.right, self.left))
        return f"<Gesture: points in right strokes {right}, in left strokes {left}>"


def _as_track(given: Iterable[ArrayLike | HandStroke]) -> HandTrack:
    if not isinstance(given, Iterable):
        raise GestureError(f"each hand takes a list of strokes, not {given!r}.")
    strokes, rotations, curls = [], [], []
    for stroke in islice(given, MAX_STROKES + 1):
        points = _as_stroke(stroke.points if isinstance(stroke, HandStroke) else stroke)
        strokes.append(points)
        if isinstance(stroke, HandStroke) and stroke.rotations is not None:
            rotations.append(_as_rows(stroke.rotations, (len(points), 4), "rotations"))
        if isinstance(stroke, HandStroke) and stroke.curls is not None:
            curls.append(_as_rows(stroke.curls, (len(points), 5), "curls"))
    if len(strokes) > MAX_STROKES:
        raise GestureError(f"a hand may draw at most {MAX_STROKES:,} strokes in one gesture.")
    return HandTrack(tuple(strokes), _joined(rotations, strokes), _joined(curls, strokes))


def _joined(parts: list[Floats], strokes: list[Floats]) -> Floats | None:
    return np.concatenate(parts) if parts and len(parts) == len(strokes) else None


def _as_rows(values: ArrayLike, shape: tuple[int, int], name: str) -> Floats:
    try:
        rows = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise GestureError(f"a stroke's {name} must be rows of {shape[1]} numbers.") from None
    if rows.shape != shape and (rows.size or shape[0]):
        raise GestureError(f"a stroke's {name} must be {shape}, a row a point, not {rows.shape}.")
    return rows.reshape(shape)


def _as_stroke(points: ArrayLike) -> Floats:
    try:
        given = np.asarray(points, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise GestureError("a stroke must be rows of 2 or 3 numbers, all as long.") from None
    if given.size == 0:
        given = given.reshape(0, 3)
    if given.ndim != 2 or given.shape[1] not in (2, 3):
        raise GestureError(
            f"a stroke must be (n, 2) or (n, 3), not {given.shape}. "
            "Each hand takes a list of strokes: Gesture(right=[stroke])."
        )
    stroke = np.zeros((len(given), 3))
    stroke[:, : given.shape[1]] = given
    stroke.flags.writeable = False
    return stroke
