"""From a pose to the pose that a body with mass gets to, one frame after another."""

import math

import numpy as np

from npc.body.skeleton import INDEX
from passerby.avatar.ik.solver import LEAP, LONGEST_FRAME
from passerby.avatar.physics.angles import ARMS, FIRST_BONES, read_angles, with_angles
from passerby.avatar.physics.collider_pool import REACH, ColliderPool
from passerby.avatar.physics.drives import BODIES, FASTEST_JOINT
from passerby.avatar.physics.limbs import Limbs
from passerby.avatar.physics.model import POOL_SIZE, STOPS_ARMS
from passerby.avatar.physics.props import Props
from passerby.avatar.physics.tuning import Tuning
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby_base.arrays import Floats
from worlds import MoveProp, Snapshot, World

HELD_BACK = 0.02
"""Metres from its target at which a touching hand counts as blocked."""
SNAGGED, SNAGGED_FOR = 0.08, 0.4
"""A hand is snagged if it is so many metres off for so many seconds, with the real arm clear."""
CHEST, NECK = INDEX["Chest"], INDEX["Neck"]
KNUCKLE = INDEX["LeftMiddleProximal"] - INDEX["LeftUpperArm"]
KNUCKLES = (FIRST_BONES[:ARMS] + KNUCKLE).tolist()
TOUCH_LASTS = 0.05
"""Seconds. A hand that slides along a wall is off it for a substep now and then."""
PUSHING = (FIRST_BONES[:, None] + (1, 2)).ravel()
"""Elbows, wrists, knees and ankles."""


class PhysicalBody:
    """A body whose arms and legs are simulated. The head, trunk and fingers stay as posed."""

    def __init__(
        self, proportions: Proportions, world: World | None, tuning: Tuning | None = None
    ) -> None:
        self.proportions = proportions
        loose = world.loose if world else ()
        self._origin = np.array([*(world.origin if world else (0.0, 0.0)), 0.0])
        self._limbs = Limbs(proportions, tuning or Tuning(), loose, POOL_SIZE if world else 0)
        self._pool = ColliderPool(self._limbs, world, self._origin) if world else None
        self._props = Props(self._limbs, world, self._origin) if world and loose else None
        self._last: tuple[Floats, Floats] | None = None
        self._snagged_for = [0.0] * ARMS
        self._passing = [False] * ARMS
        self.blocked: tuple[float, ...] = (0.0, 0.0)
        """Metres by which something holds the left hand back, and the right. 0 if it is free."""

    def step(
        self, pose: BodyPose, dt: float, snapshot: Snapshot | None = None, *, jumped: bool = False
    ) -> BodyPose:
        """The pose that it gets to, `dt` seconds after the last call. A jump starts it afresh."""
        limbs = self._limbs
        dt = min(max(dt, 1e-4), LONGEST_FRAME)
        if not math.isfinite(pose.root.sum() + pose.rotations.sum()):
            self._last = None
            return pose
        joints, rotations = pose.forward_kinematics(self.proportions)
        joints -= self._origin
        goals = limbs.allowed(read_angles(pose.rotations))
        last, self._last = self._last, (joints, goals)
        self._update_surroundings(joints, dt, snapshot)
        if last is None or jumped or math.dist(last[0][CHEST], joints[CHEST]) > LEAP:
            self._reset(joints, rotations, goals)
            return BodyPose(pose.root, with_angles(pose.rotations, goals))
        limbs.move_roots(joints, rotations, dt)
        for arm, bone in enumerate(KNUCKLES):
            limbs.set_margin(arm, math.dist(last[0][bone], joints[bone]) / dt)
        limbs.advance(goals, ((goals - last[1]) / dt).clip(-FASTEST_JOINT, FASTEST_JOINT), dt)
        result = BodyPose(pose.root, with_angles(pose.rotations, limbs.angles))
        if self._pool:
            self._check_arms(result, joints, dt)
        return result

    @property
    def faults(self) -> int:
        """How often MuJoCo has found its numbers unusable or its memory full. It should be 0."""
        return int(self._limbs.data.warning.number.sum())

    def moves(self) -> list[MoveProp]:
        """Commands for `Simulation.step`: each loose prop that has moved since the last call."""
        return self._props.moves() if self._props else []

    def _update_surroundings(self, joints: Floats, dt: float, snapshot: Snapshot | None) -> None:
        if self._pool is None:
            return
        points, reaches = joints[CHEST : CHEST + 1], np.array([REACH])
        self._pool.place_floor(0, joints[CHEST])
        if props := self._props:
            if snapshot:
                props.adopt(snapshot.loose)
            awake = props.wake(joints[PUSHING], dt)
            points = np.concatenate([points, props.positions[awake]])
            reaches = np.append(reaches, props.radii[awake] + 0.1 + 8 * dt)
            for number in awake.tolist():
                self._pool.place_floor(1 + number, props.positions[number])
        self._pool.follow(points, reaches, snapshot)

    def _reset(self, joints: Floats, rotations: Floats, goals: Floats) -> None:
        self._limbs.rest(goals)
        self._limbs.set_roots(joints, rotations)
        self.blocked = 0.0, 0.0
        self._snagged_for = [0.0] * ARMS
        for arm in range(ARMS):
            self._set_passing(arm, not self._is_clear(joints, arm))

    def _check_arms(self, result: BodyPose, wanted: Floats, dt: float) -> None:
        """Find the blocked hands. A snagged arm passes through things until it is free."""
        touching = (self._limbs.untouched_for[:ARMS] < TOUCH_LASTS).tolist()
        if not any(touching) and not any(self._passing):
            self.blocked = 0.0, 0.0
            self._snagged_for = [0.0] * ARMS
            return
        got = result.forward_kinematics(self.proportions)[0] - self._origin
        blocked = [0.0] * ARMS
        for arm, bone in enumerate(KNUCKLES):
            gap = math.dist(got[bone], wanted[bone])
            snagged = touching[arm] and gap > SNAGGED and self._is_clear(wanted, arm)
            self._snagged_for[arm] = self._snagged_for[arm] + dt if snagged else 0.0
            if self._passing[arm]:
                self._set_passing(arm, gap > HELD_BACK or not self._is_clear(got, arm))
            elif touching[arm]:
                blocked[arm] = gap if gap > HELD_BACK else 0.0
                # A user who leans into a wall has taken the shoulder through it.
                within = not self._is_clear(got, arm, joints=2)
                self._set_passing(arm, within or self._snagged_for[arm] > SNAGGED_FOR)
        self.blocked = tuple(blocked)

    def _is_clear(self, positions: Floats, arm: int, joints: int = 4) -> bool:
        """Whether nothing lies between the neck, shoulder, elbow, wrist and fingertips."""
        first = FIRST_BONES[arm]
        points = positions[[NECK, first, first + 1, first + 2, first + KNUCKLE]]
        points[-1] += points[-1] - points[-2]
        return self._pool is None or self._pool.clear_along(points[: joints + 1])

    def _set_passing(self, arm: int, passing: bool) -> None:
        if passing != self._passing[arm]:
            self._passing[arm] = passing
            model = self._limbs.model
            stops = 0 if passing else STOPS_ARMS
            model.geom_conaffinity[3 * arm : 3 * arm + 3] = stops
            model.body_conaffinity[2 + BODIES * arm : 5 + BODIES * arm] = stops
