"""The second stage's result as peers hand it on: how fast each bone should move and turn."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import BONES, PARENTS
from npc.body.turns import Quaternion, Vector, plus, times, undone
from passerby.avatar.bones import with_turns
from passerby.avatar.build import Build
from passerby.avatar.ik.geometry import NOWHERE, between, from_vector, to_vector
from passerby.avatar.pose import BodyPose

CHILDREN = [np.flatnonzero(bone == PARENTS).tolist() for bone in range(len(BONES))]


class Velocity(NamedTuple):
    linear: Vector
    """Of the joint, in metres a second."""
    angular: Vector | None
    """Radians a second. Some peers leave it out."""


def toward(
    goal: tuple[Vector, Quaternion], now: tuple[Vector, Quaternion | None], gain: float
) -> Velocity:
    turn = to_vector(times(goal[1], undone(now[1]))) if now[1] else NOWHERE
    return Velocity(plus(NOWHERE, gain, plus(goal[0], -1.0, now[0])), plus(NOWHERE, gain, turn))


def moved(
    pose: BodyPose, velocities: Mapping[int, Velocity], dt: float, build: Build, rest: BodyPose
) -> BodyPose:
    """After `dt` seconds. Joints stay joined, and what has no velocity is as in `rest`.

    A bone that has no angular velocity swings after its child's joint.
    """
    joints, rotations = ([tuple(it) for it in part.tolist()] for part in pose.placed(build))
    turns = {}
    for bone, (linear, angular) in velocities.items():
        if angular:
            turns[bone] = times(from_vector(plus(NOWHERE, dt, angular)), rotations[bone])
        elif (child := next((it for it in CHILDREN[bone] if it in velocities), None)) is not None:
            along = plus(joints[child], -1.0, joints[bone])
            apart = plus(velocities[child].linear, -1.0, linear)
            turns[bone] = times(between(along, plus(along, dt, apart)), rotations[bone])
    root = pose.root + dt * np.array(velocities[0].linear) if 0 in velocities else rest.root
    result = with_turns(BodyPose(root, rest.rotations), turns).rotations
    return BodyPose(root, result / np.linalg.norm(result, axis=1, keepdims=True))


def blended(pose: BodyPose, other: BodyPose, share: float) -> BodyPose:
    nearer = np.where((pose.rotations * other.rotations).sum(axis=1, keepdims=True) < 0, -1, 1)
    mixed = (1 - share) * pose.rotations + share * nearer * other.rotations
    root = pose.root + share * (other.root - pose.root)
    return BodyPose(root, mixed / np.linalg.norm(mixed, axis=1, keepdims=True))
