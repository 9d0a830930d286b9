"""One arm from frame to frame: it follows its hand, and relaxes when that is lost."""

import math
from typing import TypeAlias

import numpy as np

from npc.body.skeleton import INDEX, SIDES
from passerby.avatar.ik import arms, fingers
from passerby.avatar.ik.geometry import DOWN, seen_from
from passerby.avatar.pose import BARE_PALM, GRIP, split
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    from_axis_angle,
    mirrored,
    multiply,
    nlerp,
    rotate,
    shortest_arc,
)
from passerby_base.vectors import ZERO, Vector, add, add_scaled, length, scaled, subtract
from worlds import Hand

RELAXES_IN, RETURNS_IN = 0.6, 0.08
"""Seconds that a hand takes to drop once it is lost, and to be back once it is found."""
Chest: TypeAlias = tuple[Vector, Quaternion]


class Arm:
    """One arm's state, kept as if it were the left one, in the chest's frame."""

    def __init__(self, proportions: Proportions, side: str) -> None:
        self._side = side
        self._flip = float(SIDES[side][1])
        self._offsets = np.array(proportions.offsets, float)
        self._length = proportions.arm_length
        self._first = INDEX[side + "Shoulder"]
        self._fingers = fingers.bones_of(side)
        joints = proportions.joints
        self._to_palm = tuple(proportions.palm.tolist())
        self._to_handle = tuple((proportions.palm - proportions.scale * BARE_PALM).tolist())
        self._shoulder = tuple((joints[INDEX["LeftUpperArm"]] - joints[INDEX["Chest"]]).tolist())
        self._hand: Hand | None = None
        self._roll = 0.0
        self._palm = ZERO
        self._rotation = IDENTITY
        self._relaxed_fingers = self._curled = fingers.finger_rotations(side, None)
        self._weight = math.nan
        self._elbow = self._last_elbow = ZERO

    def follow(self, hand: Hand | None, dt: float) -> None:
        """Take the frame's hand. Call it once a frame, before `reach`."""
        self._hand = hand if hand and hand.tracked else None
        if self._hand:
            self._curled = fingers.finger_rotations(self._side, hand)
        change = dt / RETURNS_IN if self._hand else -dt / RELAXES_IN
        weight = float(bool(self._hand)) if math.isnan(self._weight) else self._weight + change
        self._weight = min(max(weight, 0.0), 1.0)
        # The elbow holds to where it was the more firmly, the shorter the frame.
        self._last_elbow = scaled(min(1 / (90 * dt), 3.0), self._elbow)

    def reach(self, chest: Chest, stride: float, rotations: Floats) -> Quaternion:
        """Set the arm's bones. Returns a rotation of the chest, in world space, that would help."""
        flip = self._flip
        share = smoothstep(self._weight)
        if hand := self._hand:
            offset = ZERO if hand.joints is None else self._to_handle
            self._palm, self._rotation = _tracked_hand(*chest, *split(hand.pose), offset, flip)
        target = self._palm, self._rotation
        if share < 1.0:
            shape = self._shoulder, self._length, self._to_palm
            target = _relaxed(*shape, chest[1], stride, flip, *target, share)
        last = self._last_elbow, self._roll
        self._elbow, self._roll, aside = arms.reach(
            self._offsets, self._to_palm, *target, *last, rotations, self._first, flip
        )
        rotations[self._fingers] = (
            fingers.blend(self._relaxed_fingers, self._curled, share)
            if 0 < share < 1
            else (self._curled if share else self._relaxed_fingers)
        )
        return _chest_correction(chest[1], target[0], aside, flip)


@njit(cache=True)
def _chest_correction(chest: Quaternion, palm: Vector, aside: Vector, flip: float) -> Quaternion:
    if length(aside) < 1e-4:
        return IDENTITY
    correction = mirrored(shortest_arc(subtract(palm, aside), palm), flip)
    return multiply(multiply(chest, correction), conjugate(chest))


@njit(cache=True)
def _tracked_hand(
    ribs: Vector, chest: Quaternion, palm: Vector, grip: Quaternion, offset: Vector, flip: float
) -> tuple[Vector, Quaternion]:
    """The palm and the hand's rotation, from a hand's pose in world space."""
    palm, grip = seen_from(ribs, chest, palm, grip, flip)
    rotation = multiply(grip, conjugate(GRIP))
    return add(palm, rotate(rotation, offset)), rotation


@njit(cache=True)
def _relaxed(
    shoulder: Vector,
    arm_length: float,
    to_palm: Vector,
    chest: Quaternion,
    stride: float,
    flip: float,
    palm: Vector,
    rotation: Quaternion,
    share: float,
) -> tuple[Vector, Quaternion]:
    """The palm and rotation a `share` of the way from an idle hand's, which swings against its leg,
    to those given."""
    down = seen_from(ZERO, chest, DOWN, IDENTITY, flip)[0]
    direction = add((0.1 - 0.45 * flip * stride, 0.2, 0.0), down)
    hanging = multiply(shortest_arc(arms.ALONG, direction), from_axis_angle(arms.HINGE, 0.2))
    wrist = add_scaled(shoulder, 0.965 * arm_length / length(direction), direction)
    idle = add(wrist, rotate(hanging, to_palm))
    return add_scaled(idle, share, subtract(palm, idle)), nlerp(hanging, rotation, share)
