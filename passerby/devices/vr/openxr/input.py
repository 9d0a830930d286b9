"""Controllers and the eye tracker through OpenXR, with their default bindings."""

from contextlib import suppress
from functools import partial
from typing import Any

import xr

from passerby.devices.vr.actions import ACTIONS
from passerby.devices.vr.headset import SIDES, Side
from passerby.devices.vr.poses import from_quaternion
from worlds import Pose

_EVERY = {
    "palm": "input/grip/pose",
    "aim": "input/aim/pose",
    "trigger": "input/trigger/value",
    "pulse": "output/haptic",
}
_STICK = {"stick": "input/thumbstick"}
# A wand has no button to spare, so its grip calls too.
_WAND = dict.fromkeys(("grip_button", "call"), "input/squeeze/click") | {"menu": "input/menu/click"}
_VIVE = _EVERY | _WAND | {"pad": "input/trackpad", "pad_button": "input/trackpad/click"}


def _with_sensors(call: str, menu: str, rest: str) -> dict[str, str]:
    """The bindings of a controller with those two buttons, and a third place for the thumb."""
    under_thumb = (call, menu, rest, "thumbstick")
    return (_EVERY | _STICK) | {
        "grip": "input/squeeze/value",
        "menu": f"input/{menu}/click",
        "call": f"input/{call}/click",
        "index_touch": "input/trigger/touch",
        "thumb_touch": " ".join(f"input/{part}/touch" for part in under_thumb),
    }


_TOUCH = _with_sensors("x", "y", "thumbrest"), _with_sensors("a", "b", "thumbrest")
BINDINGS = {
    "oculus/touch_controller": _TOUCH,
    "valve/index_controller": (_with_sensors("a", "b", "trackpad"),) * 2,
    "htc/vive_controller": (_VIVE, _VIVE),
    "microsoft/motion_controller": (_EVERY | _STICK | _WAND,) * 2,
}
"""For the left hand and the right. An action with several paths is true if any of them is."""
TRACKER_ROLES = ("waist", "left_foot", "right_foot")
TYPES = {
    "pose": xr.ActionType.POSE_INPUT,
    "vector1": xr.ActionType.FLOAT_INPUT,
    "vector2": xr.ActionType.VECTOR2F_INPUT,
    "boolean": xr.ActionType.BOOLEAN_INPUT,
    "vibration": xr.ActionType.VIBRATION_OUTPUT,
}
VALID, ORIENTATION_TRACKED, POSITION_TRACKED = 0b0011, 0b0100, 0b1000
"""Bits of a location's flags, and of a view's. What is valid but not tracked is an estimate."""


