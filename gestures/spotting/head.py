"""Nods and shakes: quick swings of the head about one axis."""

import math

import numpy as np

from gestures.recognizer import Match
from gestures.spotting.oscillation import Rhythm, Swings, ongoing_swings
from gestures.tracks import Track
from passerby_base.arrays import Floats

NOD = Rhythm(math.radians(3), math.radians(45), slowest=0.4, longest_pause=0.25, evenness=4.0)
SHAKE = Rhythm(math.radians(4), math.radians(60), slowest=0.4, longest_pause=0.2, evenness=4.0)
"""Someone who looks about dwells at each end, and someone who shakes their head does not."""
SWINGS = 3
LEAST_TRAVEL = math.radians(18)
"""In all those swings. Footsteps rock the head by less."""
SIDEWAYS = 0.45
"""The most that the head swings about the other axis, as a share."""
LEAST_DIP, DIP_SIDEWAYS = math.radians(8), 0.25
"""For a single nod, which a glance at the floor is much like."""
BOUNCE = 0.1
"""Metres that the eyes may rise and fall, beyond what nodding explains. More is a jog or a bow."""
NECK = 0.12
"""Metres from the eyes to where the head pivots."""


def nod_or_shake(head: Track) -> Match | None:
    """The nod or shake that the head is making as its track ends, if any."""
    angles = head.angles()
    for name, axis, rhythm in (("nod", 1, NOD), ("shake", 0, SHAKE)):
        swings = ongoing_swings(head.times, angles[:, axis], rhythm).latest(SWINGS + 1)
        if len(swings.sizes) < 2 or _bounces(head, swings):
            continue
        other = angles[:, 1 - axis, None]
        sideways = swings.sideways(other)
        repeats = len(swings.sizes) >= SWINGS and np.abs(swings.sizes).sum() >= LEAST_TRAVEL
        if (repeats and sideways <= SIDEWAYS) or (name == "nod" and _dips(swings, other)):
            return Match(name, name, 1 - sideways / 2)
    return None


def _dips(swings: Swings, yaw: Floats) -> bool:
    """Whether the head has gone down and come back, and done nothing else."""
    down, up = swings.sizes[-2:]
    turned = np.ptp(yaw[swings.rows])
    return bool(-down >= LEAST_DIP and 0.6 <= up / -down <= 1.5 and turned <= -down * DIP_SIDEWAYS)


def _bounces(head: Track, swings: Swings) -> bool:
    neck = head.points[swings.rows, 1] - NECK * head.along[swings.rows, 1]
    return bool(np.ptp(neck) > BOUNCE)
