"""Inverse kinematics that puts a palm at a reach's target, by the back, the collar and the arm.

It works on skinning matrices, and so serves our skeleton and imported ones alike.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.body.reach import ORIGIN, TARGET, TURN, WEIGHT, weight_of
from npc.body.skeleton import (
    ALONG_ARM,
    BACK_OF_HAND,
    BONES,
    FORWARD,
    INDEX,
    JOINTS,
    SIDES,
    WRIST,
    on_hand,
    with_children,
)
from passerby_base.arrays import Floats, Floats32
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    from_axis_angle,
    from_matrices,
    from_rotation_vector,
    multiply,
    nlerp,
    quaternion_at,
    rotate,
    shortest_arc,
    twist_angle,
)
from passerby_base.vectors import (
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    normalised,
    scaled,
    subtract,
    vector_at,
)

PALM = on_hand(0.055, -0.019, 0.0)
"""The middle of the left palm's skin, at rest."""
AT_EASE = 0.93
"""The share of its length beyond which an arm calls on the collar and the back."""
COLLAR_LIMIT, SPINE_LIMIT, CHEST_LIMIT = np.radians([22.0, 28.0, 14.0]).tolist()
MOST_STRETCH = 1.3
"""What an imported arm may be stretched by, if it is short for its body. Ours never needs it."""
FOREARM_TWIST = 0.6
"""The forearm's share of the hand's twist. With none, the wrist would wring like a towel."""

_SPINE, _CHEST, _HEAD = INDEX["Spine"], INDEX["Chest"], INDEX["Head"]
_COLLARS = INDEX["LeftShoulder"], INDEX["RightShoulder"]
"""The upper arm, the forearm and the hand come next."""
_CARRIES = np.array([np.isin(range(len(BONES)), with_children(bone.name)) for bone in BONES])


class Rig(NamedTuple):
    """What the solver needs of a body, as it was modelled. Sides are left and then right."""

    joints: Floats
    """(bone, 3): NaN for a bone that it lacks."""
    palms: Floats
    hands: Floats
    """(2, 4): the rotations that put each hand's fingers ahead and its thumb up."""
    scale: float
    """Its own lengths, against those of model space."""


def rig_of(joints: Mapping[str, Floats], to_ours: Floats, scale: float) -> Rig:
    """A body's rig. `to_ours` is (bone, 3, 3), and turns each bone to our rest pose."""
    places = np.array([joints.get(bone.name, np.full(3, np.nan)) for bone in BONES], float)
    palms, hands = [], []
    for side, flip in SIDES.items():
        hand, knuckle = INDEX[side + "Hand"], INDEX[side + "MiddleProximal"]
        other = knuckle if BONES[knuckle].name in joints else hand - 1
        size = math.dist(places[hand], places[other]) / math.dist(JOINTS[hand], JOINTS[other])
        palms.append(places[hand] + size * ((PALM - WRIST) * flip) @ to_ours[hand])
        axes = np.array([ALONG_ARM * flip, flip[1] * BACK_OF_HAND * flip, FORWARD])
        hands.append(axes @ to_ours[hand])
    return Rig(places, np.array(palms), from_matrices(np.array(hands)), float(scale))


OUR_RIG = rig_of(
    {bone.name: bone.joint for bone in BONES}, np.tile(np.eye(3), (len(BONES), 1, 1)), 1.0
)


@njit(cache=True)
def bend_arms(matrices: Floats32, rig: Rig, reaches: Floats) -> None:
    """Change (n, bone, 3, 4) matrices, so that the palm of each who reaches is at its target."""
    for row in range(len(reaches)):
        if reaches[row, WEIGHT] != 0:
            _reach(matrices[row], rig, reaches[row])


@njit(cache=True)
def place_palm(
    matrices: Floats32,
    rig: Rig,
    side: int,
    target: Vector,
    turn: Quaternion,
    elbow: Vector,
    weight: float,
) -> None:
    """Bend an arm alone toward a target. `turn` is from fingers ahead and thumb up."""
    wrist, rotation = _wrist_for(matrices, rig, side, target, turn, weight)
    _bend_arm(matrices, rig, side, wrist, rotation, elbow, weight)


