"""Controllers through SteamVR Input. The default bindings are the files in `steamvr`."""

from pathlib import Path
from typing import Any

import openvr
from openvr.error_code import InputError, InputError_InvalidDevice, InputError_NoData

from gestures.hand import Curls
from passerby.devices.vr.actions import ACTIONS, read_controllers
from passerby.devices.vr.headset import SIDES, Controller, Side
from passerby.devices.vr.poses import from_matrix
from worlds import Pose

MANIFEST = Path(__file__).resolve().with_name("steamvr") / "actions.json"
ACTION_SET = "/actions/passerby"
PULSE_HERTZ = 160.0


class OpenVrInput:
    def __init__(self) -> None:
        self._input = openvr.VRInput()
        self._input.setActionManifestPath(str(MANIFEST))
        self._actions = {name: self._input.getActionHandle(action_path(name)) for name in ACTIONS}
        self._hands = {
            side: self._input.getInputSourceHandle(f"/user/hand/{side}") for side in SIDES
        }
        self._skeletons = {
            side: self._input.getActionHandle(f"{ACTION_SET}/in/{side}_skeleton") for side in SIDES
        }
        # Given anything but a ctypes array, the binding silently activates no set at all.
        self._sets = (openvr.VRActiveActionSet_t * 1)()
        self._sets[0].ulActionSet = self._input.getActionSetHandle(ACTION_SET)

    def update(self) -> None:
        self._input.updateActionState(self._sets)

    def controllers(self) -> dict[Side, Controller]:
        """The controllers that are awake, with the curls of any that measure fingers."""
        controllers = read_controllers(self)
        for side, controller in controllers.items():
            if curls := self._measured_curls(side):
                controllers[side] = controller._replace(curls=curls)
        return controllers

    def pose(self, action: str, side: Side) -> Pose | None:
        standing = openvr.TrackingUniverseStanding
        state = self._state(self._input.getPoseActionDataForNextFrame, action, side, standing)
        measured = state and state.pose.eTrackingResult == openvr.TrackingResult_Running_OK
        return tracked_pose(state.pose) if measured else None

    def vector1(self, action: str, side: Side) -> float | None:
        state = self._state(self._input.getAnalogActionData, action, side)
        return state.x if state else None

    def vector2(self, action: str, side: Side) -> tuple[float, float] | None:
        state = self._state(self._input.getAnalogActionData, action, side)
        return (state.x, state.y) if state else None

    def boolean(self, action: str, side: Side) -> bool | None:
        state = self._state(self._input.getDigitalActionData, action, side)
        return bool(state.bState) if state else None

    def pulse(self, side: Side, seconds: float, strength: float) -> None:
        self._input.triggerHapticVibrationAction(
            self._actions["pulse"], 0.0, seconds, PULSE_HERTZ, strength, self._hands[side]
        )

    def _measured_curls(self, side: Side) -> Curls | None:
        """The skeleton's summary, unless that is only estimated from the buttons."""
        skeleton = self._skeletons[side]
        try:
            if not self._input.getSkeletalActionData(skeleton).bActive:
                return None
            level = self._input.getSkeletalTrackingLevel(skeleton).value
            if level == openvr.VRSkeletalTracking_Estimated:
                return None
            summary = self._input.getSkeletalSummaryData(skeleton, openvr.VRSummaryType_FromDevice)
        except InputError:  # a driver with no skeleton
            return None
        curls = tuple(summary.flFingerCurl)
        return curls if all(0 <= curl <= 1 for curl in curls) else None

    def _state(self, getter: Any, action: str, side: Side, *more: int) -> Any:
        try:
            state = getter(self._actions[action], *more, self._hands[side])
        except (InputError_NoData, InputError_InvalidDevice):
            return None
        return state if state.bActive else None


def action_path(name: str) -> str:
    return f"{ACTION_SET}/{'out' if ACTIONS[name] == 'vibration' else 'in'}/{name}"


def tracked_pose(tracked: Any) -> Pose | None:
    if not (tracked.bPoseIsValid and tracked.bDeviceIsConnected):
        return None
    return from_matrix([row[:] for row in tracked.mDeviceToAbsoluteTracking.m])
