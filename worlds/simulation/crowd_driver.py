"""Joins the crowd's agents to the NPCs: it adds and removes both, and walks one by the other."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from crowd import Crowd
from crowd.crowd import RADIUS
from npc.base_event import Event
from npc.behaviour.personality import Personality
from npc.events import Unreachable
from npc.interface import PerceivedUser
from npc.people import People
from passerby_base.arrays import Bools, Floats, Ints
from worlds.events import Entered, Left
from worlds.model.ground import Ground
from worlds.model.npc_profiles import NpcProfile, ProfileGenerator
from worlds.model.placement import spots_for_group, spread_groups
from worlds.model.world import World
from worlds.simulation.hidden_spawns import HiddenSpawns
from worlds.simulation.intents import IntentDriver
from worlds.simulation.itineraries import STAYING, Itineraries
from worlds.simulation.population import Population
from worlds.simulation.spawn_schedule import SpawnSchedule

PLAN_EVERY = 6
SEND_HOME_EVERY = 90
"""Both in ticks."""
CLIMB_SECONDS = 0.12
"""Seconds in which a body takes most of a step up or down."""


class CrowdDriver:
    """Owns the crowd, and everyone's comings and goings."""

    def __init__(
        self, world: World, population: Population, people: People, rng: np.random.Generator
    ) -> None:
        self._world = world
        self.population = population
        self._people = people
        self._rng = rng
        seed = int(rng.integers(2**32))
        height_field = world.terrain.height_field
        self.crowd = Crowd(world.bare_mesh, seed, paths=world.paths, height_field=height_field)
        self._intent_driver = IntentDriver(self.crowd, population)
        self._profiles = ProfileGenerator(world, rng)
        self._itineraries = Itineraries(world, len(population.ids), rng, lambda: self.crowd.mesh)
        self._spawn_schedule = SpawnSchedule(world.crowd_config, self._profiles, rng)
        self._was_blocked: Bools = np.zeros(len(population.ids), bool)
        """Who has been reported to find no way to their goal."""
        self._alone: Bools = np.zeros(len(population.ids), bool)
        self._ticks = 0
        self._limit = world.crowd_config.limit
        self._populate()

    @property
    def ground(self) -> Ground:
        """The ground, with the obstacles where they now are."""
        return self._world.ground.with_mesh(self.crowd.mesh)

    def step(self, users: Mapping[str, PerceivedUser], time: float, dt: float) -> list[Event]:
        people = self._people
        self._intent_driver.place_users(users, people)
        for row, exit_name in people.pop_departures():
            self._redirect(row, exit_name)
        self._intent_driver.set_intents(people.intents)
        self._intent_driver.set_unaware(people.unaware)
        events = self._plan(time, PLAN_EVERY * dt) if self._ticks % PLAN_EVERY == 0 else []
        self._ticks += 1
        self.crowd.step(dt)
        rows, positions = self.population.rows, self.crowd.positions
        people.move(rows, positions, self.crowd.velocities)
        if self._ticks % PLAN_EVERY == PLAN_EVERY // 2:  # as often as agents decide
            people.squeeze(rows, self.crowd.squeezes)
        if not self._world.ground.is_flat:
            rise = self._world.ground.heights(positions) - people.positions[rows, 2]
            people.lift(rows, rise * dt / CLIMB_SECONDS)
        return events

    def send(self, row: int, goal: Floats) -> None:
        """Have someone walk to a point and stay there, whatever they were about."""
        self._release(row)
        self._intent_driver.send([row], goal)

    def reload_personalities(self, changed: Mapping[str, Personality]) -> None:
        """Put each in the place of the personality that came from the same file."""
        self._profiles.reload(changed)
        files = {row: self._people.personality(row).source for row in self.population.rows.tolist()}
        self._assign({row: changed[file] for row, file in files.items() if file in changed})

    def set_mix(self, weights: Sequence[float]) -> None:
        before = {row: self._people.personality(row) for row in self._unnamed_rows().tolist()}
        after = zip(before, self._profiles.remix(weights, list(before.values())), strict=True)
        self._assign({row: new for row, new in after if new.source != before[row].source})

    def resize(self, count: int, hidden_spawns: HiddenSpawns) -> None:
        self._limit = count
        rows, people = self._unnamed_rows(), self._people
        if count <= len(rows):
            going = hidden_spawns.removal_order(rows, people.positions[rows, :2], people.involved())
            self._remove_by_command(going[: len(rows) - count], "removed")
            return
        group_sizes = self._profiles.draw_group_sizes(count - len(rows))
        spots = hidden_spawns.spots(self.ground, group_sizes, self.crowd.positions, self._rng)
        placed = (np.cumsum(group_sizes) <= len(spots)).sum()
        for row in self._add_parties(group_sizes[:placed], spots):
            people.emit(Entered, None, row, entrance=None)

    def clear(self) -> None:
        self._limit = 0
        self._remove_by_command(self.population.rows.tolist(), "cleared")

    def _plan(self, time: float, elapsed: float) -> list[Event]:
        """Let people in, give new goals to those who need them, and let people out."""
        events = self._let_in(time)
        rows, names = self.population.rows, self.population.names
        positions = self._people.positions[:, :2]
        free, resting, blocked = np.zeros((3, len(positions)), bool)
        free[rows] = True
        free[self._people.involved()] = False
        resting[rows] = self.crowd.arrived
        blocked[rows] = self.crowd.unreachable
        for row in np.flatnonzero(blocked & free & ~self._was_blocked).tolist():
            goal = self._intent_driver.goals[row]
            events.append(Unreachable(time, None, names[row], goal=goal.tolist()))
        self._was_blocked[free] = blocked[free]
        for party, goal in self._itineraries.step(time, free & resting, blocked, positions):
            self._intent_driver.send(party, goal)
            resting[party] = self._was_blocked[party] = False
        if self._ticks % SEND_HOME_EVERY == 0:
            self._intent_driver.send_home(free & resting & ~blocked, positions)
        exits = self._world.crowd_config.exits
        bound_for = np.where(free & ~blocked, self._itineraries.exit, STAYING)
        since = time - elapsed
        for row in self._spawn_schedule.departures(time, since, bound_for, resting, positions):
            events.append(Left(time, None, names[row], exit=exits[bound_for[row]].name))
            self._remove(row)
        return events

    def _let_in(self, time: float) -> list[Event]:
        events: list[Event] = []
        names, users = self.population.names, self._intent_driver.users
        for number in self._spawn_schedule.arrivals(time):
            entrance = self._world.crowd_config.entrances[number]
            while party := self._spawn_schedule.let_in(
                number, time, self._limit - len(self._unnamed_rows()), self.crowd.positions, users
            ):
                size, spot = party
                spots = _party_spots(self.ground, spot, size, self._rng)
                if spots is None:
                    break
                x, y = np.subtract(self._world.origin, spot)
                headings = np.full(len(spots), math.atan2(y, x))
                rows = self._add(self._profiles.crowd_members((len(spots),)), spots, headings)
                self._set_off(rows, entrance.visits, entrance.exits)
                events += [Entered(time, None, names[row], entrance=entrance.name) for row in rows]
        return events

    def _populate(self) -> None:
        world, npcs = self._world, self._world.npcs
        places = np.reshape([npc.position for npc in npcs], (-1, 2))
        rows = self._add(self._profiles.named(), places, np.array([npc.heading for npc in npcs]))
        for row, npc in zip(rows, npcs, strict=True):
            self._people.roster.set_named(row)
            self._people.roster.set_resting_heading(row, npc.heading)
            self._intent_driver.homes[row] = np.array(npc.position)
            if npc.goal:
                self.send(row, np.array(npc.goal))
        group_sizes = self._profiles.draw_group_sizes(world.count)
        taken = [*map(tuple, places), world.start]
        spots = spread_groups(world.wander_mesh, group_sizes, taken, self._rng)
        self._add_parties(group_sizes, spots)

    def _add_parties(self, group_sizes: tuple[int, ...], spots: Floats) -> list[int]:
        config = self._world.crowd_config
        headings = self._rng.uniform(-math.pi, math.pi, len(group_sizes))
        headings = headings.repeat(np.array(group_sizes, int))
        rows = self._add(self._profiles.crowd_members(group_sizes), spots, headings)
        for size, end in zip(group_sizes, np.cumsum(group_sizes).tolist(), strict=True):
            self._set_off(rows[end - size : end], config.visits, range(len(config.exits)))
        return rows

    def _add(self, profile: NpcProfile, spots: Floats, headings: Floats) -> list[int]:
        agents = zip(spots, profile.speeds, strict=True)
        ids = [self.crowd.add(spot, speed=speed) for spot, speed in agents]
        rows = self.population.admit(profile, ids)
        positions = self._world.ground.onto(spots)
        self._people.roster.admit(rows, profile.personalities, positions, headings, profile.looks)
        if rows:
            self._alone[rows] = np.repeat(np.equal(profile.group_sizes, 1), profile.group_sizes)
        self._apply_traits(rows)
        return rows

    def _remove_by_command(self, rows: list[int], reason: str) -> None:
        for row in rows:
            self._people.roster.interrupt(row, reason)
            self._people.emit(Left, None, row, exit=None, reason=reason)
            self._remove(row)

    def _remove(self, row: int) -> None:
        self._leave_party(row)
        self.crowd.remove(self.population.ids[row])
        self._intent_driver.forget(row)
        self._people.roster.dismiss(row)
        self.population.dismiss(row)

    def _assign(self, personalities: Mapping[int, Personality]) -> None:
        self._people.roster.set_personalities(list(personalities), list(personalities.values()))
        self._apply_traits(list(personalities))

    def _apply_traits(self, rows: list[int]) -> None:
        paces = np.where(self._alone[rows], self._people.trait("pace", rows), 1.0)
        self._intent_driver.set_traits(rows, paces, self._people.trait("personal_space", rows))

    def _redirect(self, row: int, exit_name: str | None) -> None:
        """Send someone out by a named exit, or with None to no exit after all."""
        config = self._world.crowd_config
        self._release(row)
        if exit_name is not None:
            self._people.roster.set_leaving(row, leaving=True)
            goal = self._itineraries.leave_by(row, config.named_exits[exit_name])
            self._intent_driver.send([row], goal)
        elif not self._people.named[row]:
            self._set_off([row], config.visits, range(len(config.exits)))

    def _release(self, row: int) -> None:
        """Free someone from their party, their itinerary and their home."""
        self._leave_party(row)
        self._people.roster.set_leaving(row, leaving=False)
        self._people.roster.set_resting_heading(row, None)
        self._intent_driver.forget(row)
        self._was_blocked[row] = False

    def _set_off(self, rows: list[int], visits: tuple[int, int], exits: Sequence[int]) -> None:
        self._itineraries.begin(rows, visits, exits)
        if len(rows) > 1:
            self.crowd.group(self.population.ids[rows].tolist())

    def _leave_party(self, row: int) -> None:
        if rest := self._itineraries.end(row):
            for party in ([row], rest):
                self.crowd.group(self.population.ids[party].tolist())

    def _unnamed_rows(self) -> Ints:
        rows = self.population.rows
        return rows[~self._people.named[rows]]


def _party_spots(ground: Ground, at: Floats, size: int, rng: np.random.Generator) -> Floats | None:
    """Where the members of an entering party stand. None while an obstacle is on the entrance."""
    if not ground.contains(at, RADIUS / 2):
        return None
    spots = spots_for_group(ground.mesh, ground.nearest(at, RADIUS), size, rng)
    return spots if all(ground.contains(spot, RADIUS / 2) for spot in spots) else None
