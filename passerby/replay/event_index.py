"""What happened in a recording, by time: its encounters, and its events in words."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from passerby.avatar import avatar_record
from passerby.recording import Recording
from passerby.runner.narration import in_words, is_notable
from worlds import Event

SLACK = 1e-6
"""Seconds. A time that was added up from frames may fall just short of its tick."""
LINES = 4
LINE_SECONDS = 8.0
LONGEST_LINE = 120


class EncounterSpan(NamedTuple):
    """The time for which a user held an NPC."""

    start: float
    end: float
    user: str | None


class EventIndex:
    def __init__(self, recording: Recording) -> None:
        # An avatar is seen, and need not be told of.
        notes = [note for note in recording.notes if note.kind != avatar_record.KIND]
        self._events = sorted(recording.events, key=lambda event: event.time)
        self._lines = [(note.time, _listed(note)) for note in notes]
        for event in filter(is_notable, self._events):
            words = in_words(event)
            self._lines.append((event.time, _listed(event) if words == event.kind else words))
        self._lines.sort(key=lambda line: line[0])
        self.encounters = _encounters(recording.events, recording.duration)
        self.gestures = [event.time for event in recording.events if event.kind == "gesture"]
        self.notes = [note.time for note in notes]

    def events(self, after: float, until: float) -> Sequence[Event]:
        """The events between two times."""
        start, end = (
            bisect_right(self._events, time + SLACK, key=lambda event: event.time)
            for time in (after, until)
        )
        return self._events[start:end]

    def latest(self, time: float) -> tuple[tuple[float, str], ...]:
        """The last few things to have happened, and when, oldest first."""
        end = bisect_right(self._lines, time + SLACK, key=lambda line: line[0])
        return tuple(
            (at, " ".join(words[:LONGEST_LINE].split()))
            for at, words in self._lines[max(end - LINES, 0) : end]
            if time - at < LINE_SECONDS
        )


def _listed(event: Event) -> str:
    parts = [*filter(None, (event.user, event.npc)), *(f"{k} {v}" for k, v in event.detail.items())]
    return f"{event.kind.replace('_', ' ')}: {', '.join(parts)}".removesuffix(": ")


def _encounters(events: Iterable[Event], duration: float) -> list[EncounterSpan]:
    """From each hold to its release. A user holds one NPC, so a new hold ends the last too."""
    found: list[EncounterSpan] = []
    held: dict[str | None, Event] = {}
    for event in events:
        began = held.get(event.user)
        released = began and (event.kind, event.npc) == ("released", began.npc)
        if released or (began and event.kind == "engaged"):
            found.append(EncounterSpan(held.pop(event.user).time, event.time, event.user))
        if event.kind == "engaged":
            held[event.user] = event
    found += [EncounterSpan(hold.time, duration, hold.user) for hold in held.values()]
    return sorted(found, key=lambda span: span.start)
