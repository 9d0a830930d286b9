"""Skinning matrices for a body whose bones are not the length that its meshes were modelled at."""

from itertools import pairwise

import numpy as np

from npc.body.skeleton import BONES, INDEX, JOINTS, SIDES
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import quaternion_at, rotate
from passerby_base.vectors import Vector, add_scaled, cross, dot, subtract, vector_at

_LIMBS = ("Shoulder", "UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
CHAINS = [["Hips", "Spine", "Chest", "Neck", "Head"]]
CHAINS += [[side + bone for bone in limb] for side in SIDES for limb in _LIMBS]
"""Each bone in one is stretched to reach the next."""
_NEXT = {INDEX[bone]: INDEX[tip] for chain in CHAINS for bone, tip in pairwise(chain)}
TIPS = np.array([_NEXT.get(bone, bone) for bone in range(len(BONES))])
CHEST, NECK, HEAD = INDEX["Chest"], INDEX["Neck"], INDEX["Head"]
SET_BACK = 0.11
"""Metres by which one's own shoulders are drawn behind where they are. A real head juts forward
as it looks down, and no real eye has a chest in its way."""
_SHARES = {"Hips": 0.45, "Spine": 0.7, "Chest": 0.9, "Neck": 1.0, "Shoulder": 1.0}
_SHARES |= {"UpperArm": 0.8, "LowerArm": 0.3, "UpperLeg": 0.45, "LowerLeg": 0.2}
_BACK = SET_BACK * np.array(
    [_SHARES.get(bone.name.removeprefix("Left").removeprefix("Right"), 0.0) for bone in BONES]
)


def skinning(proportions: Proportions, pose: BodyPose, *, first_person: bool = False) -> Floats:
    """(bone, 3, 4): from the rest pose to offsets from the pelvis, before the body is scaled.

    In `first_person`, the head and neck shrink to a lid on the collar.
    """
    matrices = np.empty((len(BONES), 3, 4))
    _skin(*pose.forward_kinematics(proportions), float(proportions.scale), first_person, matrices)
    return matrices


@njit(cache=True, error_model="numpy")
def _skin(
    joints: Floats, rotations: Floats, scale: float, first_person: bool, matrices: Floats
) -> None:
    root = vector_at(joints, 0)
    ahead = rotate(quaternion_at(rotations, CHEST), (1.0, 0.0, 0.0))
    for bone in range(len(joints)):
        for k in range(3):
            back = _BACK[bone] * ahead[k] if first_person else 0.0
            joints[bone, k] = (joints[bone, k] - root[k]) / scale - back
    _stretch(joints, rotations, matrices)
    if first_person:
        _shrink(NECK, (0.95, 0.95, 0.12), joints, matrices)
        _shrink(HEAD, (0.02, 0.02, 0.02), joints, matrices)


@njit(cache=True, error_model="numpy")
def _stretch(joints: Floats, rotations: Floats, matrices: Floats) -> None:
    """Stretch along each bone only, so that a longer limb is no thicker."""
    for bone in range(len(rotations)):
        rotation = quaternion_at(rotations, bone)
        tip = TIPS[bone]
        rest = vector_at(JOINTS, bone)
        along = subtract(vector_at(JOINTS, tip), rest)
        x, y = rotate(rotation, (1.0, 0.0, 0.0)), rotate(rotation, (0.0, 1.0, 0.0))
        z = cross(x, y)
        squared = dot(along, along) + 1e-12
        for k in range(3):
            row = x[k], y[k], z[k]
            shortfall = joints[tip, k] - joints[bone, k] - dot(row, along)
            row = add_scaled(row, shortfall / squared, along)
            matrices[bone, k, 0], matrices[bone, k, 1], matrices[bone, k, 2] = row
            matrices[bone, k, 3] = joints[bone, k] - dot(row, rest)


@njit(cache=True)
def _shrink(bone: int, sizes: Vector, joints: Floats, matrices: Floats) -> None:
    for k in range(3):
        matrices[bone, k, 3] = joints[NECK, k] + 0.012 * matrices[CHEST, k, 2]
        for axis in range(3):
            matrices[bone, k, axis] = matrices[CHEST, k, axis] * sizes[axis]
            matrices[bone, k, 3] -= matrices[bone, k, axis] * JOINTS[bone, axis]
