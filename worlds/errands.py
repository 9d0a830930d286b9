"""What the crowd does of its own accord: each party visits some goals, waits there, and leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from crowd.arrays import Bools, Floats
from crowd.goals import Goal, Goals, Place
from worlds.world import World

STAYING = -1
RETRY = 3.0
"""Seconds that someone stands before a closed way, before they choose again."""


@dataclass
class Party:
    rows: list[int]
    visits: float
    """How many goals it has yet to go to."""
    exits: Sequence[int]
    wait: float = 0.0
    """Seconds that it will spend at the goal that it is making for."""


class Errands:
    """Arrays have a row for each row of the population."""

    def __init__(self, world: World, capacity: int, rng: np.random.Generator) -> None:
        self._life, self._rng = world.life, rng
        self._goals = Goals(world.life.goals or [Goal(Place(world.haunts))], rng)
        self._doors = [door.place.shape for door in world.life.exits]
        self._parties: dict[int, Party] = {}
        """By the row of the first in it."""
        self._first = np.full(capacity, STAYING)
        self._leaves_at = np.full(capacity, np.nan)
        self.exit = np.full(capacity, STAYING)
        """Which exit each is making for."""

    def begin(self, rows: list[int], visits: tuple[int, int], exits: Sequence[int]) -> None:
        count = self._rng.integers(visits[0], visits[1] + 1) if exits else np.inf
        self._parties[rows[0]] = Party(rows, float(count), exits)
        self._first[rows], self._leaves_at[rows[0]] = rows[0], np.nan

    def end(self, row: int) -> list[int]:
        """Someone has left, or has orders of their own. Returns who remain of their party."""
        first, self._first[row], self.exit[row] = self._first[row], STAYING, STAYING
        if first == STAYING:
            return []
        party = self._parties.pop(first)
        party.rows.remove(row)
        if party.rows:
            self._parties[party.rows[0]], self._first[party.rows] = party, party.rows[0]
            self._leaves_at[party.rows[0]] = self._leaves_at[first]
        return party.rows

    def step(
        self, time: float, idle: Bools, baulked: Bools, positions: Floats
    ) -> Iterator[tuple[list[int], Floats]]:
        """The parties that set off now, and for where. `baulked` is who cannot reach their goal."""
        first = self._first
        ready = (first == np.arange(len(first))) & ((self.exit == STAYING) | baulked)
        ready[first[~idle & (first != STAYING)]] = False
        self._leaves_at[~ready] = np.nan
        for row in np.flatnonzero(ready & np.isnan(self._leaves_at)).tolist():
            self._leaves_at[row] = time + (RETRY if baulked[row] else self._parties[row].wait)
        visiting = []
        for row in np.flatnonzero(self._leaves_at <= time).tolist():
            party, self._leaves_at[row] = self._parties[row], np.nan
            if party.visits > 0:
                visiting.append(row)
            else:
                yield party.rows, self._choose_exit(party, positions[row])
        if visiting:
            for row, spot, wait in zip(
                visiting, *self._goals.draw(positions[visiting]), strict=True
            ):
                party = self._parties[row]
                party.visits, party.wait = party.visits - 1, wait
                yield party.rows, spot

    def _choose_exit(self, party: Party, position: Floats) -> Floats:
        exits, tried = self._life.exits, self.exit[party.rows[0]]
        numbers = [number for number in party.exits if number != tried] or list(party.exits)
        if self._life.nearest_exit and tried == STAYING:
            here = shapely.Point(position)
            number = min(numbers, key=lambda number: here.distance(self._doors[number]))
        else:
            weights = np.array([exits[number].weight for number in numbers])
            number = self._rng.choice(numbers, p=weights / weights.sum())
        self.exit[party.rows] = number
        return exits[number].place.spots(self._rng, 1)[0]
