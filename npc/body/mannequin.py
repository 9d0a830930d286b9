"""Posing the skeleton by saying where limbs point. Clips are written with this."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from npc.arrays import Floats
from npc.body import skeleton
from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, FORWARD, INDEX, LEFT, SIDES, UP

RELAXED = (0.1, 0.2, 0.26, 0.32, 0.38)
"""How far a hanging hand curls its thumb and fingers."""


def rotation(axis: Floats, degrees: float) -> Floats:
    x, y, z = _unit(axis).tolist()
    skew, angle = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), math.radians(degrees)
    return np.eye(3) + math.sin(angle) * skew + (1 - math.cos(angle)) * skew @ skew


def euler(turn: float = 0.0, bend: float = 0.0, lean: float = 0.0) -> Floats:
    """Degrees turned to the left, bent forward, and leant to the right."""
    return rotation(UP, turn) @ rotation(LEFT, bend) @ rotation(FORWARD, lean)


class Mannequin:
    """One pose. Limbs are described as if they were the left one, and mirrored for the right."""

    def __init__(self) -> None:
        self.rotations = np.tile(np.eye(3), (len(INDEX), 1, 1))
        """Each bone's rotation from its parent."""
        self.shift = np.zeros(3)
        """How far the hips are from their rest position."""

    def set(self, bone: str, turn: float = 0.0, bend: float = 0.0, lean: float = 0.0) -> None:
        self.rotations[INDEX[bone]] = euler(turn, bend, lean)

    def arm(
        self,
        side: str,
        upper: ArrayLike,
        lower: ArrayLike,
        palm: ArrayLike,
        *,
        fingers: ArrayLike | None = None,
        shrug: float = 0.0,
    ) -> None:
        """Point the upper arm, forearm, palm and fingers in directions seen from the chest."""
        upper, lower, palm = _unit(upper), _unit(lower), _unit(palm)
        hinge, rest_hinge = _cross(upper, lower), _cross(ALONG_ARM, FORWARD)
        collar = rotation(FORWARD, shrug)
        # Shoulder, elbow and wrist share the arm's twist, or one would wring like a towel.
        swung = _swing(ALONG_ARM, upper) @ rest_hinge
        upper_arm = _align(ALONG_ARM, rest_hinge, upper, 1.6 * _unit(hinge) + swung)
        bent = _swing(upper, lower) @ upper_arm @ -BACK_OF_HAND
        halfway = 1.3 * bent + _unit(palm - (palm @ lower) * lower)
        forearm = _align(ALONG_ARM, -BACK_OF_HAND, lower, halfway)
        hand = _align(ALONG_ARM, -BACK_OF_HAND, lower if fingers is None else _unit(fingers), palm)
        names = ("Shoulder", "UpperArm", "LowerArm", "Hand")
        self._limb(side, np.eye(3), names, (collar, upper_arm, forearm, hand))

    def hand(self, side: str, curls: Sequence[float] = RELAXED, spread: float = -0.7) -> None:
        """Curl the thumb and each finger from 0, straight, to 1, a fist."""
        for (finger, points), curl in zip(skeleton.FINGERS.items(), curls, strict=True):
            along = _unit(points[-1] - points[0])
            axis = _cross(BACK_OF_HAND, along)
            splay = math.degrees(math.asin(along @ FORWARD)) * spread
            angles = (25, 35, 45) if finger == "Thumb" else (80, 95, 60)
            turns = [rotation(axis, curl * angle) for angle in angles]
            turns[0] = rotation(BACK_OF_HAND, -splay * (0.5 if finger == "Thumb" else 1)) @ turns[0]
            for phalanx, turn in zip(skeleton.PHALANGES, turns, strict=True):
                self._put(side, finger + phalanx, turn)

    def leg(self, side: str, ankle: Floats, heel_up: float = 0.0, toe_out: float = 6.0) -> None:
        """Reach for a place with the ankle, the knee forward. Pose the hips first."""
        flip = SIDES[side]
        hips = self.rotations[0] * np.outer(flip, flip)
        hip = skeleton.JOINTS[0] + self.shift * flip + hips @ (skeleton.HIP - skeleton.JOINTS[0])
        thigh, shin = skeleton.KNEE - skeleton.HIP, skeleton.ANKLE - skeleton.KNEE
        a, b = float(np.linalg.norm(thigh)), float(np.linalg.norm(shin))
        reach = min(float(np.linalg.norm(ankle - hip)), 0.999 * (a + b))
        hinge = rotation(UP, toe_out / 2) @ LEFT
        bend = math.degrees(math.acos((a * a + reach * reach - b * b) / (2 * a * reach)))
        down = _unit(ankle - hip)
        knee = hip + a * rotation(hinge - (hinge @ down) * down, -bend) @ down
        upper = _align(thigh, LEFT, knee - hip, hinge)
        lower = _align(shin, LEFT, ankle - knee, hinge)
        # The toes stay on the ground for as long as the ball of the foot is near it.
        ball = ankle + euler(bend=heel_up) @ (skeleton.BALL - skeleton.ANKLE)
        planted = min(max(1 - (ball[2] - skeleton.BALL[2]) / 0.04, 0.0), 1.0)
        toes = euler(toe_out, heel_up - planted * max(heel_up, 0.0))
        names = ("UpperLeg", "LowerLeg", "Foot", "Toes")
        self._limb(side, hips, names, (upper, lower, euler(toe_out, heel_up), toes))

    def _limb(
        self, side: str, parent: Floats, names: Sequence[str], orientations: Sequence[Floats]
    ) -> None:
        for name, orientation in zip(names, orientations, strict=True):
            self._put(side, name, parent.T @ orientation)
            parent = orientation

    def _put(self, side: str, bone: str, turn: Floats) -> None:
        self.rotations[INDEX[side + bone]] = turn * np.outer(SIDES[side], SIDES[side])


def _swing(start: Floats, end: Floats) -> Floats:
    """The least rotation from one direction to another."""
    axis = _cross(start, end)
    return _align(start, axis, end, axis)


def _align(rest: Floats, rest_side: Floats, wanted: Floats, wanted_side: Floats) -> Floats:
    """The rotation that takes one direction to another exactly, and a second as near as it can."""
    return _frame(wanted, wanted_side) @ _frame(rest, rest_side).T


def _frame(first: Floats, second: Floats) -> Floats:
    first = _unit(first)
    second = _unit(second - (second @ first) * first)
    return np.column_stack([first, second, _cross(first, second)])


def _cross(a: Floats, b: Floats) -> Floats:
    # np.cross spends most of its time on its arguments, and clips are sampled at every start.
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def _unit(vector: ArrayLike) -> Floats:
    vector = np.asarray(vector, float)
    return vector / math.sqrt(vector @ vector)
