"""The distance between point clouds, and the search for the nearest.

Vatavu, Anthony and Wobbrock (2012), "Gestures as Point Clouds: A $P Recognizer for User Interface
Prototypes", ICMI. Squared gaps, lower bounds and early abandoning come from their $Q (2018,
MobileHCI).
"""

import math
from typing import Any

import numpy as np

from gestures.matching import simd
from gestures.matching.cloud import POINTS, Clouds
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit

START_EVERY, STARTS = 5, 7
WEIGHTS = np.array(
    [np.roll(1 - np.arange(POINTS) / POINTS, START_EVERY * k) for k in range(STARTS)], np.float32
)
"""For each start, the weight of each point. Early pairs had more choice, so they weigh more."""
TOTAL_WEIGHT = (POINTS + 1) / 2
WEIGHTS_BY_POINT = np.resize(WEIGHTS, (POINTS, POINTS)).T.copy()
SAMPLED = np.array([0, 16, 8, 24, 31, 12, 20, 4, 28, 14, 22, 6])
"""Points spread along a cloud, with its ends among the first."""
SLACK = 0.999
"""Bounds are summed in another order than distances, so rounding could lift one past its own."""
FAR = 1e30
OUR_NEAREST, THEIR_NEAREST = POINTS, POINTS + 1
"""The rows, after a row of gaps for each point, with each cloud's gaps to its nearest partners."""

kernel = njit(cache=True, _nrt=False)


@njit(cache=True)
def search(
    clouds: Clouds,
    templates: Clouds,
    labels: Ints,
    classic: bool,
    factors: Floats,
    extras: Floats,
    margin: float,
    distances: Floats,
) -> None:
    """Lower `distances[label]` to the least between any of the clouds and that label's templates.

    The distance of each (cloud, template) is multiplied by its factor, and its extra is added.
    Only labels whose root distance is within `margin` of the nearest's are sure to be exact.
    """
    gaps = np.empty((POINTS + 2, POINTS), np.float32)
    reach = math.inf
    for distance in distances:
        reach = min(reach, (math.sqrt(distance) + margin) ** 2)
    first = _first_guess(
        clouds, templates, factors, extras
    )  # a near one rules out more of the rest
    for pair in range(first, first + factors.size):
        c, t = divmod(pair % factors.size, len(templates))
        cutoff = (min(distances[labels[t]], reach) - extras[c, t]) / factors[c, t]
        if cutoff > 0:
            found = _cloud_distance(clouds[c], templates[t], classic, cutoff, gaps)
            found = factors[c, t] * found + extras[c, t]
            if found < distances[labels[t]]:
                distances[labels[t]] = found
                reach = min(reach, (math.sqrt(found) + margin) ** 2)


@kernel
def _first_guess(clouds: Clouds, templates: Clouds, factors: Floats, extras: Floats) -> int:
    """The number of the pair that is nearest when points are matched in order, which is cheap."""
    best, least = 0, math.inf
    for c in range(len(clouds)):
        for t in range(len(templates)):
            cloud, template = clouds[c], templates[t]
            gaps = simd.broadcast(0)
            for axis in range(len(cloud)):
                offset = simd.subtract(simd.load(cloud, axis), simd.load(template, axis))
                gaps = simd.multiply_add(offset, offset, gaps)
            guess = factors[c, t] * simd.reduce_add(gaps) / 2 + extras[c, t]
            if guess < least:
                best, least = c * len(templates) + t, guess
    return best


@kernel
def _cloud_distance(
    cloud: Clouds, other: Clouds, classic: bool, cutoff: float, gaps: Clouds
) -> float:
    """The least distance over all starts and both ways. Above `cutoff`, it may be too high."""
    best = math.inf
    if not classic and _ruled_out(cloud, other, cutoff) and _ruled_out(other, cloud, cutoff):
        return best
    _fill_gaps(cloud, other, classic, gaps)
    for side in (OUR_NEAREST, THEIR_NEAREST):
        nearest = simd.load(gaps, side)
        measured = side == OUR_NEAREST
        for start in range(STARTS):
            # No matching can beat the one in which every point gets its nearest partner.
            weighted = simd.multiply_add(simd.load(WEIGHTS, start), nearest, simd.broadcast(0))
            bound = simd.reduce_add(weighted)
            if SLACK * bound <= min(best, cutoff):
                if not measured:
                    _fill_gaps(other, cloud, classic, gaps)
                    measured = True
                best = min(best, _greedy_match(gaps, start, bound, min(best, cutoff)))
    return best


@kernel
def _ruled_out(cloud: Clouds, other: Clouds, cutoff: float) -> bool:
    """Whether a few of the cloud's points are enough to rule out every start, as for most."""
    bounds = simd.broadcast(0)
    for i in SAMPLED:
        gap = simd.reduce_min(_gaps_from(cloud, i, other))
        bounds = simd.multiply_add(simd.load(WEIGHTS_BY_POINT, i), simd.broadcast(gap), bounds)
        if SLACK * simd.reduce_min(bounds) > cutoff:
            return True
    return False


@njit(inline="always")
def _gaps_from(cloud: Clouds, i: int, other: Clouds) -> Any:
    row = simd.broadcast(0)
    for axis in range(len(cloud)):
        offset = simd.subtract(simd.broadcast(cloud[axis, i]), simd.load(other, axis))
        row = simd.multiply_add(offset, offset, row)
    return row


@kernel
def _fill_gaps(cloud: Clouds, other: Clouds, classic: bool, gaps: Clouds) -> None:
    """Fill `gaps` with the gap from each point to each of the other cloud's, and to the nearest."""
    theirs = simd.broadcast(FAR)
    for i in range(POINTS):
        row = _gaps_from(cloud, i, other)
        if classic:
            row = simd.sqrt(row)
        simd.store(gaps, i, row)
        gaps[OUR_NEAREST, i] = simd.reduce_min(row)
        theirs = simd.minimum(theirs, row)
    simd.store(gaps, THEIR_NEAREST, theirs)


@kernel
def _greedy_match(gaps: Clouds, start: int, bound: float, cutoff: float) -> float:
    """Pair each point with its nearest free partner, for as long as that can still win."""
    total, remaining = 0.0, float(bound)
    taken = simd.broadcast(0)
    for k in range(POINTS):
        i = (start * START_EVERY + k) % POINTS
        free = simd.multiply_add(taken, simd.broadcast(1), simd.load(gaps, i))
        gap = simd.reduce_min(free)
        taken = simd.replace_first(taken, free, gap, FAR)
        total += WEIGHTS[start, i] * gap
        remaining -= WEIGHTS[start, i] * gaps[OUR_NEAREST, i]
        if SLACK * (total + remaining) > cutoff:
            return math.inf
    return total