@njit(cache=True)
def _reach(matrices: Floats32, rig: Rig, reach: Floats) -> None:
    weight = weight_of(reach)
    side = int(reach[WEIGHT] > 0)
    collar = _COLLARS[side]
    turn = from_rotation_vector(scaled(math.pi, (reach[TURN], reach[TURN + 1], reach[TURN + 2])))
    target = scaled(rig.scale, add(ORIGIN, (reach[TARGET], reach[TARGET + 1], reach[TARGET + 2])))
    wrist, rotation = _wrist_for(matrices, rig, side, target, turn, weight)

    head = bone_rotation(matrices, _HEAD)
    for bone, limit in ((collar, COLLAR_LIMIT), (_SPINE, SPINE_LIMIT), (_CHEST, CHEST_LIMIT)):
        if not math.isnan(rig.joints[bone, 0]):
            _lean(matrices, rig, bone, collar + 1, wrist, weight * limit)
    turn_bone(matrices, rig, _HEAD, multiply(head, conjugate(bone_rotation(matrices, _HEAD))))
    _bend_arm(matrices, rig, side, wrist, rotation, (0.0, 0.55 - 1.1 * side, -1.0), weight)


@njit(cache=True)
def _wrist_for(
    matrices: Floats32, rig: Rig, side: int, target: Vector, turn: Quaternion, weight: float
) -> tuple[Vector, Quaternion]:
    """The wrist's place and the hand's rotation, `weight` of the way to a palm's target."""
    hand = _COLLARS[side] + 3
    wanted = multiply(turn, quaternion_at(rig.hands, side))
    rotation = nlerp(bone_rotation(matrices, hand), wanted, weight)
    at_rest = vector_at(rig.palms, side)
    palm = posed_point(matrices, hand, at_rest)
    palm = add_scaled(palm, weight, subtract(target, palm))
    to_palm = rotate(rotation, subtract(at_rest, vector_at(rig.joints, hand)))
    return subtract(palm, to_palm), rotation


@njit(cache=True)
def _bend_arm(
    matrices: Floats32,
    rig: Rig,
    side: int,
    wrist: Vector,
    rotation: Quaternion,
    elbow: Vector,
    weight: float,
) -> None:
    hand = _COLLARS[side] + 3
    forearm = bend_elbow(matrices, rig, hand - 2, wrist, elbow, weight)
    twist = twist_angle(multiply(rotation, conjugate(bone_rotation(matrices, hand))), forearm)
    turn_bone(matrices, rig, hand - 1, from_axis_angle(forearm, FOREARM_TWIST * twist))
    turn_bone(matrices, rig, hand, multiply(rotation, conjugate(bone_rotation(matrices, hand))))


@njit(cache=True)
def _lean(matrices: Floats32, rig: Rig, bone: int, upper: int, wrist: Vector, limit: float) -> None:
    """Turn a bone toward where the wrist is to be, until the arm gets there at ease."""
    pivot = joint_of(matrices, rig, bone)
    arm = AT_EASE * (bone_length(rig, upper) + bone_length(rig, upper + 1))
    to_shoulder, to_wrist = subtract(joint_of(matrices, rig, upper), pivot), subtract(wrist, pivot)
    near, far = length(to_shoulder), length(to_wrist)
    axis = cross(to_shoulder, to_wrist)
    angle = math.atan2(length(axis), dot(to_shoulder, to_wrist))
    cosine = (near * near + far * far - arm * arm) / max(2 * near * far, 1e-9)
    excess = min(angle - math.acos(min(max(cosine, -1.0), 1.0)), limit)
    if excess > 0 and length(axis) > 1e-9:
        turn_bone(matrices, rig, bone, from_axis_angle(normalised(axis), excess))


