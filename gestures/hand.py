"""The fingers of a hand: how far tracked joints are curled, and the joints that curls stand for.

A hand's own frame has its origin in the palm, x along the fingers and z toward the thumb. So a
right palm faces +y, and a left one -y. Joints are in WebXR's order: the wrist, four for the thumb,
and five for each finger from its metacarpal to its tip.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.vectors import dot, length, normalised, subtract, vector_at

Curls: TypeAlias = tuple[float, float, float, float, float]
"""The thumb's and then each finger's: 0 is straight, and 1 is as in a fist."""

JOINTS = 25
WRIST, THUMB_TIP = 0, 4
KNUCKLES = (6, 11, 16, 21)
"""From the index finger to the little one. Each finger's tip is three joints further on."""
FULL_BENDS = np.radians([80.0, 100.0, 60.0])
"""At a finger's three joints, in a fist."""
FULL_BEND = float(FULL_BENDS.sum())
THUMB_OUT, THUMB_IN = 0.68, 0.0
"""Palm lengths by which the thumb's tip stands out beside the hand, at curls of 0 and 1."""

_WRIST = (-0.055, 0.0, 0.0)
_METACARPALS = np.array([[-0.03, 0, z] for z in (0.016, 0.003, -0.009, -0.02)])
_KNUCKLES = np.array([[0.04, 0, 0.024], [0.04, 0, 0.002], [0.035, 0, -0.018], [0.026, 0, -0.036]])
_PHALANGES = np.outer((0.95, 1.05, 0.98, 0.78), (0.042, 0.026, 0.022))
_THUMBS = np.array(
    [
        [[-0.032, 0.008, 0.025], [-0.012, 0.01, 0.052], [0.004, 0.01, 0.076], [0.016, 0.01, 0.096]],
        [[-0.032, 0.008, 0.025], [-0.01, 0.03, 0.04], [0.016, 0.048, 0.036], [0.038, 0.054, 0.024]],
    ]
)
"""A right thumb's joints, stuck out and folded over a fist."""


def palm_side(side: str) -> float:
    """The sign of y on the palm's side of a "left" or "right" hand."""
    return -1.0 if side == "left" else 1.0


def controller_curls(trigger: float, grip: float) -> Curls:
    """The curls that a controller's two buttons tell of. The thumb's is unknown, and so NaN."""
    return math.nan, trigger, grip, grip, grip


@njit(cache=True)
def joint_curls(joints: Floats) -> Curls:
    """The curls of (25, 3) joints, of either hand and in any frame."""
    wrist, middle = vector_at(joints, WRIST), vector_at(joints, KNUCKLES[1])
    palm = max(length(subtract(middle, wrist)), 1e-9)
    index = vector_at(joints, KNUCKLES[0])
    across = normalised(subtract(index, vector_at(joints, KNUCKLES[3])))
    out = dot(subtract(vector_at(joints, THUMB_TIP), index), across) / palm
    thumb = min(max((THUMB_OUT - out) / (THUMB_OUT - THUMB_IN), 0.0), 1.0)
    return thumb, _curl(joints, 6), _curl(joints, 11), _curl(joints, 16), _curl(joints, 21)


@njit(cache=True)
def _curl(joints: Floats, knuckle: int) -> float:
    bend = 0.0
    before = normalised(subtract(vector_at(joints, knuckle), vector_at(joints, knuckle - 1)))
    for joint in range(knuckle, knuckle + 3):
        bone = normalised(subtract(vector_at(joints, joint + 1), vector_at(joints, joint)))
        bend += math.acos(min(max(dot(before, bone), -1.0), 1.0))
        before = bone
    return min(bend / FULL_BEND, 1.0)


def posed_joints(curls: Sequence[float], side: str = "right") -> Floats:
    """(25, 3): an adult's hand with those curls, in its own frame. An unknown curl is a half."""
    thumb, *fingers = np.nan_to_num(np.asarray(curls, float), nan=0.5)
    angles = np.outer(fingers, FULL_BENDS).cumsum(axis=1)
    bones = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=2) * _PHALANGES[..., None]
    beyond = _KNUCKLES[:, None] + bones.cumsum(axis=1)
    chains = np.concatenate([_METACARPALS[:, None], _KNUCKLES[:, None], beyond], axis=1)
    joints = np.vstack([_WRIST, _THUMBS[0] + thumb * (_THUMBS[1] - _THUMBS[0]), *chains])
    return joints * (1.0, palm_side(side), 1.0)
