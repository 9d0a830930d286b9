"""The arrays that describe how everyone stands and moves, which `pose` makes matrices from."""

from typing import NamedTuple

import numpy as np

from npc.body.items import WHEELCHAIR
from npc.body.legs import STANDING
from npc.body.reach import REACH_CHANNELS
from npc.body.support import placement
from npc.body.support.placement import Placement, Size
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit

NO_CLIP = -1
GIRTH, STOOP, SWING, STANCE, SCALE, LEGS = range(6)
"""The columns of `Postures.manners`: build, radians of stoop, how freely the arms swing, which way
of standing, where 0 is with hanging arms, and the size of body and legs against the skeleton's."""
FACE_CHANNELS = 7
SITTING, LEANING, HEIGHT = range(3)
"""The columns of `Postures.support`."""


class Postures(NamedTuple):
    """All that it takes to pose people, a row each."""

    manners: Floats
    cycles: Floats
    """(n, 2): how many times the idle has played, and how many strides have been taken."""
    walking: Floats
    """The weight of the walk against the idle. A brisk walk has more than 1."""
    running: Floats
    settled: Floats
    """How far someone who has stood a while has taken up their own stance."""
    feet: Floats
    """(n, 2, 5): see `legs`. On a seat or at a rail, they are seen from where the body stood."""
    clips: Ints
    """(n, 2): upper-body clips, the later on top, or NO_CLIP."""
    clip_times: Floats
    clip_weights: Floats
    head_turns: Floats
    """(n, 3): radians from the heading. The head's to the left and up, and the chest's."""
    gaze_points: Floats
    """(n, 3): what the eyes rest on, in world space."""
    faces: Floats
    """(n, FACE_CHANNELS): see `npc.animation.face`."""
    reaches: Floats
    """(n, REACH_CHANNELS): a hand that is held out. See `reach`."""
    support: Floats
    """(n, 3): how far down on a seat, how far onto a rail, and its metres above the feet."""
    held: Ints
    """What is in hand: see `items`."""
    held_weights: Floats
    """How far it has been taken out."""


def at_rest(count: int) -> Postures:
    """People who stand idle, with blank faces."""
    return Postures(
        manners=np.tile((0.0, 0.0, 1.0, 0.0, 1.0, 1.0), (count, 1)),
        cycles=np.zeros((count, 2)),
        walking=np.zeros(count),
        running=np.zeros(count),
        settled=np.zeros(count),
        feet=np.tile(STANDING, (count, 1, 1)),
        clips=np.full((count, 2), NO_CLIP),
        clip_times=np.zeros((count, 2)),
        clip_weights=np.zeros((count, 2)),
        head_turns=np.zeros((count, 3)),
        gaze_points=np.zeros((count, 3)),
        faces=np.zeros((count, FACE_CHANNELS)),
        reaches=np.zeros((count, REACH_CHANNELS)),
        support=np.zeros((count, 3)),
        held=np.zeros(count, np.int64),
        held_weights=np.zeros(count),
    )


def rows_of(postures: Postures, rows: Ints) -> Postures:
    """Fresh arrays of some rows, so that read-only ones cost no second compilation."""
    return Postures._make(array.take(rows, axis=0) for array in postures)


@njit(cache=True)
def placement_of(support: Floats, held: int, manners: Floats) -> Placement:
    """Where the trunk is of one person, who is on a seat, at a rail or in a wheelchair."""
    if held == WHEELCHAIR:
        return placement.in_wheelchair(size_of(manners))
    if support[SITTING] > 0:
        return placement.on_seat(min(support[SITTING], 1.0), support[HEIGHT], size_of(manners))
    return placement.at_rail(min(support[LEANING], 1.0), support[HEIGHT], size_of(manners))


@njit(cache=True)
def size_of(manners: Floats) -> Size:
    # Damaged data may give anyone no size at all.
    return Size(manners[GIRTH], max(manners[SCALE], 0.05), max(manners[LEGS], 0.05))
