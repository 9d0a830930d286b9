"""Fingers that follow a tracked hand's joints, a controller's curls, or its trigger and grip."""

import math
from functools import cache, lru_cache

import numpy as np

from gestures.hand import KNUCKLES, THUMB_TIP, posed_joints
from npc.body.skeleton import FINGERS, INDEX, SIDES
from passerby.avatar.pose import GRIP, split
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    mirrored,
    multiply,
    nlerp,
    quaternion_at,
    rotate,
    set_quaternion,
    shortest_arc,
)
from passerby_base.vectors import ZERO, Vector, add, add_scaled, length, scaled, subtract, vector_at
from worlds import Hand

OPEN = np.array([0.42, 0.12, 0.24, 0.3, 0.36])
CLOSED = np.array([0.8, 0.72, 0.85, 0.85, 0.85])
"""The curls that a trigger and a grip alone range over. Closed, they still hold a controller."""
STEPS = 32
REST = np.array([point for points in FINGERS.values() for point in points])
"""The left hand's three joints and tip for each finger, the thumb first."""
FIRST_JOINTS = (1, *KNUCKLES)
"""The tracked joint at which each of those fingers starts."""
TOUCHING, CLEAR = 0.02, 0.06
"""Metres from a fingertip within which the thumb keeps its place by that, and beyond which not."""
_FINGER_OF_BONE = np.repeat(np.arange(5), 3)
_BONES = np.arange(15)


def bones_of(side: str) -> slice:
    return slice(INDEX[side + "ThumbProximal"], INDEX[side + "LittleDistal"] + 1)


def finger_rotations(side: str, hand: Hand | None) -> Floats:
    """The rotations of `bones_of` that side, each from its parent. With no hand they relax."""
    if hand is None:
        return _on_buttons(side, 0, 0)
    if hand.joints is not None:
        return _retarget(hand.joints, split(hand.pose)[1], float(SIDES[side][1]))
    if hand.curls:
        return _curled(side, tuple(map(_step, hand.curls)))
    return _on_buttons(side, _step(hand.trigger), _step(hand.grip))


@njit(cache=True)
def blend(start: Floats, end: Floats, share: float) -> Floats:
    """The rotations a `share` of the way from one hand's to another's."""
    rotations = np.empty_like(start)
    for k in range(len(start)):
        set_quaternion(rotations, k, nlerp(quaternion_at(start, k), quaternion_at(end, k), share))
    return rotations


def _step(share: float) -> int:
    if 0 < share < 1:
        return round(STEPS * share)
    return STEPS if share >= 1 else 0  # NaN gives 0 too


@cache
def _on_buttons(side: str, trigger: int, grip: int) -> Floats:
    shares = np.array([max(trigger, grip), trigger, grip, grip, grip]) / STEPS
    return _curled(side, tuple(map(_step, OPEN + shares * (CLOSED - OPEN))))


@lru_cache(256)
def _curled(side: str, steps: tuple[int, ...]) -> Floats:
    return _table(side)[np.take(steps, _FINGER_OF_BONE), _BONES]


@cache
def _table(side: str) -> Floats:
    """(step, bone, 4). Making it also compiles what a tracked hand will need."""
    hands = [posed_joints([step / STEPS] * 5, side.lower()) for step in range(STEPS + 1)]
    for joints in hands:
        joints.setflags(write=False)
    table = np.array([_retarget(joints, IDENTITY, float(SIDES[side][1])) for joints in hands])
    blend(table[0], table[0], 0.0)
    return table


@njit(cache=True)
def _retarget(joints: Floats, palm: Quaternion, flip: float) -> Floats:
    """Point each bone as its tracked one points, whatever the size of either hand."""
    seen = np.empty((len(joints), 3))
    for k in range(len(joints)):
        x, y, z = rotate(conjugate(palm), subtract(vector_at(joints, k), vector_at(joints, 0)))
        seen[k, 0], seen[k, 1], seen[k, 2] = rotate(GRIP, (x, flip * y, z))
    rotations = np.empty((15, 4))
    for finger in range(5):
        parent = IDENTITY
        for bone in range(3):
            first = FIRST_JOINTS[finger] + bone
            wanted = subtract(vector_at(seen, first + 1), vector_at(seen, first))
            local = IDENTITY
            if length(wanted) > 1e-6:
                local = shortest_arc(_at_rest(finger, bone), rotate(conjugate(parent), wanted))
            set_quaternion(rotations, 3 * finger + bone, local)
            parent = multiply(parent, local)
    _oppose_thumb(seen, rotations)
    for k in range(15):
        set_quaternion(rotations, k, mirrored(quaternion_at(rotations, k), flip))
    return rotations


@njit(cache=True)
def _oppose_thumb(seen: Floats, rotations: Floats) -> None:
    """Bring the thumb to a fingertip that the tracked one is near, or a pinch would not close."""
    goal = ZERO
    total = 0.0
    nearest = math.inf
    for finger in range(1, 5):
        gap = subtract(vector_at(seen, THUMB_TIP), vector_at(seen, FIRST_JOINTS[finger] + 3))
        weight = 1 / (length(gap) + 1e-3) ** 4
        goal = add_scaled(goal, weight, add(_joint(rotations, finger, 3)[0], gap))
        total += weight
        nearest = min(nearest, length(gap))
    if nearest >= CLEAR:
        return
    share = min((CLEAR - nearest) / (CLEAR - TOUCHING), 1.0)
    tip = _joint(rotations, 0, 3)[0]
    goal = add_scaled(tip, share, subtract(scaled(1 / total, goal), tip))
    for bone in (0, 1, 2, 0, 1, 2, 0):  # cyclic coordinate descent, from the base, which is freest
        at, parent = _joint(rotations, 0, bone)
        tip = _joint(rotations, 0, 3)[0]
        swing = shortest_arc(subtract(tip, at), subtract(goal, at))
        local = multiply(multiply(conjugate(parent), swing), parent)
        set_quaternion(rotations, bone, multiply(local, quaternion_at(rotations, bone)))


@njit(cache=True)
def _joint(rotations: Floats, finger: int, joint: int) -> tuple[Vector, Quaternion]:
    """Where a finger's joint is on the left hand, and the rotation of the bone that ends there."""
    at = vector_at(REST, 4 * finger)
    rotation = IDENTITY
    for bone in range(joint):
        rotation = multiply(rotation, quaternion_at(rotations, 3 * finger + bone))
        at = add(at, rotate(rotation, _at_rest(finger, bone)))
    return at, rotation


@njit(cache=True)
def _at_rest(finger: int, bone: int) -> Vector:
    return subtract(vector_at(REST, 4 * finger + bone + 1), vector_at(REST, 4 * finger + bone))
