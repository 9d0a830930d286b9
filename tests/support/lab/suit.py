"""Someone in a suit, posed with scipy, and tracked with y up and z forward, in millimetres."""

import numpy as np
from scipy.spatial.transform import Rotation

from npc.body.skeleton import BONES, INDEX, PARENTS, with_children
from passerby.avatar.proportions import Proportions
from tests.support.lab.vrpn_server import pose

WORN = [
    bone.name for bone in BONES if not bone.name.endswith(("Proximal", "Intermediate", "Distal"))
]
SPACE = '[space]\nup = "y"\nforward = "z"\nunits = "mm"\n'
TO_THEIRS = Rotation.from_matrix([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
DANCER = {
    "Hips": (0, 0, 20),
    "Spine": (8, 5, 0),
    "Chest": (8, 0, -15),
    "Head": (0, 0, -20),
    "LeftUpperArm": (55, 0, -15),
    "LeftLowerArm": (0, 0, -50),
    "RightUpperArm": (25, 0, 10),
    "RightLowerArm": (0, 0, 95),
    "RightUpperLeg": (-15, -75, 0),
    "RightLowerLeg": (0, 85, 0),
    "RightFoot": (0, 20, 0),
}
"""Degrees about the parent's x, y and z, from a T pose."""


def bones_table(names=WORN):
    rows = (f'{bone} = {{ device = "Suit", sensor = {INDEX[bone]} }}' for bone in names)
    return "\n".join(["[bones]", *rows, ""])


def posed(angles, eye_height=1.62, at=(0, 0, 0)):
    """Each bone's joint, and its rotation from a T pose, in the room."""
    offsets = Proportions.of(eye_height).offsets.copy()
    for side, degrees in (("Left", 50), ("Right", -50)):
        arm = with_children(f"{side}UpperArm")[1:]
        offsets[arm] = Rotation.from_euler("x", degrees, degrees=True).apply(offsets[arm])
    joints, rotations = [], []
    for bone, parent, offset in zip(BONES, PARENTS, offsets, strict=True):
        own = Rotation.from_euler("xyz", angles.get(bone.name, (0, 0, 0)), degrees=True)
        joints.append(joints[parent] + rotations[parent].apply(offset) if joints else offset + at)
        rotations.append(rotations[parent] * own if rotations else own)
    return np.array(joints), rotations


def messages(joints, rotations, names=WORN):
    return [
        pose(
            "Suit",
            k,
            1000 * TO_THEIRS.apply(joints[k]),
            (TO_THEIRS * rotations[k] * TO_THEIRS.inv()).as_quat(),
        )
        for k in map(INDEX.get, names)
    ]
