"""A clip that was made elsewhere, once it fits our skeleton."""

from typing import NamedTuple

from passerby_base.arrays import Floats


class ImportedClip(NamedTuple):
    name: str
    rotations: Floats
    """(frame, bone, 4): each bone's quaternion from its parent, w first. Two frames or more,
    evenly spaced, of which the last is at `seconds`."""
    shifts: Floats
    """(frame, 3): the hips' offset from rest, in metres."""
    seconds: float
    whole_body: bool
    """Whether it moves the hips and legs too, while its player stands."""
    loops: bool = False
    """Whether it goes on until something ends it."""
