"""Now and then two people who walk alone know each other, and stop for a word."""

import math
from dataclasses import dataclass

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Floats, Ints
from worlds.simulation.itineraries import STAYING
from worlds.simulation.life.circles import Circles
from worlds.simulation.life.walkers import UNCLAIMED, Walkers

LOOKS_EVERY = 45.0
"""Seconds of walking in which someone with a `mingles` of 1 looks once for a known face."""
RECOGNISED_WITHIN = (3.0, 7.0)
"""Metres."""
AHEAD = math.cos(math.radians(45))
ROOM = 1.0
"""Metres round a pair that must be open ground, or they would block the way."""
TALK = (12.0, 30.0)
"""Seconds."""
MOST_LOOKING = 4
"""In one second, since each looks over the whole crowd."""


@dataclass(eq=False)
class Meeting:
    goals: dict[int, Floats]
    """Where each of the two was going."""
    ends: float


class Acquaintances:
    def __init__(self, walkers: Walkers, circles: Circles) -> None:
        self._walkers = walkers
        self._circles = circles
        self._meetings: dict[int, Meeting] = {}
        """By the row of each."""

    def release(self, row: int) -> None:
        """End someone's meeting. The other walks on."""
        if meeting := self._meetings.get(row):
            for member, goal in meeting.goals.items():
                del self._meetings[member]
                self._circles.release(member)
                self._walkers.release(member)
                self._walkers.send([member], goal)

    def plan(self) -> None:
        walkers = self._walkers
        if not walkers.is_new_second:
            return
        for row in [row for row, meeting in self._meetings.items() if meeting.ends <= walkers.time]:
            self.release(row)
        mingles = walkers.people.trait("mingles", slice(None))
        may_stop = (mingles > 0) & walkers.free & ~walkers.resting & (walkers.claims == UNCLAIMED)
        may_stop &= walkers.itineraries.walks_alone() & (walkers.itineraries.exit == STAYING)
        rows = np.flatnonzero(may_stop & ~walkers.is_child)
        looking = rows[walkers.rng.random(len(rows)) < mingles[rows] / LOOKS_EVERY]
        for row in walkers.rng.permutation(looking)[:MOST_LOOKING].tolist():
            others = self._oncoming(row, rows)
            if row not in self._meetings and len(others):
                other = int(walkers.rng.choice(others))
                if other not in self._meetings and walkers.rng.random() < mingles[other]:
                    self._meet(row, other)

    def _oncoming(self, row: int, rows: Ints) -> Ints:
        """Those of the rows who are near someone, and have them ahead as they are ahead of them."""
        walkers, headings = self._walkers, self._walkers.people.headings
        away = walkers.distances(rows, walkers.positions[row])
        rows = rows[(away > RECOGNISED_WITHIN[0]) & (away < RECOGNISED_WITHIN[1])]
        dx, dy = (walkers.positions[rows] - walkers.positions[row]).T
        bearings = np.arctan2(dy, dx)
        return rows[
            np.minimum(np.cos(bearings - headings[row]), -np.cos(bearings - headings[rows])) > AHEAD
        ]

    def _meet(self, row: int, other: int) -> None:
        walkers, pair = self._walkers, [row, other]
        ground = walkers.ground()
        centre = walkers.positions[pair].mean(axis=0)
        around = centre + ROOM * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
        ways = [*walkers.positions[pair], *around]
        if not ground.contains(centre, RADIUS) or any(
            math.dist(ground.slide(centre, end, RADIUS), end) > 0.05 for end in ways
        ):
            return
        goals = {member: walkers.points[member].copy() for member in pair}
        meeting = Meeting(goals, walkers.time + walkers.rng.uniform(*TALK))
        self._meetings |= dict.fromkeys(pair, meeting)
        self._circles.form(pair, centre, settles=False)
        walkers.people.play(row, "wave")
        walkers.people.play(other, "nod")
