"""What a menu or a key asks the application to do, and the queue in which that waits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from passerby.runner.world_choice import WorldChoice


class Action:
    """A request that is carried out between two frames."""


class Quit(Action):
    """End the frame loop."""


@dataclass
class LoadWorld(Action):
    """Enter the chosen world or, with no choice, the one that the session has by then."""

    choice: WorldChoice | None = None
    first_minute: bool = False
    """Whether to have the first minute again."""
    as_saved: bool = False
    """Whether it is the running world, which has been loaded again since its files were saved."""


class SkipFirstMinute(Action):
    """End the hints, for good."""


@dataclass
class GestureTaught(Action):
    """Start recognising a gesture that has just been saved."""

    name: str


class Recentre(Action):
    """Line the headset's playspace up with the world again."""


class Calibrate(Action):
    """Measure whoever wears the headset."""


class ToggleMenu(Action):
    """Open or close what the headset's menu button does."""


Kind = TypeVar("Kind", bound=Action)


class ActionQueue:
    """The actions that wait for the frame's end, and the one handler of each kind."""

    def __init__(self) -> None:
        self._handlers: dict[type[Action], Callable[[Any], None]] = {}
        self._pending: dict[type[Action], Action] = {}

    def on(self, kind: type[Kind], handler: Callable[[Kind], None]) -> None:
        self._handlers[kind] = handler

    def emit(self, action: Action) -> None:
        """Queue an action, in place of any of its kind: two clicks in a frame load one world."""
        self._pending[type(action)] = action

    def pending(self, kind: type[Kind]) -> Kind | None:
        return cast(Kind | None, self._pending.get(kind))

    def dispatch(self) -> None:
        actions, self._pending = self._pending, {}
        for kind, action in actions.items():
            self._handlers[kind](action)
