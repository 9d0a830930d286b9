"""The triggers that wait, for an NPC to react or to be free, and the log of those dropped."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

import numpy as np

from npc.behaviour.reaction_times import reaction_times
from npc.behaviour.rules.triggers import CROSSINGS, FiredTrigger, Trigger
from npc.blackboard import Blackboard
from npc.events import Dropped
from npc.interface import PersonId

LONGEST_WAITS = {
    "start": math.inf,
    "timer": math.inf,
    "event": math.inf,
    "engaged": 20.0,
    "released": 20.0,
    "called": 20.0,
    **dict.fromkeys(("heard", "given", "robbed"), 20.0),
    **dict.fromkeys(CROSSINGS, math.inf),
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
        self._delayed: dict[int, list[tuple[float, FiredTrigger]]] = {}
        """By row, those not yet reacted to, in the order that they came, with when each is due."""
        self._next_due = np.full(len(board.names), math.inf)

    def stagger(
        self, triggers: Sequence[FiredTrigger], holds: Callable[[str | None, int], bool]
    ) -> list[FiredTrigger]:
        """Delay the triggers of occurrences, and return those that are to be answered at once.

        `holds` says whether a user has engaged a row.
        """
        prompt: list[FiredTrigger] = []
        for occurrence, group in groupby(triggers, lambda fired: fired.occurrence):
            shared = list(group)
            urgent = self._urgent(shared, holds) if occurrence else shared
            prompt += urgent
            rows = {fired.row for fired in urgent}
            self.delay([fired for fired in shared if fired.row not in rows])
        return prompt

    def _urgent(
        self, triggers: list[FiredTrigger], holds: Callable[[str | None, int], bool]
    ) -> list[FiredTrigger]:
        """Those of one occurrence that are as good as meant for their NPC."""
        kind = triggers[0].trigger.kind
        if kind == "called" and (held := [one for one in triggers if holds(one.user, one.row)]):
            return held
        named = [fired for fired in triggers if self._board.named[fired.row]]
        if kind == "start":  # it sets the scene, and only lines and clips make a chorus
            personalities = self._board.personalities
            quiet = [fired for fired in named if not personalities[fired.row].starts_with_show]
            return quiet if len(named) - len(quiet) > 1 else named
        # With one named NPC to answer it, it is their cue. But a wave was for someone else.
        return named if len(named) == 1 and kind != "gesture" else []

    def delay(self, triggers: Sequence[FiredTrigger]) -> None:
        """Hold back one occurrence's triggers, each for its NPC's reaction time."""
        if not triggers:
            return
        board = self._board
        rows = np.array([fired.row for fired in triggers])
        _, user, trigger, place, _, _ = triggers[0]
        if trigger.is_timed:  # the same delays each time, so that a timer keeps its beat
            occasion = 0
            distances = np.zeros(len(rows))
        else:
            occasion = round(1000 * board.time)
            source = (place or board.directory.eyes(trigger.by or PersonId(str(user))))[:2]
            distances = np.linalg.norm(board.bodies.positions[rows, :2] - source, axis=1)
        seconds = reaction_times(board.seeds[rows], occasion, distances, board.is_on_phone[rows])
        for fired, due in zip(triggers, (board.time + seconds).tolist(), strict=True):
            if fired.row not in self._delayed:
                self._delayed[fired.row] = [(due, fired)]
                self._next_due[fired.row] = due
            elif len(self._delayed[fired.row]) < MOST_WAITING:
                self._delayed[fired.row].append((due, fired))
            else:
                self.report_dropped(fired, "too many waiting")

    def pop_due(self) -> list[FiredTrigger]:
        """Take out the delayed triggers whose time has come: one for each NPC, earliest first."""
        if not self._delayed:
            return []
        rows = np.flatnonzero(self._next_due <= self._board.time)
        found = []
        for row in rows[self._next_due[rows].argsort(kind="stable")].tolist():
            (_, fired), *later = self._delayed[row]
            self._set_delayed(row, later)
            if fired.trigger.kind != "timer" or row not in self._board.leaving:
                found.append(fired)
        return found

    def pop_delayed(self, row: int, which: Callable[[FiredTrigger], bool]) -> list[FiredTrigger]:
        """Take out some of an NPC's delayed triggers before their time."""
        if not (delayed := self._delayed.get(row)):
            return []
        self._set_delayed(row, [(due, fired) for due, fired in delayed if not which(fired)])
        return [fired for _, fired in delayed if which(fired)]

    def _set_delayed(self, row: int, delayed: list[tuple[float, FiredTrigger]]) -> None:
        self._next_due[row] = delayed[0][0] if delayed else math.inf
        if delayed:
            self._delayed[row] = delayed
        else:
            del self._delayed[row]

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
        alike = [other for other in others if self._repeats(other.trigger, fired.trigger)]
        if alike and fired.trigger.kind in CROSSINGS:  # the last answer must be to where they are
            self.remove(alike[0], "replaced")
            self.add(fired)
        elif any(fired.trigger.is_ambient or other.user == fired.user for other in alike):
            self.report_dropped(fired, "already waiting")
        elif len(others) >= MOST_WAITING:
            self.report_dropped(fired, "too many waiting")
        else:
            until = self._board.time + LONGEST_WAITS.get(fired.trigger.kind, DEFAULT_WAIT)
            self._waiting.setdefault(fired.row, {})[fired] = until

    def _repeats(self, one: Trigger, other: Trigger) -> bool:
        """Whether two are the same. So are strangers' crossings, which could come in a stream."""
        rows = (each.by.row if each.by else None for each in (one, other))
        by_strangers = all(row is not None and not self._board.named[row] for row in rows)
        is_stream = one.kind in CROSSINGS and by_strangers and one[:2] == other[:2]
        return is_stream or one.repeats(other)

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
        for fired in self.pop_delayed(row, which):
            self.report_dropped(fired, reason)

    def change_users(self, gone: Collection[str], successor: str | None) -> None:
        """Drop the triggers of users who have gone. Ambient ones pass on, even to nobody."""

        def reassigned(fired: FiredTrigger) -> FiredTrigger:
            if (fired.user is None or fired.user in gone) and fired.trigger.is_ambient:
                return fired._replace(user=successor)
            return fired

        for row, waiting in self._waiting.items():
            self._waiting[row] = {reassigned(fired): until for fired, until in waiting.items()}
        for row, delayed in self._delayed.items():
            self._delayed[row] = [(due, reassigned(fired)) for due, fired in delayed]
        for row in [*self._waiting, *self._delayed]:
            self.drop(row, "left", lambda fired: fired.user in gone)

    def report_dropped(self, fired: FiredTrigger, reason: str) -> None:
        """Log a dropped trigger: a timer once until it next fires, or it would fill the log."""
        if fired.trigger.kind == "timer":
            logged = self._logged_timers.setdefault(fired.row, set())
            if fired.trigger.name in logged:
                return
            logged.add(fired.trigger.name)
        subject = fired.trigger.subject
        user = fired.user if subject is None or subject.is_user else None
        self._board.emit(Dropped, user, fired.row, trigger=str(fired.trigger), reason=reason)

    def note_fired(self, fired: FiredTrigger) -> None:
        if fired.trigger.kind == "timer":
            self._logged_timers.get(fired.row, set()).discard(fired.trigger.name)

    def forget(self, row: int, reason: str) -> None:
        self.drop(row, reason)
        self._logged_timers.pop(row, None)
