"""Between our targets, poses and velocities and the peers' lists, whose axes are Unity's."""

import math
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Self

from npc.body.skeleton import BONES, INDEX
from passerby.avatar.bones import FROM_T_POSE
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import Velocity, velocity_toward
from passerby.devices.lab.gear_file import SpaceTable, UbiiTable
from passerby.devices.lab.mapping import FURTHEST
from passerby.devices.lab.space import Space, Transform
from passerby.devices.lab.ubii.wire import Object3D
from passerby_base.rotations import Quaternion, conjugate, multiply, rotate
from passerby_base.vectors import ZERO, Vector, scaled
from worlds import Pose

VIEW = "VIEWING_DIRECTION"
PARTS = {
    "HEAD": "head",
    "HIP": "Hips",
    "HAND_LEFT": "left_hand",
    "HAND_RIGHT": "right_hand",
    "FOOT_LEFT": "LeftFoot",
    "FOOT_RIGHT": "RightFoot",
}
UNROTATED = (0.0, 0.0, 0.0, 1.0)
AHEAD = Transform((1.0, 0.0, 0.0))
FASTEST = 50.0
"""Metres or radians a second. A peer's velocity is cut down to it."""


class Converter:
    """Converts each stage both ways. It never changes, so the sending thread can share it."""

    def __init__(self, table: UbiiTable) -> None:
        self._space = Space(SpaceTable(up="y", forward="z", handedness="left"))
        self._origin = Space(SpaceTable(turn=table.turn, offset=table.offset)).origin
        self._inverse = self._origin.inverse

    def within(self, frame: Transform) -> Self:
        """A converter for a room that lies so in the world."""
        other = copy(self)
        other._origin = frame.compose(self._origin)
        other._inverse = other._origin.inverse
        return other

    def targets_in(self, objects: list[Object3D]) -> dict[str, Transform]:
        near = {part.id: part for part in objects if math.hypot(*part.position) < FURTHEST}
        transforms = {name: self._in(near[key]) for key, name in PARTS.items() if key in near}
        if "HEAD" in near and VIEW in near and not near["HEAD"].quaternion:
            looking = Pose.looking(transforms["head"].position, self._in(near[VIEW]).position)
            transforms["head"] = Transform.of(looking)
        return transforms

    def targets_out(
        self, targets: Targets, pose: BodyPose | None, proportions: Proportions
    ) -> list[Object3D]:
        """The targets as objects. Peers need all seven, so the solved body fills any gaps."""
        transforms = {"HEAD": (head := Transform.of(targets.head)), VIEW: head.compose(AHEAD)}
        both = targets.left, targets.right
        hands = (hand.pose if hand and hand.tracked else None for hand in both)
        tracked = targets.hips, *hands, targets.left_foot, targets.right_foot
        solved: list[Transform | None] = [None] * len(tracked)
        if pose:
            bones = _bones(pose, proportions)
            palms = map(Transform.of, pose.palms(proportions))
            solved = [bones[0], *palms, bones[INDEX["LeftFoot"]], bones[INDEX["RightFoot"]]]
        for key, one, other in zip(list(PARTS)[1:], tracked, solved, strict=True):
            if transform := Transform.of(one) if one else other:
                transforms[key] = transform
        return [self._out(key, transform) for key, transform in transforms.items()]

    def pose_in(self, objects: list[Object3D]) -> dict[int, tuple[Vector, Quaternion | None]]:
        bones: dict[int, tuple[Vector, Quaternion | None]] = {}
        for bone, part in _known(objects):
            if math.hypot(*part.position) < FURTHEST:
                position, rotation = self._in(part)
                rotation = multiply(rotation, FROM_T_POSE[bone])
                bones[bone] = position, rotation if part.quaternion else None
        return bones

    def pose_out(self, pose: BodyPose, proportions: Proportions) -> list[Object3D]:
        bones = zip(BONES, FROM_T_POSE, _bones(pose, proportions), strict=True)
        return [
            self._out(bone.name, Transform(position, multiply(rotation, conjugate(rest))))
            for bone, rest, (position, rotation) in bones
        ]

    def velocities_in(self, objects: list[Object3D], gain: float) -> dict[int, Velocity]:
        def ours(vector: Vector, angular: bool) -> Vector:
            vector = self._space.velocity_to_room(vector, angular=angular)
            vector = rotate(self._origin.rotation, vector)
            return scaled(min(gain, FASTEST / max(math.hypot(*vector), 1e-9)), vector)

        return {
            bone: Velocity(ours(part.position, False), part.euler and ours(part.euler, True))
            for bone, part in _known(objects)
        }

    def velocities_out(
        self,
        goal: BodyPose,
        current: BodyPose | list[Object3D],
        proportions: Proportions,
        gain: float,
    ) -> list[Object3D]:
        """The velocity toward the goal of each bone in the current pose, our own or a peer's."""

        def theirs(vector: Vector, angular: bool) -> Vector:
            vector = rotate(self._inverse.rotation, vector)
            return self._space.velocity_to_tracker(vector, angular=angular)

        goals = _bones(goal, proportions)
        objects = []
        bones: Iterable[tuple[int, tuple[Vector, Quaternion | None]]]
        if isinstance(current, list):
            bones = self.pose_in(current).items()
        else:
            bones = enumerate(_bones(current, proportions))
        for bone, now in bones:
            linear, angular = velocity_toward(goals[bone], now, gain)
            euler = theirs(angular or ZERO, True)
            objects.append(Object3D(BONES[bone].name, theirs(linear, False), euler=euler))
        return objects

    def _in(self, part: Object3D) -> Transform:
        in_room = self._space.to_room(part.position, part.quaternion or UNROTATED)
        return self._origin.compose(in_room)

    def _out(self, name: str, transform: Transform) -> Object3D:
        return Object3D(name, *self._space.to_tracker(self._inverse.compose(transform)))


def _known(objects: list[Object3D]) -> Iterator[tuple[int, Object3D]]:
    """The objects that name a bone of ours. Unity has others, such as UpperChest and Jaw."""
    return ((INDEX[part.id], part) for part in objects if part.id in INDEX)


def _bones(pose: BodyPose, proportions: Proportions) -> list[Transform]:
    joints, rotations = pose.forward_kinematics(proportions)
    return list(map(Transform, map(tuple, joints.tolist()), map(tuple, rotations.tolist())))
