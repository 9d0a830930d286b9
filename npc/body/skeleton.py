"""One humanoid skeleton, 1.70 m tall, with the bone names of VRM and Unity.

It rests in an A pose, facing +x. Every bone's rest rotation is the identity.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from passerby_base.arrays import Floats

EYE_HEIGHT = 1.562
HEAD_CENTRE = np.array([0.005, 0.0, 1.565])
SIDES = {"Left": np.array([1.0, 1.0, 1.0]), "Right": np.array([1.0, -1.0, 1.0])}
"""Everything is laid out for the left side, and multiplied by these."""

FORWARD, LEFT, UP = np.eye(3)
ALONG_ARM = np.array([0.0, np.sin(np.radians(40)), -np.cos(np.radians(40))])
BACK_OF_HAND = np.cross(FORWARD, ALONG_ARM)

SHOULDER = np.array([-0.01, 0.148, 1.288])
ELBOW = SHOULDER + 0.255 * ALONG_ARM
WRIST = ELBOW + 0.225 * ALONG_ARM
HIP = np.array([0.0, 0.082, 0.87])
KNEE = np.array([0.012, 0.095, 0.48])
ANKLE = np.array([-0.01, 0.105, 0.09])
BALL = np.array([0.1, 0.108, 0.02])


def on_hand(along: float, back: float, thumbward: float) -> Floats:
    """A point on the left hand at rest, given in metres from the wrist."""
    return WRIST + along * ALONG_ARM + back * BACK_OF_HAND + thumbward * FORWARD


def _finger(across: float, size: float) -> list[Floats]:
    return [on_hand(0.082 + size * t, 0.0, across * (1 + 0.42 * t)) for t in (0, 0.42, 0.73, 1)]


FINGERS = {
    "Thumb": [
        on_hand(0.022, -0.005, 0.02),
        on_hand(0.045, -0.012, 0.046),
        on_hand(0.066, -0.017, 0.063),
        on_hand(0.085, -0.02, 0.076),
    ],
    "Index": _finger(0.029, 0.07),
    "Middle": _finger(0.0095, 0.078),
    "Ring": _finger(-0.0105, 0.072),
    "Little": _finger(-0.029, 0.056),
}
"""Three joints and the tip of each."""
PHALANGES = ("Proximal", "Intermediate", "Distal")


class Bone(NamedTuple):
    """A bone at rest, in model space."""

    name: str
    parent: str | None
    joint: Floats
    tip: Floats
    radius: float
    """About how thick the flesh round it is."""


def _chain(
    parent: str | None, names: list[str], points: list[Floats], radii: list[float]
) -> Iterator[Bone]:
    for k, name in enumerate(names):
        yield Bone(name, names[k - 1] if k else parent, points[k], points[k + 1], radii[k])


def _bones() -> Iterator[Bone]:
    spine = [(0, 0.9), (0, 1.03), (0, 1.18), (-0.015, 1.37), (-0.01, 1.455), (0, 1.68)]
    yield from _chain(
        None,
        ["Hips", "Spine", "Chest", "Neck", "Head"],
        [np.array([x, 0.0, z]) for x, z in spine],
        [0.11, 0.11, 0.125, 0.04, 0.12],
    )
    for side, flip in SIDES.items():
        arm = [np.array([-0.01, 0.04, 1.32]), SHOULDER, ELBOW, WRIST, on_hand(0.06, 0, 0)]
        names = [side + name for name in ("Shoulder", "UpperArm", "LowerArm", "Hand")]
        yield from _chain("Chest", names, [p * flip for p in arm], [0.04, 0.045, 0.035, 0.03])
        for finger, points in FINGERS.items():
            names = [side + finger + phalanx for phalanx in PHALANGES]
            yield from _chain(side + "Hand", names, [p * flip for p in points], [0.011] * 3)
        leg = [HIP, KNEE, ANKLE, BALL, BALL + 0.05 * FORWARD]
        names = [side + name for name in ("UpperLeg", "LowerLeg", "Foot", "Toes")]
        yield from _chain("Hips", names, [p * flip for p in leg], [0.07, 0.05, 0.045, 0.04])


BONES = tuple(_bones())
"""Parents come before their children."""
INDEX = {bone.name: index for index, bone in enumerate(BONES)}
PARENTS = np.array([INDEX[bone.parent] if bone.parent else -1 for bone in BONES])
JOINTS = np.array([bone.joint for bone in BONES])


def with_children(name: str) -> list[int]:
    """The indices of a bone and of all its descendants."""
    found = [INDEX[name]]
    for index, parent in enumerate(PARENTS):
        if parent in found:
            found.append(index)
    return found
