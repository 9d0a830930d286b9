"""From a gesture's raw strokes to one clean line of points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gestures.gesture import Gesture, GestureError
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import jitable, njit

MAX_POINTS = 100_000
MIN_SPAN = 0.03
"""Metres. A gesture that spans less is a held hand's tremor."""
MIN_SAMPLES = 12
"""Fewer points are the corners of a shape, not samples of a movement, and are taken as they are."""
JUMP_RATIO = 6.0
"""Times the steps around it, above which a step is the tracker's doing and not the hand's."""


class Trace(NamedTuple):
    """A gesture's strokes, cleaned and end to end."""

    points: Floats
    """(n, 3) for one hand. For two, (n, 6): the right's and the left's at the same moment."""
    starts: Bools
    """Which points begin a stroke."""
    left_only: bool


def trace(gesture: Gesture, *, despike: bool = True) -> Trace:
    """A gesture's trace, less tracking glitches if `despike`. Raises if nothing is left of it."""
    return timed_trace(gesture, despike=despike)[0]


def timed_trace(gesture: Gesture, *, despike: bool = True) -> tuple[Trace, Floats]:
    """A gesture's trace, and how far through the hand's samples each point came, from 0 to 1."""
    if sum(map(len, gesture.right + gesture.left)) > MAX_POINTS:
        raise GestureError(f"it has more than {MAX_POINTS:,} points")
    right, left = _line(gesture.right, despike), _line(gesture.left, despike)
    line = right or left
    if line is None:
        raise GestureError("it has no points")
    if right and left:  # joined before any point is dropped, which would put them out of step
        both = _side_by_side(np.vstack(gesture.right), np.vstack(gesture.left))
        line = _line([both], despike) or _line([_side_by_side(right[0], left[0])], False) or line
    points, starts, moments = line
    if span(points) < MIN_SPAN:
        raise GestureError("the hand hardly moved")
    return Trace(points, starts, not right), moments


def _line(strokes: Sequence[Floats], despike: bool) -> tuple[Floats, Bools, Floats] | None:
    """The points, starts and moments of strokes that are cleaned and put end to end."""
    last = max(sum(map(len, strokes)) - 1, 1)
    parts = []
    passed = 0
    for stroke in strokes:
        points, rows = _clean(stroke, despike)
        if len(rows):
            parts.append((points, rows == rows[0], (passed + rows) / last))
        passed += len(stroke)
    if len(parts) < 2:
        return parts[0] if parts else None
    points, starts, moments = map(np.concatenate, zip(*parts, strict=True))
    return points, starts, moments


@njit(cache=True)
def span(points: Floats) -> float:
    """The longest side of the bounding box."""
    longest = 0.0
    for axis in range(points.shape[1]):
        low, high = math.inf, -math.inf
        for row in range(len(points)):
            low, high = min(low, points[row, axis]), max(high, points[row, axis])
        longest = max(longest, high - low)
    return longest


@jitable
def centred(points: Floats) -> Floats:
    offsets = np.empty((len(points), points.shape[1]))
    for axis in range(points.shape[1]):
        total = 0.0
        for row in range(len(points)):
            total += points[row, axis]
        for row in range(len(points)):
            offsets[row, axis] = points[row, axis] - total / len(points)
    return offsets


@jitable
def is_flat(points: Floats) -> bool:
    """Whether it has no depth, as when a pen or a mouse drew it."""
    depth = 0.0
    for row in range(len(points)):
        depth = max(depth, abs(points[row, 2] - points[0, 2]))
    return depth < 1e-3


def cleaned(strokes: Sequence[Floats], despike: bool = True) -> list[Floats]:
    return [points for stroke in strokes if len(points := _clean(stroke, despike)[0])]


@njit(cache=True)
def _clean(stroke: Floats, despike: bool) -> tuple[Floats, Ints]:
    """A stroke's points and their rows, less lost ones and repeated ones, such as a pause's."""
    rows = np.zeros(len(stroke), np.int64)
    points, steps = np.empty((len(stroke), stroke.shape[1])), np.zeros(len(stroke))
    count = 0
    for row in range(len(stroke)):
        size = 0.0
        for axis in range(points.shape[1]):
            points[count, axis] = stroke[row, axis]
            size += abs(stroke[row, axis])
        steps[count] = row_distance(points, count, max(count - 1, 0))
        if size < 1e12 and (steps[count] > 0 or count == 0):
            rows[count] = row
            count += 1
    if despike and count >= MIN_SAMPLES:
        count = _drop_excursions(points, rows, steps[:count])
        _median_filter(points, count)
    return points[:count], rows[:count]


@jitable
def _drop_excursions(points: Floats, rows: Ints, steps: Floats) -> int:
    """Remove short runs that tracking has jumped away for. Returns how many points remain."""
    count = len(steps)
    stray = np.zeros(len(steps), np.bool_)
    longest = max(count // 8, 2)
    last_jump = 0
    for row in range(1, count):
        if not _is_jump(steps, row):
            continue
        near = 0.7 * min(steps[row], steps[last_jump])
        is_recent = last_jump > 0 and row - last_jump <= longest
        if is_recent and row_distance(points, last_jump - 1, row) < near:
            for between in range(last_jump, row):
                stray[between] = True
            last_jump = 0
        else:
            last_jump = row
    for row in range(1, count):
        early, late = row <= longest, row >= count - longest
        if (early or late) and not (stray[row] or stray[row - 1]) and _is_jump(steps, row):
            rest = points[row:count] if early else points[:row]
            # A touch screen can miss much of a stroke's start, and is known by having no depth.
            flat = points[row, 2] == points[row - 1, 2]
            if steps[row] > (5.0 if flat else 0.75) * span(rest):
                for beyond in range(0 if early else row, row if early else count):
                    stray[beyond] = True
    kept = 0
    for row in range(count):
        for axis in range(points.shape[1]):
            points[kept, axis] = points[row, axis]
        rows[kept] = rows[row]
        kept += not stray[row]
    return kept


@jitable
def row_distance(points: Floats, one: int, other: int) -> float:
    square = 0.0
    for axis in range(points.shape[1]):
        square += (points[one, axis] - points[other, axis]) ** 2
    return math.sqrt(square)


@jitable
def _is_jump(steps: Floats, row: int) -> bool:
    """Whether a step is far longer than most of the steps near it."""
    shorter = near = 0
    for other in range(max(row - 4, 1), min(row + 5, len(steps))):
        near += 1
        shorter += JUMP_RATIO * steps[other] < steps[row]
    return 2 * shorter >= near


@jitable
def _median_filter(points: Floats, count: int) -> None:
    """Replace each point by the median of three, which takes out the smaller spikes."""
    for axis in range(points.shape[1]):
        before = points[0, axis]
        for row in range(1, count - 1):
            here, after = points[row, axis], points[row + 1, axis]
            points[row, axis] = max(min(before, here), min(max(before, here), after))
            before = here


def _side_by_side(right: Floats, left: Floats) -> Floats:
    count = max(len(right), len(left))
    rows = (np.linspace(0, len(hand) - 1, count).round().astype(int) for hand in (right, left))
    both = np.hstack([hand[at] for hand, at in zip((right, left), rows, strict=True)])
    both.flags.writeable = False  # like any other stroke, or numba would compile again
    return both
