"""From a trace to the point clouds that $P compares."""

import math
from typing import TypeAlias

import numpy as np

from gestures import simd
from gestures.gesture import GestureError
from gestures.preprocessing import Trace, row_distance, span
from passerby_base.arrays import Bools, Floats, Floats32
from passerby_base.jit import njit

Clouds: TypeAlias = Floats32
POINTS = simd.WIDTH
TANGENT_WEIGHT = 0.15
PROGRESS_WEIGHT = 0.3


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
def make_clouds(resampled: Floats, yaws: Floats, flip: bool, directed: bool) -> Clouds:
    """(yaw, axis, point): a cloud for each yaw about the vertical, centred and of unit size.

    Directed clouds carry each point's progress and tangent as further coordinates. Without them
    the order and direction of strokes mean nothing, as in classic $P.
    """
    width = resampled.shape[1]
    clouds = np.zeros((len(yaws), 2 * width + 1 if directed else width, POINTS), np.float32)
    points = np.empty((POINTS, width))
    for variant in range(len(yaws)):
        cos, sin = math.cos(yaws[variant]), math.sin(yaws[variant])
        for k in range(POINTS):
            for axis in range(0, width, 3):
                x, z = -resampled[k, axis] if flip else resampled[k, axis], resampled[k, axis + 2]
                points[k, axis], points[k, axis + 2] = cos * x + sin * z, cos * z - sin * x
                points[k, axis + 1] = resampled[k, axis + 1]
        size = span(points)
        for axis in range(width):
            middle = 0.0
            for k in range(POINTS):
                middle += points[k, axis] / POINTS
            for k in range(POINTS):
                clouds[variant, axis, k] = (points[k, axis] - middle) / size
        for k in range(POINTS if directed else 0):
            clouds[variant, width, k] = PROGRESS_WEIGHT * k / (POINTS - 1)
            before, after = max(k - 1, 0), min(k + 1, POINTS - 1)
            chord = 1e-24
            for axis in range(width):
                chord += (points[after, axis] - points[before, axis]) ** 2
            for axis in range(width):
                along = (points[after, axis] - points[before, axis]) / math.sqrt(chord)
                clouds[variant, width + 1 + axis, k] = TANGENT_WEIGHT * along
    return clouds
