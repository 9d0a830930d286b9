"""Mends clips that were made for a round body on short legs, whose angles do not suit ours."""

import numpy as np
from scipy.spatial.transform import Rotation

from npc.arrays import Floats
from npc.body.imported.fitting import OURS, leg_length, stature
from npc.body.imported.grounding import our_joints
from npc.body.imported.model import unit
from npc.body.skeleton import ALONG_ARM, INDEX, SIDES, UP, with_children

STUBBY = 0.75
"""Legs under this share of ours, for the same stature, are a toy's."""
HANGING, MOST_TUCKED = np.radians(15), np.radians(35)


def is_toy(rest: dict[str, Floats]) -> bool:
    return leg_length(rest) / stature(rest) < STUBBY * leg_length(OURS) / stature(OURS)


def lay_legs_down(world: Floats) -> None:
    """It sits and lies with its legs sloping down, which would prop us up on our heels."""
    ours = our_joints(world)
    legs = [unit(ours[:, INDEX[it + "Foot"]] - ours[:, INDEX[it + "UpperLeg"]]) for it in SIDES]
    slopes = np.arcsin(-np.array(legs)[..., 2].clip(-1, 0))
    not_prone = np.clip(1 + 3 * world[:, 0, 2, 0], 0, 1)
    share = not_prone * np.interp(slopes.max(axis=0), np.radians([35, 55]), [1, 0])
    for side, leg, slope in zip(SIDES, legs, slopes, strict=True):
        _turn(world, side + "UpperLeg", unit(np.cross(leg, UP)), share * slope)


def tuck_arms_in(world: Floats) -> None:
    """Its arms hang well out, to clear a belly that we do not have."""
    forward, left, up = np.moveaxis(world[:, INDEX["Chest"]], 2, 0)
    for side, flip in SIDES.items():
        arm = world[:, INDEX[side + "UpperArm"]] @ (ALONG_ARM * flip)
        out, down = flip[1] * np.sum(arm * left, axis=1), -np.sum(arm * up, axis=1)
        spare = np.clip(np.arcsin(out.clip(0, 1)) - HANGING, 0, MOST_TUCKED)
        _turn(world, side + "UpperArm", -flip[1] * forward, spare * np.clip(2 * down, 0, 1))


def _turn(world: Floats, limb: str, axes: Floats, angles: Floats) -> None:
    turns, bones = Rotation.from_rotvec(axes * angles[:, None]).as_matrix(), with_children(limb)
    world[:, bones] = turns[:, None] @ world[:, bones]
