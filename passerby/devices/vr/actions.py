"""The actions that both runtimes bind to each hand, and the controller that they add up to."""

from typing import Protocol

from passerby.devices.vr.curls import touch_curls
from passerby.devices.vr.headset import SIDES, Controller, Side
from worlds import Pose

ACTIONS = {
    "palm": "pose",
    "aim": "pose",
    "trigger": "vector1",
    "grip": "vector1",
    "grip_button": "boolean",
    "index_touch": "boolean",
    "thumb_touch": "boolean",
    "stick": "vector2",
    "pad": "vector2",
    "pad_button": "boolean",
    "menu": "boolean",
    "call": "boolean",
    "pulse": "vibration",
}


class ActionStates(Protocol):
    """A runtime's actions. Each gives None if not active: unbound, or its controller asleep."""

    def pose(self, action: str, side: Side) -> Pose | None: ...

    def vector1(self, action: str, side: Side) -> float | None: ...

    def vector2(self, action: str, side: Side) -> tuple[float, float] | None: ...

    def boolean(self, action: str, side: Side) -> bool | None: ...


def read_controllers(states: ActionStates) -> dict[Side, Controller]:
    """The controllers that are awake."""
    return {side: found for side in SIDES if (found := _read_controller(states, side))}


def _read_controller(states: ActionStates, side: Side) -> Controller | None:
    trigger = states.vector1("trigger", side)
    if trigger is None:
        return None
    aim = states.pose("aim", side)
    palm = None
    if aim:
        # Both poses have the palm facing sideways, but a grip pose points along the handle, whose
        # slant differs between controllers. An aim pose points as a straight finger would.
        palm = Pose((states.pose("palm", side) or aim).position, aim.rotation)
    stick, grip = states.vector2("stick", side), states.vector1("grip", side)
    if stick is None and states.boolean("pad_button", side):  # a thumb rests on a pad all the time
        stick = states.vector2("pad", side)
    if grip is None:
        grip = float(bool(states.boolean("grip_button", side)))
    x, y = (_clamped(value, -1.0) for value in stick or (0.0, 0.0))
    menu, call = (bool(states.boolean(button, side)) for button in ("menu", "call"))
    trigger, grip = _clamped(trigger, 0.0), _clamped(grip, 0.0)
    curls = None
    if (index_down := states.boolean("index_touch", side)) is not None:
        thumb_down = bool(states.boolean("thumb_touch", side))
        curls = touch_curls(trigger, grip, thumb_down=thumb_down, index_down=index_down)
    return Controller(palm, aim, trigger, grip, (x, y), menu, call, curls)


def _clamped(value: float, least: float) -> float:
    return min(max(value, least), 1.0) if abs(value) < 2 else 0.0  # NaN gives 0 too
