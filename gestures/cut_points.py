"""Cut points: where a run-up may end and a gesture begin."""

import math
from typing import NamedTuple

import numpy as np

from gestures.preprocessing import row_distance, span
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import jitable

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

    rows: Ints
    """Where each was in the trace."""
    points: Floats
    along: Floats
    """The distance travelled to each."""
    heights: Floats
    """The hand's height at each, or the mean of both hands'."""
    firsts: Bools
    lasts: Bools
    """Whether the gesture may begin at each, and whether it may end there."""


@jitable
def outline_of(raw: Floats) -> Outline:
    rows = _thinned(raw, span(raw) / STEPS)
    count, end = len(rows), len(rows) - 1
    points = np.empty((count, raw.shape[1]))
    along, heights = np.zeros(count), np.zeros(count)
    for k in range(count):
        for axis in range(raw.shape[1]):
            points[k, axis] = raw[rows[k], axis]
        heights[k] = (points[k, 1] + points[k, -2]) / 2
        along[k] = along[k - 1] + row_distance(points, k - 1, k) if k else 0.0
    salience = _salience(points, rows, along)
    rise, fall = _end_of_reach(points, 0, end), _end_of_reach(points, end, 0)
    firsts = _cut_points(salience, heights, 0, rise, fall)
    return Outline(
        rows, points, along, heights, firsts, _cut_points(salience, heights, end, fall, rise)
    )


@jitable
def lowest(heights: Floats, one: int, other: int) -> float:
    """The least height from one point to another, with both."""
    least = math.inf
    for k in range(min(one, other), max(one, other) + 1):
        least = min(least, heights[k])
    return least


@jitable
def _cut_points(salience: Floats, heights: Floats, rest: int, reached: int, leaves: int) -> Bools:
    """Where a run-up may end: nowhere, at a corner or a pause, or on rising to the gesture.

    The run-up goes from `rest` no further than `reached`, and any return begins after `leaves`.
    From the last point, it is the return that is sought, backward.
    """
    end = len(heights) - 1
    way = -1 if rest else 1
    found = np.zeros(len(heights), np.bool_)
    for _ in range(MAX_CORNERS):
        corner, most = -1, MIN_SALIENCE
        for k in range(rest, min(max(reached + 2 * way, 0), end) + way, way):
            if salience[k] > most and not _any_near(found, k, 2):
                corner, most = k, salience[k]
        if corner >= 0:
            found[corner] = True
    found[rest] = True
    if heights[reached] - heights[rest] >= MIN_RISE:
        bottom = lowest(heights, reached, leaves if way * (leaves - reached) > 0 else end - rest)
        level = rest
        while heights[level] < bottom:
            level += way
        for point in (level, reached):
            found[point] |= not _any_near(found, point, 1)
    return found


@jitable
def _any_near(found: Bools, point: int, steps: int) -> bool:
    near = False
    for k in range(max(point - steps, 0), min(point + steps + 1, len(found))):
        near |= found[k]
    return near


@jitable
def _end_of_reach(points: Floats, start: int, stop: int) -> int:
    """The point at which the hand, well on its way, first stops drawing away from its start."""
    way = 1 if stop > start else -1
    far = 0.0
    for k in range(len(points)):
        far = max(far, row_distance(points, start, k))
    for k in range(start, stop, way):
        further = stop if k + way == stop else k + 2 * way
        ahead = max(row_distance(points, start, k + way), row_distance(points, start, further))
        if row_distance(points, start, k) >= max(far / 2, ahead):
            return k
    return stop


@jitable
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


@jitable
def _salience(points: Floats, rows: Ints, along: Floats) -> Floats:
    """How much each point is a corner or a pause: its bend, plus the log of its slowness.

    Hands are sampled at a steady rate, so `rows` tells the time.
    """
    count = len(points)
    slowness, salience = np.zeros(count), np.zeros(count)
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
    return salience
