"""An avatar's three stages as Ubi-Interact has them: which a peer does, and what is sent."""

import math
import time
from functools import partial
from typing import Self

import numpy as np

from passerby.avatar.bones import with_turns
from passerby.avatar.build import Build
from passerby.avatar.ik.geometry import from_vector, to_vector
from passerby.avatar.pose import BodyPose
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import blended, moved
from passerby.devices.lab.gear_file import Stage, UbiiTable
from passerby.devices.lab.space import NOWHERE, Place
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.ubii.things import Converter
from passerby.devices.lab.ubii.wire import Thing
from passerby.devices.walker import EYE_HEIGHT
from worlds import Pose

LONGEST_STEP = 0.05
"""Seconds. A velocity that was held through a longer frame would overshoot."""
YIELDING = 10.0
"""A second: how fast a driven pose gives way to where a physical body was stopped."""
ASTRAY = 3.0
"""Metres from its user at which a driven body is put back."""


class Stages:
    def __init__(self, node: Node, table: UbiiTable) -> None:
        self.node, self._table = node, table
        self._peers = self._room = Converter(table)
        self._build = Build.of(EYE_HEIGHT)
        self._driven: BodyPose | None = None
        self._shown: BodyPose | None = None

        to_vector(from_vector(NOWHERE))  # compiled code loads now, not as the first peer speaks

    def for_body(self, build: Build) -> Self:
        self._build, self._driven, self._shown = build, None, None
        return self

    def lay(self, start: Pose, room: Pose) -> None:
        """A peer's targets are in its user's room. Otherwise peers see us walk from our start."""
        self._peers = self._room.within(Place.of(room if "targets" in self._table.take else start))

    def taken_targets(self, time: float) -> dict[str, Place]:
        """In the room, under the names that gear has."""
        things = self._heard("targets", time)
        return self._room.targets_in(things) if things else {}

    def steer(self, targets: Targets, solved: BodyPose, dt: float) -> BodyPose:
        table, peers, build, now = self._table, self._peers, self._build, time.perf_counter()
        if "velocities" in table.publish:
            own = self._shown or solved
            theirs = self._heard("pose", now)
            self.node.post(
                "velocities",
                partial(peers.velocities_out, solved, theirs or own, build, table.gain),
            )
        things, last, self._driven = self._heard("velocities", now), self._driven, None
        if not things or targets.jumped or (last and math.dist(last.root, solved.root) > ASTRAY):
            return solved
        step = min(dt, LONGEST_STEP)
        start = blended(last, self._shown, YIELDING * step) if last and self._shown else solved
        velocities = peers.velocities_in(things, table.taken_gain)
        self._driven = moved(start, velocities, step, build, solved)
        return self._driven

    def share(self, targets: Targets, pose: BodyPose | None) -> BodyPose | None:
        table, peers, build = self._table, self._peers, self._build
        if "targets" in table.publish:
            self.node.post("targets", partial(peers.targets_out, targets, pose, build))
        if pose and "pose" in table.publish:
            self.node.post("pose", partial(peers.pose_out, pose, build))
        things = self._heard("pose", time.perf_counter()) if "pose" in table.take else None
        if pose and things:
            bones = peers.pose_in(things)
            root = np.array(bones[0][0]) if 0 in bones else pose.root
            turns = {bone: turn for bone, (_, turn) in bones.items() if turn}
            pose = with_turns(BodyPose(root, pose.rotations), turns)
        self._shown = pose
        return pose

    def _heard(self, stage: Stage, time: float) -> list[Thing] | None:
        inbox = self.node.inboxes.get(stage)
        delivery = inbox.at(time) if inbox else None
        return delivery.things if delivery else None
