"""Evens out a movement to and fro, such as a wave, whose swings are never twice the same."""

import math

import numpy as np

from gestures.preprocessing import centred, row_distance
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import jitable, njit

MIN_SWINGS, MAX_SWINGS = 3, 6
"""Swings. Beyond the most, a cloud has too few points for each, so the middle ones are kept."""
STEPS = 8
"""In each swing."""
ITERATIONS = 4
"""Enough to find the axis of a path that is much longer than it is wide."""
REVERSAL = 0.3
"""The share of its whole extent that a hand must come back by, to have turned."""
SCATTER_PER_SWING = 0.045
"""The most that swings stray from their mean, as a root mean square in its widths, for each swing
there is. Three are alike by chance, as in a Z, far more often than six."""
EVEN_ENOUGH = 0.02
"""The same, for swings that evening would not change."""
KEPT_SCATTER = 0.4
"""The share of their scatter that stays, so that a sloppy wave scores less than a neat one."""


@njit(cache=True)
def even_out_swings(points: Floats) -> Floats:
    """The path with each swing drawn toward the mean swing.

    It has no points if the path does not go to and fro, or is in whole and even swings already.
    """
    turns = _turning_points(_along_main_axis(points))
    along = np.zeros(len(points))
    for k in range(1, len(points)):
        along[k] = along[k - 1] + row_distance(points, k - 1, k)
    if len(turns) <= MIN_SWINGS or along[turns[-1]] - along[turns[0]] < 0.7 * along[-1]:
        return points[:0]
    spare = max(len(turns) - 1 - MAX_SWINGS, 0)
    count = len(turns) - 1 - spare
    path = _resampled(points, along, turns[spare // 2 : spare // 2 + count + 1])
    mean = np.zeros((STEPS + 1, points.shape[1]))
    for swing in range(count):
        for k in range(STEPS + 1):
            for axis in range(points.shape[1]):
                mean[_phase(swing * STEPS + k), axis] += path[swing * STEPS + k, axis] / count
    squares = 0.0
    for row in range(len(path)):
        for axis in range(points.shape[1]):
            offset = path[row, axis] - mean[_phase(row), axis]
            path[row, axis] -= (1 - KEPT_SCATTER) * offset
            squares += offset**2
    scatter = math.sqrt(squares / len(path)) / row_distance(mean, 0, STEPS)
    is_whole = along[turns[-1]] - along[turns[0]] > 0.97 * along[-1] and not spare
    if scatter > SCATTER_PER_SWING * count or (scatter < EVEN_ENOUGH and is_whole):
        return points[:0]
    return path


@jitable
def _phase(row: int) -> int:
    """The point of the mean swing that a row lies at. Every other swing runs backward."""
    return STEPS - abs(row % (2 * STEPS) - STEPS)


@jitable
def _resampled(points: Floats, along: Floats, turns: Ints) -> Floats:
    """The path through the turns, in STEPS even steps from each to the next."""
    path = np.empty(((len(turns) - 1) * STEPS + 1, points.shape[1]))
    row = turns[0] + 1
    for k in range(len(path)):
        swing = min(k // STEPS, len(turns) - 2)
        start, end = along[turns[swing]], along[turns[swing + 1]]
        wanted = start + (k / STEPS - swing) * (end - start)
        while row < turns[-1] and along[row] < wanted:
            row += 1
        share = (wanted - along[row - 1]) / max(along[row] - along[row - 1], 1e-30)
        for axis in range(points.shape[1]):
            before = points[row - 1, axis]
            path[k, axis] = before + share * (points[row, axis] - before)
    return path


@jitable
def _along_main_axis(points: Floats) -> Floats:
    """Each point's place on the path's first principal axis, by power iteration."""
    offsets = centred(points)
    furthest = 0
    for k in range(len(points)):
        furthest = k if row_distance(points, 0, k) > row_distance(points, 0, furthest) else furthest
    values = np.zeros(len(points))
    values[0], values[furthest] = -1.0, 1.0
    for _ in range(ITERATIONS):
        weights, values = values, np.zeros(len(points))
        for axis in range(points.shape[1]):
            component = 0.0
            for k in range(len(points)):
                component += weights[k] * offsets[k, axis]
            for k in range(len(points)):
                values[k] += component * offsets[k, axis]
    return values


@jitable
def _turning_points(values: Floats) -> Ints:
    """The ends of each swing along one axis, less any part of a swing at the start or the end."""
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    turns = reversals(values, REVERSAL * (high - low))
    least = 0.6 * (high - low)
    if len(turns) > MIN_SWINGS + 1 and abs(values[turns[0]] - values[turns[1]]) < least:
        turns = turns[1:]
    if len(turns) > MIN_SWINGS + 1 and abs(values[turns[-1]] - values[turns[-2]]) < least:
        turns = turns[:-1]
    return turns


@jitable
def reversals(values: Floats, least: float) -> Ints:
    """The rows of the extremes that were left by more than `least`, and of the last."""
    turns = np.zeros(len(values) + 1, np.int64)
    lowest = highest = count = direction = 0
    for k in range(len(values)):
        lowest = k if values[k] < values[lowest] else lowest
        highest = k if values[k] > values[highest] else highest
        if direction <= 0 and values[k] - values[lowest] > least:
            turns[count], highest, direction = lowest, k, 1
            count += 1
        elif direction >= 0 and values[highest] - values[k] > least:
            turns[count], lowest, direction = highest, k, -1
            count += 1
    turns[count] = highest if direction > 0 else lowest
    return turns[: count + 1]
