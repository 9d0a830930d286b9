"""The distance between point clouds.

Vatavu, Anthony and Wobbrock (2012), "Gestures as Point Clouds: A $P Recognizer for User Interface
Prototypes", ICMI. Distances between points are squared, as in their later $Q (2018).
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from gestures.gesture import Floats

START_EVERY = 5


@njit(cache=True)
def match_clouds(
    cloud: Floats, templates: Floats, labels: NDArray[np.int64], distances: Floats
) -> None:
    """Lower `distances[label]` to that of each label's nearest template."""
    count, width = cloud.shape
    gaps, taken = np.empty((count, count)), np.empty(count, np.bool_)
    for t in range(len(templates)):
        for i in range(count):
            for j in range(count):
                gap = 0.0
                for axis in range(width):
                    gap += (cloud[i, axis] - templates[t, j, axis]) ** 2
                gaps[i, j] = gap
        best = distances[labels[t]]
        for start in range(0, count, START_EVERY):
            best = min(best, _greedy(gaps, taken, start, best))
            best = min(best, _greedy(gaps.T, taken, start, best))
        distances[labels[t]] = best


@njit(cache=True)
def _greedy(gaps: Floats, taken: NDArray[np.bool_], start: int, to_beat: float) -> float:
    """Pair each point with its nearest free partner. Early pairs had more choice, so weigh more."""
    count, total = len(gaps), 0.0
    taken[:] = False
    for k in range(count):
        i, least, partner = (start + k) % count, math.inf, 0
        for j in range(count):
            if not taken[j] and gaps[i, j] < least:
                least, partner = gaps[i, j], j
        taken[partner] = True
        total += (1.0 - k / count) * least
        if total >= to_beat:
            break
    return total
