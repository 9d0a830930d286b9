"""Two-bone inverse kinematics for a leg. All is for the left one, in the pelvis's frame."""

import math

import numpy as np

from npc.body.skeleton import INDEX
from passerby.avatar import limits
from passerby.avatar.ik.geometry import FORWARD, LEFT, bend_for, clamp, clamp_rotation, limb_end
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    from_axis_angle,
    mirrored,
    multiply,
    rotate,
    set_quaternion,
    shortest_arc,
    to_rotation_vector,
    twist_angle,
)
from passerby_base.vectors import (
    Vector,
    add,
    add_scaled,
    dot,
    length,
    normalised,
    subtract,
    vector_at,
)

HIP, ANKLE = np.radians(limits.HIP), np.radians(limits.ANKLE)
KNEE = math.radians(limits.KNEE[1])
HINGE = LEFT
MOST_TIPTOE, MOST_TURNED = math.radians(55), math.radians(35)
THIGH = INDEX["LeftUpperLeg"]


@njit(cache=True)
def stand(
    offsets: Floats,
    ankle: Vector,
    foot: Quaternion,
    up: Vector,
    grounded: bool,
    bends: tuple[float, float],
    rotations: Floats,
    first: int,
    flip: float,
) -> float:
    """Set the rotations of a leg's four bones, from `first`, so that it reaches the ankle.

    Returns the knee's angle, which is kept between `bends`. A `grounded` foot keeps its ball down
    for as long as it can.
    """
    thigh, shin = vector_at(offsets, THIGH + 1), vector_at(offsets, THIGH + 2)
    to_ball = vector_at(offsets, THIGH + 3)
    flat = foot
    to_ankle = subtract(ankle, vector_at(offsets, THIGH))
    tiptoe = bend = 0.0
    hip = from_shin = foot
    ball = add(to_ankle, rotate(foot, to_ball))
    folded = length(limb_end(thigh, shin, HINGE, KNEE))
    if grounded:
        tiptoe = clamp((length(to_ankle) - length(add(thigh, shin))) / to_ball[0], 0.0, 0.7)
    # In a crouch the ankle runs out of bend, and the heel comes up by the rest.
    for _ in range(4 if grounded else 1):
        foot = multiply(flat, from_axis_angle(HINGE, tiptoe))
        if grounded:
            to_ankle = _clear_of_floor(subtract(ball, rotate(foot, to_ball)), up, folded)
        bend = clamp(bend_for(thigh, shin, HINGE, length(to_ankle), KNEE), bends[0], bends[1])
        hip = _hip(limb_end(thigh, shin, HINGE, bend), to_ankle, bend, foot)
        from_shin = multiply(conjugate(multiply(hip, from_axis_angle(HINGE, bend))), foot)
        past = ANKLE[1, 0] - to_rotation_vector(from_shin)[1]
        if past < 1e-3 or not grounded:
            break
        tiptoe = min(tiptoe + 0.8 * past, MOST_TIPTOE)
    set_quaternion(rotations, first, mirrored(hip, flip))
    set_quaternion(rotations, first + 1, from_axis_angle(HINGE, bend))
    set_quaternion(rotations, first + 2, mirrored(clamp_rotation(from_shin, ANKLE), flip))
    set_quaternion(rotations, first + 3, from_axis_angle(HINGE, -tiptoe))
    return bend


@njit(cache=True)
def _hip(limb: Vector, to_ankle: Vector, bend: float, foot: Quaternion) -> Quaternion:
    """The thigh's rotation. The knee turns out with the foot, unless that points backwards."""
    hip = shortest_arc(limb, to_ankle)
    axis = normalised(to_ankle)
    shin = multiply(hip, from_axis_angle(HINGE, bend))
    twist = twist_angle(multiply(foot, conjugate(shin)), axis)
    most = min(MOST_TURNED, 0.5 * (math.pi - abs(twist)))
    turn = from_axis_angle(axis, clamp(0.8 * twist, -most, most))
    return clamp_rotation(multiply(turn, hip), HIP)


@njit(cache=True)
def _clear_of_floor(to_ankle: Vector, up: Vector, shortest: float) -> Vector:
    """From hip to ankle. A leg that folds no further puts its foot ahead, not into the floor."""
    if length(to_ankle) >= shortest:
        return to_ankle
    ahead = normalised(add_scaled(FORWARD, -up[0], up))
    along = dot(to_ankle, ahead)
    further = math.sqrt(along * along + shortest * shortest - dot(to_ankle, to_ankle)) - along
    return add_scaled(to_ankle, further, ahead)
