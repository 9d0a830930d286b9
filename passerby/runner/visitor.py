"""A scripted user, who strolls, picks someone, holds their gaze and gestures.

It reads only snapshots and events, and writes only input frames.
"""

import math
from collections.abc import Generator, Sequence
from itertools import cycle
from typing import TypeAlias

import numpy as np

from crowd import Crowd
from gestures.templates import Template, shipped_templates
from npc.events import Responded
from passerby.runner.locomotion import Walker
from passerby.runner.performance import POINT, Performance, performable
from passerby_base.arrays import Bools, Floats
from worlds import TICK, Event, InputFrame, Snapshot, World

Script: TypeAlias = Generator[None, None, None]
"""Yields once per tick."""

PICK_DISTANCES = (2.0, 6.5)
"""Metres: the least and the most at which it picks someone."""
CHAT_DISTANCE = 2.1
FRIENDLY = ("come_here", "nod", "high_five", "thumbs_up", "handshake", "point", "v", "cheer")
"""What it says after its wave, to one person after another."""
POINTS_ASIDE = math.radians(35)
FORGETS_AFTER = 25.0
"""Seconds before it tries the same person again."""
MOST_AVOIDED = 6
"""How many of the nearest people it steers round."""


class Visitor:
    """The scripted visitor: the user in headless runs, dry runs and batches."""

    def __init__(self, world: World, name: str, seed: int = 0) -> None:
        self._world = world
        self._name = name
        self._rng = np.random.default_rng(seed)
        self._walker = Walker(world)
        # A crowd of one finds its way and dodges people as well as any of them do.
        self._crowd = Crowd(world.mesh, seed, paths=world.paths)
        self._agent = self._crowd.add(world.start)
        self._watched: int | None = None
        self._performance: Performance | None = None
        self._tried: dict[int, float] = {}
        self._answered = False
        self._avoided: set[int] = set()
        self._script = self._visit()

    def observe(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        """Shows it the world. Call before the first frame, and several times a second after."""
        self._snapshot = snapshot
        if self._watched is not None and self._watched not in snapshot.ids:  # they have left
            self._watched = None
            self._performance = None
            self._script = self._visit()
            self._crowd.pin(self._agent, False)
        if self._performance:
            self._performance.hear(events, self._name)
        self._answered |= any(
            isinstance(event, Responded) and event.user == self._name and event.gesture
            for event in events
        )
        self._offsets = snapshot.positions[:, :2] - self._walker.position
        self._distances = np.hypot(*self._offsets.T)
        near = {int(snapshot.ids[row]): row for row in np.argsort(self._distances)[:MOST_AVOIDED]}
        for npc_id in self._avoided - near.keys():
            self._crowd.remove_visitor(npc_id)
        for npc_id, row in near.items():
            self._crowd.set_visitor(npc_id, snapshot.positions[row, :2], 0.25)
        self._avoided = set(near)

    def frame(self) -> InputFrame:
        """What it does during the next tick."""
        next(self._script)
        self._crowd.step(TICK)
        self._walker.position = self._crowd.positions[0]
        self._walker.climb(TICK)
        self._turn_head()
        frame = InputFrame(self._walker.head)
        return self._performance.step(frame) if self._performance else frame

    def _visit(self) -> Script:
        known = performable(shipped_templates())
        others = cycle(known[name] for name in FRIENDLY if name in known)
        while True:
            npc_id = yield from self._stroll()
            self._watched = npc_id
            self._tried[npc_id] = self._snapshot.time
            if (engaged := (yield from self._await_engagement())) is not None:
                self._watched = npc_id = engaged
                yield from self._walk_up(npc_id)
                self._crowd.pin(self._agent)  # dodging passers-by would smear a stroke
                yield from self._gesture(known["wave"])
                yield from self._gesture(next(others))
                self._crowd.pin(self._agent, False)
                self._tried[npc_id] = self._snapshot.time
                yield from self._leave(npc_id)
            self._watched = None

    def _stroll(self) -> Generator[None, None, int]:
        """Walk toward people until one can be picked."""
        while True:
            self._crowd.set_goal(self._agent, self._promising_spot())
            for tick in range(round(4.0 / TICK)):
                yield
                if tick % 9 == 0 and (npc_id := self._pick()) is not None:
                    return npc_id

    def _promising_spot(self) -> Floats:
        """A little in front of the nearest person that it has not just tried."""
        rows = np.flatnonzero(self._untried() & (self._distances > PICK_DISTANCES[0]))
        if not len(rows):
            return self._world.wander_mesh.sample(self._rng, 1)[0]
        row = rows[self._distances[rows].argmin()]
        at = self._snapshot.positions[row, :2]
        heading = self._snapshot.headings[row]
        ahead = at + 4.0 * np.array([math.cos(heading), math.sin(heading)])
        return self._world.ground.slide(at, ahead, 0.2)

    def _pick(self) -> int | None:
        """The nearest person who is facing this way, in the open."""
        bearings = np.arctan2(self._offsets[:, 1], self._offsets[:, 0])
        suitable = (
            self._untried()
            & (self._distances > PICK_DISTANCES[0])
            & (self._distances < PICK_DISTANCES[1])
            & (np.cos(bearings - self._snapshot.headings) < -0.6)
        )
        for row in sorted(np.flatnonzero(suitable), key=lambda row: self._distances[row])[:3]:
            there = self._snapshot.positions[row, :2]
            if math.dist(self._world.ground.slide(self._walker.position, there, 0.1), there) < 0.01:
                return int(self._snapshot.ids[row])
        return None

    def _untried(self) -> Bools:
        now = self._snapshot.time
        recent = [npc_id for npc_id, at in self._tried.items() if now - at < FORGETS_AFTER]
        return ~np.isin(self._snapshot.ids, recent)

    def _await_engagement(self) -> Generator[None, None, int | None]:
        """Returns whoever stops, who in a crowd may be a neighbour of the one it picked."""
        self._crowd.set_goal(self._agent, None)
        for tick in range(round(6.0 / TICK)):
            yield
            state = self._snapshot.users.get(self._name)
            if state and state.engaged:
                return state.target
            if tick * TICK > 2.0 and not (state and state.dwell > 0):
                break
        return None

    def _walk_up(self, npc_id: int) -> Script:
        self._crowd.set_goal(self._agent, self._snapshot.positions[self._snapshot.row(npc_id), :2])
        for _ in range(round(6.0 / TICK)):
            if self._distances[self._snapshot.row(npc_id)] < CHAT_DISTANCE + 0.4:  # room to stop in
                break
            yield
        self._crowd.set_goal(self._agent, None)
        yield from _pause(0.6)

    def _gesture(self, template: Template) -> Script:
        """Make the gesture, and watch the answer."""
        self._answered = False
        target = self._sight_to_point_at() if template.name == POINT else None
        self._performance = Performance(template, target)
        while not self._performance.done:
            yield
        self._performance = None
        yield from _pause(0.3)
        yield from _pause(2.6 if self._answered else 0.0)

    def _sight_to_point_at(self) -> Floats:
        """A spot on the ground, some way off and to one side of whomever it faces."""
        heading = self._walker.heading + self._rng.choice([-1, 1]) * POINTS_ASIDE
        spot = self._walker.position + 8.0 * np.array([math.cos(heading), math.sin(heading)])
        return self._world.ground.onto(spot)[0]

    def _leave(self, npc_id: int) -> Script:
        """Head for somewhere that takes the eyes well off the person."""
        spots = self._world.wander_mesh.sample(self._rng, 16)
        ways = spots - self._walker.position
        toward = self._offsets[self._snapshot.row(npc_id)]
        self._crowd.set_goal(self._agent, spots[(ways @ toward / np.hypot(*ways.T)).argmin()])
        self._watched = None
        yield from _pause(3.0)

    def _turn_head(self) -> None:
        walker = self._walker
        velocity = self._crowd.velocities[0]
        if self._watched is not None:
            dx, dy, dz = self._snapshot.eyes(self._snapshot.row(self._watched)) - walker.eyes
            dz -= 0.12 * math.hypot(dx, dy)  # heads point a little below what the eyes look at
        elif math.hypot(*velocity) > 0.2:
            dx, dy = velocity
            dz = -0.05
        else:
            return
        left = math.remainder(math.atan2(dy, dx) - walker.heading, math.tau)
        up = math.atan2(dz, math.hypot(dx, dy)) - walker.pitch
        walker.turn(TICK * min(max(6 * left, -2.2), 2.2), TICK * 4 * up)


def _pause(seconds: float) -> Script:
    for _ in range(round(seconds / TICK)):
        yield
