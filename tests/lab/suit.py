"""Someone in a suit, posed with scipy, and tracked with y up and z forward, in millimetres."""

import numpy as np
from lab.vrpn_server import pose
from scipy.spatial.transform import Rotation

from npc.body.skeleton import BONES, INDEX, PARENTS, with_children
from passerby.avatar.build import Build

WORN = [it.name for it in BONES if not it.name.endswith(("Proximal", "Intermediate", "Distal"))]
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
    rows = (f'{it} = {{ device = "Suit", sensor = {INDEX[it]} }}' for it in names)
    return "\n".join(["[bones]", *rows, ""])


def posed(angles, eye_height=1.62, at=(0, 0, 0)):
    """Each bone's joint, and its rotation from a T pose, in the room."""
    offsets = Build.of(eye_height).offsets.copy()
    for side, degrees in (("Left", 50), ("Right", -50)):
        arm = with_children(f"{side}UpperArm")[1:]
        offsets[arm] = Rotation.from_euler("x", degrees, degrees=True).apply(offsets[arm])
    joints, turns = [], []
    for bone, parent, offset in zip(BONES, PARENTS, offsets, strict=True):
        own = Rotation.from_euler("xyz", angles.get(bone.name, (0, 0, 0)), degrees=True)
        joints.append(joints[parent] + turns[parent].apply(offset) if joints else offset + at)
        turns.append(turns[parent] * own if turns else own)
    return np.array(joints), turns


def messages(joints, turns, names=WORN):
    return [
        pose(
            "Suit",
            k,
            1000 * TO_THEIRS.apply(joints[k]),
            (TO_THEIRS * turns[k] * TO_THEIRS.inv()).as_quat(),
        )
        for k in map(INDEX.get, names)
    ]
