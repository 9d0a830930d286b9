"""What a character's flesh tells that its bones do not. It stands at the origin, facing +x."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from npc.arrays import Floats
from npc.body.imported.humanoid import EYES
from npc.body.imported.puppet import SLOT
from npc.body.skeleton import ANKLE, BONES, INDEX, SIDES

EYES_UP_THE_HEAD = 0.42
"""From its joint to its crown, on an adult."""
HANGING, MOST_SPREAD = math.radians(10), math.radians(30)
"""How far out our arms hang, and how much further a stout body may push them."""


def eye_height(flesh: NDArray[np.void], joints: Mapping[str, Floats]) -> float:
    if all(eye in joints for eye in EYES):
        return max(float(joints[EYES[0]][2]), 0.05)
    neck, top = joints["Head"][2], flesh["position"][:, 2].max()
    crown = _part(flesh, "Head")[:, 2].max(initial=neck)
    return max(float(neck + EYES_UP_THE_HEAD * ((crown if crown > neck else top) - neck)), 0.05)


def soles(flesh: NDArray[np.void], joints: Mapping[str, Floats]) -> list[tuple[str, Floats]]:
    """The heel and the ball of each foot, and the bone that carries each."""
    found = []
    for side in SIDES:
        ankle, foot = joints[side + "Foot"], _part(flesh, side + "Foot", side + "Toes")
        foot = foot if len(foot) else np.array([[*ankle[:2], 0.0]])
        (back, _, floor), front = foot.min(axis=0), foot[:, 0].max()
        ball = joints.get(side + "Toes", [back + 0.9 * (front - back)])[0]
        for x in (back + 0.05 * (front - back), ball):
            found.append((side + "Foot", np.array([x, ankle[1], floor])))
    return found


def flatness(flesh: NDArray[np.void], joints: Mapping[str, Floats], legs: float) -> float:
    """The share of our feet's pitch that would put its toes further down than ours go."""
    ankle, ours = joints["LeftFoot"][0], BONES[INDEX["LeftToes"]].tip[0] - ANKLE[0]
    theirs = _part(flesh, "LeftFoot", "LeftToes")[:, 0].max(initial=ankle) - ankle
    return float(1 - legs * ours / theirs) if theirs > legs * ours else 0.0


def arm_spread(flesh: NDArray[np.void], joints: Mapping[str, Floats], side: str) -> float:
    """Radians more than ours that an arm must hang out, to clear the hips."""
    shoulder, elbow, wrist = (joints[side + it] for it in ("UpperArm", "LowerArm", "Hand"))
    along = (wrist - elbow) / np.linalg.norm(wrist - elbow)
    length = np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)
    girths = np.linalg.norm(np.cross(_part(flesh, side + "LowerArm") - elbow, along), axis=1)
    trunk = _part(flesh, "Hips", "Spine", "Chest", side + "UpperLeg") - shoulder
    _, out, up = (trunk * SIDES[side]).T
    beside = (-up > 0.7 * length) & (-up < 1.2 * length)
    if not beside.any() or not len(girths):
        return 0.0
    needed = np.quantile(np.arctan2(out[beside] + np.median(girths), -up[beside]), 0.98)
    return float(np.clip(needed - HANGING, 0, MOST_SPREAD))


def _part(flesh: NDArray[np.void], *bones: str) -> Floats:
    return flesh["position"][np.isin(flesh["joints"][:, 0], [SLOT[bone] for bone in bones])]
