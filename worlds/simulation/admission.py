"""Bringing people into a world: at its start, by its entrances, and by command."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crowd import Crowd
from crowd.crowd import RADIUS
from npc.base_event import Event
from npc.body.items import ITEMS, NOTHING, PRAM
from passerby_base.arrays import Floats, Ints
from worlds.events import Entered
from worlds.model.ground import Ground
from worlds.model.npc_profiles import NpcProfile, ProfileGenerator
from worlds.model.placement import spots_for_group, spread_groups
from worlds.model.world import World
from worlds.simulation.life.carrying import STEP_FREE, WIDE, WIDE_RADIUS, draw_items, pram_offsets
from worlds.simulation.life.pastimes import Pastimes
from worlds.simulation.life.walkers import Walkers
from worlds.simulation.population import Population
from worlds.simulation.spawn_schedule import SpawnSchedule


@dataclass(eq=False)
class Admission:
    """Gives each newcomer an agent, a row and an itinerary."""

    _world: World
    _crowd: Crowd
    _population: Population
    _walkers: Walkers
    _pastimes: Pastimes
    _profiles: ProfileGenerator
    _rng: np.random.Generator

    def __post_init__(self) -> None:
        self._alone = np.zeros(len(self._population.ids), bool)

    def populate(self) -> None:
        """Add the named NPCs and the first crowd, some of them in the middle of a stay."""
        world, walkers = self._world, self._walkers
        self._add_named()
        group_sizes = self._profiles.draw_group_sizes(world.count)
        taken = [*(npc.position for npc in world.npcs), world.start]
        self.add_parties(
            group_sizes, spread_groups(world.wander_mesh, group_sizes, taken, self._rng)
        )
        if self._pastimes.opens_in_use:
            everyone = np.ones(len(self._alone), bool)
            self._pastimes.open(
                walkers.itineraries.step(0.0, everyone, ~everyone, walkers.positions)
            )

    def let_in(self, schedule: SpawnSchedule, time: float, room: int) -> list[Event]:
        """Add the parties that are due at entrances, up to `room` people."""
        events: list[Event] = []
        names, users = self._population.names, self._walkers.intents.users
        for number in schedule.arrivals(time):
            entrance = self._world.crowd_config.entrances[number]
            while party := schedule.let_in(
                number, time, room - len(events), self._crowd.positions, users
            ):
                size, spot = party
                spots = _party_spots(self._walkers.ground(), spot, size, self._rng)
                if spots is None:
                    break
                x, y = np.subtract(self._world.origin, spot)
                headings = np.full(size, math.atan2(y, x))
                rows = self._add_crowd((size,), spots, headings, entrance.visits, entrance.exits)
                events += [Entered(time, None, names[row], entrance=entrance.name) for row in rows]
        return events

    def add_parties(self, group_sizes: tuple[int, ...], spots: Floats) -> list[int]:
        config = self._world.crowd_config
        headings = self._rng.uniform(-math.pi, math.pi, len(group_sizes))
        headings = headings.repeat(np.array(group_sizes, int))
        return self._add_crowd(
            group_sizes, spots, headings, config.visits, range(len(config.exits))
        )

    def apply_traits(self, rows: list[int]) -> None:
        people = self._walkers.people
        paces = np.where(self._alone[rows], people.trait("pace", rows), 1.0)
        self._walkers.intents.set_traits(rows, paces, people.trait("personal_space", rows))

    def _add_named(self) -> None:
        npcs, walkers = self._world.npcs, self._walkers
        places = np.reshape([npc.position for npc in npcs], (-1, 2))
        items = np.array([ITEMS.index(npc.carrying or "nothing") for npc in npcs], np.int64)
        rows = self._add(
            self._profiles.named(), places, np.array([npc.heading for npc in npcs]), items
        )
        self._pastimes.carrying.admit(rows, items)
        for row, npc in zip(rows, npcs, strict=True):
            walkers.people.roster.set_named(row)
            if npc.seat is not None:
                self._pastimes.spots.place(row, npc.seat, for_good=True)
            elif npc.goal:
                walkers.send([row], np.array(npc.goal))
            else:
                walkers.people.roster.set_resting_heading(row, npc.heading)
                walkers.intents.homes[row] = np.array(npc.position)

    def _add_crowd(
        self,
        group_sizes: tuple[int, ...],
        spots: Floats,
        headings: Floats,
        visits: tuple[int, int],
        exits: Sequence[int],
    ) -> list[int]:
        profile = self._profiles.crowd_members(group_sizes)
        items = draw_items(self._world.crowd_config.carrying, profile.looks, self._rng)
        for index in np.flatnonzero(np.isin(items, STEP_FREE)).tolist():
            if not self._is_accessible(spots[index], exits):
                items[index] = NOTHING
        rows = self._add(profile, spots, headings, items)
        for size, end in zip(group_sizes, np.cumsum(group_sizes).tolist(), strict=True):
            party = rows[end - size : end]
            self._walkers.itineraries.begin(party, visits, exits)
            if size > 1:
                self._join_up(party, items[end - size : end])
        self._pastimes.carrying.admit(rows, items)
        return rows

    def _join_up(self, party: list[int], items: Ints) -> None:
        agents = self._population.ids[party].tolist()
        self._crowd.group(agents)
        self._pastimes.children.admit(party)
        for agent in agents if any(item in STEP_FREE for item in items.tolist()) else ():
            self._crowd.set_step_free(agent)

    def _is_accessible(self, spot: Floats, exits: Sequence[int]) -> bool:
        """Whether someone on wheels fits at a spot, and could get from there to every exit."""
        return self._walkers.ground().contains(spot, WIDE_RADIUS)

    def _add(self, profile: NpcProfile, spots: Floats, headings: Floats, items: Ints) -> list[int]:
        ids = []
        centres = spots.copy()
        for index in np.flatnonzero(items == PRAM).tolist():
            ahead = spots[index] + pram_offsets(headings[[index]])[0]
            centres[index] = self._walkers.ground().slide(spots[index], ahead, RADIUS)
        for spot, speed, item in zip(centres, profile.speeds, items.tolist(), strict=True):
            ids.append(
                self._crowd.add(spot, speed=speed, radius=WIDE_RADIUS if item in WIDE else RADIUS)
            )
            if item in STEP_FREE:
                self._crowd.set_step_free(ids[-1])
        rows = self._population.admit(profile, ids)
        positions = self._world.ground.onto(spots)
        roster = self._walkers.people.roster
        roster.admit(rows, profile.personalities, positions, headings, profile.looks)
        if rows:
            self._alone[rows] = np.repeat(np.equal(profile.group_sizes, 1), profile.group_sizes)
            self._walkers.is_child[rows] = (profile.looks["youth"] > 0) & (
                profile.looks["character"] == 0
            )
        self.apply_traits(rows)
        return rows


def _party_spots(ground: Ground, at: Floats, size: int, rng: np.random.Generator) -> Floats | None:
    """Where the members of an entering party stand. None while an obstacle is on the entrance."""
    if not ground.contains(at, RADIUS / 2):
        return None
    spots = spots_for_group(ground.mesh, ground.nearest(at, RADIUS), size, rng)
    return spots if all(ground.contains(spot, RADIUS / 2) for spot in spots) else None
