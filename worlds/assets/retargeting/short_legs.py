"""Mends clips that were made for a round body on short legs, whose angles do not suit ours."""

import numpy as np
from scipy.spatial.transform import Rotation

from npc.body.skeleton import ALONG_ARM, INDEX, SIDES, UP, with_children
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds.assets.retargeting.floor_contact import our_joints
from worlds.assets.retargeting.rest_pose import OUR_JOINTS, leg_length, stature

SHORT_LEGS = 0.75
"""Legs under this share of ours, for the same stature, count as short."""
HANG_ANGLE = np.radians(15)
MAX_TUCK = np.radians(35)


def has_short_legs(rest: dict[str, Floats]) -> bool:
    ours = SHORT_LEGS * leg_length(OUR_JOINTS) / stature(OUR_JOINTS)
    return leg_length(rest) / stature(rest) < ours


def lay_legs_down(world: Floats) -> None:
    """Level the legs of a body that sits or lies. Its own slope would prop us on our heels."""
    at = our_joints(world)
    legs = [unit(at[:, INDEX[side + "Foot"]] - at[:, INDEX[side + "UpperLeg"]]) for side in SIDES]
    slopes = np.arcsin(-np.array(legs)[..., 2].clip(-1, 0))
    not_prone = np.clip(1 + 3 * world[:, 0, 2, 0], 0, 1)
    share = not_prone * np.interp(slopes.max(axis=0), np.radians([35, 55]), [1, 0])
    for side, leg, slope in zip(SIDES, legs, slopes, strict=True):
        _rotate_limb(world, side + "UpperLeg", unit(np.cross(leg, UP)), share * slope)


def tuck_arms_in(world: Floats) -> None:
    """Bring in arms that hang well out, to clear a belly that we do not have."""
    forward, left, up = np.moveaxis(world[:, INDEX["Chest"]], 2, 0)
    for side, flip in SIDES.items():
        arm = world[:, INDEX[side + "UpperArm"]] @ (ALONG_ARM * flip)
        out, down = flip[1] * np.sum(arm * left, axis=1), -np.sum(arm * up, axis=1)
        spare = np.clip(np.arcsin(out.clip(0, 1)) - HANG_ANGLE, 0, MAX_TUCK)
        _rotate_limb(world, side + "UpperArm", -flip[1] * forward, spare * np.clip(2 * down, 0, 1))


def _rotate_limb(world: Floats, limb: str, axes: Floats, angles: Floats) -> None:
    rotations = Rotation.from_rotvec(axes * angles[:, None]).as_matrix()
    bones = with_children(limb)
    world[:, bones] = rotations[:, None] @ world[:, bones]
