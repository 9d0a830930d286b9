"""Randomness without state, so that one NPC's fidgeting never shifts another's."""

import numpy as np

from passerby_base.jit import njit


@njit(cache=True)
def noise(who: int, when: int) -> float:
    """A number from 0 to 1 that depends only on its arguments, by SplitMix64's finaliser."""
    mixed = np.uint64(who) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(when)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
