"""The kinds of event that the world and the application emit, and the registry of all kinds.

To add a kind, declare a class here or in `npc.events`, emit it, and give it a row in
docs/running.md.
"""

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias

import msgspec

import npc.scene_events  # noqa: F401 (its kinds are registered below)
from npc.base_event import Event, TypedEvent
from npc.events import XY
from npc.interface import PointedKind

XYZ: TypeAlias = Annotated[list[float], msgspec.Meta(min_length=3, max_length=3)]


class Gestured(TypedEvent, kind="gesture"):
    """A user's gesture ends. `npc` is whom it reached, if anyone."""

    name: str | None
    """None if it was rejected."""
    score: float
    nearest: str | None
    """The likest gesture, accepted or not."""
    reason: str | None
    """Why it was rejected."""
    hands: str
    """What made it: "left", "right", "both" or "head"."""
    hands_free: bool
    target: PointedKind | None = None
    """For `point`: the kind of thing that is pointed at."""
    target_name: str | None = None
    """A person's, goal's or exit's name, or the kind of prop."""
    target_at: XYZ | None = None

    def __post_init__(self) -> None:
        if self.name is None and self.reason is None:
            raise ValueError("a rejection has a reason")

    def describe(self, user: str | None) -> str:
        if self.name is None:
            return f"{user} gestures, but {self.reason}"
        at = f", at {self.target_words}" if self.target else ""
        return f"{user} gestures {self.name} (score {self.score:.2f}){at}"

    @property
    def target_words(self) -> str | None:
        """What is pointed at, as in "the bench"."""
        if self.target in ("goal", "exit", "prop"):
            return f"the {self.target_name}"
        return "a spot" if self.target == "spot" else self.target_name or self.target


class WorldEventBegan(TypedEvent, kind="event"):
    """A world event begins. `npc` is whoever raised or performs it."""

    name: str
    event_kind: str = msgspec.field(name="kind")
    at: XY

    def describe(self, user: str | None) -> str:
        return f"{self.npc} raises {self.name}" if self.npc else f"event: {self.name}"


class Entered(TypedEvent, kind="entered"):
    """An NPC comes into the world."""

    entrance: str | None
    """None if it has no name, or if a command added them."""


class Left(TypedEvent, kind="left"):
    """An NPC goes out of the world."""

    exit: str | None
    """None if it has no name, or if a command removed them."""
    reason: str | None = None
    """After a command, "removed" or "cleared"."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc} leaves by {self.exit}" if self.exit else self.kind


class Queued(TypedEvent, kind="queued"):
    """An NPC or a user joins a queue."""

    queue: str
    ahead: int
    """How many parties are before them."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc or user} joins the queue at {self.queue}"


class MovedUp(TypedEvent, kind="moved_up"):
    """There are fewer before a user in a queue than there were."""

    queue: str
    ahead: int

    def describe(self, user: str | None) -> str:
        return f"{user} moves up the queue at {self.queue}"


class TurnCame(TypedEvent, kind="turn"):
    """It is a user's turn at the head of a queue. `npc` is the seller, if there is one."""

    queue: str

    def describe(self, user: str | None) -> str:
        return f"it is {user}'s turn at {self.queue}"


class Served(TypedEvent, kind="served"):
    """An NPC or a user has had their turn."""

    queue: str
    waited: float
    """Seconds since they joined."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc or user} is served at {self.queue}"


class LeftQueue(TypedEvent, kind="left_queue"):
    """An NPC or a user leaves a queue, or loses their place in it, without being served."""

    queue: str

    def describe(self, user: str | None) -> str:
        return f"{self.npc or user} leaves the queue at {self.queue}"


class PushedIn(TypedEvent, kind="pushed_in"):
    """A user stands in a queue ahead of their turn. `npc` is the first whom they have passed."""

    queue: str

    def describe(self, user: str | None) -> str:
        return f"{user} pushes in before {self.npc}"


class Restarted(TypedEvent, kind="restarted"):
    """The application has loaded another world or crowd. The clock runs on."""

    world: str
    count: int


EVENT_KINDS: Mapping[str, type[TypedEvent]] = {
    event_type.kind: event_type for event_type in TypedEvent.__subclasses__()
}


def parse_event(
    time: float, kind: str, user: str | None, npc: str | None, detail: Mapping[str, Any]
) -> Event:
    """The event that was stored as these parts.

    It is a `TypedEvent` if its kind is known and the detail fits, and otherwise a plain `Event`.
    Either way it keeps the detail as it is, with any keys that a later version has added.
    """
    event_type: type[Event] = EVENT_KINDS.get(kind, Event)
    return event_type(time=time, kind=kind, user=user, npc=npc, detail=detail)
