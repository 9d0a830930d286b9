"""Two-bone inverse kinematics for the legs, under hips that sink as far as the feet need."""

import math

import numpy as np

from npc.body.skeleton import ANKLE, BALL, HIP, INDEX, JOINTS, KNEE
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    conjugate,
    from_yaw_pitch,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
    shortest_arc,
)
from passerby_base.vectors import Vector, add, add_scaled, dot, length, scaled, subtract

X, Y, YAW, LIFT, PITCH = range(5)
"""A foot, seen from its body: the spot under the ankle were it flat on the ground, where its toes
point, how far it is off the ground, and how far its heel is raised."""
HEEL_BACK = 0.045
"""Metres behind the ankle."""
TOE_OUT = math.radians(8)
HALF_STANCE = 0.1
STANDING = np.array([[0.01, HALF_STANCE, TOE_OUT, 0, 0], [-0.02, -HALF_STANCE, -TOE_OUT, 0, 0]])

_THIGHS = INDEX["LeftUpperLeg"], INDEX["RightUpperLeg"]
_PELVIS, _TO_HIP, _THIGH, _SHIN, _TO_BALL = (
    tuple(offset.tolist())
    for offset in (JOINTS[0], HIP - JOINTS[0], KNEE - HIP, ANKLE - KNEE, BALL - ANKLE)
)
_THIGH_LENGTH, _SHIN_LENGTH = math.hypot(*_THIGH), math.hypot(*_SHIN)
_ANKLE_HEIGHT = ANKLE[2]
_LONGEST = 0.999 * (_THIGH_LENGTH + _SHIN_LENGTH)
_EASE = 0.025
"""Metres over which the hips pass from one leg's limit to the other's, so knees never snap."""


@njit(cache=True)
def solve_legs(feet: Floats, offset: Vector, rotations: Floats) -> Vector:
    """Set the legs' rotations, given the hips'. Returns the hips' offset, lowered if need be."""
    pelvis = quaternion_at(rotations, 0)
    up = offset[2]
    for side in range(2):
        x, y, z = _hip_to_ankle(feet, side, offset, rotations)
        highest = z + math.sqrt(max(_LONGEST**2 - x * x - y * y, 0.3)) + 25 * feet[side, LIFT] ** 2
        highest += offset[2]
        ease = _EASE * (0.3 + 2 * abs(x))
        up = min(up, highest) - max(ease - abs(up - highest), 0.0) ** 2 / (4 * ease)
    offset = offset[0], offset[1], up
    for side in range(2):
        yaw, pitch = feet[side, YAW], feet[side, PITCH]
        flip = 1.0 - 2 * side
        leg = _hip_to_ankle(feet, side, offset, rotations)
        kneecap = from_yaw_pitch(0.6 * yaw, 0.0)
        slack = min(0.6 * feet[side, LIFT], 0.04)
        knee = _hip_to_knee(leg, rotate(kneecap, (1.0, 0.0, 0.0)), slack)
        thigh = multiply(shortest_arc(rotate(kneecap, _on_side(_THIGH, flip)), knee), kneecap)
        to_ankle = subtract(leg, knee)
        shin = multiply(shortest_arc(rotate(thigh, _on_side(_SHIN, flip)), to_ankle), thigh)
        foot = from_yaw_pitch(yaw, pitch)
        # The toes stay flat for as long as the ball of the foot is near the ground.
        flat = max(pitch, 0.0) * max(1.0 - feet[side, LIFT] / 0.05, 0.0)
        set_quaternion(rotations, _THIGHS[side], multiply(conjugate(pelvis), thigh))
        set_quaternion(rotations, _THIGHS[side] + 1, multiply(conjugate(thigh), shin))
        set_quaternion(rotations, _THIGHS[side] + 2, multiply(conjugate(shin), foot))
        set_quaternion(rotations, _THIGHS[side] + 3, from_yaw_pitch(0.0, -flat))
    return offset


@njit(cache=True)
def _hip_to_ankle(feet: Floats, side: int, offset: Vector, rotations: Floats) -> Vector:
    """The vector from hip to ankle. A foot rolls over its heel, or over its ball."""
    yaw, pitch = feet[side, YAW], feet[side, PITCH]
    ahead, high = (_TO_BALL[0], _ANKLE_HEIGHT + _TO_BALL[2]) if pitch > 0 else (-HEEL_BACK, 0.0)
    pivot = (
        feet[side, X] + ahead * math.cos(yaw),
        feet[side, Y] + ahead * math.sin(yaw),
        feet[side, LIFT] + high,
    )
    to_ankle = rotate(from_yaw_pitch(yaw, pitch), (-ahead, 0.0, _ANKLE_HEIGHT - high))
    to_hip = rotate(quaternion_at(rotations, 0), _on_side(_TO_HIP, 1.0 - 2 * side))
    hip = add(add(to_hip, offset), _on_side(_PELVIS, 1.0))
    return subtract(add(pivot, to_ankle), hip)


@njit(cache=True)
def _hip_to_knee(leg: Vector, forward: Vector, slack: float) -> Vector:
    """The vector from hip to knee. Over the last `slack` metres it eases, where it would snap."""
    reach = length(leg)
    span, spare = min(reach, _LONGEST), _LONGEST - reach
    if slack > max(spare, 1e-6):
        span = _LONGEST - slack * math.exp(spare / slack - 1)
    along = (_THIGH_LENGTH**2 - _SHIN_LENGTH**2 + span * span) / (2 * span)
    out = add_scaled(forward, -dot(forward, leg) / (reach * reach), leg)
    bulge = math.sqrt((_THIGH_LENGTH**2 - along * along) / dot(out, out))
    return add_scaled(scaled(along / reach, leg), bulge, out)


@njit(cache=True)
def _on_side(left: tuple[float, ...], flip: float) -> Vector:
    return left[0], flip * left[1], left[2]
