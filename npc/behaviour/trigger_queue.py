"""The triggers that wait their turn while an NPC is busy, and the log of those that are dropped."""

import math
from collections.abc import Callable, Collection

from npc.behaviour.triggers import FiredTrigger
from npc.blackboard import Blackboard
from npc.events import Dropped

LONGEST_WAITS = {
    "start": math.inf,
    "timer": math.inf,
    "event": math.inf,
    "engaged": 20.0,
    "released": 20.0,
    "called": 20.0,
}
"""Seconds, by kind of trigger. Twenty outlasts the longest line."""
DEFAULT_WAIT = 5.0
"""Seconds for the rest, such as a bump, to which a later answer would make no sense."""
MOST_WAITING = 16
"""For one NPC. A script can raise signals of any number of names."""


class TriggerQueue:
    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self._waiting: dict[int, dict[FiredTrigger, float]] = {}
        """By row, each trigger with the time at which it is dropped."""
        self._logged_timers: dict[int, set[str]] = {}
        """By row, the timers whose dropping has been logged since they last fired."""

    def rows(self) -> list[int]:
        """The rows that have triggers waiting. Whoever has waited longest comes first."""
        return list(self._waiting)

    def waiting(self, row: int) -> list[FiredTrigger]:
        """An NPC's waiting triggers, oldest first. It drops those that have waited too long."""
        waiting = self._waiting.get(row, {})
        for overdue in [fired for fired, until in waiting.items() if until < self._board.time]:
            self.remove(overdue, "busy")
        return list(waiting)

    def add(self, fired: FiredTrigger) -> None:
        others = self.waiting(fired.row)
        alike = (other for other in others if other.trigger == fired.trigger)
        if any(fired.trigger.is_ambient or other.user == fired.user for other in alike):
            self.report_dropped(fired, "already waiting")
        elif len(others) >= MOST_WAITING:
            self.report_dropped(fired, "too many waiting")
        else:
            until = self._board.time + LONGEST_WAITS.get(fired.trigger.kind, DEFAULT_WAIT)
            self._waiting.setdefault(fired.row, {})[fired] = until

    def remove(self, fired: FiredTrigger, reason: str | None = None) -> None:
        """Take a trigger out: to be answered, or given a reason, to be dropped."""
        del self._waiting[fired.row][fired]
        if not self._waiting[fired.row]:
            del self._waiting[fired.row]
        if reason is not None:
            self.report_dropped(fired, reason)

    def drop(
        self, row: int, reason: str, which: Callable[[FiredTrigger], bool] = lambda fired: True
    ) -> None:
        for fired in filter(which, self.waiting(row)):
            self.remove(fired, reason)

    def reassign_ambient(self, gone: Collection[str], successor: str) -> None:
        def reassigned(fired: FiredTrigger) -> FiredTrigger:
            passes_on = fired.user in gone and fired.trigger.is_ambient
            return fired._replace(user=successor) if passes_on else fired

        for row, waiting in self._waiting.items():
            self._waiting[row] = {reassigned(fired): until for fired, until in waiting.items()}

    def report_dropped(self, fired: FiredTrigger, reason: str) -> None:
        """Log a dropped trigger: a timer once until it next fires, or it would fill the log."""
        if fired.trigger.kind == "timer":
            logged = self._logged_timers.setdefault(fired.row, set())
            if fired.trigger.name in logged:
                return
            logged.add(fired.trigger.name)
        self._board.emit(Dropped, fired.user, fired.row, trigger=str(fired.trigger), reason=reason)

    def note_fired(self, fired: FiredTrigger) -> None:
        if fired.trigger.kind == "timer":
            self._logged_timers.get(fired.row, set()).discard(fired.trigger.name)

    def forget(self, row: int, reason: str) -> None:
        self.drop(row, reason)
        self._logged_timers.pop(row, None)
