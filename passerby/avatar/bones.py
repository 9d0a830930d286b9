"""Bones that a suit tracks, laid over the solver's pose."""

import math
from collections.abc import Mapping

import numpy as np

from npc.body.skeleton import BONES, INDEX, PARENTS, SIDES, with_children
from passerby.avatar.ik import arms, legs
from passerby.avatar.ik.geometry import bend_for
from passerby.avatar.pose import BodyPose, split
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    from_axis_angle,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
    shortest_arc,
)
from passerby_base.vectors import Vector, add, subtract

HEAD = INDEX["Head"]
MOST_BEND = math.radians(160)
_COS, _SIN = math.cos(math.radians(25)), math.sin(math.radians(25))
_ARM_FLIPS = {k: float(SIDES[side][1]) for side in SIDES for k in with_children(f"{side}UpperArm")}
FROM_T_POSE: list[Quaternion] = [
    (_COS, _SIN * _ARM_FLIPS[bone], 0.0, 0.0) if bone in _ARM_FLIPS else IDENTITY
    for bone in range(len(BONES))
]
"""Each bone's rotation in world space, in a T pose with the palms down. Ours rest in an A."""


def with_world_rotations(pose: BodyPose, rotations: Mapping[int, Quaternion]) -> BodyPose:
    """The pose with those bones' rotations set in world space. The rest follow their parents."""
    local = pose.rotations.copy()
    world = np.full((len(BONES), 4), np.nan)
    if rotations:
        world[list(rotations)] = list(rotations.values())
    _reconcile(local, world)
    return BodyPose(pose.root, local)


@njit(cache=True)
def _reconcile(local: Floats, world: Floats) -> None:
    """Fill in each bone's `world` rotation if it is NaN, and otherwise its `local` one."""
    for bone in range(len(local)):
        parent = quaternion_at(world, PARENTS[bone]) if bone else IDENTITY
        if math.isnan(world[bone, 0]):
            set_quaternion(world, bone, multiply(parent, quaternion_at(local, bone)))
        else:
            set_quaternion(local, bone, multiply(conjugate(parent), quaternion_at(world, bone)))


def with_bones(solved: BodyPose, targets: Targets, proportions: Proportions) -> BodyPose:
    """The solved pose with the tracked bones laid over it, whatever the joints' limits.

    No body is quite its user's size. So it still hangs from the head, and a limb whose end is
    tracked then bends and swings by as little as brings that end to its place.
    """
    joints, rotations = (array.tolist() for array in solved.forward_kinematics(proportions))
    tracked = {INDEX[name]: split(pose)[1] for name, pose in targets.bones.items()}
    tracked[HEAD] = split(targets.head)[1]
    goals: dict[int, Vector] = {}
    for side, hand, foot in (
        ("Left", targets.left, targets.left_foot),
        ("Right", targets.right, targets.right_foot),
    ):
        wrist, ankle = INDEX[f"{side}Hand"], INDEX[f"{side}Foot"]
        if hand and hand.tracked:
            rotation = tracked.setdefault(wrist, tuple(rotations[wrist]))
            to_palm = rotate(rotation, tuple((proportions.palm * SIDES[side]).tolist()))
            goals[wrist] = subtract(split(hand.pose)[0], to_palm)
        if foot:
            goals[ankle], tracked[ankle] = split(foot)
        elif not tracked.keys() & {ankle - 1, ankle - 2}:  # it goes on stepping
            goals[ankle], tracked[ankle] = tuple(joints[ankle]), tuple(rotations[ankle])
    if targets.hips:
        tracked[0] = split(targets.hips)[1]
    pose = with_world_rotations(solved, tracked)
    moved, rotations = pose.forward_kinematics(proportions)
    shift = joints[HEAD] - moved[HEAD]
    joints, rotations = (moved + shift).tolist(), rotations.tolist()
    for end, goal in goals.items():
        to_end = subtract(goal, tuple(joints[end - 2]))
        upper, lower = tuple(rotations[end - 2]), tuple(rotations[end - 1])
        tracked[end - 2], tracked[end - 1] = _reach(end, to_end, upper, lower, proportions)
    return with_world_rotations(BodyPose(pose.root + shift, pose.rotations), tracked)


def _reach(
    end: int, to_end: Vector, upper: Quaternion, lower: Quaternion, proportions: Proportions
) -> tuple[Quaternion, Quaternion]:
    """A limb's two rotations in world space, once `to_end` leads from its start to its end."""
    x, y, z = arms.HINGE if end in _ARM_FLIPS else legs.HINGE
    hinge = (-x, y, -z) if _ARM_FLIPS.get(end, 1) < 0 else (x, y, z)
    first, second = map(tuple, proportions.offsets[end - 1 : end + 1].tolist())
    joint = multiply(conjugate(upper), lower)
    span = math.hypot(*add(first, rotate(joint, second)))
    current = bend_for(first, second, hinge, span, MOST_BEND)
    wanted = bend_for(first, second, hinge, math.hypot(*to_end), MOST_BEND)
    joint = multiply(from_axis_angle(hinge, wanted - current), joint)
    reached = rotate(upper, add(first, rotate(joint, second)))
    upper = multiply(shortest_arc(reached, to_end), upper)
    return upper, multiply(upper, joint)
