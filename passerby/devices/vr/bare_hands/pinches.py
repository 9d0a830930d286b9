"""When the thumb pinches the index or the middle finger, and when it only happens to be near."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from gestures.hand import KNUCKLES, THUMB_TIP
from passerby_base.arrays import Floats

Finger: TypeAlias = Literal["index", "middle"]
Points: TypeAlias = Sequence[Sequence[float]]

INDEX, MIDDLE, RING, LITTLE = KNUCKLES
PINCHING: dict[Finger, int] = {"index": INDEX, "middle": MIDDLE}
CLOSED, OPENED = 0.018, 0.035
"""Metres between the tips. Tips that touch are tracked 5 to 15 mm apart."""
APART = 0.012
"""Metres by which the other finger is further from the thumb. A flap closes them all at once."""
UNFOLDED, STRAIGHT = 0.68, 0.8
"""Shares of its length that a finger spans. In a fist that is about 0.4."""
HELD = 0.1
"""Seconds. A beckoning finger passes the thumb in less."""


class Pinch:
    """One hand's pinch, from frame to frame."""

    def __init__(self) -> None:
        self.finger: Finger | None = None
        """The finger that is pinched."""
        self.in_doubt = False
        """The hand came into sight closed, so the pinch may be an old one, or none."""
        self._closing: Finger | None = None
        self._held = 0.0
        self._ready = False
        self._lost = True

    def lose(self) -> None:
        self.finger = self._closing = None
        self._ready = False
        self._lost = True

    def update(self, joints: Floats, elapsed: float, *, allowed: bool) -> None:
        """Follow the fingers. A pinch that closes while not `allowed` must open to count again."""
        points = joints.tolist()
        gaps = {name: math.dist(points[THUMB_TIP], points[k + 3]) for name, k in PINCHING.items()}
        if self._lost:
            self._lost = False
            self.in_doubt = True
        self.in_doubt &= gaps["index"] < OPENED
        if self._closing and gaps[self._closing] > OPENED:
            self.finger = self._closing = None
        if self.finger:
            return
        nearest = min(gaps, key=gaps.__getitem__)
        if gaps[nearest] > CLOSED and not self._closing:
            self._ready |= not self.in_doubt
            return
        self._ready &= allowed
        if not (self._ready and _is_pinch(points, nearest, gaps)):
            self._closing = None
        elif nearest != self._closing:
            self._closing = nearest
            self._held = 0.0
        else:
            self._held += elapsed
            if self._held >= HELD:
                self.finger = nearest


def _is_pinch(points: Points, finger: Finger, gaps: dict[Finger, float]) -> bool:
    """Whether the shape is a pinch, and not a fist or a point with the thumb laid over it."""
    if abs(gaps["index"] - gaps["middle"]) < APART:
        return False
    if finger == "index":
        return max(_span(points, INDEX), _span(points, MIDDLE)) > UNFOLDED
    return _span(points, RING) > UNFOLDED and _span(points, LITTLE) > STRAIGHT


def _span(points: Points, knuckle: int) -> float:
    length = sum(math.dist(points[k], points[k + 1]) for k in range(knuckle, knuckle + 3))
    return math.dist(points[knuckle], points[knuckle + 3]) / max(length, 1e-9)
