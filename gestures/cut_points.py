"""Cut points: where a run-up may end and a gesture begin."""

import math
from typing import NamedTuple, Self

import numpy as np

from gestures.preprocessing import row_distance, span
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit

STEPS = 40
"""Cut points are sought among this many points to the stroke's span, which tremor cannot add to."""
MAX_CORNERS = 4
"""At each end. A hook at rest and the two corners of a Z may all be sharper than the true cut."""
MIN_SALIENCE = 0.5
"""Radians of bend, or the like in slowing down, that make a corner or a pause."""
MIN_RISE = 0.15
"""Metres that a hand must have risen before a cut point is assumed where nothing marks one."""


class Outline(NamedTuple):
    """A trace thinned to even steps, with what is known of each point that is left."""

    rows: list[int]
    """Where each was in the trace."""
    points: Floats
    along: list[float]
    """The distance travelled to each."""
    heights: list[float]
    """The hand's height at each, or the mean of both hands'."""
    salience: Floats
    """How much each is a corner or a pause: its bend, plus the log of its slowness."""

    @classmethod
    def of(cls, raw: Floats) -> Self:
        rows = _thinned(raw, span(raw) / STEPS)
        points = raw[rows]
        along, salience = np.zeros((2, len(rows)))
        _measure(points, rows, along, salience)
        heights = (points[:, 1] + points[:, -2]) / 2
        return cls(rows.tolist(), points, along.tolist(), heights.tolist(), salience)

    def cut_points(self) -> tuple[list[int], list[int]]:
        """The points at which the gesture may begin, and those at which it may end."""
        end = len(self.rows) - 1
        rise, fall = _end_of_reach(self.points), _end_of_reach(self.points[::-1].copy())
        firsts = _cut_points(self.salience, self.heights, rise, end - fall)
        from_end = _cut_points(self.salience[::-1], self.heights[::-1], fall, end - rise)
        return firsts, [end - point for point in from_end]


def _cut_points(salience: Floats, heights: list[float], reached: int, leaves: int) -> list[int]:
    """Where a run-up may end: nowhere, at a corner or a pause, or on rising to the gesture.

    The run-up goes no further than `reached`, and any return begins after `leaves`.
    """
    found = [0]
    untried = salience[: reached + 3].copy()
    while len(found) <= MAX_CORNERS and untried[corner := int(untried.argmax())] >= MIN_SALIENCE:
        found.append(corner)
        untried[max(corner - 2, 0) : corner + 3] = 0.0
    if heights[reached] - heights[0] >= MIN_RISE:
        bottom = min(heights[reached : leaves + 1 if leaves > reached else None])
        level = next(point for point, height in enumerate(heights) if height >= bottom)
        for point in (level, reached):
            if all(abs(point - other) > 1 for other in found):
                found.append(point)
    return found


@njit(cache=True)
def _end_of_reach(points: Floats) -> int:
    """The point at which the hand, well on its way, first stops drawing away from its start."""
    last = len(points) - 1
    far = 0.0
    for k in range(last + 1):
        far = max(far, row_distance(points, 0, k))
    for k in range(last):
        ahead = max(row_distance(points, 0, k + 1), row_distance(points, 0, min(k + 2, last)))
        if row_distance(points, 0, k) >= max(far / 2, ahead):
            return k
    return last


@njit(cache=True)
def _thinned(points: Floats, step: float) -> Ints:
    """The rows of the first point, of each that is a step from the one before, and of the last."""
    rows = np.zeros(len(points) + 1, np.int64)
    count = 1
    for row in range(1, len(points)):
        if row_distance(points, rows[count - 1], row) >= step:
            rows[count] = row
            count += 1
    rows[max(count - 1, 1)] = len(points) - 1
    return rows[: max(count, 2)]


@njit(cache=True)
def _measure(points: Floats, rows: Ints, along: Floats, salience: Floats) -> None:
    """Fill `along` and `salience`. Hands are sampled at a steady rate, so `rows` tells the time."""
    count = len(points)
    slowness = np.zeros(len(points))
    for k in range(1, count):
        along[k] = along[k - 1] + row_distance(points, k - 1, k)
    for k in range(1, count - 1):
        slowness[k] = (rows[k + 1] - rows[k - 1]) / (along[k + 1] - along[k - 1])
    for k in range(1, count - 1):
        before = after = slowness[k]
        for steps in range(1, 6):
            before = min(before, slowness[max(k - steps, 1)])
            after = min(after, slowness[min(k + steps, count - 2)])
        salience[k] = math.log(slowness[k] / max(before, after))
        for steps in (1, 3):  # a corner may be sharp or rounded
            first, last = max(k - steps, 0), min(k + steps, count - 1)
            a, b = row_distance(points, first, k), row_distance(points, k, last)
            c = row_distance(points, first, last)
            cosine = (c * c - a * a - b * b) / (2 * a * b + 1e-24)
            salience[k] += math.acos(min(max(cosine, -1.0), 1.0)) / 2