@njit(cache=True)
def bend_elbow(
    matrices: Floats32, rig: Rig, upper: int, wrist: Vector, outward: Vector, weight: float
) -> Vector:
    """Take the wrist to a point, with the elbow `outward`. Returns the forearm's direction."""
    shoulder = joint_of(matrices, rig, upper)
    first, second = bone_length(rig, upper), bone_length(rig, upper + 1)
    line = normalised(subtract(wrist, shoulder))
    span = max(length(subtract(wrist, shoulder)), abs(first - second) + 1e-3)
    stretch = min(max(span / max(first + second, 1e-9), 1.0), MOST_STRETCH)
    span = min(span / stretch, first + second)
    along = (first * first - second * second + span * span) / max(2 * span, 1e-9)
    before = subtract(joint_of(matrices, rig, upper + 1), shoulder)
    bulge = add_scaled(scaled(1 - weight, _across(before, line)), weight, _across(outward, line))
    aside = math.sqrt(max(first * first - along * along, 0.0))
    to_elbow = add_scaled(scaled(along, line), aside, normalised(bulge))
    forearm = subtract(scaled(span, line), to_elbow)
    turn_bone(matrices, rig, upper, shortest_arc(before, to_elbow))
    before = subtract(joint_of(matrices, rig, upper + 2), joint_of(matrices, rig, upper + 1))
    turn_bone(matrices, rig, upper + 1, shortest_arc(before, forearm))
    _move(matrices, upper + 1, IDENTITY, scaled(stretch - 1, to_elbow))
    _move(matrices, upper + 2, IDENTITY, scaled(stretch - 1, forearm))
    return normalised(forearm)


@njit(cache=True)
def turn_bone(matrices: Floats32, rig: Rig, bone: int, rotation: Quaternion) -> None:
    """Turn a bone about its joint, with all that it carries."""
    pivot = joint_of(matrices, rig, bone)
    _move(matrices, bone, rotation, subtract(pivot, rotate(rotation, pivot)))


@njit(cache=True)
def _move(matrices: Floats32, bone: int, rotation: Quaternion, shift: Vector) -> None:
    for other in range(len(matrices)):
        if _CARRIES[bone, other if other < len(_CARRIES) else _HEAD]:  # the rest are eyes
            for column in range(4):
                moved = rotate(rotation, _column(matrices, other, column))
                for axis in range(3):
                    matrices[other, axis, column] = moved[axis] + shift[axis] * (column == 3)


@njit(cache=True)
def bone_rotation(matrices: Floats32, bone: int) -> Quaternion:
    ahead, left = normalised(_column(matrices, bone, 0)), _column(matrices, bone, 1)
    swing = shortest_arc((1.0, 0.0, 0.0), ahead)
    swung = rotate(swing, (0.0, 1.0, 0.0))
    roll = math.atan2(dot(cross(swung, left), ahead), dot(swung, left))
    return multiply(from_axis_angle(ahead, roll), swing)


@njit(cache=True)
def joint_of(matrices: Floats32, rig: Rig, bone: int) -> Vector:
    return posed_point(matrices, bone, vector_at(rig.joints, bone))


@njit(cache=True)
def posed_point(matrices: Floats32, bone: int, at_rest: Vector) -> Vector:
    point = _column(matrices, bone, 3)
    for axis in range(3):
        point = add_scaled(point, at_rest[axis], _column(matrices, bone, axis))
    return point


@njit(cache=True)
def _column(matrices: Floats32, bone: int, column: int) -> Vector:
    x, y, z = matrices[bone, 0, column], matrices[bone, 1, column], matrices[bone, 2, column]
    return np.float64(x), np.float64(y), np.float64(z)


@njit(cache=True)
def bone_length(rig: Rig, bone: int) -> float:
    return length(subtract(vector_at(rig.joints, bone + 1), vector_at(rig.joints, bone)))


@njit(cache=True)
def _across(vector: Vector, line: Vector) -> Vector:
    """The direction of the part of a vector that is square to a line."""
    return normalised(add_scaled(vector, -dot(vector, line), line))
