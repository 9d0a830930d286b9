"""Events in plain words, and the report of them that a run with no window prints."""

from collections import Counter
from collections.abc import Sequence

from npc.base_event import TypedEvent
from npc.events import Looked
from passerby.runner.options import USER
from passerby.runner.outputs import EventLog
from passerby.terminal import printable
from worlds import Event
from worlds.events import Entered, Left


class EventReport:
    """Logs events, counts them by kind, and prints the notable ones."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self.counts = Counter[str]()

    def add(self, events: Sequence[Event]) -> None:
        self._log(events)
        self.counts.update(event.kind for event in events)
        for event in filter(is_notable, events):
            print(printable(narrate(event)), flush=True)  # its words may be a stranger's


def is_notable(event: Event) -> bool:
    """Whether an event is worth telling. Some come so thick that they would drown the rest."""
    return event.kind not in (Entered.kind, Left.kind, Looked.kind)


def in_words(event: Event) -> str:
    """What happened. An event that this version does not understand is told by its kind alone."""
    user = f"the {USER}" if event.user == USER else event.user
    return event.describe(user) if isinstance(event, TypedEvent) else event.kind


def narrate(event: Event) -> str:
    return timed(event.time, in_words(event))


def timed(time: float, words: str) -> str:
    return f"{time:6.1f} s  {words}"
