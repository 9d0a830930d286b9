"""Stands a humanoid upright, and finds what turns each bone from its rest pose into ours."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from npc.arrays import Floats
from npc.body.imported.humanoid import PARENT, Matches, carrier
from npc.body.imported.model import unit
from npc.body.imported.rig import Rig
from npc.body.skeleton import BONES, FORWARD, SIDES

OURS = {bone.name: bone.joint for bone in BONES}
NEXT = {
    bone.parent: bone.name
    for bone in BONES
    if bone.parent and bone.parent.endswith(("Arm", "Leg", "Proximal", "Intermediate"))
}
"""The bones that are turned to lie as ours do, and the joint that each points at. The trunk,
shoulders and feet stay as they were modelled, because their joints are a matter of taste."""
ON_AXIS = np.cos(np.radians(15))
BENT = np.sin(np.radians(20))


class Fit(NamedTuple):
    upright: Floats
    """From the file's axes to ours: x forward, y left and z up."""
    joints: dict[str, Floats]
    """Along our axes, in the file's units."""
    turns: dict[str, Floats]


def fit(rig: Rig, matches: Matches, feet_follow_shins: bool = False) -> Fit:
    """Bare skeletons often rest with legs splayed and soles tilted: `feet_follow_shins`."""
    upright = _upright({name: rig.joints[node] for name, node in matches.items()})
    at = {name: upright @ rig.joints[node] for name, node in matches.items()}
    turns: dict[str, Floats] = {}
    for name in matches:
        above = turns.get(carrier(name, matches) or "", np.eye(3))
        if name.endswith("Foot") and not feet_follow_shins:
            turns[name] = np.eye(3)
        elif name.endswith("Hand"):
            turns[name] = _hand(at, name.removesuffix("Hand"), above)
        elif NEXT.get(name) in matches:
            theirs, ours = (joints[NEXT[name]] - joints[name] for joints in (at, OURS))
            turns[name] = swing(above @ theirs, ours) @ above
            if name.endswith("UpperArm"):
                turns[name] = _elbow_to_the_back(at, name, turns[name])
        else:
            turns[name] = above
    return Fit(upright, at, turns)


def leg_length(joints: dict[str, Floats]) -> float:
    bones = [side + part for side in SIDES for part in ("LowerLeg", "Foot")]
    return sum(float(np.linalg.norm(joints[it] - joints[PARENT[it] or it])) for it in bones) / 2


def stature(joints: dict[str, Floats]) -> float:
    """From the ankles to the head's joint, if it stood straight."""
    return leg_length(joints) + float(np.linalg.norm(joints["Head"] - joints["Hips"]))


def swing(start: Floats, end: Floats) -> Floats:
    """The least rotation from one direction to another."""
    axis = np.cross(unit(start), unit(end))
    angle = np.arctan2(np.linalg.norm(axis), unit(start) @ unit(end))
    return Rotation.from_rotvec(unit(axis) * angle).as_matrix()


def on_axis(direction: Floats) -> Floats:
    """The nearest axis if one is near: figures are built along them, but never quite."""
    direction = unit(direction)
    axis = int(np.abs(direction).argmax())
    near = abs(direction[axis]) > ON_AXIS
    return np.sign(direction[axis]) * np.eye(3)[axis] if near else direction


def frame(first: Floats, second: Floats) -> Floats:
    """Rows at right angles: along `first`, toward `second`, and across both."""
    across = unit(np.cross(first, second))
    return np.array([unit(first), np.cross(across, unit(first)), across])


def _upright(at: dict[str, Floats]) -> Floats:
    up = on_axis(at["LeftUpperArm"] + at["RightUpperArm"] - at["LeftFoot"] - at["RightFoot"])
    left = on_axis(at["LeftUpperLeg"] - at["RightUpperLeg"])
    up, left, back = frame(up, left)
    return np.array([-back, left, up])


def _elbow_to_the_back(at: dict[str, Floats], upper: str, turn: Floats) -> Floats:
    """An arm that rests bent shows where its hinge is, and ours bends forward."""
    lower = NEXT[upper]
    along, forearm = unit(OURS[lower] - OURS[upper]), unit(turn @ (at[NEXT[lower]] - at[lower]))
    if np.linalg.norm(np.cross(along, forearm)) < BENT:
        return turn
    return frame(along, FORWARD).T @ frame(along, forearm) @ turn


def _hand(at: dict[str, Floats], side: str, forearm: Floats) -> Floats:
    """Its knuckles show which way the palm faces."""
    wrist, index, little = side + "Hand", side + "IndexProximal", side + "LittleProximal"
    if index not in at or little not in at:
        return forearm
    ours, theirs = (
        frame(it[index] + it[little] - 2 * it[wrist], it[index] - it[little]) for it in (OURS, at)
    )
    return ours.T @ theirs if np.linalg.det(theirs) > 0.5 else forearm
