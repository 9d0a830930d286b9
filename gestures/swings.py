"""Evens out a movement to and fro, such as a wave, whose swings are never twice the same."""

import math

import numpy as np

from passerby_base.arrays import Bools, Floats
from passerby_base.jit import njit
from passerby_base.vectors import arc_lengths

MIN_SWINGS, MAX_SWINGS = 3, 6
"""Swings. Beyond the most, a cloud has too few points for each, so the middle ones are kept."""
POINTS = 9
"""In each swing, with both its ends."""
REVERSAL = 0.3
"""The share of its whole extent that a hand must come back by, to have turned."""
SCATTER_PER_SWING = 0.045
"""The most that swings stray from their mean, as a root mean square in its widths, for each swing
there is. Three are alike by chance, as in a Z, far more often than six."""
EVEN_ENOUGH = 0.02
"""The same, for swings that evening would not change."""
KEPT_SCATTER = 0.4
"""The share of their scatter that stays, so that a sloppy wave scores less than a neat one."""


def even_out_swings(points: Floats) -> Floats | None:
    """The path with each swing drawn toward the mean swing.

    None if the path does not go to and fro, or is even already.
    """
    centred = points - points.mean(axis=0)
    turns = _turning_points(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])
    if len(turns) <= MIN_SWINGS:
        return None
    along = arc_lengths(points)
    if along[turns[-1]] - along[turns[0]] < 0.7 * along[-1]:
        return None
    spare = max(len(turns) - 1 - MAX_SWINGS, 0)
    ends = along[turns[spare // 2 :][: MAX_SWINGS + 1]]
    wanted = np.linspace(ends[:-1], ends[1:], POINTS, axis=1)
    wanted[1::2] = wanted[1::2, ::-1]  # so that every swing runs the same way
    swings = np.stack([np.interp(wanted, along, axis) for axis in points.T], axis=2)
    mean = swings.mean(axis=0)
    scatter = math.sqrt(((swings - mean) ** 2).sum(axis=2).mean()) / math.dist(mean[0], mean[-1])
    if scatter > SCATTER_PER_SWING * len(swings) or (scatter < EVEN_ENOUGH and not spare):
        return None
    swings = mean + KEPT_SCATTER * (swings - mean)
    swings[1::2] = swings[1::2, ::-1]
    return np.vstack([*swings[:, :-1], swings[-1, -1]])


def _turning_points(values: Floats) -> list[int]:
    """The ends of each swing along one axis, less any part of a swing at the start or the end."""
    extent = float(np.ptp(values))
    turns = np.flatnonzero(_reversals(values, REVERSAL * extent)).tolist()
    for end, inner in ((0, 1), (-1, -2)):
        may_drop = len(turns) > MIN_SWINGS + 1
        if may_drop and abs(values[turns[end]] - values[turns[inner]]) < 0.6 * extent:
            turns.pop(end)
    return turns


@njit(cache=True)
def _reversals(values: Floats, least: float) -> Bools:
    """Which points are extremes that the hand left by more than `least`, or the last extreme."""
    turns = np.zeros(len(values), np.bool_)
    lowest, highest = 0, 0
    direction = 0
    for k in range(len(values)):
        lowest = k if values[k] < values[lowest] else lowest
        highest = k if values[k] > values[highest] else highest
        if direction <= 0 and values[k] - values[lowest] > least:
            turns[lowest], highest, direction = True, k, 1
        elif direction >= 0 and values[highest] - values[k] > least:
            turns[highest], lowest, direction = True, k, -1
    turns[highest if direction > 0 else lowest] = True
    return turns
