"""What a character's mesh tells that its bones do not. It stands at the origin, facing +x."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from npc.body.skeleton import ANKLE, BONES, INDEX, SIDES
from passerby_base.arrays import Floats
from worlds.assets.retargeting.humanoid import EYES
from worlds.assets.retargeting.retargeter import SLOT

EYE_SHARE = 0.42
"""How far the eyes are up an adult's head, from its joint to its crown."""
HANG_ANGLE = math.radians(10)
"""How far out our arms hang."""
MAX_SPREAD = math.radians(30)
"""How much further a stout body may push them."""


def eye_height(vertices: NDArray[np.void], joints: Mapping[str, Floats]) -> float:
    if all(eye in joints for eye in EYES):
        return max(float(joints[EYES[0]][2]), 0.05)
    neck = joints["Head"][2]
    top = vertices["position"][:, 2].max()
    crown = _points_of(vertices, "Head")[:, 2].max(initial=neck)
    return max(float(neck + EYE_SHARE * ((crown if crown > neck else top) - neck)), 0.05)


def sole_points(
    vertices: NDArray[np.void], joints: Mapping[str, Floats]
) -> list[tuple[str, Floats]]:
    """The heel and the ball of each foot, and the bone that carries each."""
    found = []
    for side in SIDES:
        ankle = joints[side + "Foot"]
        foot = _points_of(vertices, side + "Foot", side + "Toes")
        foot = foot if len(foot) else np.array([[*ankle[:2], 0.0]])
        back, _, floor = foot.min(axis=0)
        front = foot[:, 0].max()
        ball = joints.get(side + "Toes", [back + 0.9 * (front - back)])[0]
        for x in (back + 0.05 * (front - back), ball):
            found.append((side + "Foot", np.array([x, ankle[1], floor])))
    return found


def foot_flatness(vertices: NDArray[np.void], joints: Mapping[str, Floats], legs: float) -> float:
    """The share of our feet's pitch that would put its toes further down than ours go."""
    ankle = joints["LeftFoot"][0]
    ours = BONES[INDEX["LeftToes"]].tip[0] - ANKLE[0]
    theirs = _points_of(vertices, "LeftFoot", "LeftToes")[:, 0].max(initial=ankle) - ankle
    return float(1 - legs * ours / theirs) if theirs > legs * ours else 0.0


def arm_spread(vertices: NDArray[np.void], joints: Mapping[str, Floats], side: str) -> float:
    """Radians more than ours that an arm must hang out, to clear the hips."""
    shoulder, elbow, wrist = (joints[side + part] for part in ("UpperArm", "LowerArm", "Hand"))
    along = (wrist - elbow) / np.linalg.norm(wrist - elbow)
    length = np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)
    forearm = _points_of(vertices, side + "LowerArm") - elbow
    girths = np.linalg.norm(np.cross(forearm, along), axis=1)
    trunk = _points_of(vertices, "Hips", "Spine", "Chest", side + "UpperLeg") - shoulder
    _, out, up = (trunk * SIDES[side]).T
    beside = (-up > 0.7 * length) & (-up < 1.2 * length)
    if not beside.any() or not len(girths):
        return 0.0
    needed = np.quantile(np.arctan2(out[beside] + np.median(girths), -up[beside]), 0.98)
    return float(np.clip(needed - HANG_ANGLE, 0, MAX_SPREAD))


def _points_of(vertices: NDArray[np.void], *bones: str) -> Floats:
    """The positions of the vertices that mostly follow those bones."""
    return vertices["position"][np.isin(vertices["joints"][:, 0], [SLOT[bone] for bone in bones])]
