"""An avatar's three stages as Ubi-Interact has them: which a peer does, and what is sent."""

import math
import time
from functools import partial
from typing import Self

import numpy as np

from passerby.avatar.bones import with_world_rotations
from passerby.avatar.pose import BodyPose
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.velocities import blend_poses, integrate
from passerby.devices.lab.gear_file import Stage, UbiiTable
from passerby.devices.lab.space import Transform
from passerby.devices.lab.ubii.conversion import Converter
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.ubii.wire import Object3D
from passerby.runner.locomotion import EYE_HEIGHT
from passerby_base.rotations import from_rotation_vector, to_rotation_vector
from passerby_base.vectors import ZERO
from worlds import Pose

LONGEST_STEP = 0.05
"""Seconds. A velocity that was held through a longer frame would overshoot."""
YIELDING = 10.0
"""Per second: how fast a driven pose gives way to where a physical body was stopped."""
ASTRAY = 3.0
"""Metres from its user at which a driven body is put back."""


class Stages:
    """An avatar's `Peers`, over a master node."""

    def __init__(self, node: Node, table: UbiiTable) -> None:
        self.node = node
        self._table = table
        self._peers = self._room = Converter(table)
        self._proportions = Proportions.of(EYE_HEIGHT)
        self._driven: BodyPose | None = None
        self._shown: BodyPose | None = None
        # Compiled code loads now, not as the first peer speaks.
        to_rotation_vector(from_rotation_vector(ZERO))

    def for_body(self, proportions: Proportions) -> Self:
        self._proportions = proportions
        self._driven = None
        self._shown = None
        return self

    def set_origin(self, start: Pose, room: Pose) -> None:
        """Set the peers' origin: the room if they send targets, and otherwise where we started."""
        origin = room if "targets" in self._table.take else start
        self._peers = self._room.within(Transform.of(origin))

    def peer_targets(self, time: float) -> dict[str, Transform]:
        """A peer's targets in the room, under the names that gear has."""
        objects = self._received("targets", time)
        return self._room.targets_in(objects) if objects else {}

    def steer(self, targets: Targets, solved: BodyPose, dt: float) -> BodyPose:
        now = time.perf_counter()
        if "velocities" in self._table.publish:
            current = self._received("pose", now) or self._shown or solved
            arguments = solved, current, self._proportions, self._table.gain
            self.node.post("velocities", partial(self._peers.velocities_out, *arguments))
        objects = self._received("velocities", now)
        last, self._driven = self._driven, None
        if not objects or targets.jumped or (last and math.dist(last.root, solved.root) > ASTRAY):
            return solved
        step = min(dt, LONGEST_STEP)
        start = blend_poses(last, self._shown, YIELDING * step) if last and self._shown else solved
        velocities = self._peers.velocities_in(objects, self._table.taken_gain)
        self._driven = integrate(start, velocities, step, self._proportions, solved)
        return self._driven

    def share(self, targets: Targets, pose: BodyPose | None) -> BodyPose | None:
        table = self._table
        peers = self._peers
        if "targets" in table.publish:
            self.node.post("targets", partial(peers.targets_out, targets, pose, self._proportions))
        if pose and "pose" in table.publish:
            self.node.post("pose", partial(peers.pose_out, pose, self._proportions))
        objects = self._received("pose", time.perf_counter()) if "pose" in table.take else None
        if pose and objects:
            bones = peers.pose_in(objects)
            root = np.array(bones[0][0]) if 0 in bones else pose.root
            rotations = {bone: rotation for bone, (_, rotation) in bones.items() if rotation}
            pose = with_world_rotations(BodyPose(root, pose.rotations), rotations)
        self._shown = pose
        return pose

    def _received(self, stage: Stage, time: float) -> list[Object3D] | None:
        inbox = self.node.inboxes.get(stage)
        delivery = inbox.at(time) if inbox else None
        return delivery.objects if delivery else None
