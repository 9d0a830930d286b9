"""How long each of several people takes to react to one thing. The numbers are our choices."""

import numpy as np

from passerby_base.arrays import Bools, Floats, Ints

QUICKEST, TYPICAL, SLOWEST = 0.25, 0.6, 1.5
"""Seconds, for someone near by who is paying attention."""
SHAPE = 2.6
"""Of a log-logistic distribution, which like reaction times has a long tail. Lower is wider."""
PER_METRE, FARTHEST = 0.012, 40.0
"""Seconds that each metre adds, and the metres beyond which it adds no more."""
ON_PHONE = 0.6
"""Seconds that it takes to look up from a phone."""
LONGEST_REACTION = SLOWEST + PER_METRE * FARTHEST + ON_PHONE
_SCALE = TYPICAL - QUICKEST
_SHARE_KEPT = 1 / (1 + (_SCALE / (SLOWEST - QUICKEST)) ** SHAPE)
"""The share of the distribution that is quicker than SLOWEST."""


def reaction_times(seeds: Ints, occasion: int, distances: Floats, on_phone: Bools) -> Floats:
    """The seconds that each of some people takes. `seeds` are their own, and `occasion` varies it.

    Who is quicker is half a person's nature, and half chance. Each then draws from their own slice
    of the distribution, so that not even a handful can all happen to draw alike.
    """
    count = len(seeds)
    luck, within_slice = np.random.default_rng((int(seeds[0]), occasion)).random((2, count))
    slowness = seeds // 10**7 % 1000 / 1000  # the lower digits decide timers, and who stares
    ranks = (slowness + luck).argsort(kind="stable").argsort(kind="stable")
    quantiles = _SHARE_KEPT * (ranks + within_slice) / count
    seconds = QUICKEST + _SCALE * (quantiles / (1 - quantiles)) ** (1 / SHAPE)
    return seconds + PER_METRE * np.minimum(distances, FARTHEST) + ON_PHONE * on_phone