class OpenXrInput:
    def __init__(
        self, instance: Any, session: Any, playspace: Any, *, eyes: bool, trackers: bool
    ) -> None:
        self._instance = instance
        self._session = session
        self._playspace = playspace
        self._hands = {side: xr.string_to_path(instance, f"/user/hand/{side}") for side in SIDES}
        self._sets = [self._action_set("passerby")]
        self._actions = {
            name: self._action(self._sets[0], name, kind, list(self._hands.values()))
            for name, kind in ACTIONS.items()
        }
        self._suggest_controllers()
        self._trackers = self._suggest_trackers() if trackers else {}
        self._gaze = self._suggest_gaze() if eyes else None
        attached = xr.SessionActionSetsAttachInfo(action_sets=self._sets)
        xr.attach_session_action_sets(session, attached)
        self._queries = {
            (name, side): xr.ActionStateGetInfo(action, path)
            for name, action in self._actions.items()
            for side, path in self._hands.items()
        }
        self._spaces = {
            (name, side): self._space(self._actions[name], self._hands[side])
            for name, side in self._queries
            if ACTIONS[name] == "pose"
        }
        active = [xr.ActiveActionSet(action_set, xr.NULL_PATH) for action_set in self._sets]
        self._syncs = [xr.ActionsSyncInfo(active_action_sets=sets) for sets in (active[:1], active)]
        self._time = 0

    def sync(self, time: int, *, gaze: bool) -> bool:
        """Update the actions, and the gaze only if asked. Returns whether we have the input."""
        self._time = time
        try:
            xr.sync_actions(self._session, self._syncs[gaze])
        except xr.SessionNotFocused:
            return False
        return True

    def gaze(self) -> Pose | None:
        return self._locate(self._gaze, ORIENTATION_TRACKED) if self._gaze else None

    def trackers(self) -> dict[str, Pose]:
        poses = {role: self._locate(space) for role, space in self._trackers.items()}
        return {role: pose for role, pose in poses.items() if pose}

    def pose(self, action: str, side: Side) -> Pose | None:
        return self._locate(self._spaces[action, side])

    def vector1(self, action: str, side: Side) -> float | None:
        state = xr.get_action_state_float(self._session, self._queries[action, side])
        return state.current_state if state.is_active else None

    def vector2(self, action: str, side: Side) -> tuple[float, float] | None:
        state = xr.get_action_state_vector2f(self._session, self._queries[action, side])
        return (state.current_state.x, state.current_state.y) if state.is_active else None

    def boolean(self, action: str, side: Side) -> bool | None:
        state = xr.get_action_state_boolean(self._session, self._queries[action, side])
        return bool(state.current_state) if state.is_active else None

    def pulse(self, side: Side, seconds: float, strength: float) -> None:
        where = xr.HapticActionInfo(self._actions["pulse"], self._hands[side])
        vibration = xr.HapticVibration(round(seconds * 1e9), xr.FREQUENCY_UNSPECIFIED, strength)
        with suppress(xr.SessionNotFocused):
            xr.apply_haptic_feedback(self._session, where, vibration)

    def profile(self, side: Side) -> str:
        state = xr.get_current_interaction_profile(self._session, self._hands[side])
        path = state.interaction_profile
        name = xr.path_to_string(self._instance, path) if path else ""
        return name.removeprefix("/interaction_profiles/")

    def _locate(self, space: Any, tracked: int = POSITION_TRACKED) -> Pose | None:
        return locate(space, self._playspace, self._time, tracked)

    def _suggest_controllers(self) -> None:
        for profile, hands in BINDINGS.items():
            bindings = [
                (self._actions[name], f"/user/hand/{side}/{path}")
                for side, actions in zip(SIDES, hands, strict=True)
                for name, paths in actions.items()
                for path in paths.split()
            ]
            self._suggest(profile, bindings)

    def _suggest_trackers(self) -> dict[str, Any]:
        """Each tracker role's space, or none if the runtime lists the extension but refuses it."""
        actions = {role: self._action(self._sets[0], role, "pose", []) for role in TRACKER_ROLES}
        path = "/user/vive_tracker_htcx/role/{}/input/grip/pose".format
        bindings = [(action, path(role)) for role, action in actions.items()]
        try:
            self._suggest("htc/vive_tracker_htcx", bindings)
        except xr.XrException:
            return {}
        return {role: self._space(action, xr.NULL_PATH) for role, action in actions.items()}

    def _suggest_gaze(self) -> Any:
        self._sets.append(self._action_set("eyes"))
        action = self._action(self._sets[1], "gaze", "pose", [])
        self._suggest("ext/eye_gaze_interaction", [(action, "/user/eyes_ext/input/gaze_ext/pose")])
        return self._space(action, xr.NULL_PATH)

    def _suggest(self, profile: str, bindings: list[tuple[Any, str]]) -> None:
        path = partial(xr.string_to_path, self._instance)
        suggestion = xr.InteractionProfileSuggestedBinding(
            interaction_profile=path(f"/interaction_profiles/{profile}"),
            suggested_bindings=[xr.ActionSuggestedBinding(a, path(text)) for a, text in bindings],
        )
        xr.suggest_interaction_profile_bindings(self._instance, suggestion)

    def _action_set(self, name: str) -> Any:
        return xr.create_action_set(self._instance, xr.ActionSetCreateInfo(name, name.capitalize()))

    def _action(self, action_set: Any, name: str, kind: str, hands: list[Any]) -> Any:
        info = xr.ActionCreateInfo(
            action_name=name,
            action_type=TYPES[kind],
            subaction_paths=hands or None,
            localized_action_name=name.replace("_", " ").capitalize(),
        )
        return xr.create_action(action_set, info)

    def _space(self, action: Any, hand: Any) -> Any:
        return xr.create_action_space(self._session, xr.ActionSpaceCreateInfo(action, hand))


def locate(space: Any, playspace: Any, time: int, tracked: int = 0) -> Pose | None:
    location = xr.locate_space(space, playspace, time)
    needed = VALID | tracked
    return as_pose(location.pose) if int(location.location_flags) & needed == needed else None


def as_pose(pose: Any) -> Pose | None:
    p, q = pose.position, pose.orientation
    return from_quaternion((p.x, p.y, p.z), (q.x, q.y, q.z, q.w))
