"""Users in queues: they join one by standing at its tail, and push in by standing further up."""

import math
from dataclasses import dataclass

import numpy as np

from worlds.events import PushedIn
from worlds.simulation.life.lines import Line, Ticket
from worlds.simulation.life.queueing import Queueing
from worlds.simulation.life.walkers import Walkers

IN_LINE = 0.6
"""Metres from a place within which a user stands in it."""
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
    is_over: bool = False
    """Whether they have had their turn, or lost it."""
    has_pushed_in: bool = False
    standing_since: float = math.inf
    away_since: float = math.inf


class QueueingUsers:
    def __init__(self, walkers: Walkers, queueing: Queueing) -> None:
        self._walkers = walkers
        self._queueing = queueing
        lines = queueing.lines
        self._places = np.vstack([np.zeros((0, 2)), *(line.queue.places for line in lines)])
        self._lines = [line for line in lines for _ in line.queue.places]
        self._visits: dict[str, Visit] = {}

    def plan(self) -> None:
        walkers = self._walkers
        for user in sorted(self._visits.keys() - walkers.users.keys()):
            self._end(user)
        for user, at in walkers.users.items():
            if user not in self._visits:
                away = np.hypot(*(self._places - at).T)
                if away.min() >= IN_LINE:
                    continue
                self._visits[user] = Visit(self._lines[away.argmin()])
            self._follow(user, self._visits[user])

    def _follow(self, user: str, visit: Visit) -> None:
        walkers, line = self._walkers, visit.line
        time = walkers.time
        away = np.hypot(*(line.queue.places - walkers.users[user]).T)
        place = int(away.argmin())
        is_standing = away[place] < IN_LINE and user in walkers.standing_users
        visit.standing_since = min(visit.standing_since, time) if is_standing else math.inf
        visit.away_since = min(visit.away_since, time) if away[place] > OUT_OF_LINE else math.inf
        if visit.ticket and visit.ticket not in line.tickets:
            visit.ticket = None
            visit.is_over = True
        if visit.ticket and visit.ticket.place != place:
            visit.ticket.place = place
            line.close_up(time)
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
        if visit.is_over and place <= 1:  # they have yet to make way
            return
        if passed and not is_last:
            self._push_in(user, visit, passed)
        elif not visit.ticket and place <= line.next_place + LONGEST_GAP * bool(line.tickets):
            visit.ticket = self._queueing.join(line, Ticket(self._walkers.time, user=user))
            visit.is_over = False

    def _push_in(self, user: str, visit: Visit, passed: list[Ticket]) -> None:
        people = self._walkers.people
        rows = [row for ticket in passed[:WITNESSES] for row in ticket.rows]
        if visit.has_pushed_in or people.engaged_with(user) in rows:  # they only came to talk
            return
        visit.has_pushed_in = True
        people.emit(PushedIn, user, rows[0], queue=visit.line.queue.name)
        people.trigger(rows[0], user, "pushed in")
        people.stare_at(np.array(rows), user, STARE_SECONDS)

    def _end(self, user: str) -> None:
        visit = self._visits.pop(user)
        if visit.ticket in visit.line.tickets:
            self._queueing.drop(visit.line, visit.ticket)
