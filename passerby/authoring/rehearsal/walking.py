"""Walks a rehearsal's visitor by the navmesh, with the doors as they now are."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.npc_observer import coordinates
from passerby.authoring.rehearsal.names import VISITOR, Place
from passerby.authoring.scripted_user import RADIUS, Frames
from passerby_base.arrays import Bools, Floats
from worlds import TICK
from worlds.events import LeftQueue, Served, TurnCame

TALKING_DISTANCE = 1.5
FOLLOWING_DISTANCE = 2.0
ARRIVED = 0.05
"""Metres from the end of a route."""
REPLANS_EVERY = 9
"""Ticks."""
PATIENCE = 5.0
"""Seconds for which the visitor waits for a way to open, or for someone to make room."""
PROGRESS = 0.3
"""Metres that the visitor must cover in that time, so as not to count as held up."""
LONGEST_WALK = 600.0
LONGEST_CHASE = 60.0
"""Seconds for which the visitor goes after someone who keeps moving."""
RESTS_FOR = 2.0
"""Seconds that someone must stand idle before the visitor stops following them."""
TAKEN_WITHIN = 0.5
"""Metres from a place in a queue within which someone has it."""


class Walking:
    def __init__(self, run: NarratedRun) -> None:
        self._run = run
        self._view = run.view
        self._visitor = run.visitor
        self._narrator = run.narrator
        self._route: Floats | None = None
        self._ticks = 0

    def to_place(self, place: Place) -> Frames:
        goal = self._spot_in(place)

        def has_arrived() -> bool:
            end = self._view.snapshot.ground.nearest(goal, RADIUS)
            return math.dist(self._visitor.position, end) <= ARRIVED

        self._visitor.partner = None
        yield from self._walk(place.name, lambda: goal, has_arrived, LONGEST_WALK)

    def to_person(self, name: str, to: float) -> Frames:
        """Walk up to someone, looking at them, until that many metres are left."""
        self._visitor.look_at(name)
        yield from self._walk(
            name, lambda: self._view.feet(name), lambda: self._is_beside(name, to), LONGEST_CHASE
        )
        if name not in self._view.rows:
            self._narrator.note(f"{VISITOR} does not reach {name}, who has gone")

    def behind(self, name: str, seconds: float | None) -> Frames:
        """Keep up with someone for that long, or else until they stand idle."""
        self._visitor.look_at(name)
        self._ticks = 0
        busy_at = self._view.time
        for frame in self._visitor.wait(LONGEST_WALK if seconds is None else seconds):
            yield frame
            if name not in self._view.rows:
                return
            is_beside = self._is_beside(name, FOLLOWING_DISTANCE)
            is_walking = not is_beside and self._step(self._view.feet(name))
            if is_walking or self._view.activity(name) in ("escorting", "answering"):
                busy_at = self._view.time
            if seconds is None and self._view.time > busy_at + RESTS_FOR:
                return

    def up_queue(self, queue: Place) -> Frames:
        """Join a queue, and move up it until the visitor's turn has come."""
        since = len(self._run.events)
        yield from self.to_place(queue)
        spots = shapely.get_coordinates(queue.shape)
        number = int(np.hypot(*(spots - self._visitor.position).T).argmin())
        if math.dist(spots[number], self._visitor.position) > TAKEN_WITHIN:
            return  # there was no way to it
        for frame in self._visitor.wait(LONGEST_WALK):
            yield frame
            told = self._run.events_since(since, TurnCame, Served, LeftQueue)
            since = len(self._run.events)
            own = [event for event in told if isinstance(event, TurnCame) or event.npc is None]
            if any(event.detail["queue"] == queue.name for event in own):
                break
            if math.dist(spots[number], self._visitor.position) > ARRIVED:
                self._visitor.face(spots[number])
                self._visitor.step_toward(spots[number])
            elif number and not self._are_taken(spots[number - 1 : number]).any():
                number -= 1
        yield from self._walk(
            queue.name,
            lambda: spots[number],
            lambda: math.dist(spots[number], self._visitor.position) <= ARRIVED,
            PATIENCE,
        )

    def _are_taken(self, spots: Floats) -> Bools:
        people = self._view.snapshot.positions[None, :, :2]
        return (np.linalg.norm(spots[:, None] - people, axis=2) < TAKEN_WITHIN).any(axis=1)

    def _walk(
        self, name: str, goal: Callable[[], Floats], is_done: Callable[[], bool], longest: float
    ) -> Frames:
        visitor = self._visitor
        self._ticks = 0
        start = mark = visitor.position
        marked_at = self._view.time
        for _ in range(round(longest / TICK)):
            if is_done():
                if math.dist(start, visitor.position) > ARRIVED:
                    self._narrator.note(f"{VISITOR} is at {coordinates(visitor.position)}")
                return
            self._step(goal())
            yield visitor.frame()
            if math.dist(mark, visitor.position) > PROGRESS:
                mark, marked_at = visitor.position, self._view.time
            elif self._view.time > marked_at + PATIENCE:
                self._narrator.note(f"{VISITOR} finds no way to {name}{self._blocker()}")
                return
        self._narrator.note(f"{VISITOR} does not reach {name} in {longest:g} s")

    def _step(self, goal: Floats) -> bool:
        """Move for one tick along the route to a point. Returns whether there is one."""
        visitor = self._visitor
        if self._ticks % REPLANS_EVERY == 0:
            self._route = self._view.snapshot.ground.route(visitor.position, goal, RADIUS)
        self._ticks += 1
        if self._route is None:
            return False
        while len(self._route) > 2 and math.dist(self._route[1], visitor.position) < ARRIVED:
            self._route = self._route[1:]
        corner = self._route[min(1, len(self._route) - 1)]
        if visitor.partner is None and math.dist(corner, visitor.position) > ARRIVED:
            visitor.face(corner)
        visitor.step_round_people(corner)
        return True

    def _is_beside(self, name: str, metres: float) -> bool:
        return name not in self._view.rows or self._visitor.distance <= metres

    def _blocker(self) -> str:
        """What holds the visitor up, as the end of a sentence."""
        snapshot = self._view.snapshot
        here = self._visitor.position
        if self._route is None:
            doors = [obstacle for obstacle in snapshot.obstacles if obstacle.name]
            point = shapely.Point(here)
            door = min(doors, key=lambda door: door.area.distance(point), default=None)
            return f": {door.name} is closed" if door else ""
        gaps = np.hypot(*(snapshot.positions[:, :2] - here).T)
        is_someone = len(gaps) and gaps.min() < 1.0
        return f": {snapshot.names[gaps.argmin()]} is in the way" if is_someone else ""

    def _spot_in(self, place: Place) -> Floats:
        """Where to stand: in a zone's middle, on this side of a door, or at a queue's end."""
        snapshot = self._view.snapshot
        here = self._visitor.position
        if place.kind == "queue":
            spots = shapely.get_coordinates(place.shape)
            taken = np.flatnonzero(self._are_taken(spots))
            return spots[min(taken.max(initial=-1) + 1, len(spots) - 1)]
        if place.kind == "point":
            return place.middle(here)
        area = place.shape.buffer(2 * RADIUS) if place.kind == "door" else place.shape
        parts = shapely.get_parts(snapshot.mesh.area.intersection(area))
        spots = [np.array(part.representative_point().coords[0]) for part in parts if part.area]
        reachable = (at for at in spots if snapshot.ground.route(here, at, RADIUS) is not None)
        return min(reachable, key=lambda spot: math.dist(spot, here), default=place.middle(here))
