"""Inverse kinematics that leaves arms lying on a lap or a rail, while the chest moves."""

import math

from npc.body.skeleton import INDEX, JOINTS
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    multiply,
    nlerp,
    quaternion_at,
    rotate,
    set_quaternion,
    shortest_arc,
)
from passerby_base.vectors import (
    Vector,
    add,
    add_scaled,
    dot,
    length,
    normalised,
    scaled,
    subtract,
    vector_at,
)

_CHEST = INDEX["Chest"]
_COLLARS = INDEX["LeftShoulder"], INDEX["RightShoulder"]
"""The upper arm, the forearm and the hand come next."""


@njit(cache=True)
def rest_hands(
    frame: tuple[Quaternion, Vector], weight: float, back: Floats, rotations: Floats
) -> None:
    """Have the arms keep their pose in a frame other than the chest's, wherever that turns.

    `back` has the rotations that the bones up to the chest will end with.
    """
    chest, chest_at = quaternion_at(back, 0), vector_at(JOINTS, 0)
    for bone in range(1, _CHEST + 1):
        chest_at = add(chest_at, rotate(chest, _from_parent(bone, bone - 1)))
        chest = multiply(chest, quaternion_at(back, bone))
    # The frame as the chest sees it, in which the arms are solved.
    turn = multiply(conjugate(chest), frame[0])
    shift = add(rotate(conjugate(chest), subtract(frame[1], chest_at)), vector_at(JOINTS, _CHEST))
    for collar in _COLLARS:
        _rest_hand(collar, turn, shift, weight, rotations)


@njit(cache=True)
def _rest_hand(
    collar: int, turn: Quaternion, shift: Vector, weight: float, rotations: Floats
) -> None:
    base = quaternion_at(rotations, collar)
    upper = multiply(base, quaternion_at(rotations, collar + 1))
    lower = multiply(upper, quaternion_at(rotations, collar + 2))
    hand = multiply(lower, quaternion_at(rotations, collar + 3))
    shoulder = add(vector_at(JOINTS, collar), rotate(base, _from_parent(collar + 1, collar)))
    upper_arm = rotate(upper, _from_parent(collar + 2, collar + 1))
    forearm = rotate(lower, _from_parent(collar + 3, collar + 2))
    elbow = add(shoulder, upper_arm)
    wrist = add(elbow, forearm)
    elbow = add_scaled(elbow, weight, subtract(add(rotate(turn, elbow), shift), elbow))
    wrist = add_scaled(wrist, weight, subtract(add(rotate(turn, wrist), shift), wrist))
    to_wrist = subtract(wrist, shoulder)
    # On the way, the elbow is kept back and out, or it could flip across a straight arm.
    outward = -0.8, math.copysign(0.6, shoulder[1]), -0.2
    toward = add_scaled(subtract(elbow, shoulder), weight * (1.015 - weight), outward)
    to_elbow = bent_joint(to_wrist, toward, length(upper_arm), length(forearm))
    swing = shortest_arc(upper_arm, to_elbow)
    upper = multiply(swing, upper)
    bend = shortest_arc(rotate(swing, forearm), subtract(to_wrist, to_elbow))
    lower = multiply(bend, multiply(swing, lower))
    hand = nlerp(hand, multiply(turn, hand), weight)
    set_quaternion(rotations, collar + 1, multiply(conjugate(base), upper))
    set_quaternion(rotations, collar + 2, multiply(conjugate(upper), lower))
    set_quaternion(rotations, collar + 3, multiply(conjugate(lower), hand))


@njit(cache=True)
def bent_joint(to_end: Vector, toward: Vector, first: float, second: float) -> Vector:
    """The vector from a limb's root to its middle joint, which bulges `toward` a direction."""
    line = normalised(to_end)
    span = min(max(length(to_end), abs(first - second) + 1e-3), first + second)
    along = (first * first - second * second + span * span) / max(2 * span, 1e-9)
    out = normalised(add_scaled(toward, -dot(toward, line), line))
    return add_scaled(scaled(along, line), math.sqrt(max(first * first - along * along, 0.0)), out)


@njit(cache=True)
def _from_parent(bone: int, parent: int) -> Vector:
    return subtract(vector_at(JOINTS, bone), vector_at(JOINTS, parent))
