"""The second stage's result as peers hand it on: how fast each bone should move and turn."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import BONES, PARENTS
from passerby.avatar.bones import with_world_rotations
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    from_rotation_vector,
    multiply,
    shortest_arc,
    to_rotation_vector,
)
from passerby_base.vectors import ZERO, Vector, add_scaled, scaled, subtract, unit

CHILDREN = [np.flatnonzero(bone == PARENTS).tolist() for bone in range(len(BONES))]


class Velocity(NamedTuple):
    """How fast one bone moves and turns, in world space."""

    linear: Vector
    """Metres a second, at the joint."""
    angular: Vector | None
    """Radians a second. Some peers leave it out."""


Velocities = Mapping[int, Velocity]


def velocity_toward(
    goal: tuple[Vector, Quaternion], now: tuple[Vector, Quaternion | None], gain: float
) -> Velocity:
    """The velocity that is `gain` times the way left to the goal, each second."""
    angular_gap = to_rotation_vector(multiply(goal[1], conjugate(now[1]))) if now[1] else ZERO
    return Velocity(scaled(gain, subtract(goal[0], now[0])), scaled(gain, angular_gap))


def integrate(
    pose: BodyPose, velocities: Velocities, dt: float, proportions: Proportions, rest: BodyPose
) -> BodyPose:
    """The pose after `dt` seconds. Joints stay joined, and what has no velocity is as in `rest`.

    A bone that has no angular velocity swings after its child's joint.
    """
    arrays = pose.forward_kinematics(proportions)
    joints, rotations = ([*map(tuple, array.tolist())] for array in arrays)
    rotated = {}
    for bone, (linear, angular) in velocities.items():
        if angular:
            rotated[bone] = multiply(from_rotation_vector(scaled(dt, angular)), rotations[bone])
        elif (child := next((k for k in CHILDREN[bone] if k in velocities), None)) is not None:
            along = subtract(joints[child], joints[bone])
            apart = subtract(velocities[child].linear, linear)
            swing = shortest_arc(along, add_scaled(along, dt, apart))
            rotated[bone] = multiply(swing, rotations[bone])
    root = pose.root + dt * np.array(velocities[0].linear) if 0 in velocities else rest.root
    return BodyPose(root, unit(with_world_rotations(rest, rotated).rotations))


def blend_poses(pose: BodyPose, other: BodyPose, share: float) -> BodyPose:
    nearer = np.where((pose.rotations * other.rotations).sum(axis=1, keepdims=True) < 0, -1, 1)
    mixed = (1 - share) * pose.rotations + share * nearer * other.rotations
    root = pose.root + share * (other.root - pose.root)
    return BodyPose(root, unit(mixed))
