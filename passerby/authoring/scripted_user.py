"""The visitor of `passerby try`, who does exactly what is asked.

Each generator yields a frame for each tick, or None while the visitor is away.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from gestures.templates import Template
from passerby.authoring.simulation_view import SimulationView
from passerby.authoring.staged_simulation import DISTANCE, open_spot
from passerby.runner.locomotion import EYE_HEIGHT, short_of_people
from passerby.runner.options import USER
from passerby.runner.performance import LONGEST_OFFER, Performance
from passerby_base.arrays import Floats
from worlds import TICK, Event, Hand, InputFrame, Pose, World

Frames: TypeAlias = Iterator[InputFrame | None]
RADIUS = 0.2
WALKING, CREEPING = 1.3, 0.25
"""Metres a second. Creeping is too slow to count as brushing someone."""
POINTS_ASIDE = math.radians(45)
"""To the left of where they face: the visitor points there unless told where."""
TOUCH_HEIGHT = 0.75
"""The share of someone's eye height at which a hand is put on them: the upper arm."""
CLEARANCE = 0.8
"""Metres at which the visitor passes people, where there is room: outside their personal space."""
LOOKS_AHEAD = 2.0
"""Metres within which the visitor begins to steer round someone."""


class ScriptedUser:
    """Walks, looks and gestures."""

    def __init__(self, world: World, view: SimulationView) -> None:
        self._world = world
        self._view = view
        self.position: Floats = np.array(world.start)
        self.heading = world.start_heading
        """Which way they face while they have no partner."""
        self.is_here = True
        self.partner: str | None = None
        """The NPC whom they are dealing with."""
        self.looking = False
        """Whether they look at their partner, or else a quarter turn aside."""
        self._performance: Performance | None = None

    @property
    def distance(self) -> float:
        """Metres to their partner."""
        if self.partner is None:
            return math.inf
        return math.dist(self.position, self._view.feet(self.partner)[:2])

    def frame(self) -> InputFrame | None:
        """What the visitor does in the next tick."""
        if not self.is_here:
            self._performance = None
            return None
        frame = InputFrame(self._head())
        if self._performance and self._performance.done:
            self._performance = None
        return self._performance.step(frame) if self._performance else frame

    def frame_with(self, **fields: object) -> InputFrame | None:
        """The next frame, with something that belongs in one frame only, such as a call."""
        frame = self.frame()
        return frame and replace(frame, **fields)  # type: ignore[arg-type]

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> Frames:
        for _ in range(round(seconds / TICK)):
            if until():
                return
            yield self.frame()

    def look_at(self, npc: str) -> None:
        self.partner = npc
        self.looking = True

    def face(self, point: Floats) -> None:
        """Turn from any partner, toward a point."""
        dx, dy = point[:2] - self.position
        self.heading = math.atan2(dy, dx) if dx or dy else self.heading
        self.partner = None

    def look_away(self) -> None:
        self.looking = False
        if self.partner is None:
            self.heading += math.pi / 2

    def stand_in_front(self, name: str) -> None:
        """Jump to where someone can see the visitor, unless they can already."""
        npc = self._view.npc(name)
        dx, dy = self.position - npc.position[:2]
        if math.hypot(dx, dy) > DISTANCE + 1 or math.cos(math.atan2(dy, dx) - npc.heading) < 0.5:
            self.position = open_spot(self._world, npc.position[:2], npc.heading)

    def step_toward(self, point: Floats, speed: float = WALKING) -> None:
        """Go straight toward a point for one tick, gliding along any wall."""
        way = point[:2] - self.position
        self._move(way * min(speed * TICK / max(math.hypot(*way), 1e-9), 1.0))

    def step_round_people(self, point: Floats) -> None:
        """Go toward a point for one tick, round whoever is in the way and through nobody."""
        snapshot = self._view.snapshot
        length = math.dist(point, self.position)
        ahead = (point - self.position) / max(length, 1e-9)
        left = np.array([-ahead[1], ahead[0]])
        offsets = snapshot.positions[:, :2] - self.position
        along, across = offsets @ ahead, offsets @ left
        in_the_way = (along > 0) & (along < min(length, LOOKS_AHEAD)) & (abs(across) < CLEARANCE)
        if in_the_way.any():
            first = np.flatnonzero(in_the_way)[along[in_the_way].argmin()]
            side = -1.0 if across[first] > 0 else 1.0
            beside = [snapshot.positions[first, :2] + k * CLEARANCE * left for k in (side, -side)]
            free = (spot for spot in beside if self._is_in_plain_reach(spot))
            way = next(free, point) - self.position
            ahead = way / max(math.hypot(*way), 1e-9)
        self._move(short_of_people(ahead * min(WALKING * TICK, length), self.position, snapshot))

    def walk_up(self, to: float, speed: float = WALKING) -> Frames:
        """Go straight up to their partner, until that many metres are left."""
        for frame in self.wait(6.0, lambda: self.distance <= to):
            if self.partner:
                self.step_toward(self._view.feet(self.partner), speed)
            yield frame

    def reach_out(self) -> Frames:
        """Put a hand on their partner."""
        for frame in self.wait(0.2, lambda: self.partner is None):
            assert frame and self.partner
            snapshot, row = self._view.snapshot, self._view.rows[self.partner]
            arm = snapshot.positions[row] + (0.0, 0.0, TOUCH_HEIGHT * snapshot.eye_heights[row])
            yield replace(frame, right=Hand(Pose(arm)))

    def perform(self, template: Template, target: Floats | None = None) -> Frames:
        """Make a gesture, as far as the release of its button. Later frames lower the hand."""
        yield from self.wait(LONGEST_OFFER, lambda: not self._performance)
        if target is None:
            aside = open_spot(self._world, self.position, self._head().heading + POINTS_ASIDE)
            target = self._world.ground.onto(aside)[0]
        performance = self._performance = Performance(template, target)
        while not performance.made:
            yield self.frame()

    def hear(self, events: Iterable[Event]) -> None:
        """Take in what a step has brought."""
        if self._performance:
            self._performance.hear(events, USER)
        if self.partner not in self._view.rows:
            self.partner = None

    def _head(self) -> Pose:
        ground = self._view.snapshot.ground
        self.position = ground.standing_spot(self.position, RADIUS)  # a door may have closed
        eyes = np.append(self.position, ground.height(self.position) + EYE_HEIGHT)
        if self.partner is None:
            return Pose.facing(eyes, self.heading)
        head = Pose.looking(eyes, self._view.snapshot.eyes(self._view.rows[self.partner]))
        self.heading = head.heading + (0.0 if self.looking else math.pi / 2)
        return head if self.looking else Pose.facing(eyes, self.heading)

    def _is_in_plain_reach(self, spot: Floats) -> bool:
        return math.dist(self._view.snapshot.ground.slide(self.position, spot, RADIUS), spot) < 0.01

    def _move(self, step: Floats) -> None:
        ground = self._view.snapshot.ground
        self.position = ground.slide(self.position, self.position + step, RADIUS)
