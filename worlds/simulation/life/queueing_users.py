"""Users in queues: they join one by standing at its tail, and push in by standing further up."""

import math
from dataclasses import dataclass, field

import numpy as np

from passerby_base.arrays import Floats
from worlds.events import MovedUp, PushedIn
from worlds.simulation.life.lines import Line, Ticket
from worlds.simulation.life.queueing import Queueing
from worlds.simulation.life.service import Service
from worlds.simulation.life.walkers import Walkers

IN_LINE = 0.6
"""Metres from a place within which a user stands in it."""
BEHIND_FULL_LINE = 1.2
"""Metres from the last place that will do, once that is taken."""
OUT_OF_LINE = 1.3
"""Metres from every place beyond which they have left."""
HESITATION = 1.0
"""Seconds of either before the others take it so. People cross queues, and sway."""
LONGEST_GAP = 2
"""Places that a user may leave empty before them, and still be the last in the queue."""
WITNESSES = 4
"""How many of the parties that a user has passed look at them."""
STARE_SECONDS = 4.0


@dataclass
class Visit:
    """One user's stay at one line."""

    line: Line
    ticket: Ticket | None = None
    ahead: int = 0
    """How many parties they were last told are before them."""
    ended_at: Floats | None = None
    """Where they stood when they had their turn, or lost it."""
    passed: list[Ticket] = field(default_factory=list)
    """Those whom they have pushed in before."""
    stared_until: float = 0.0
    standing_since: float = math.inf
    away_since: float = math.inf


class QueueingUsers:
    def __init__(self, walkers: Walkers, queueing: Queueing, service: Service) -> None:
        self._walkers = walkers
        self._queueing = queueing
        self._service = service
        lines = queueing.lines
        self._places = np.vstack([np.zeros((0, 2)), *(line.queue.places for line in lines)])
        self._lines = [line for line in lines for _ in line.queue.places]
        self._visits: dict[str, Visit] = {}

    def plan(self) -> None:
        walkers = self._walkers
        for user in sorted(self._visits.keys() - walkers.users.keys()):
            self._end(user)
        for user, at in walkers.users.items():
            visit = self._visits.get(user)
            if not (visit and visit.ticket):
                away = np.hypot(*(self._places - at).T)
                nearest = self._lines[away.argmin()]
                if away.min() < BEHIND_FULL_LINE and not (visit and visit.line is nearest):
                    self._visits[user] = visit = Visit(nearest)
            if visit:
                self._follow(user, visit)

    def _follow(self, user: str, visit: Visit) -> None:
        walkers, line = self._walkers, visit.line
        time = walkers.time
        away = np.hypot(*(line.queue.places - walkers.users[user]).T)
        place = int(away.argmin())
        is_behind_all = place == len(away) - 1 and line.next_place >= len(away)
        reach = BEHIND_FULL_LINE if is_behind_all else IN_LINE
        is_standing = away[place] < reach and user in walkers.standing_users
        visit.standing_since = min(visit.standing_since, time) if is_standing else math.inf
        visit.away_since = min(visit.away_since, time) if away[place] > OUT_OF_LINE else math.inf
        if visit.ticket and visit.ticket not in line.tickets:
            visit.ticket = None
            visit.ended_at = walkers.users[user].copy()
        if visit.ticket and (ahead := line.tickets.index(visit.ticket)) < visit.ahead:
            visit.ahead = ahead
            if ahead:  # else it is their turn
                walkers.people.emit(MovedUp, user, None, queue=line.queue.name, ahead=ahead)
        if visit.ticket and visit.ticket.place != place:
            visit.ticket.place = place
            line.close_up(time)
        if walkers.is_new_second and time < visit.stared_until:
            self._stare(user, visit)
        if time >= visit.away_since + HESITATION * bool(visit.ticket):
            self._end(user)
        elif time >= visit.standing_since + HESITATION:
            self._stand(user, visit, place)

    def _stand(self, user: str, visit: Visit, place: int) -> None:
        line = visit.line
        ahead = line.tickets[: line.tickets.index(visit.ticket)] if visit.ticket else line.tickets
        # A user who has a turn may crowd the one before them, without anyone minding.
        passed = [
            other for other in ahead if other.rows and other.place >= place + bool(visit.ticket)
        ]
        is_last = place >= len(line.queue.places) - 1
        is_at_tail = place <= line.next_place + LONGEST_GAP * bool(line.tickets)
        if visit.ended_at is not None:
            has_moved = math.dist(self._walkers.users[user], visit.ended_at) > IN_LINE
            if place <= 1 or not has_moved:  # they have yet to make way
                return
        if passed and not is_last:
            self._push_in(user, visit, passed)
        elif is_at_tail and not visit.ticket and self._service.is_open(line):
            visit.ahead = len(line.tickets)
            visit.ticket = self._queueing.join(line, Ticket(self._walkers.time, user=user))
            visit.ended_at = None

    def _push_in(self, user: str, visit: Visit, passed: list[Ticket]) -> None:
        people = self._walkers.people
        rows = [row for ticket in passed[:WITNESSES] for row in ticket.rows]
        if visit.passed or people.engaged_with(user) in rows:  # they only came to talk
            return
        visit.passed = passed[:WITNESSES]
        visit.stared_until = self._walkers.time + STARE_SECONDS
        people.emit(PushedIn, user, rows[0], queue=visit.line.queue.name)
        people.trigger(rows[0], user, "pushed in")
        self._stare(user, visit)

    def _stare(self, user: str, visit: Visit) -> None:
        """Have those who were passed look at a user, or look back after a glance at who spoke."""
        still_there = (ticket for ticket in visit.passed if ticket in visit.line.tickets)
        rows = np.array([row for ticket in still_there for row in ticket.rows], np.int64)
        self._walkers.people.stare_at(rows, user, visit.stared_until - self._walkers.time)

    def _end(self, user: str) -> None:
        visit = self._visits.pop(user)
        if visit.ticket in visit.line.tickets:
            self._queueing.drop(visit.line, visit.ticket)
