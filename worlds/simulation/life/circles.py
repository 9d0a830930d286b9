"""People who stand and talk in a ring, and users who step into one.

The ring is Kendon's (1990, "Conducting Interaction") F-formation: all face the space between them,
and keep it clear.
"""

import math
from dataclasses import dataclass

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Floats
from worlds.simulation.life.walkers import SETTLED, UNDER_WAY, Walkers

APART = 0.95
"""Metres between neighbours in a ring."""
USER_ROOM = 1.4
"""How many places of a ring a user is given."""
STRAYED = 0.35
STEPS_IN, STEPS_OUT = 0.8, 1.6
"""All in metres: from someone's place, and from a ring's edge."""
HESITATION = 0.8
"""Seconds for which a user stands by before it counts."""
WELCOMES_FROM = 0.5
"""The `mingles` of someone who makes room."""


@dataclass(eq=False)
class Circle:
    rows: list[int]
    centre: Floats
    visitor: str | None = None
    is_widened: bool = False


class Circles:
    """Every ring of people who stand together."""

    def __init__(self, walkers: Walkers) -> None:
        count = len(walkers.claims)
        self._walkers = walkers
        self._circles: dict[int, Circle] = {}
        """By the row of each member."""
        self._centres = np.zeros((count, 2))
        self._is_member, self._settles = np.zeros((2, count), bool)
        self._visited: dict[str, tuple[Circle, float]] = {}
        """By user: the ring that they stand by, and since when."""

    def form(self, rows: list[int], centre: Floats, *, settles: bool = True) -> None:
        """Have people take places round a point. With `settles`, it is their party's wait."""
        circle = Circle(list(rows), centre)
        self._circles |= dict.fromkeys(rows, circle)
        self._is_member[rows] = True
        self._settles[rows] = settles
        self._walkers.claims[rows] = UNDER_WAY
        self._walkers.people.conversations.begin(rows)
        self._arrange(circle)

    def release(self, row: int) -> None:
        if circle := self._circles.pop(row, None):
            circle.rows.remove(row)
            self._is_member[row] = False

    def plan(self) -> None:
        if not (self._circles or self._visited):
            return
        walkers = self._walkers
        rows = np.flatnonzero(self._is_member)
        dx, dy = (self._centres[rows] - walkers.positions[rows]).T
        walkers.people.interests.face(rows, np.arctan2(dy, dx))
        walkers.claims[rows[walkers.resting[rows] & self._settles[rows]]] = SETTLED
        walkers.send_back(rows, STRAYED)
        for user in sorted({*walkers.standing_users, *self._visited}):
            if user in self._visited:
                self._follow(user)
            elif len(rows):
                away = np.hypot(*(self._centres[rows] - walkers.users[user]).T)
                circle = self._circles[int(rows[away.argmin()])]
                if circle.visitor is None and away.min() < _radius(len(circle.rows)) + STEPS_IN:
                    self._visited[user] = circle, walkers.time

    def _follow(self, user: str) -> None:
        walkers = self._walkers
        circle, since = self._visited[user]
        at = walkers.users.get(user)
        is_in = circle.visitor == user
        reach = _radius(len(circle.rows)) + (STEPS_OUT if is_in else STEPS_IN)
        if at is None or len(circle.rows) < 2 or math.dist(at, circle.centre) > reach:
            del self._visited[user]
            if is_in:
                self._see_off(circle)
        elif circle.visitor is None and walkers.time >= since + HESITATION:
            self._receive(circle, user)

    def _receive(self, circle: Circle, user: str) -> None:
        """Make room for a user or fall silent, as the adult who is across from them is inclined."""
        walkers, people = self._walkers, self._walkers.people
        at = walkers.users[user]
        adults = [row for row in circle.rows if not walkers.is_child[row]] or circle.rows
        host = max(adults, key=lambda row: math.dist(walkers.positions[row], at))
        circle.visitor = user
        circle.is_widened = bool(people.trait("mingles", [host])[0] >= WELCOMES_FROM)
        people.conversations.set_visitor(host, user, welcome=circle.is_widened)
        people.trigger(host, user, "joined")
        if circle.is_widened:
            inward = (circle.centre - at) / max(math.dist(circle.centre, at), 1e-9)
            circle.centre = at + inward * _radius(len(circle.rows) + USER_ROOM)
            walkers.claims[circle.rows] = UNDER_WAY  # so that their wait begins again
            self._arrange(circle, math.atan2(-inward[1], -inward[0]))

    def _see_off(self, circle: Circle) -> None:
        circle.visitor = None
        if circle.rows:
            self._walkers.people.conversations.set_visitor(circle.rows[0], None)
        if circle.is_widened and len(circle.rows) > 1:
            circle.centre = self._walkers.positions[circle.rows].mean(axis=0)
            self._arrange(circle)
        circle.is_widened = False

    def _arrange(self, circle: Circle, gap: float | None = None) -> None:
        """Send each to a place, in the order that they stand in, leaving room at a bearing."""
        walkers = self._walkers
        ground = walkers.ground()
        circle.centre = centre = ground.standing_spot(circle.centre, RADIUS)
        dx, dy = (walkers.positions[circle.rows] - centre).T
        bearings = (np.arctan2(dy, dx) - (gap or 0.0)) % math.tau
        order = bearings.argsort(kind="stable")
        places = len(order) + (0.0 if gap is None else USER_ROOM)
        turns = math.tau * np.arange(len(order)) / places
        if gap is None:  # the turn of the whole ring that moves them least
            turns += np.angle(np.exp(1j * (bearings[order] - turns)).sum())
        else:
            turns += gap + math.pi * (1 + USER_ROOM) / places
        for k, turn in zip(order.tolist(), turns.tolist(), strict=True):
            place = centre + _radius(places) * np.array([math.cos(turn), math.sin(turn)])
            walkers.send([circle.rows[k]], ground.slide(centre, place, RADIUS))
        self._centres[circle.rows] = centre


def _radius(places: float) -> float:
    return APART / (2 * math.sin(math.pi / max(places, 2)))
