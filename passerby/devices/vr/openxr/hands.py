"""Hand joints through XR_EXT_hand_tracking."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import xr

from gestures.hand import joint_curls, posed_joints
from passerby.devices.vr.headset import SIDES, Controller, Side
from passerby.devices.vr.openxr.input import POSITION_TRACKED, OpenXrInput
from passerby.devices.vr.poses import from_points
from passerby_base.arrays import Floats

Source = xr.HandTrackingDataSourceEXT
POSITION_VALID = 0b0010
FARTHEST = 1e4
"""Metres from the room's middle. Beyond that a joint is garbage."""
LOCATION = np.dtype([("flags", "u8"), ("rotation", "f4", 4), ("position", "f4", 3), ("size", "f4")])
"""XrHandJointLocationEXT."""
MEASURES_FINGERS = "valve/index_controller"
"""For other controllers a runtime makes joints up from the buttons, each in its own way."""


class OpenXrHands:
    """Both hands' joints, which are a bare hand's or come from the controller that it holds."""

    def __init__(self, instance: Any, session: Any, playspace: Any, *, sources: bool) -> None:
        """With `sources`, the runtime says which they are. Raises XrException."""
        self._trackers = {side: _Tracker(instance, session, side, sources) for side in SIDES}
        self._query = xr.HandJointsLocateInfoEXT(base_space=playspace)
        joint_curls(from_points(posed_joints([0.0] * 5)))  # compiled before the first frame

    def read(
        self, time: int, controllers: Mapping[Side, Controller], actions: OpenXrInput
    ) -> tuple[dict[Side, Controller], dict[Side, Floats]]:
        """The controllers, with any curls that they measure, and the joints of the bare hands."""
        self._query.time = time
        controllers = dict(controllers)
        bare = {}
        for side, tracker in self._trackers.items():
            if (joints := tracker.locate(self._query)) is None:
                continue
            held = controllers.get(side)
            if tracker.is_bare(held):
                bare[side] = joints
            elif held and actions.profile(side) == MEASURES_FINGERS:
                controllers[side] = held._replace(curls=joint_curls(joints))
        return controllers, bare


class _Tracker:
    """One hand's tracker. The binding's own call allocates anew each frame, and takes no chain."""

    def __init__(self, instance: Any, session: Any, side: Side, sources: bool) -> None:
        both = [Source.UNOBSTRUCTED.value, Source.CONTROLLER.value]
        wanted = xr.HandTrackingDataSourceInfoEXT(requested_data_sources=both) if sources else None
        info = xr.HandTrackerCreateInfoEXT(hand=xr.HandEXT[side.upper()], next=wanted)
        self._handle = xr.create_hand_tracker_ext(session, info)
        address = xr.get_instance_proc_addr(instance, "xrLocateHandJointsEXT")
        self._locate = ctypes.cast(address, xr.PFN_xrLocateHandJointsEXT)
        self._source = xr.HandTrackingDataSourceStateEXT() if sources else None
        joints = (xr.HandJointLocationEXT * xr.HAND_JOINT_COUNT_EXT)()
        self._locations = xr.HandJointLocationsEXT(joint_locations=joints, next=self._source)
        self._joints = np.frombuffer(joints, LOCATION)[1:]  # WebXR has all but the palm, in order

    def locate(self, query: Any) -> Floats | None:
        """The joints, or None if the hand is out of sight. Hidden fingers may be estimates."""
        result = xr.check_result(self._locate(self._handle, query, ctypes.byref(self._locations)))
        if result.is_exception():
            raise result
        if not self._locations.is_active:
            return None
        flags = self._joints["flags"]
        positions = self._joints["position"]
        seen = (flags & POSITION_VALID).all() and flags[0] & POSITION_TRACKED
        return from_points(positions) if seen and abs(positions).max() < FARTHEST else None

    def is_bare(self, held: Controller | None) -> bool:
        """Of the joints just located. Unless told, we take a controller in sight to be held."""
        if self._source is not None and self._source.is_active:
            return bool(self._source.data_source == Source.UNOBSTRUCTED.value)
        return not (held and held.palm)


def open_hands(instance: Any, session: Any, playspace: Any, *, sources: bool) -> OpenXrHands | None:
    """The hands, or None if the runtime refuses them after all, as it may for want of consent."""
    with suppress(xr.XrException):
        return OpenXrHands(instance, session, playspace, sources=sources)
    return None
