"""Fingers that close on the trigger and the grip."""

from functools import cache

import numpy as np

from npc.body.pose_builder import PoseBuilder
from npc.body.skeleton import INDEX
from passerby_base.arrays import Floats
from passerby_base.rotations import from_matrices

OPEN = np.array([0.05, 0.12, 0.24, 0.3, 0.36])
CLOSED = np.array([0.6, 0.72, 0.85, 0.85, 0.85])
"""How far the thumb and each finger curl. Closed, they still hold a controller."""
STEPS = 16


def bones_of(side: str) -> slice:
    return slice(INDEX[side + "ThumbProximal"], INDEX[side + "LittleDistal"] + 1)


def curled(side: str, trigger: float, grip: float) -> Floats:
    """The rotations of `bones_of` that side."""
    return _curls(side)[_step(trigger), _step(grip)]


def _step(share: float) -> int:
    if 0 < share < 1:
        return round(STEPS * share)
    return STEPS if share >= 1 else 0  # NaN gives 0 too


@cache
def _curls(side: str) -> Floats:
    trigger, grip = np.meshgrid(*[np.linspace(0, 1, STEPS + 1)] * 2, indexing="ij")
    shares = np.maximum(trigger, grip), trigger, grip, grip, grip
    body = PoseBuilder(trigger.shape)
    body.hand(side, [a + share * (b - a) for a, b, share in zip(OPEN, CLOSED, shares, strict=True)])
    return from_matrices(body.rotations[..., bones_of(side), :, :])
