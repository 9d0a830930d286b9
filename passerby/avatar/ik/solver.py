"""From targets to a pose, one frame after another.

A shared world solves dozens of bodies in each frame. A call into compiled code costs far more than
a product of quaternions does, so the work is done in few calls.
"""

import math

import numpy as np

from npc.arrays import Floats
from npc.body.skeleton import BONES, INDEX, SIDES
from npc.body.turns import Quaternion, Vector, plus, times, turned
from passerby.avatar.build import Build
from passerby.avatar.ik import leaning, legs, trunk
from passerby.avatar.ik.bearing import next_heading
from passerby.avatar.ik.geometry import NOWHERE, STILL, UP, seen_from
from passerby.avatar.ik.hands import Arm
from passerby.avatar.ik.stance import Stance
from passerby.avatar.pose import BodyPose
from passerby.avatar.targets import Targets
from worlds import Pose

HELPINGS = 8
KNEE_RATE = math.radians(900)
"""A second. A nearly straight knee would snap, since the least change of length bends it far."""
LONGEST_FRAME, LEAP = 0.1, 1.0
"""Seconds, and the metres in one frame that can only be a jump."""
AT_REST = np.tile(STILL, (len(BONES), 1))
THIGHS = [INDEX[side + "UpperLeg"] for side in SIDES]
UNTRACKED = (math.nan, math.nan, math.nan)
"""In place of None, for which a function would be compiled again in the middle of a walk."""


class Solver:
    def __init__(self, build: Build) -> None:
        self.build, self._offsets = build, np.array(build.offsets, float)
        joints = build.joints
        self._eyes = _vector(build.eyes)
        ahead, _, height = _vector(joints[INDEX["Head"]])
        self._upright = ahead, height, height - float(joints[0, 2])
        self._stride_scale = float(joints[THIGHS[0], 2]) / 0.87
        self._stance: Stance | None = None
        self._knees: list[float | None] = [None, None]
        self._arms, self._heading = [Arm(build, side) for side in SIDES], 0.0

    def solve(self, targets: Targets, dt: float) -> BodyPose:
        """`dt` is the seconds since the last call."""
        dt, (eyes, head) = min(max(float(dt), 1e-4), LONGEST_FRAME), _parts(targets.head)
        at, hands, turns = (
            plus(eyes, -1.0, turned(head, self._eyes)),
            _both(targets),
            AT_REST.copy(),
        )
        stance = self._turn(targets, at, hands, dt)
        root, pelvis, ribs, chest = self._lean(targets, at, head, stance, turns)
        x, y = 0.5 * (root[0] + at[0]), 0.5 * (root[1] + at[1])
        stance.step(x, y, self._heading, self._swing(hands), dt)
        (left, right), stride = self._arms, stance.stride
        left.follow(targets.left, dt)
        right.follow(targets.right, dt)
        for attempt in range(HELPINGS + 1):
            wish = times(*[arm.reach((ribs, chest), stride, turns) for arm in self._arms])
            if wish[0] > 1 - 1e-6 or attempt == HELPINGS:
                break
            wished = times(wish, chest), pelvis  # the trunk turns for a hand that goes behind it
            root, pelvis, ribs, chest = trunk.hang(self._offsets, at, head, *wished, turns)
        self._stand(targets, root, pelvis, stance, turns, dt)
        return BodyPose(np.array(root), turns)

    def _turn(
        self, targets: Targets, at: Vector, hands: tuple[Vector, Vector] | None, dt: float
    ) -> Stance:
        """Decide the heading, and start afresh after a jump."""
        stance, looks = self._stance, targets.head.heading
        if stance and (targets.jumped or math.dist(stance.place[:2], at[:2]) > LEAP):
            stance = None
        known = targets.hips.heading if targets.hips else targets.facing
        if known is not None:
            self._heading = float(known)
        else:
            left, right = hands or (UNTRACKED, UNTRACKED)
            held = plus(left, -1.0, at), plus(right, -1.0, at)
            if stance:
                self._heading = next_heading(self._heading, looks, held, stance.velocity, dt)
            else:
                self._heading = next_heading(looks, looks, held, (0.0, 0.0), 1.0)
        if stance is None:
            self._knees = [None, None]
            stance = self._stance = Stance(self._stride_scale, at[0], at[1], self._heading)
        return stance

    def _lean(
        self, targets: Targets, at: Vector, head: Quaternion, stance: Stance, turns: Floats
    ) -> tuple[Vector, Quaternion, Vector, Quaternion]:
        """As `trunk.hang`."""
        hips = _parts(targets.hips) if targets.hips else (UNTRACKED, STILL)
        bearings = self._heading, targets.head.heading, stance.place, float(targets.floor)
        return leaning.lean(self._offsets, self._upright, at, head, *hips, *bearings, turns)

    def _swing(self, hands: tuple[Vector, Vector] | None) -> float:
        if hands is None:
            return math.nan
        (lx, ly, _), (rx, ry, _) = hands
        return (rx - lx) * math.cos(self._heading) + (ry - ly) * math.sin(self._heading)

    def _stand(
        self,
        targets: Targets,
        root: Vector,
        pelvis: Quaternion,
        stance: Stance,
        turns: Floats,
        dt: float,
    ) -> None:
        for side, foot in enumerate((targets.left_foot, targets.right_foot)):
            flip, knee = 1.0 - 2 * side, self._knees[side]
            ankle, sole = _parts(foot) if foot else stance.foot(side, float(targets.floor))
            ankle, sole = seen_from(root, pelvis, ankle, sole, flip)
            up = seen_from(NOWHERE, pelvis, UP, STILL, flip)[0]
            bends = (
                (0.0, math.pi) if knee is None else (knee - KNEE_RATE * dt, knee + KNEE_RATE * dt)
            )
            self._knees[side] = legs.stand(
                self._offsets, ankle, sole, up, not foot, bends, turns, THIGHS[side], flip
            )


def _vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def _parts(pose: Pose) -> tuple[Vector, Quaternion]:
    x, y, z, w, i, j, k = pose.numbers
    return (x, y, z), (w, i, j, k)


def _both(targets: Targets) -> tuple[Vector, Vector] | None:
    left, right = targets.left, targets.right
    if left and right and left.tracked and right.tracked:
        return _parts(left.pose)[0], _parts(right.pose)[0]
    return None
