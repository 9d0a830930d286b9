"""Between our targets, poses and velocities and the peers' lists, whose axes are Unity's."""

import math
from collections.abc import Iterator
from copy import copy
from typing import Self

from npc.body.skeleton import BONES, INDEX
from npc.body.turns import Quaternion, Vector, plus, times, turned, undone
from passerby.avatar.bones import FROM_T_POSE
from passerby.avatar.build import Build
from passerby.avatar.pose import BodyPose
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import Velocity, toward
from passerby.devices.lab.gear_file import SpaceTable, UbiiTable
from passerby.devices.lab.mapping import FURTHEST
from passerby.devices.lab.space import NOWHERE, Place, Space
from passerby.devices.lab.ubii.wire import Thing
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
UNROTATED, AHEAD = (0.0, 0.0, 0.0, 1.0), Place((1.0, 0.0, 0.0))
FASTEST = 50.0
"""Metres or radians a second. A velocity that is taken is cut down to it."""


class Converter:
    """It never changes, so the sending thread can share it."""

    def __init__(self, table: UbiiTable) -> None:
        self._space = Space(SpaceTable(up="y", forward="z", handedness="left"))
        self._origin = Space(SpaceTable(turn=table.turn, offset=table.offset)).origin
        self._back = self._origin.inverse

    def within(self, frame: Place) -> Self:
        """For a room that lies so in the world."""
        other = copy(self)
        other._origin = frame.carry(self._origin)
        other._back = other._origin.inverse
        return other

    def targets_in(self, things: list[Thing]) -> dict[str, Place]:
        near = {it.id: it for it in things if math.hypot(*it.position) < FURTHEST}
        places = {name: self._in(near[key]) for key, name in PARTS.items() if key in near}
        if "HEAD" in near and VIEW in near and not near["HEAD"].quaternion:
            places["head"] = Place.of(Pose.looking(places["head"].at, self._in(near[VIEW]).at))
        return places

    def targets_out(self, targets: Targets, pose: BodyPose | None, build: Build) -> list[Thing]:
        """Second stages need all seven, so the solved body stands in for what is not tracked."""
        places = {"HEAD": (head := Place.of(targets.head)), VIEW: head.carry(AHEAD)}
        hands = (it.pose if it and it.tracked else None for it in (targets.left, targets.right))
        tracked = targets.hips, *hands, targets.left_foot, targets.right_foot
        solved: list[Place | None] = [None] * len(tracked)
        if pose:
            bones, palms = _bones(pose, build), map(Place.of, pose.palms(build))
            solved = [bones[0], *palms, bones[INDEX["LeftFoot"]], bones[INDEX["RightFoot"]]]
        for key, one, other in zip(list(PARTS)[1:], tracked, solved, strict=True):
            if place := Place.of(one) if one else other:
                places[key] = place
        return [self._out(key, place) for key, place in places.items()]

    def pose_in(self, things: list[Thing]) -> dict[int, tuple[Vector, Quaternion | None]]:
        found: dict[int, tuple[Vector, Quaternion | None]] = {}
        for bone, thing in _known(things):
            if math.hypot(*thing.position) < FURTHEST:
                at, turn = self._in(thing)
                found[bone] = at, times(turn, FROM_T_POSE[bone]) if thing.quaternion else None
        return found

    def pose_out(self, pose: BodyPose, build: Build) -> list[Thing]:
        return [
            self._out(bone.name, Place(at, times(turn, undone(rest))))
            for bone, rest, (at, turn) in zip(BONES, FROM_T_POSE, _bones(pose, build), strict=True)
        ]

    def velocities_in(self, things: list[Thing], gain: float) -> dict[int, Velocity]:
        def ours(vector: Vector, angular: bool) -> Vector:
            vector = turned(self._origin.turn, self._space.velocity_inward(vector, angular=angular))
            return plus(NOWHERE, min(gain, FASTEST / max(math.hypot(*vector), 1e-9)), vector)

        return {
            bone: Velocity(ours(it.position, False), it.euler and ours(it.euler, True))
            for bone, it in _known(things)
        }

    def velocities_out(
        self, goal: BodyPose, current: BodyPose | list[Thing], build: Build, gain: float
    ) -> list[Thing]:
        """For each bone that the current pose has, which is our own or a peer's."""

        def theirs(vector: Vector, angular: bool) -> Vector:
            return self._space.velocity_outward(turned(self._back.turn, vector), angular=angular)

        goals, things = _bones(goal, build), []
        bones = (
            self.pose_in(current).items()
            if isinstance(current, list)
            else enumerate(_bones(current, build))
        )
        for bone, now in bones:
            linear, angular = toward(goals[bone], now, gain)
            euler = theirs(angular or NOWHERE, True)
            things.append(Thing(BONES[bone].name, theirs(linear, False), euler=euler))
        return things

    def _in(self, thing: Thing) -> Place:
        return self._origin.carry(self._space.inward(thing.position, thing.quaternion or UNROTATED))

    def _out(self, name: str, place: Place) -> Thing:
        return Thing(name, *self._space.outward(self._back.carry(place)))


def _known(things: list[Thing]) -> Iterator[tuple[int, Thing]]:
    """Unity has bones that we lack, such as UpperChest and Jaw."""
    return ((INDEX[it.id], it) for it in things if it.id in INDEX)


def _bones(pose: BodyPose, build: Build) -> list[Place]:
    joints, turns = (it.tolist() for it in pose.placed(build))
    return [Place(tuple(at), tuple(turn)) for at, turn in zip(joints, turns, strict=True)]
