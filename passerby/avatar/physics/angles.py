"""A limb as seven angles, which are the very ones that `limits` bounds.

Three are at the shoulder or hip, one at the elbow or knee, and three at the wrist or ankle. They
are in radians, and as for the left side. The limbs are the left arm, the right, and then the legs.
"""

import math

import numpy as np

from npc.body.skeleton import INDEX, SIDES
from passerby.avatar.ik import arms
from passerby.avatar.ik.geometry import FORWARD, LEFT
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    from_axis_angle,
    from_rotation_vector,
    mirrored,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
    to_rotation_vector,
    twist_angle,
)
from passerby_base.vectors import add_scaled, dot, scaled

LIMBS, ARMS, ANGLES = 4, 2, 7
FIRST_BONES = np.array([INDEX[side + bone] for bone in ("UpperArm", "UpperLeg") for side in SIDES])
FRAMES = np.array([INDEX[bone] for bone in ("Chest", "Chest", "Hips", "Hips")])
"""The bone that each limb's first angles are measured from."""
STARTS = np.array([0, 3, 4, 7])
"""Where each joint's angles begin, and where the last one's end."""


@njit(cache=True)
def flip_of(limb: int) -> float:
    return 1.0 - 2.0 * (limb % 2)


@njit(cache=True)
def joint_rotation(limb: int, joint: int, angles: Floats) -> Quaternion:
    """The rotation of one of a limb's three joints, from all seven angles."""
    k = STARTS[joint]
    if joint == 1:
        rotation = from_axis_angle(arms.HINGE if limb < ARMS else LEFT, angles[k])
    elif limb >= ARMS:
        rotation = from_rotation_vector((angles[k], angles[k + 1], angles[k + 2]))
    elif joint == 0:
        swing = from_rotation_vector((angles[0], 0.0, -angles[1]))
        twisted = multiply(swing, from_axis_angle(LEFT, angles[2]))
        rotation = multiply(twisted, from_axis_angle(FORWARD, arms.REST_DROOP))
    else:
        wrist_swing = add_scaled(scaled(-angles[5], FORWARD), -angles[6], arms.BACK)
        roll = from_axis_angle(arms.ALONG, angles[4])
        rotation = multiply(roll, from_rotation_vector(wrist_swing))
    return mirrored(rotation, flip_of(limb))


@njit(cache=True)
def sweep_excess(angles: Floats) -> float:
    """`arms.past_sweep`, for an arm with these angles."""
    return arms.past_sweep(rotate(from_rotation_vector((angles[0], 0.0, -angles[1])), LEFT))


@njit(cache=True)
def read_angles(rotations: Floats) -> Floats:
    """(limb, 7): the angles of a pose's rotations."""
    angles = np.empty((LIMBS, ANGLES))
    for limb in range(LIMBS):
        first = FIRST_BONES[limb]
        flip = flip_of(limb)
        own = angles[limb]
        upper = mirrored(quaternion_at(rotations, first), flip)
        lower = mirrored(quaternion_at(rotations, first + 1), flip)
        end = mirrored(quaternion_at(rotations, first + 2), flip)
        if limb >= ARMS:
            own[0], own[1], own[2] = to_rotation_vector(upper)
            own[3] = twist_angle(lower, LEFT)
            own[4], own[5], own[6] = to_rotation_vector(end)
            continue
        collar = mirrored(quaternion_at(rotations, first - 1), flip)
        upper = multiply(multiply(collar, upper), from_axis_angle(FORWARD, -arms.REST_DROOP))
        own[2] = twist_angle(upper, LEFT)
        swing = to_rotation_vector(multiply(upper, from_axis_angle(LEFT, -own[2])))
        forearm = rotate(lower, arms.ALONG)
        own[0], own[1] = swing[0], -swing[2]
        own[3] = math.atan2(forearm[0], dot(forearm, arms.ALONG))
        hand = multiply(multiply(from_axis_angle(arms.HINGE, -own[3]), lower), end)
        own[4], wrist_swing = arms.twist_and_swing(hand)
        own[5], own[6] = -wrist_swing[0], -dot(wrist_swing, arms.BACK)
    return angles


@njit(cache=True)
def with_angles(rotations: Floats, angles: Floats) -> Floats:
    """A copy of a pose's rotations, with these limbs."""
    result = rotations.copy()
    for limb in range(LIMBS):
        first = FIRST_BONES[limb]
        own = angles[limb]
        upper = joint_rotation(limb, 0, own)
        lower = joint_rotation(limb, 1, own)
        end = joint_rotation(limb, 2, own)
        if limb < ARMS:
            roll = mirrored(from_axis_angle(arms.ALONG, arms.FOREARM_SHARE * own[4]), flip_of(limb))
            upper = multiply(conjugate(quaternion_at(result, first - 1)), upper)
            lower = multiply(lower, roll)
            end = multiply(conjugate(roll), end)
        set_quaternion(result, first, upper)
        set_quaternion(result, first + 1, lower)
        set_quaternion(result, first + 2, end)
    return result
