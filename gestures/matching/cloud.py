"""From a trace to the point clouds that $P compares."""

import math
from typing import TypeAlias

import numpy as np

from gestures.gesture import GestureError
from gestures.matching import simd
from gestures.matching.planes import stand_upright
from gestures.preprocessing import Trace, centred, is_flat, row_distance, span
from passerby_base.arrays import Bools, Floats, Floats32
from passerby_base.jit import jitable, njit

Clouds: TypeAlias = Floats32
POINTS = simd.WIDTH
RADIUS = 0.4
"""The root-mean-square radius that a cloud is scaled to, which makes a letter about 1 across. By
its bounding box, a shape that fills space would be judged more harshly than a thin one."""
TANGENT_WEIGHT = 0.18
TANGENT_REACH = 2
"""Points to either side, between which a tangent is taken. A corner is never quite where it was."""
PROGRESS_WEIGHT = 0.46


def resample(trace: Trace) -> Floats:
    """POINTS rows, evenly spaced along the strokes. The gaps between strokes count for nothing."""
    points = _resample(trace.points, trace.starts)
    if span(points) < 1e-9:
        raise GestureError("the hand hardly moved")
    return points


@njit(cache=True)
def _resample(points: Floats, starts: Bools) -> Floats:
    steps = np.zeros(len(points))
    resampled = np.zeros((POINTS, points.shape[1]))
    length = 0.0
    first, last = 0, 0
    for row in range(1, len(points)):
        if not starts[row]:
            steps[row] = row_distance(points, row, row - 1)
            length += steps[row]
        if steps[row]:
            first, last = first or row, row
    row = first
    passed = 0.0
    for k in range(POINTS if length else 0):
        wanted = length * k / (POINTS - 1)
        while row < last and passed + steps[row] < wanted:
            passed += steps[row]
            row += 1
        share = (wanted - passed) / steps[row]
        for axis in range(points.shape[1]):
            start = points[row - 1, axis]
            resampled[k, axis] = start + share * (points[row, axis] - start)
    return resampled


@njit(cache=True)
def make_clouds(path: Floats, yaws: Floats, flip: bool, directed: bool, classic: bool) -> Clouds:
    """(yaw, axis, point): a cloud for each yaw about the vertical, centred, upright and scaled.

    Directed clouds carry each point's progress and tangent as further coordinates. Without them
    the order and direction of strokes mean nothing, as in classic $P.
    """
    width = path.shape[1]
    clouds = np.zeros((len(yaws), 2 * width + 1 if directed else width, POINTS), np.float32)
    planar = len(yaws) > 1 and width == 3 and stand_upright(centred(path))
    for variant in range(len(yaws)):
        points = centred(path)
        # Both together could turn a beckon through a right angle, and make a wave of it.
        yaw = 0.0 if planar else yaws[variant]
        turn(points, width, yaw, flip)
        if width == 3 and not (classic or yaw):
            stand_upright(points)
        size = span(points) if classic else _radius(points) / RADIUS
        for axis in range(width):
            for k in range(POINTS):
                clouds[variant, axis, k] = points[k, axis] / size
        for k in range(POINTS if directed else 0):
            clouds[variant, width, k] = PROGRESS_WEIGHT * k / (POINTS - 1)
            before, after = max(k - TANGENT_REACH, 0), min(k + TANGENT_REACH, POINTS - 1)
            chord = row_distance(points, before, after) + 1e-12
            for axis in range(width):
                along = (points[after, axis] - points[before, axis]) / chord
                clouds[variant, width + 1 + axis, k] = TANGENT_WEIGHT * along
    return clouds


@njit(cache=True)
def turn(rows: Floats, width: int, yaw: float, flip: bool) -> None:
    """Mirror the vectors in the first `width` columns if `flip`, and turn them by `yaw`."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    for k in range(len(rows)):
        for axis in range(0, width, 3):
            x, z = -rows[k, axis] if flip else rows[k, axis], rows[k, axis + 2]
            rows[k, axis], rows[k, axis + 2] = cos * x + sin * z, cos * z - sin * x


@njit(cache=True)
def is_planar(path: Floats) -> bool:
    """Whether one hand drew it with no depth, or as a shape whose plane can be stood upright."""
    return is_flat(path) or (path.shape[1] == 3 and stand_upright(centred(path)))


@njit(cache=True)
def winding(path: Floats) -> float:
    """A path's length, in lengths of the straight line that has the same radius."""
    length = 0.0
    for k in range(1, POINTS):
        length += row_distance(path, k - 1, k)
    return length / (math.sqrt(12) * _radius(centred(path)))


@jitable
def _radius(offsets: Floats) -> float:
    """The root mean square of the points' distances from their centre."""
    total = 0.0
    for k in range(POINTS):
        for axis in range(offsets.shape[1]):
            total += offsets[k, axis] ** 2
    return math.sqrt(total / POINTS)
