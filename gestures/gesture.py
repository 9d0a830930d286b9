"""What a performer's hands drew."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from passerby_base.arrays import Floats
from passerby_base.errors import PasserbyError

MAX_STROKES = 1000


class GestureError(PasserbyError):
    """A stroke, template or template file that cannot be used."""


class Gesture:
    """The strokes of each hand, in metres: x right, y up, z toward the performer.

    A stroke is (n, 3), or (n, 2) for z = 0. Strokes are copied and never altered.
    """

    def __init__(self, right: Iterable[ArrayLike] = (), left: Iterable[ArrayLike] = ()) -> None:
        self.right, self.left = _as_strokes(right), _as_strokes(left)

    def __repr__(self) -> str:
        right, left = ([len(stroke) for stroke in hand] for hand in (self.right, self.left))
        return f"<Gesture: points in right strokes {right}, in left strokes {left}>"


def _as_strokes(strokes: Iterable[ArrayLike]) -> tuple[Floats, ...]:
    if not isinstance(strokes, Iterable):
        raise GestureError(f"each hand takes a list of strokes, not {strokes!r}.")
    found = tuple(map(_as_stroke, islice(strokes, MAX_STROKES + 1)))
    if len(found) > MAX_STROKES:
        raise GestureError(f"a hand may draw at most {MAX_STROKES:,} strokes in one gesture.")
    return found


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
