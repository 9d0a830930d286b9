"""A user who does to one NPC exactly what is asked. Each generator yields a frame for each tick."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from gestures.templates import Take, Template
from passerby.runner.locomotion import EYE_HEIGHT
from passerby.runner.performance import LONGEST_OFFER, Performance
from passerby_base.arrays import Floats
from worlds import TICK, Event, Hand, InputFrame, Pose, Simulation, World

Frames: TypeAlias = Iterator[InputFrame]
FACE_HEIGHT = 1.55
RADIUS = 0.2
WALKING, CREEPING = 1.3, 0.25
"""Metres a second. Creeping is too slow to count as brushing someone."""
DISTANCE = 3.0
"""Metres from the NPC at which the user stands."""
POINTS_ASIDE = math.radians(45)
"""To the left of the NPC, where the user points at the ground."""


def open_spot(world: World, centre: Floats, heading: float) -> Floats:
    """A free spot DISTANCE from a point, along the heading or as near to it as fits."""
    turns = np.radians([0, 30, -30, 60, -60, 90, -90, 135, -135, 180])
    ends = centre + DISTANCE * np.column_stack([np.cos(heading + turns), np.sin(heading + turns)])
    reached = [world.ground.slide(centre, end, 0.35) for end in ends]
    return reached[int(np.linalg.norm(reached - ends, axis=1).round(2).argmin())]


class ScriptedUser:
    """Walks, looks and gestures at the NPC of that name."""

    def __init__(self, world: World, simulation: Simulation, npc: str) -> None:
        self._world = world
        self._simulation = simulation
        self._npc = npc
        self.position = np.array(world.start)
        self.looking = False
        self._performance: Performance | None = None

    @property
    def distance(self) -> float:
        return math.dist(self.position, self._feet[:2])

    def frame(self) -> InputFrame:
        """What the user does in the next tick."""
        eyes = np.append(self.position, self._world.ground.height(self.position) + EYE_HEIGHT)
        head = Pose.looking(eyes, self._feet + (0.0, 0.0, FACE_HEIGHT))
        frame = InputFrame(head if self.looking else Pose.facing(eyes, head.heading + math.pi / 2))
        if self._performance and self._performance.done:
            self._performance = None
        return self._performance.step(frame) if self._performance else frame

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> Frames:
        for _ in range(round(seconds / TICK)):
            if until():
                return
            yield self.frame()

    def stand_in_front(self) -> None:
        npc = self._simulation.npc(self._npc)
        dx, dy = self.position - npc.position[:2]
        if self.distance > DISTANCE + 1 or math.cos(math.atan2(dy, dx) - npc.heading) < 0.5:
            self.position = open_spot(self._world, npc.position[:2], npc.heading)

    def step_toward(self, speed: float = WALKING) -> None:
        way = (self._feet[:2] - self.position) / max(self.distance, 1e-9)
        goal = self.position + speed * TICK * way
        self.position = self._world.ground.slide(self.position, goal, RADIUS)

    def walk_up(self, to: float, speed: float = WALKING) -> Frames:
        for frame in self.wait(6.0, lambda: self.distance <= to):
            self.step_toward(speed)
            yield frame

    def reach_out(self) -> Frames:
        for frame in self.wait(0.2):
            yield replace(frame, right=Hand(Pose(self._feet + (0.0, 0.0, 1.2))))

    def draw(self, take: Take) -> Frames:
        """Makes a take, as far as the release of its button. Later frames lower the hand."""
        yield from self.wait(LONGEST_OFFER, lambda: not self._performance)
        owners = (known for known in self._world.gestures.templates if take in known.takes[:1])
        template = next(owners, Template(name="", takes=(take,)))
        aside = open_spot(self._world, self.position, self.frame().head.heading + POINTS_ASIDE)
        performance = self._performance = Performance(template, self._world.ground.onto(aside)[0])
        while not performance.made:
            yield self.frame()

    def hear(self, events: Iterable[Event], user: str) -> None:
        if self._performance:
            self._performance.hear(events, user)

    @property
    def _feet(self) -> Floats:
        return self._simulation.npc(self._npc).position
