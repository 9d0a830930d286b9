"""What the second and third stages hand on: a rotation for every bone."""

from typing import NamedTuple

import numpy as np

from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, BONES, FORWARD, INDEX, PARENTS, SIDES
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    from_matrices,
    mirrored,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
)
from passerby_base.vectors import Vector, add, vector_at
from worlds import Pose

GRIP = tuple(from_matrices(np.column_stack([ALONG_ARM, BACK_OF_HAND, FORWARD])).tolist())
"""The rotation of `Hand.pose` for the left hand at rest."""
GRIPS = {side: mirrored(GRIP, float(flip[1])) for side, flip in SIDES.items()}
BARE_PALM = 0.048 * ALONG_ARM
"""From the left wrist to a bare hand's pose, which lies among its bones and not in a handle."""


class BodyPose(NamedTuple):
    root: Floats
    """(3,): the pelvis's joint, in world space."""
    rotations: Floats
    """(bone, 4): quaternions, w first, each from its parent. The hips' is in world space."""

    def forward_kinematics(self, proportions: Proportions) -> tuple[Floats, Floats]:
        """Each bone's joint and rotation in world space."""
        joints, rotations = np.empty((len(BONES), 3)), self.rotations.copy()
        _forward_kinematics(self.root, proportions.offsets, joints, rotations)
        return joints, rotations

    def palms(self, proportions: Proportions) -> tuple[Pose, Pose]:
        """The poses of the left palm and the right, as `Hand.pose` has them."""
        joints, rotations = self.forward_kinematics(proportions)
        palms = []
        for side, flip in SIDES.items():
            bone = INDEX[side + "Hand"]
            hand = quaternion_at(rotations, bone)
            to_palm = rotate(hand, tuple((proportions.palm * flip).tolist()))
            palms.append(Pose(joints[bone] + to_palm, multiply(hand, GRIPS[side])))
        return palms[0], palms[1]


def split(pose: Pose) -> tuple[Vector, Quaternion]:
    """A pose's position and rotation as tuples, which compiled code takes."""
    x, y, z, w, i, j, k = pose.numbers
    return (x, y, z), (w, i, j, k)


@njit(cache=True)
def _forward_kinematics(root: Floats, offsets: Floats, joints: Floats, rotations: Floats) -> None:
    joints[0, 0], joints[0, 1], joints[0, 2] = root[0], root[1], root[2]
    for bone in range(1, len(rotations)):
        parent = PARENTS[bone]
        above = quaternion_at(rotations, parent)
        joint = add(vector_at(joints, parent), rotate(above, vector_at(offsets, bone)))
        joints[bone, 0], joints[bone, 1], joints[bone, 2] = joint
        set_quaternion(rotations, bone, multiply(above, quaternion_at(rotations, bone)))
