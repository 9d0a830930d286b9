"""Every clip, sampled into arrays of bone rotations."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from npc.arrays import Floats
from npc.body import gait, signals
from npc.body.mannequin import Mannequin
from npc.body.skeleton import BONES, with_children

FRAMES = 48
"""Intervals per clip. One more frame is stored, so that the last interval has an end."""


class Clip(NamedTuple):
    pose: Callable[[Mannequin, float], None]
    seconds: float
    bones: list[int]


_RIGHT_ARM = with_children("RightShoulder")
_CLIPS = {
    "idle": Clip(gait.idle, 7.0, with_children("Hips")),
    "walk": Clip(gait.walk, 1.0, with_children("Hips")),
    "wave": Clip(signals.wave, 2.6, _RIGHT_ARM),
    "nod": Clip(signals.nod, 1.3, with_children("Neck")),
    "thumbs_up": Clip(signals.thumbs_up, 2.2, _RIGHT_ARM),
    "bow": Clip(
        signals.bow, 2.4, sorted({*with_children("Spine")} - {*with_children("LeftShoulder")})
    ),
}
IDLE, WALK = 0, 1
CLIP_NAMES = tuple(_CLIPS)
UPPER_BODY_CLIPS = CLIP_NAMES[2:]
CLIP_SECONDS = np.array([clip.seconds for clip in _CLIPS.values()])


class Library(NamedTuple):
    rotations: Floats
    """(clip, frame, bone, 4): quaternions, w first."""
    shifts: Floats
    """(clip, frame, 3): the hips' offset."""
    masks: Floats
    """(clip, bone): 1 where the clip moves the bone."""
    seconds: Floats


@cache
def sample_clips() -> Library:
    shape = (len(_CLIPS), FRAMES + 1)
    matrices, shifts = np.empty((*shape, len(BONES), 3, 3)), np.empty((*shape, 3))
    masks = np.zeros((len(_CLIPS), len(BONES)))
    for index, clip in enumerate(_CLIPS.values()):
        masks[index, clip.bones] = 1.0
        for frame in range(FRAMES + 1):
            body = Mannequin()
            clip.pose(body, frame / FRAMES)
            matrices[index, frame], shifts[index, frame] = body.rotations, body.shift
    return Library(quaternions(matrices), shifts, masks, CLIP_SECONDS)


def quaternions(matrices: Floats) -> Floats:
    """(..., 4), w first. Each row of the table below is the quaternion times one of its parts."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrices, (-2, -1), (0, 1))
    table = np.array(
        [
            [1 + a + e + i, h - f, c - g, d - b],
            [h - f, 1 + a - e - i, b + d, c + g],
            [c - g, b + d, 1 - a + e - i, f + h],
            [d - b, c + g, f + h, 1 - a - e + i],
        ]
    )
    largest = np.einsum("kk...->k...", table).argmax(axis=0)
    rows = np.moveaxis(np.take_along_axis(table, largest[None, None], axis=0)[0], 0, -1)
    return np.ascontiguousarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))
