"""Follows who is in each zone."""

from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from npc.interface import PerceivedUser, PersonId
from npc.people import People
from worlds.model.zones import Zone
from worlds.simulation.population import Population

MARGIN = 0.2
"""Metres outside a zone at which someone has left it. A head that sways on its edge has not."""
LOOK_EVERY = 9
"""Ticks between looks at the NPCs in one zone. Users are looked at in every tick."""


class ZoneWatcher:
    def __init__(self, zones: Sequence[Zone], population: Population, people: People) -> None:
        self._zones = zones
        self._population = population
        self._people = people
        self._numbers = {zone.name: number for number, zone in enumerate(zones)}
        self._areas = [zone.area for zone in zones]
        self._margins = [area.buffer(MARGIN, 2) for area in self._areas]
        shapely.prepare([*self._areas, *self._margins])
        self._tree = shapely.STRtree(self._margins)
        self._users: dict[str, tuple[set[int], tuple[float, float]]] = {}
        """Each user's zones, and where they were."""
        self._npcs: dict[int, dict[PersonId, tuple[float, float]]] = {}
        """By zone, the NPCs in it and where they were."""
        self._ticks = 0

    def step(self, users: Mapping[str, PerceivedUser]) -> None:
        if not self._zones:
            return
        for name in sorted({*users, *self._users}):
            self._follow_user(name, users.get(name))
        for name in self._people.zones.watched:
            number = self._numbers[name]
            if number not in self._npcs or (self._ticks + number) % LOOK_EVERY == 0:
                self._follow_npcs(number)
        self._ticks += 1

    def _follow_user(self, name: str, user: PerceivedUser | None) -> None:
        before, place = self._users.pop(name, (set(), (0.0, 0.0)))
        now: set[int] = set()
        if user:
            place = user.eyes.item(0), user.eyes.item(1)
            near = self._tree.query(shapely.Point(place), "intersects").tolist()
            now = {k for k in near if k in before or shapely.intersects_xy(self._areas[k], *place)}
            self._users[name] = now, place
        for number in (*sorted(before - now), *sorted(now - before)):
            zone = self._zones[number].name
            self._people.zones.cross(PersonId(name), zone, place, inside=number in now)

    def _follow_npcs(self, number: int) -> None:
        """Whoever is in a zone when it is first looked at has not entered it."""
        rows, names = self._population.rows, self._population.names
        points = self._people.positions[rows, :2]
        bounds = np.reshape(self._margins[number].bounds, (2, 2))
        near = np.flatnonzero(((points >= bounds[0]) & (points <= bounds[1])).all(axis=1))
        near = near[shapely.intersects_xy(self._margins[number], *points[near].T)]
        within = shapely.intersects_xy(self._areas[number], *points[near].T).tolist()
        before = self._npcs.get(number)
        now = self._npcs[number] = {}
        for row, (x, y), is_within in zip(
            rows[near].tolist(), points[near].tolist(), within, strict=True
        ):
            person = PersonId(names[row], row)
            if is_within or person in (before or ()):
                now[person] = x, y
        if before is not None:
            zone = self._zones[number].name
            for person in sorted(before.keys() ^ now.keys()):
                place = now.get(person) or before[person]
                self._people.zones.cross(person, zone, place, inside=person in now)
