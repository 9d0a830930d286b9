"""From targets to a pose, one frame after another.

A shared world solves dozens of bodies in each frame. A call into compiled code costs far more than
a product of quaternions does, so the work is done in few calls.
"""

import math

import numpy as np

from npc.body.skeleton import BONES, INDEX, SIDES
from passerby.avatar.ik import legs, trunk
from passerby.avatar.ik.arm_follower import Arm
from passerby.avatar.ik.geometry import UP, seen_from
from passerby.avatar.ik.stance import Stance
from passerby.avatar.ik.trunk_heading import next_heading
from passerby.avatar.pose import BodyPose, split
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby_base.arrays import Floats
from passerby_base.rotations import IDENTITY, Quaternion, multiply, rotate
from passerby_base.vectors import ZERO, Vector, subtract

CHEST_CORRECTIONS = 8
"""The most times in a frame that the trunk turns to help a hand."""
KNEE_RATE = math.radians(900)
"""Radians a second. A nearly straight knee would snap: the least change of length bends it far."""
LONGEST_FRAME, LEAP = 0.1, 1.0
"""Seconds, and the metres in one frame that can only be a jump."""
AT_REST = np.tile(IDENTITY, (len(BONES), 1))
THIGHS = [INDEX[side + "UpperLeg"] for side in SIDES]
UNTRACKED = (math.nan, math.nan, math.nan)
"""In place of None, for which a function would be compiled again in the middle of a walk."""


class Solver:
    """Solves one user's poses. It remembers the feet, the heading and the elbows between frames."""

    def __init__(self, proportions: Proportions) -> None:
        self.proportions = proportions
        self._offsets = np.array(proportions.offsets, float)
        joints = proportions.joints
        self._eyes = tuple(proportions.eyes.tolist())
        ahead, _, height = joints[INDEX["Head"]].tolist()
        self._upright = ahead, height, height - float(joints[0, 2])
        self._stride_scale = float(joints[THIGHS[0], 2]) / 0.87
        self._stance: Stance | None = None
        self._knees: list[float | None] = [None, None]
        self._arms = [Arm(proportions, side) for side in SIDES]
        self._heading = 0.0

    def solve(self, targets: Targets, dt: float) -> BodyPose:
        """The pose for these targets. `dt` is the seconds since the last call."""
        dt = min(max(float(dt), 1e-4), LONGEST_FRAME)
        eyes, head = split(targets.head)
        head_joint = subtract(eyes, rotate(head, self._eyes))
        hands = _both_hands(targets)
        rotations = AT_REST.copy()
        stance = self._update_heading(targets, head_joint, hands, dt)
        hips = split(targets.hips) if targets.hips else (UNTRACKED, IDENTITY)
        footing = self._heading, targets.head.heading, stance.feet, float(targets.floor)
        root, pelvis, ribs, chest = trunk.lean(
            self._offsets, self._upright, head_joint, head, *hips, *footing, rotations
        )
        x, y = 0.5 * (root[0] + head_joint[0]), 0.5 * (root[1] + head_joint[1])
        stance.step(x, y, self._heading, self._arm_swing(hands), dt)
        self._arms[0].follow(targets.left, dt)
        self._arms[1].follow(targets.right, dt)
        stride = stance.stride
        for attempt in range(CHEST_CORRECTIONS + 1):
            corrections = [arm.reach((ribs, chest), stride, rotations) for arm in self._arms]
            correction = multiply(*corrections)
            if correction[0] > 1 - 1e-6 or attempt == CHEST_CORRECTIONS:
                break
            chest = multiply(correction, chest)  # the trunk turns for a hand that goes behind it
            root, pelvis, ribs, chest = trunk.hang(
                self._offsets, head_joint, head, chest, pelvis, rotations
            )
        self._solve_legs(targets, root, pelvis, stance, rotations, dt)
        return BodyPose(np.array(root), rotations)

    def _update_heading(
        self, targets: Targets, head_joint: Vector, hands: tuple[Vector, Vector] | None, dt: float
    ) -> Stance:
        """Update the heading, and return the stance, which starts afresh after a jump."""
        stance = self._stance
        head_yaw = targets.head.heading
        if stance and (targets.jumped or math.dist(stance.feet[:2], head_joint[:2]) > LEAP):
            stance = None
        known = targets.hips.heading if targets.hips else targets.facing
        if known is not None:
            self._heading = float(known)
        else:
            left, right = hands or (UNTRACKED, UNTRACKED)
            held = subtract(left, head_joint), subtract(right, head_joint)
            if stance:
                self._heading = next_heading(self._heading, head_yaw, held, stance.velocity, dt)
            else:
                self._heading = next_heading(head_yaw, head_yaw, held, (0.0, 0.0), 1.0)
        if stance is None:
            self._knees = [None, None]
            stance = self._stance = Stance(self._stride_scale, *head_joint[:2], self._heading)
        return stance

    def _arm_swing(self, hands: tuple[Vector, Vector] | None) -> float:
        """Metres by which the right hand is ahead of the left, or NaN."""
        if hands is None:
            return math.nan
        (lx, ly, _), (rx, ry, _) = hands
        return (rx - lx) * math.cos(self._heading) + (ry - ly) * math.sin(self._heading)

    def _solve_legs(
        self,
        targets: Targets,
        root: Vector,
        pelvis: Quaternion,
        stance: Stance,
        rotations: Floats,
        dt: float,
    ) -> None:
        for side, foot in enumerate((targets.left_foot, targets.right_foot)):
            flip = 1.0 - 2 * side
            knee = self._knees[side]
            ankle, sole = split(foot) if foot else stance.foot(side, float(targets.floor))
            ankle, sole = seen_from(root, pelvis, ankle, sole, flip)
            up = seen_from(ZERO, pelvis, UP, IDENTITY, flip)[0]
            most = KNEE_RATE * dt
            bends = (0.0, math.pi) if knee is None else (knee - most, knee + most)
            self._knees[side] = legs.stand(
                self._offsets, ankle, sole, up, not foot, bends, rotations, THIGHS[side], flip
            )


def _both_hands(targets: Targets) -> tuple[Vector, Vector] | None:
    left, right = targets.left, targets.right
    if left and right and left.tracked and right.tracked:
        return split(left.pose)[0], split(right.pose)[0]
    return None
