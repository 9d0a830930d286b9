"""Which seat or queue an errand leads to, or why there is none."""

import math
from collections.abc import Collection

import numpy as np

from crowd.crowd import RADIUS
from npc.body.items import ITEMS, WHEELCHAIR
from passerby_base.arrays import Floats
from worlds.simulation.life.choice import OFFERS
from worlds.simulation.life.pastimes import Pastimes
from worlds.simulation.life.spot_use import NEAR_ENTRY
from worlds.simulation.life.walkers import NONE, Walkers

MOST_ROUTES = 100
"""To how many seats a way is looked for, the nearest first."""


class Refusal(Exception):
    """An errand cannot be done, for the reason in the message."""


class ErrandChooser:
    def __init__(self, walkers: Walkers, pastimes: Pastimes) -> None:
        self._walkers = walkers
        self._spots = pastimes.spots
        self._lines = pastimes.queueing.lines
        self._step_free = pastimes.step_free
        spots = pastimes.spots.spots
        self._seats = np.flatnonzero([spot.kind == "seat" for spot in spots])
        self._stands = np.reshape([spot.stand for spot in spots], (-1, 2))
        self._weights = np.array([spot.weight for spot in spots])

    def seat(self, row: int, near: Floats, tried: Collection[int]) -> int:
        """The number of the free seat nearest a point that someone can reach. Theirs is free."""
        walkers, spots = self._walkers, self._spots
        item = int(walkers.people.holding.items[row])
        if item in OFFERS["seat"].not_with:
            raise Refusal(f"they take no seat with their {ITEMS[item]}")
        if not len(self._seats):
            raise Refusal("this world has no seats")
        seats = self._seats
        is_free = spots.are_free(seats, row) & ~walkers.has_user_near(
            spots.entries[seats], NEAR_ENTRY
        )
        is_free &= (self._weights[seats] > 0) | walkers.people.named[row]
        is_free |= (seats == spots.spot_of[row]) & spots.docking.is_docked(row)
        if not is_free.any():
            raise Refusal("no seat is free")
        seats = seats[is_free & ~np.isin(seats, list(tried))]
        order = np.hypot(*(self._stands[seats] - near).T).argsort(kind="stable")
        for number in seats[order[:MOST_ROUTES]].tolist():
            if self._can_reach(row, spots.entries[number]):
                return int(number)
        raise Refusal("there is no way to a free seat")

    def queue(self, row: int, name: str | None) -> int:
        """The number of a named queue, or else of the nearest that someone can join."""
        here = self._walkers.positions[row]
        numbers = [
            number
            for number, line in enumerate(self._lines)
            if line.queue.exit is None and name in (None, line.queue.name)
        ]
        numbers.sort(key=lambda number: math.dist(here, self._lines[number].tail))
        reasons = []
        for number in numbers:
            if (reason := self.why_not_queue(row, number)) is None:
                return number
            reasons.append(reason)
        raise Refusal(reasons[0] if reasons else "this world has no queues")

    def why_not_queue(self, row: int, number: int) -> str | None:
        queue = self._lines[number].queue
        if queue.seller is not None and self._spots.holders[queue.seller] in (NONE, row):
            return f'nobody is serving at "{queue.name}"'
        if not self._can_reach(row, queue.places[0]):
            return f'there is no way to "{queue.name}"'
        return None

    def why_not_stand(self, row: int) -> str | None:
        is_wheeled = self._walkers.people.holding.items[row] == WHEELCHAIR
        return "they are in a wheelchair" if is_wheeled else None

    def _can_reach(self, row: int, point: Floats) -> bool:
        walkers = self._walkers
        if walkers.is_step_free[row] and not self._step_free.reaches(point[None])[0]:
            return False
        return walkers.ground().route(self._spots.docking.footing(row), point, RADIUS) is not None
