"""Easing curves."""

from typing import TypeVar

from passerby_base.arrays import Floats
from passerby_base.jit import jitable

Shares = TypeVar("Shares", float, Floats)


@jitable
def smoothstep(share: Shares) -> Shares:
    """A share from 0 to 1, eased at both ends."""
    return share * share * (3 - 2 * share)


@jitable
def ramp(value: float, start: float, end: float) -> float:
    """0 at `start` and 1 at `end`, linear between them and level beyond."""
    return min(max((value - start) / (end - start), 0.0), 1.0)
