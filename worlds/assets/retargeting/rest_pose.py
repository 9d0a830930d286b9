"""Stands a humanoid upright, and finds what turns each bone from its rest pose into ours."""

from typing import NamedTuple

import numpy as np

from npc.body.skeleton import BONES, FORWARD, SIDES
from passerby_base.arrays import Floats
from passerby_base.rotations import shortest_arc_matrices
from passerby_base.vectors import unit
from worlds.assets.retargeting.humanoid import PARENT, Matches, nearest_ancestor
from worlds.assets.retargeting.rig import Rig

OUR_JOINTS = {bone.name: bone.joint for bone in BONES}
NEXT = {
    bone.parent: bone.name
    for bone in BONES
    if bone.parent and bone.parent.endswith(("Arm", "Leg", "Proximal", "Intermediate"))
}
"""The bones that are turned to lie as ours do, and the joint that each points at. The trunk,
shoulders and feet stay as they were modelled, because their joints are a matter of taste."""
ON_AXIS = np.cos(np.radians(15))
BENT = np.sin(np.radians(20))


class RestPoseFit(NamedTuple):
    """How a rig's rest pose relates to ours."""

    upright: Floats
    """The rotation from the file's axes to ours: x forward, y left and z up."""
    joints: dict[str, Floats]
    """Where its joints are: along our axes, in the file's units."""
    rotations: dict[str, Floats]
    """What turns each bone from its rest pose into ours."""


def fit_rest_pose(rig: Rig, matches: Matches, feet_follow_shins: bool = False) -> RestPoseFit:
    """Fit a rig's rest pose to ours.

    `feet_follow_shins` is for bare skeletons, which often rest with legs splayed and soles tilted.
    """
    upright = _upright({name: rig.joints[node] for name, node in matches.items()})
    at = {name: upright @ rig.joints[node] for name, node in matches.items()}
    rotations: dict[str, Floats] = {}
    for name in matches:
        above = rotations.get(nearest_ancestor(name, matches) or "", np.eye(3))
        if name.endswith("Foot") and not feet_follow_shins:
            rotations[name] = np.eye(3)
        elif name.endswith("Hand"):
            rotations[name] = _hand_rotation(at, name.removesuffix("Hand"), above)
        elif NEXT.get(name) in matches:
            theirs, ours = (joints[NEXT[name]] - joints[name] for joints in (at, OUR_JOINTS))
            rotations[name] = shortest_arc_matrices(above @ theirs, ours) @ above
            if name.endswith("UpperArm"):
                rotations[name] = _elbow_to_the_back(at, name, rotations[name])
        else:
            rotations[name] = above
    return RestPoseFit(upright, at, rotations)


def leg_length(joints: dict[str, Floats]) -> float:
    bones = [side + part for side in SIDES for part in ("LowerLeg", "Foot")]
    spans = (joints[bone] - joints[PARENT[bone] or bone] for bone in bones)
    return sum(float(np.linalg.norm(span)) for span in spans) / 2


def stature(joints: dict[str, Floats]) -> float:
    """The length from the ankles to the head's joint, if it stood straight."""
    return leg_length(joints) + float(np.linalg.norm(joints["Head"] - joints["Hips"]))


def _snap_to_axis(direction: Floats) -> Floats:
    """The nearest axis if one is near: figures are built along them, but never quite."""
    direction = unit(direction)
    axis = int(np.abs(direction).argmax())
    near = abs(direction[axis]) > ON_AXIS
    return np.sign(direction[axis]) * np.eye(3)[axis] if near else direction


def _basis(first: Floats, second: Floats) -> Floats:
    """Rows at right angles: along `first`, toward `second`, and across both."""
    across = unit(np.cross(first, second))
    return np.array([unit(first), np.cross(across, unit(first)), across])


def _upright(at: dict[str, Floats]) -> Floats:
    up = _snap_to_axis(at["LeftUpperArm"] + at["RightUpperArm"] - at["LeftFoot"] - at["RightFoot"])
    left = _snap_to_axis(at["LeftUpperLeg"] - at["RightUpperLeg"])
    up, left, back = _basis(up, left)
    return np.array([-back, left, up])


def _elbow_to_the_back(at: dict[str, Floats], upper: str, rotation: Floats) -> Floats:
    """An upper arm's rotation, rolled to bend forward as ours does, if it rests bent."""
    lower = NEXT[upper]
    along = unit(OUR_JOINTS[lower] - OUR_JOINTS[upper])
    forearm = unit(rotation @ (at[NEXT[lower]] - at[lower]))
    if np.linalg.norm(np.cross(along, forearm)) < BENT:
        return rotation
    return _basis(along, FORWARD).T @ _basis(along, forearm) @ rotation


def _hand_rotation(at: dict[str, Floats], side: str, forearm: Floats) -> Floats:
    """A hand's rotation, from its knuckles, which show which way the palm faces."""
    wrist, index, little = side + "Hand", side + "IndexProximal", side + "LittleProximal"
    if index not in at or little not in at:
        return forearm
    ours, theirs = (
        _basis(joints[index] + joints[little] - 2 * joints[wrist], joints[index] - joints[little])
        for joints in (OUR_JOINTS, at)
    )
    return ours.T @ theirs if np.linalg.det(theirs) > 0.5 else forearm
