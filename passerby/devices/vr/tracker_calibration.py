"""Which tracker is strapped to which bone, and how. A second's T pose tells."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import ANKLE, EYE_HEIGHT, JOINTS
from passerby.avatar.proportions import EYES
from passerby.avatar.tracking import t_pose_heading
from passerby.devices.vr.poses import compose, inverse
from passerby_base.errors import PasserbyError
from worlds import InputFrame, Pose

HOLD = 1.0
"""Seconds for which the T pose is held."""
FEET, WAIST = (-0.05, 0.17), (0.48, 0.72)
"""The heights at which each is worn, as shares of the eyes' height."""
WORN_WITHIN = 0.35
"""The same share, sideways from under the eyes. A tracker further off is not being worn."""
INSTEP = 0.04


class TrackerOffset(NamedTuple):
    bone: str
    offset: Pose
    """The bone's joint, as the tracker sees it."""


class TrackerCalibration:
    """Learns each tracker's bone and offset, whenever the user holds a T pose."""

    def __init__(self) -> None:
        self._offsets: dict[str, TrackerOffset] = {}
        self._held = 0.0

    def points(
        self, trackers: Mapping[str, Pose], frame: InputFrame, floor: float, elapsed: float
    ) -> dict[str, Pose]:
        """The tracked bones' poses, from trackers in world space under the runtime's names."""
        try:
            heading = t_pose_heading(frame, floor)
        except PasserbyError:
            self._held = 0.0
        else:
            if self._held < HOLD <= self._held + elapsed:
                self._offsets = _fit(trackers, frame.head, heading, floor)
            self._held += elapsed
        offsets = self._offsets
        known = ((offsets[key], pose) for key, pose in trackers.items() if key in offsets)
        return {fit.bone: compose(pose, fit.offset) for fit, pose in known}


def _fit(
    trackers: Mapping[str, Pose], head: Pose, heading: float, floor: float
) -> dict[str, TrackerOffset]:
    height = float(head.position[2]) - floor
    ground = Pose.facing((*head.position[:2], floor), heading)
    scale = height / EYE_HEIGHT
    joints = {}
    for key, pose in sorted(trackers.items(), key=lambda item: -item[1].position[2]):
        ahead, left, up = ground.axes @ (pose.position - ground.position)
        if math.hypot(ahead, left) > WORN_WITHIN * height:
            continue
        if WAIST[0] < up / height < WAIST[1]:
            joints["Hips"] = key, scale * (JOINTS[0] - (EYES[0], 0.0, 0.0))
        elif FEET[0] < up / height < FEET[1]:
            ankle = np.array([ahead - INSTEP, left, scale * ANKLE[2]])
            joints["LeftFoot" if left > 0 else "RightFoot"] = key, ankle
    return {
        key: TrackerOffset(bone, compose(inverse(trackers[key]), compose(ground, Pose(joint))))
        for bone, (key, joint) in joints.items()
    }
