"""What a user is told about their last gesture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from npc.arrays import Floats
from worlds import Event, Snapshot


@dataclass(frozen=True)
class Feedback:
    trails: tuple[Floats, ...] = ()
    drawn_at: float = 0.0
    """When the trails were last added to."""
    title: str = ""
    note: str = ""
    read_at: float = 0.0
    """When the gesture was recognised or rejected."""

    def after(self, snapshot: Snapshot, events: Sequence[Event], user: str) -> Self:
        state, new = snapshot.users.get(user), self
        if state and state.trails:
            new = replace(new, trails=state.trails, drawn_at=snapshot.time, title="")
        own = [event for event in events if event.user == user]
        for event in own:
            if event.kind == "gesture":
                answered = any(e.kind == "response" and e.time == event.time for e in own)
                title, note = _verdict(event, answered)
                new = replace(new, title=title, note=note, read_at=event.time)
        return new


def _verdict(event: Event, answered: bool) -> tuple[str, str]:
    name, nearest, score = (event.detail[key] for key in ("name", "nearest", "score"))
    if name is None:
        likest = f"most like {_spoken(nearest)}, {score:.2f}" if nearest else None
        return "not recognised", likest or event.detail["reason"]
    if event.npc is None:
        return _spoken(name), f"{score:.2f}  ·  hold someone's eye first"
    unanswered = "" if answered else f"  ·  {event.npc} has no answer to that"
    return _spoken(name), f"{score:.2f}{unanswered}"


def _spoken(name: str) -> str:
    return name.replace("_", " ")
