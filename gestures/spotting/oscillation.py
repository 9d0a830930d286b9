"""Finds the swings of anything that goes to and fro: a hand, its fingers or the head."""

from typing import NamedTuple

import numpy as np

from gestures.swings import reversals
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import jitable, njit

TRIMMED = 0.1
"""The share of a swing's travel, at each end, that does not count toward its time. So a swing
from rest to rest is timed by its movement alone."""
REST = 0.3
"""Seconds of keeping still, after which a movement in the same direction is another."""
RECENT = 0.3
"""Seconds since its last swing within which an oscillation is still going on."""


class Rhythm(NamedTuple):
    """What the swings of one kind of oscillation are like."""

    least: float
    """Their size, in the units of what swings."""
    most: float
    slowest: float
    """Seconds that one may take."""
    longest_pause: float
    """Seconds between two."""
    evenness: float
    """The most that one is larger than its neighbour, as a ratio."""


class Swings(NamedTuple):
    """Swings that follow each other in one rhythm, the earliest first."""

    firsts: Ints
    """The row at which each begins."""
    lasts: Ints
    sizes: Floats
    """Signed."""

    def latest(self, count: int) -> "Swings":
        return Swings(self.firsts[-count:], self.lasts[-count:], self.sizes[-count:])

    @property
    def rows(self) -> slice:
        return slice(self.firsts[0], self.lasts[-1] + 1)

    @property
    def travel(self) -> float:
        return float(np.abs(self.sizes).sum())

    def sideways(self, others: Floats) -> float:
        """How far (n, k) other values went to and fro with the swings, as a share of those.

        A steady drift cancels out, so that one may nod while turning.
        """
        moved = np.sign(self.sizes) @ (others[self.lasts] - others[self.firsts])
        return float(np.sqrt(moved @ moved)) / self.travel


def ongoing_swings(times: Floats, values: Floats, rhythm: Rhythm) -> Swings:
    """The unbroken run of swings with which the values end, which may be empty."""
    return Swings(*_ongoing(np.ascontiguousarray(times), np.ascontiguousarray(values), *rhythm))


@njit(cache=True)
def _ongoing(
    times: Floats,
    values: Floats,
    least: float,
    most: float,
    slowest: float,
    longest_pause: float,
    evenness: float,
) -> tuple[Ints, Ints, Floats]:
    turns = reversals(values, least)
    count = max(len(turns) - 1, 0)
    firsts, lasts = np.zeros(count, np.int64), np.zeros(count, np.int64)
    sizes = np.zeros(count)
    begins = 0
    for k in range(count):
        start, end = turns[k], turns[k + 1]
        start = _after_rest(times, values, start, end, least)
        sizes[k] = values[end] - values[start]
        first, last = start, start
        while (values[last] - values[start]) / sizes[k] < 1 - TRIMMED:
            first = last if (values[last] - values[start]) / sizes[k] <= TRIMMED else first
            last += 1
        firsts[k], lasts[k] = first, last
        if k and times[first] - times[lasts[k - 1]] > longest_pause:
            begins = k
        if k and not 1 / evenness <= -sizes[k] / sizes[k - 1] <= evenness:
            begins = k
        if abs(sizes[k]) > most or times[last] - times[first] > slowest:
            begins = k + 1
    if count and times[-1] - times[lasts[-1]] > RECENT:
        begins = count
    return firsts[begins:], lasts[begins:], sizes[begins:]


@jitable
def _after_rest(times: Floats, values: Floats, start: int, end: int, least: float) -> int:
    """Where a swing began: at its turning point, or else after the last rest on its way."""
    earlier = end
    for row in range(end, start, -1):
        while earlier > start and times[row] - times[earlier] < REST:
            earlier -= 1
        has_rested = times[row] - times[earlier] >= REST
        is_still = abs(values[row] - values[earlier]) < least / 2
        if has_rested and is_still and abs(values[end] - values[row]) > least:
            return row
    return start
