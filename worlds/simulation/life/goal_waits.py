"""Waiting at a goal: facing what it has to look at, or else each other."""

import math

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Floats
from worlds.simulation.itineraries import Leg
from worlds.simulation.life.circles import Circles
from worlds.simulation.life.walkers import UNCLAIMED, Walkers

SLOWS_WITHIN = 1.0
"""Metres from the goal at which a party takes its places."""
TOGETHER = 2.5
"""Metres from their leader within which all must be for that."""
BRAKING_TIME = 0.6
ABREAST = 0.62
TALK_PROLONGS = 3.0
"""How many times as long companions pause as someone alone, where a goal sets no wait."""


class GoalWaits:
    def __init__(self, walkers: Walkers, circles: Circles) -> None:
        self._walkers = walkers
        self._circles = circles
        self._legs: dict[int, Leg] = {}
        """Those that end in a wait, by their leaders."""
        self._is_leader = np.zeros(len(walkers.claims), bool)

    def expect(self, leg: Leg) -> None:
        """Watch for a party's arrival, unless it is one person who has nothing to wait for."""
        if not (leg.goal and leg.wait):
            return
        if len(leg.rows) > 1 and not leg.goal.wait:
            self._walkers.itineraries.set_wait(leg.rows[0], TALK_PROLONGS * leg.wait)
        if len(leg.rows) > 1 or leg.goal.wait or leg.goal.look_at:
            self._legs[leg.rows[0]] = leg
            self._is_leader[leg.rows[0]] = True

    def release(self, row: int) -> None:
        if self._legs.pop(row, None):
            self._is_leader[row] = False

    def plan(self) -> None:
        if not self._legs:
            return
        walkers = self._walkers
        rows = np.flatnonzero(self._is_leader)
        rows = rows[
            walkers.free[rows] & ~walkers.blocked[rows] & (walkers.claims[rows] == UNCLAIMED)
        ]
        is_near = walkers.distances(rows, walkers.points[rows]) < SLOWS_WITHIN
        for row in rows[is_near | walkers.resting[rows]].tolist():
            party = walkers.itineraries.party_of(row)
            apart = walkers.distances(np.array(party), walkers.positions[row]).max()
            is_together = apart < TOGETHER and len(party) > 1
            if walkers.free[party].all() and (is_together or walkers.resting[party].all()):
                self.arrive(row)

    def arrive(self, leader: int) -> None:
        walkers, people = self._walkers, self._walkers.people
        goal = self._legs[leader].goal
        self.release(leader)
        party = walkers.itineraries.party_of(leader)
        soon = walkers.positions[party] + BRAKING_TIME * people.velocities[party]
        centre = walkers.ground().slide(walkers.positions[leader], soon.mean(axis=0), RADIUS)
        if goal and goal.look_at:
            self._line_up(party, centre, goal.look_at)
        elif len(party) > 1:
            self._circles.form(party, centre)
        else:
            people.set_waiting(leader, waiting=True)

    def _line_up(self, party: list[int], centre: Floats, look_at: tuple[float, ...]) -> None:
        walkers, people = self._walkers, self._walkers.people
        dx, dy = look_at[:2] - centre
        heading = math.atan2(dy, dx)
        left = np.array([-math.sin(heading), math.cos(heading)])
        for k, row in enumerate(sorted(party, key=lambda row: walkers.positions[row] @ left)):
            if len(party) > 1:
                place = centre + ABREAST * (k - (len(party) - 1) / 2) * left
                walkers.send([row], walkers.ground().slide(centre, place, RADIUS))
            people.interests.face(row, heading)
            people.interests.watch(row, look_at)
            people.set_waiting(row, waiting=True)
