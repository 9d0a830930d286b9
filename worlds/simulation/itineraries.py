"""What the crowd does of its own accord: each party visits some goals, waits there, and leaves."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from crowd import NavMesh
from crowd.crowd import RADIUS
from crowd.goals import Goal, GoalSampler, Place
from crowd.navmesh.triangulation import NOWHERE
from crowd.pathfinding.distance_field import DistanceField
from passerby_base.arrays import Bools, Floats, Ints
from worlds.model.world import World

STAYING = -1
RETRY = 3.0
"""Seconds that someone stands before a closed way, before they choose again."""
MOST_RECONSIDERED = 200
"""Parties in one step that look for a nearer exit after the ground has changed."""
SPREAD = 4.0
"""Metres from the nearest point of an exit within which people make for it."""


@dataclass
class Party:
    """People who walk together, or one who walks alone."""

    rows: list[int]
    visits: float
    """How many goals it has yet to go to."""
    exits: Sequence[int]
    wait: float = 0.0
    """Seconds that it will spend at the goal that it is making for."""


class Leg(NamedTuple):
    """One walk of a party: to a goal, where it will wait, or to an exit."""

    rows: list[int]
    point: Floats
    goal: Goal | None = None
    wait: float = 0.0
    exit: int = STAYING


class Itineraries:
    """Where each party goes next. Arrays have a row for each row of the population."""

    def __init__(
        self, world: World, capacity: int, rng: np.random.Generator, mesh: Callable[[], NavMesh]
    ) -> None:
        self._config = world.crowd_config
        self._rng = rng
        self._goals = GoalSampler(world.crowd_config.goals or [Goal(Place(world.wander_mesh))], rng)
        self._current_mesh = mesh
        """Gives the mesh with the obstacles where they now are."""
        self._mesh = mesh()
        self._fields: dict[tuple[int, ...], DistanceField] = {}
        """The ways on that mesh to each choice of exits."""
        self._outdated = np.zeros(capacity, bool)
        """Who chose their exit on an earlier mesh."""
        self._last_reconsidered = 0
        self._parties: dict[int, Party] = {}
        """By the row of its leader, who is the first in it."""
        self.leaders: Ints = np.full(capacity, STAYING)
        """The row of each one's leader."""
        self._leaves_at = np.full(capacity, np.nan)
        self.exit = np.full(capacity, STAYING)
        """Which exit each is making for."""
        if self._config.nearest_exit and self._config.exits:  # now, or it would compile in mid-run
            self._field(tuple(range(len(self._config.exits)))).nearest(np.array([world.start]))

    def begin(self, rows: list[int], visits: tuple[int, int], exits: Sequence[int]) -> None:
        count = self._rng.integers(visits[0], visits[1] + 1) if exits else np.inf
        self.resume(Party(rows, float(count), exits))

    def leave_by(self, row: int, number: int) -> Leg:
        """Have someone who has no party make for one exit, and no other."""
        self.begin([row], (0, 0), (number,))
        return self._draw_exit(self._parties[row])

    def remainder(self, row: int) -> Party | None:
        """What is left of someone's itinerary, for them to go on with alone."""
        party = self._parties.get(self.leaders[row])
        return party and Party([row], party.visits, party.exits)

    def resume(self, party: Party) -> None:
        self._parties[party.rows[0]] = party
        self.leaders[party.rows] = party.rows[0]
        self._leaves_at[party.rows[0]] = np.nan

    def party_of(self, row: int) -> list[int]:
        """Someone and their companions, the leader first."""
        party = self._parties.get(self.leaders[row])
        return list(party.rows) if party else [row]

    def walks_alone(self) -> Bools:
        """Who is a party of one."""
        return np.bincount(self.leaders[self.leaders != STAYING], minlength=len(self.leaders)) == 1

    def set_wait(self, row: int, seconds: float) -> None:
        """Change how long someone's party will stay where it is going."""
        if party := self._parties.get(self.leaders[row]):
            party.wait = seconds
            self._leaves_at[party.rows[0]] = np.nan

    def end(self, row: int) -> list[int]:
        """Take someone out of their party, when they leave or are sent. Returns who remain."""
        leader = self.leaders[row]
        self.leaders[row] = self.exit[row] = STAYING
        if leader == STAYING:
            return []
        party = self._parties.pop(leader)
        party.rows.remove(row)
        if party.rows:
            self._parties[party.rows[0]] = party
            self.leaders[party.rows] = party.rows[0]
            self._leaves_at[party.rows[0]] = self._leaves_at[leader]
        return party.rows

    def step(self, time: float, idle: Bools, blocked: Bools, positions: Floats) -> Iterator[Leg]:
        """The parties that set off now, and for where. `blocked` is who cannot reach their goal."""
        leaders = self.leaders
        ready = (leaders == np.arange(len(leaders))) & ((self.exit == STAYING) | blocked)
        ready[leaders[~idle & (leaders != STAYING)]] = False
        self._leaves_at[~ready] = np.nan
        for row in np.flatnonzero(ready & np.isnan(self._leaves_at)).tolist():
            self._leaves_at[row] = time + (RETRY if blocked[row] else self._parties[row].wait)
        visiting, leaving = [], []
        for row in np.flatnonzero(self._leaves_at <= time).tolist():
            party = self._parties[row]
            self._leaves_at[row] = np.nan
            if party.visits > 0:
                visiting.append(row)
            elif self._config.nearest_exit:
                leaving.append(row)
            else:
                yield self._draw_exit(party)
        if self._config.nearest_exit:
            yield from self._choose_nearest_exits(leaving, positions)
        if visiting:
            drawn = self._goals.draw(positions[visiting])
            for row, goal, spot, wait in zip(visiting, *drawn, strict=True):
                party = self._parties[row]
                party.visits -= 1
                party.wait = wait
                yield Leg(list(party.rows), spot, goal, wait)

    def _draw_exit(self, party: Party) -> Leg:
        """The leg to an exit drawn by weight, and not to the one that the party failed to reach."""
        exits = self._config.exits
        tried = self.exit[party.rows[0]]
        numbers = [number for number in party.exits if number != tried] or list(party.exits)
        weights = np.array([exits[number].weight for number in numbers])
        number = self._rng.choice(numbers, p=weights / weights.sum())
        return self._leave(party, int(number), exits[number].place.sample(self._rng, 1)[0])

    def _leave(self, party: Party, number: int, point: Floats) -> Leg:
        self.exit[party.rows] = number
        return Leg(list(party.rows), point, exit=number)

    def _choose_nearest_exits(self, leaving: list[int], positions: Floats) -> Iterator[Leg]:
        """Exits for the parties that now leave, and for those that a changed ground redirects."""
        if (mesh := self._current_mesh()) is not self._mesh:
            self._mesh = mesh
            self._fields.clear()
            self._outdated[:] = True
        self._outdated &= (self.leaders == np.arange(len(self.leaders))) & (self.exit != STAYING)
        self._outdated[leaving] = False
        # In turn from the last one, or an obstacle that keeps moving would starve the rest.
        waiting = np.flatnonzero(self._outdated)
        waiting = np.roll(waiting, -np.searchsorted(waiting, self._last_reconsidered, "right"))
        reconsidering = waiting[:MOST_RECONSIDERED].tolist()
        self._outdated[reconsidering] = False
        self._last_reconsidered = reconsidering[-1] if reconsidering else self._last_reconsidered
        by_exits = defaultdict[tuple[int, ...], list[int]](list)
        for row in (*leaving, *reconsidering):
            by_exits[tuple(self._parties[row].exits)].append(row)
        under_way = set(reconsidering)
        for exits, rows in by_exits.items():
            choices, spots = self._field(exits).nearest(positions[rows])
            for row, choice, spot in zip(rows, choices.tolist(), spots, strict=True):
                party = self._parties[row]
                if row in under_way and (choice == NOWHERE or exits[choice] == self.exit[row]):
                    continue
                if choice == NOWHERE:
                    yield self._wait_for_exit(party, positions[row])
                else:
                    place = self._config.exits[exits[choice]].place
                    yield self._leave(party, exits[choice], _spot_within(place, spot, self._rng))

    def _wait_for_exit(self, party: Party, position: Floats) -> Leg:
        """The leg of a party that is shut in, to the exit that is nearest in a straight line."""
        exits = self._config.exits
        here = shapely.Point(position)
        number = min(party.exits, key=lambda number: here.distance(exits[number].place.shape))
        return self._leave(party, number, exits[number].place.sample(self._rng, 1)[0])

    def _field(self, exits: tuple[int, ...]) -> DistanceField:
        if exits not in self._fields:
            places = [self._config.exits[number].place for number in exits]
            self._fields[exits] = DistanceField(self._mesh, places, RADIUS)
        return self._fields[exits]


def _spot_within(place: Place, edge: Floats, rng: np.random.Generator) -> Floats:
    """A random spot near where an area is reached. If all made for its corner, they would jam."""
    if not isinstance(place.where, NavMesh):
        return edge
    onward = place.sample(rng, 1)[0] - edge
    return place.where.slide(edge, edge + onward * SPREAD / max(math.hypot(*onward), SPREAD), 0.01)
