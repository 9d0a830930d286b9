"""Nods and shakes: quick swings of the head about one axis."""

import math
from collections.abc import Iterable

import numpy as np

from gestures.preprocessing import span
from gestures.recognizer import Match
from gestures.spotting.oscillation import Rhythm, Swings, ongoing_swings
from gestures.tracks import Track
from passerby_base.arrays import Floats

NOD = Rhythm(math.radians(2), math.radians(55), slowest=0.5, longest_pause=0.3, evenness=4.0)
SHAKE = Rhythm(math.radians(3.5), math.radians(110), slowest=0.34, longest_pause=0.3, evenness=8.0)
"""Someone who looks about dwells at each end, and someone who shakes their head does not."""
SWINGS = 3
"""Or two for a nod: down and up, or up and down."""
LEAST_TRAVEL, LEAST_SPEED = math.radians(12), math.radians(28)
"""In all the swings together, and in each second of them. Footsteps rock the head by less."""
SIDEWAYS, DRIFT = 0.45, 0.5
"""The most that the head swings, and that it turns, about the other axis, as shares of that."""
STEADY, STEADY_SECONDS = math.radians(12), 0.9
"""How little the head has turned beforehand. People nod to someone whom they are looking at, and
what passes for a nod or a shake mostly comes amid looking about."""
SINGLE_DRIFT, SINGLE_STEADY_SECONDS = 0.25, 1.7
"""Stricter, for a single nod, which a glance is much like."""
STANDING = 0.12
"""Metres that the head may travel, during the swings and just before."""
PLAIN_SWINGS, PLAIN_SIZE = 4, math.radians(9)
"""So many swings of that size count even while walking, or after a turn of the head."""
GLIDING, BOUNCE = 0.012, 0.06
"""Metres that the neck may rise and fall with no step taken, and with no jog or bow."""
NECK = 0.12
"""Metres from the eyes to where the head pivots."""
BUSY_HAND = 0.3
"""Metres. Arms that swing further rock the head with them."""
LEAD_IN = 0.4
"""Seconds before the swings in which the body is watched too."""


def nod_or_shake(head: Track, hands: Iterable[Track] = ()) -> Match | None:
    """The nod or shake that the head is making as its track ends, if any."""
    angles = head.angles()[:, :2]
    for name, axis, rhythm in (("nod", 1, NOD), ("shake", 0, SHAKE)):
        swings = ongoing_swings(head.times, angles[:, axis], rhythm)
        other = angles[:, 1 - axis, None]
        if _are_deliberate(swings, head.times, other, name == "nod"):
            start = head.times[swings.firsts[0]] - LEAD_IN
            is_plain = (np.abs(swings.sizes) >= PLAIN_SIZE).sum() >= PLAIN_SWINGS
            is_settled = _was_steady(head.times, angles, swings) and _stands(head.since(start))
            is_rocked = _rise(head.rows(swings.rows)) > BOUNCE or _are_busy(hands, start)
            if (is_plain or is_settled) and not is_rocked:
                return Match(name, name, 1 - swings.sideways(other) / 2)
    return None


def _are_deliberate(swings: Swings, times: Floats, other: Floats, may_be_single: bool) -> bool:
    """Whether swings are many and brisk enough, while the `other` angle keeps still."""
    if len(swings.sizes) < (2 if may_be_single else SWINGS):
        return False
    seconds = (times[swings.lasts] - times[swings.firsts]).sum()
    if swings.travel < max(LEAST_TRAVEL, LEAST_SPEED * seconds):
        return False
    drift = np.ptp(other[swings.rows]) / swings.travel
    if len(swings.sizes) >= SWINGS:
        return bool(drift <= DRIFT and swings.sideways(other) <= SIDEWAYS)
    there, back = np.abs(swings.sizes)
    return bool(drift <= SINGLE_DRIFT and 0.5 <= back / there <= 2.0)


def _was_steady(times: Floats, angles: Floats, swings: Swings) -> bool:
    first = swings.firsts[0]
    seconds = STEADY_SECONDS if len(swings.sizes) >= SWINGS else SINGLE_STEADY_SECONDS
    before = angles[times.searchsorted(times[first] - seconds) : first + 1]
    return bool(np.ptp(before, axis=0).max() <= STEADY)


def _stands(head: Track) -> bool:
    """Whether no steps rock the head. A stick moves it along, and does not."""
    return span(head.points) <= STANDING or _rise(head) <= GLIDING


def _rise(head: Track) -> float:
    """Metres that the head rises and falls, less what its pitching explains."""
    heights = head.points[:, 1]
    return float(min(np.ptp(heights), np.ptp(heights - NECK * head.along[:, 1])))


def _are_busy(hands: Iterable[Track], start: float) -> bool:
    return any(span(hand.since(start).points) > BUSY_HAND for hand in hands)
