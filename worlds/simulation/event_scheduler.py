"""A world's events: what each is, and when it happens."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from npc.people import People
from npc.world_event import Attraction, Kind, WorldEvent
from passerby_base.spelling import fold
from worlds.events import WorldEventBegan
from worlds.files.world_file import EventTable
from worlds.model.ground import Ground
from worlds.simulation.population import Population


class EventDefaults(NamedTuple):
    """What a kind of event has, unless its table says otherwise."""

    height: float
    lasts: float
    reach: float
    gathers: float


EVENT_DEFAULTS: dict[Kind, EventDefaults] = {
    "bang": EventDefaults(1.0, 6.0, 40.0, 0.0),
    "fall": EventDefaults(6.0, 30.0, 20.0, 0.2),
    "performer": EventDefaults(1.5, 45.0, 14.0, 0.4),
    "lookers": EventDefaults(18.0, 60.0, 8.0, 0.0),
    "signal": EventDefaults(1.5, 0.0, 15.0, 0.0),
}
LOOKERS_DISTANCE = 16.0
"""Metres along the ground from lookers to what they look at."""
SIDE_OFFSET = 2.0
"""Metres to their left at which someone sets off a bang or a fall that has no place of its own."""


class EventScheduler:
    """Begins world events: by the clock, by command, or when an NPC raises one."""

    def __init__(
        self, events: Sequence[EventTable], ground: Ground, population: Population, people: People
    ) -> None:
        self._events = events
        self._ground = ground
        self._population = population
        self._people = people
        self._due = [math.inf if table.time is None else table.time for table in events]
        self._next = min(self._due, default=math.inf)

    def find(self, name: str) -> list[EventTable]:
        """The world's own events of that name, or else one of that kind, or else a signal."""
        if own := [table for table in self._events if fold(table.name) == fold(name)]:
            return own
        kinds = [kind for kind in EVENT_DEFAULTS if kind == fold(name)]
        return [EventTable(kind=kinds[0] if kinds else "signal", name=name)]

    def step(self, time: float) -> None:
        """Begin the events that are due, and those that NPCs have asked for."""
        for name, row in self._people.requests.pop_raised():
            for table in self.find(name):
                self.begin(table, None, row)
        if time < self._next - 1e-9:
            return
        for k, table in enumerate(self._events):
            if time >= self._due[k] - 1e-9:
                self._due[k] += table.every or math.inf
                self.begin(table, None, None)
        self._next = min(self._due)

    def begin(self, table: EventTable, at: tuple[float, float] | None, by: int | None) -> None:
        """Begin an event now. `at` overrides its own place, and `by` is the row that raised it."""
        if table.npc is not None:
            if table.npc not in self._population:
                return  # cleared away with the crowd
            by = self._population.row(table.npc)
        x, y = at = at or table.at or self._beside(by, table.kind)
        facing = math.radians(table.facing)
        if table.kind == "lookers":
            x, y = x + LOOKERS_DISTANCE * math.cos(facing), y + LOOKERS_DISTANCE * math.sin(facing)
        own = {key: getattr(table, key) for key in EventDefaults._fields}
        given = {key: value for key, value in own.items() if value is not None}
        height, lasts, reach, gathers = EVENT_DEFAULTS[table.kind]._replace(**given)
        time = self._people.time
        position = x, y, self._ground.height(at)
        event = WorldEvent(table.name, table.kind, position, height, time, time)
        attraction = Attraction(
            at=at, reach=reach, gathers=gathers, lookers=table.lookers, facing=facing, by=by
        )
        self._people.emit(
            WorldEventBegan, None, by, name=table.name, event_kind=table.kind, at=list(at)
        )
        self._people.begin_world_event(replace(event, ends=event.sounds_at + lasts), attraction)

    def _beside(self, row: int | None, kind: Kind) -> tuple[float, float]:
        assert row is not None
        offset = SIDE_OFFSET if kind in ("bang", "fall") else 0.0
        x, y, _ = self._people.positions[row].tolist()
        heading = self._people.headings[row]
        return x - offset * math.sin(heading), y + offset * math.cos(heading)
