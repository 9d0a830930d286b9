"""The triggers that time alone sets off: a long stare, lost patience, `start` and timers."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from npc.behaviour.rules.triggers import Occurrence, Trigger
from npc.blackboard import Blackboard
from npc.perception.attention import Attention
from passerby_base.arrays import Ints

CHECK_EVERY = 0.1
"""Seconds between looks at the timers."""
START = Trigger("start")
MOST_RINGING, TIMER_RANGE = 100, 30.0
"""If more of the crowd have timers, they ring only within these metres of a user. Ten thousand
people cannot all run Python."""


@dataclass
class Silence:
    """Seconds of an engagement in which neither has done anything."""

    row: int
    unbroken: float = 0.0
    """Since the user's last gesture."""
    stared: float = 0.0
    """The same, or since it last counted as a stare."""


class Timers:
    def __init__(self, board: Blackboard, attention: Attention) -> None:
        self._board = board
        self._attention = attention
        self._silences: dict[str, Silence] = {}
        self._by_row: dict[int, tuple[Trigger, ...]] = {}
        self._rows_by_timer: dict[Trigger, Ints] | None = None
        """Made again when it is next needed, after any change."""
        self._unstarted = np.zeros(len(board.names), bool)
        """Who has a rule for `start`, and has yet to get that trigger."""
        self._rounds: dict[Trigger, tuple[int, Occurrence]] = {}
        """Each timer's present period, by number. All its rings in that are one occurrence."""
        self._checked_at = 0.0
        self._has_newcomers = False
        self._reach = math.inf

    def reach(self, row: int) -> float:
        """Metres from a user within which an NPC's timers ring, and are answered."""
        return math.inf if self._board.named[row] else self._reach

    def set_unstarted(self, rows: list[int]) -> None:
        """Have `start` come to people who have just entered, in their first step."""
        self._has_newcomers = True
        self._unstarted[rows] = [self._board.personalities[row].has_rule_for(START) for row in rows]

    def forget(self, row: int) -> None:
        self.set_timers(row, ())
        self._unstarted[row] = False

    def set_timers(self, row: int, timers: tuple[Trigger, ...]) -> None:
        if self._by_row.pop(row, ()) or timers:
            self._rows_by_timer = None
        if timers:
            self._by_row[row] = timers

    def break_silence(self, user: str) -> None:
        self._silences.pop(user, None)

    def count_silences(self, answering: Collection[int], dt: float) -> list[tuple[str, int]]:
        """Fire `stared`, and return the users and rows of engagements that outlast patience."""
        board = self._board
        before, self._silences = self._silences, {}
        impatient = []
        for name, lock in self._attention.locks.items():
            if not lock.engaged:
                continue
            user = board.users[name]
            traits = board.traits[lock.row]
            silence = before.get(name)
            if not silence or silence.row != lock.row or user.gesturing:
                silence = Silence(lock.row)
            self._silences[name] = silence
            if user.paused or lock.row in answering:
                continue
            silence.unbroken += dt
            if lock.lost == 0.0:
                silence.stared += dt
            if silence.unbroken >= traits["patience"] and board.settings.may_walk_off:
                impatient.append((name, lock.row))
            elif silence.stared >= traits["stare_limit"]:
                silence.stared = 0.0
                board.trigger(lock.row, name, "stared")
        return impatient

    def fire_due(self) -> None:
        board = self._board
        is_due = board.time >= self._checked_at + CHECK_EVERY - 1e-9
        if is_due or self._has_newcomers:
            self._start()
        if not is_due:
            return
        since, self._checked_at = self._checked_at, board.time
        if self._rows_by_timer is None:
            owners: dict[Trigger, list[int]] = {}
            for row, timers in sorted(self._by_row.items()):
                for timer in timers:
                    owners.setdefault(timer, []).append(row)
            self._rows_by_timer = {timer: np.array(rows) for timer, rows in owners.items()}
            strangers = np.count_nonzero(~board.named[list(self._by_row)])
            self._reach = TIMER_RANGE if strangers > MOST_RINGING else math.inf
        for timer, rows in self._rows_by_timer.items():
            # A named NPC's keep the world's time. The crowd's are spread out, against a chorus.
            phases = np.where(board.named[rows], 1e-9, board.seeds[rows] % 1000 / 1000)
            then, now = (np.floor(at / float(timer.name) + phases) for at in (since, board.time))
            due = rows[now > then]
            if len(due) and self._reach < math.inf:
                due = due[board.named[due] | (board.distances_to_users(due) < self._reach).any(1)]
            board.trigger_all(due, timer, self._occurrence(timer))

    def _start(self) -> None:
        """Fire `start`. For a script that takes a user, it waits until there is one."""
        board = self._board
        self._has_newcomers = False
        rows = np.flatnonzero(self._unstarted)
        if not board.users:
            can_start = [not board.personalities[row].starts_with_user for row in rows.tolist()]
            rows = rows[np.array(can_start, bool)]
        self._unstarted[rows] = False
        board.trigger_all(rows, START, Occurrence())

    def _occurrence(self, timer: Trigger) -> Occurrence:
        number = math.floor(self._board.time / float(timer.name) + 1e-9)
        if timer not in self._rounds or self._rounds[timer][0] != number:
            self._rounds[timer] = number, Occurrence()
        return self._rounds[timer][1]
