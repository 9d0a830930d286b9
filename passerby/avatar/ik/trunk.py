"""The pelvis, back and neck, hung from the head, which is never moved.

The trunk leans from tracked hips to the head, or else by a guess from the head and feet.
"""

import math

import numpy as np

from passerby.avatar import limits
from passerby.avatar.ik.geometry import UP, clamp, clamp_rotation
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    from_rotation_vector,
    from_yaw_pitch,
    multiply,
    nlerp,
    rotate,
    set_quaternion,
    shortest_arc,
    to_rotation_vector,
    wrap_angle,
)
from passerby_base.vectors import Vector, subtract, vector_at

NECK, BACK = np.radians(limits.NECK), np.radians(limits.BACK)
HIPS, SPINE, CHEST, NECK_BONE, HEAD = range(5)


@njit(cache=True)
def lean(
    offsets: Floats,
    upright: Vector,
    head_joint: Vector,
    head: Quaternion,
    hips: Vector,
    pelvis: Quaternion,
    heading: float,
    head_yaw: float,
    feet: Vector,
    floor: float,
    rotations: Floats,
) -> tuple[Vector, Quaternion, Vector, Quaternion]:
    """Choose the trunk's lean, and hang it from the head. Returns what `hang` does.

    `hips` are NaN unless tracked, and `feet` is the feet's x, y and heading. `upright` is how far
    the head's joint rests ahead, above the ground and above the pelvis.
    """
    if math.isnan(hips[0]):
        chest, pelvis = _over_feet(upright, head_joint, head, heading, head_yaw, feet, floor)
    else:
        chest = from_yaw_pitch(heading + 0.4 * wrap_angle(head_yaw - heading), 0.0)
        chest = multiply(shortest_arc(UP, subtract(head_joint, hips)), chest)
        root, pelvis, _, chest = hang(offsets, head_joint, head, chest, pelvis, rotations)
        # The back has curved, so the lean was a little off.
        correction = shortest_arc(subtract(root, head_joint), subtract(hips, head_joint))
        chest = multiply(correction, multiply(correction, chest))
    return hang(offsets, head_joint, head, chest, pelvis, rotations)


@njit(cache=True)
def hang(
    offsets: Floats,
    head_joint: Vector,
    head: Quaternion,
    chest: Quaternion,
    pelvis: Quaternion,
    rotations: Floats,
) -> tuple[Vector, Quaternion, Vector, Quaternion]:
    """Set the trunk's rotations, as near to `chest` and `pelvis` as the head's pose allows.

    What the neck cannot turn, the chest does, and so on down. Returns the pelvis's joint and
    rotation, and the chest's.
    """
    neck = clamp_rotation(multiply(conjugate(chest), head), NECK)
    chest = multiply(head, conjugate(neck))
    back = clamp_rotation(multiply(conjugate(pelvis), chest), BACK)
    pelvis = multiply(chest, conjugate(back))
    half_neck = nlerp(IDENTITY, neck, 0.5)
    half_back = nlerp(IDENTITY, back, 0.5)
    for bone, rotation in enumerate((pelvis, half_back, half_back, half_neck, half_neck)):
        set_quaternion(rotations, bone, rotation)
    nape = subtract(head_joint, rotate(multiply(chest, half_neck), vector_at(offsets, HEAD)))
    ribs = subtract(nape, rotate(chest, vector_at(offsets, NECK_BONE)))
    waist = subtract(ribs, rotate(multiply(pelvis, half_back), vector_at(offsets, CHEST)))
    return subtract(waist, rotate(pelvis, vector_at(offsets, SPINE))), pelvis, ribs, chest


@njit(cache=True)
def _over_feet(
    upright: Vector,
    head_joint: Vector,
    head: Quaternion,
    heading: float,
    head_yaw: float,
    feet: Vector,
    floor: float,
) -> tuple[Quaternion, Quaternion]:
    """The chest's and pelvis's rotations. Someone whose head is low crouches, and stoops too if
    they look down. Someone whose head is off their feet leans."""
    head_ahead, head_height, back = upright
    x, y, feet_yaw = feet
    roll, down, _ = to_rotation_vector(multiply(from_yaw_pitch(-head_yaw, 0.0), head))
    drop = max(1.0 - (head_joint[2] - floor) / head_height - 0.02, 0.0)
    bend = min(drop * (1.5 + 2.2 * max(down, 0.0)), 1.5) + 0.12 * down
    from_feet = head_joint[0] - x, head_joint[1] - y, 0.0
    ahead, left, _ = rotate(from_yaw_pitch(-heading, 0.0), from_feet)
    ahead -= head_ahead + 0.5 * back * math.sin(bend)
    bend += 0.6 * clamp(ahead / back, -0.5, 0.5)
    roll = 0.3 * roll - 0.6 * clamp(left / back, -0.5, 0.5)
    pelvis_yaw = heading + 0.4 * wrap_angle(feet_yaw - heading)
    chest_tilt = from_rotation_vector((1.3 * roll, 1.25 * bend, 0.0))
    pelvis_tilt = from_rotation_vector((0.4 * roll, 0.6 * bend, 0.0))
    chest = multiply(from_yaw_pitch(heading, 0.0), chest_tilt)
    return chest, multiply(from_yaw_pitch(pelvis_yaw, 0.0), pelvis_tilt)
