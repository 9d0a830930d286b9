"""What a user points at: a person, a goal, a prop, a spot on the ground, or nothing."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from crowd.crowd import RADIUS
from npc.interface import Pointed, PointedKind
from passerby_base.arrays import Floats
from passerby_base.rotations import wrap_angle
from worlds.model.props import SIZES
from worlds.model.sight import Sight
from worlds.snapshot import Snapshot

TOLERANCE, MARGIN = 12.0, 3.0
"""Degrees by which a line may miss a thing's middle, or else its edge. People err by 5 to 10."""
OFF_CENTRE, PER_METRE, NAMED = 0.3, 0.05, 2.0
"""What settles it between several things, in degrees of miss: for each degree from a thing's
middle, for each metre to it, and in favour of a place that the world has named."""
FARTHEST_PERSON, FARTHEST_THING, FARTHEST_SPOT = 30.0, 100.0, 15.0
"""Metres. A level line means "over there", which is taken to be no further than the last."""
SKYWARD = math.radians(15)
"""A line that rises more steeply, and meets nothing, points at nothing."""
BODY_RADIUS, GOAL_RADIUS, GOAL_HEIGHT = 0.25, 0.5, 1.8
LOWEST_TOP = 2.0
"""Metres to the top of a prop that hides nothing, and so has no height of its own: a door, say."""
STANDS_OFF = 0.8
"""Metres short of a person or a prop at which someone who is sent there stops."""
MARCH = 0.1
"""Metres between the points of a line that are tested against the ground."""


class _Thing(NamedTuple):
    """Something to point at, as an upright cylinder."""

    kind: PointedKind
    name: str
    base: Floats
    height: float
    radius: float


class Pointing:
    """Finds what lines point at, in a world with these named places."""

    def __init__(
        self, sight: Sight, places: Mapping[str, tuple[float, float]], exits: Mapping[str, int]
    ) -> None:
        self._sight = sight
        self._places = places
        self._exits = exits

    def resolve(self, snapshot: Snapshot, user: str, start: Floats, direction: Floats) -> Pointed:
        """What a user's line points at, of all that they can see."""
        eyes = snapshot.users[user].frame.head.position
        things = list(self._things(snapshot, user, start, direction))
        for thing, aim in _near_line(things, start, direction):
            toward = (eyes - aim) * (1, 1, 0)
            apart = max(math.hypot(*toward), 1e-9)
            # Its near side, since a prop hides its own middle.
            clearance = thing.radius + 0.1 if thing.kind == "prop" else 0.0
            if self._sight.can_see(eyes, aim + toward * min(clearance / apart, 1.0)):
                short = 0.0 if thing.kind in ("goal", "exit") else thing.radius + STANDS_OFF
                spot = thing.base + toward * min(short / apart, 1.0)
                if thing.kind == "person":
                    aim = thing.base + (0.0, 0.0, thing.height)
                return _pointed(snapshot, thing.kind, thing.name, aim, spot)
        return self._on_ground(snapshot, eyes, start, direction)

    def _things(
        self, snapshot: Snapshot, user: str, start: Floats, direction: Floats
    ) -> Iterator[_Thing]:
        ground = snapshot.ground
        dx, dy = (snapshot.positions - start)[:, :2].T
        apart = np.hypot(dx, dy)
        # Of a crowd, only those who are roughly in line are worth a closer look.
        aside = np.abs(wrap_angle(np.arctan2(dy, dx) - math.atan2(direction[1], direction[0])))
        is_candidate = (apart < FARTHEST_PERSON) & ((aside < math.radians(25)) | (apart < 2.0))
        for row in np.flatnonzero(is_candidate).tolist():
            feet, height = snapshot.positions[row], snapshot.eye_heights[row]
            yield _Thing("person", snapshot.names[row], feet, height, BODY_RADIUS)
        for name, state in snapshot.users.items():
            if name != user:
                eyes = state.frame.head.position
                (feet,) = ground.onto([eyes[:2]])
                yield _Thing("person", name, feet, max(eyes[2] - feet[2], 0.0), BODY_RADIUS)
        bases = ground.onto(np.reshape(list(self._places.values()), (-1, 2)))
        for name, base in zip(self._places, bases, strict=True):
            kind: PointedKind = "exit" if name in self._exits else "goal"
            yield _Thing(kind, name, base, GOAL_HEIGHT, GOAL_RADIUS)
        bases = ground.onto(np.reshape([prop.position for prop in snapshot.props], (-1, 2)))
        for prop, base in zip(snapshot.props, bases, strict=True):
            size = SIZES[prop.kind]
            is_upright = size.shape == "none" and size.depth < 1.0
            height = prop.scale * (LOWEST_TOP if is_upright else size.height)
            # What people walk under, or a whole train, would take every line that passes near.
            across = min(max(size.depth, size.width), 2 * min(size.depth, size.width) + 1.0)
            yield _Thing("prop", prop.kind, base, height, prop.scale * across / 2)
        for loose in snapshot.loose:
            yield _Thing("prop", loose.kind, np.array(loose.position), 0.0, loose.size / 2)

    def _on_ground(
        self, snapshot: Snapshot, eyes: Floats, start: Floats, direction: Floats
    ) -> Pointed:
        """Where a line comes down, or the ground under where it meets a wall or gives out."""
        points = start + np.outer(np.arange(0.0, FARTHEST_SPOT, MARCH), direction)
        is_clear = self._sight.clear_between(np.tile(eyes, (len(points), 1)), points)
        is_free = is_clear & (points[:, 2] > snapshot.ground.heights(points[:, :2]))
        if is_free.all() and direction[2] > math.sin(SKYWARD):
            x, y, z = points[-1].tolist()
            return Pointed("nothing", None, (x, y, z), None)
        last = points[-1] if is_free.all() else points[max(is_free.argmin() - 1, 0)]
        return _pointed(snapshot, "spot", None, last, last)


def _near_line(
    things: list[_Thing], start: Floats, direction: Floats
) -> Iterator[tuple[_Thing, Floats]]:
    """What a line may be meant for, the likeliest first, each with the point aimed at."""
    if not things:
        return
    offsets = np.array([thing.base for thing in things]) - start
    heights, radii = np.transpose([(thing.height, thing.radius) for thing in things])
    slope = direction[2] / max(math.hypot(*direction[:2]), 1e-6)
    level = np.hypot(*offsets[:, :2].T)
    offsets[:, 2] += np.clip(slope * level - offsets[:, 2], 0.0, heights)
    distances = np.maximum(np.linalg.norm(offsets, axis=1), 1e-9)
    off_centre = np.degrees(np.arccos(np.clip(offsets @ direction / distances, -1.0, 1.0)))
    misses = np.maximum(off_centre - np.degrees(np.arctan2(radii, distances)), 0.0)
    is_named = np.array([thing.kind in ("goal", "exit") for thing in things])
    costs = misses + OFF_CENTRE * off_centre + PER_METRE * distances - NAMED * is_named
    is_near = ((off_centre < TOLERANCE) | (misses < MARGIN)) & (distances < FARTHEST_THING)
    for k in costs.argsort(kind="stable"):
        if is_near[k]:
            yield things[k], start + offsets[k]


def _pointed(
    snapshot: Snapshot, kind: PointedKind, name: str | None, aim: Floats, spot: Floats
) -> Pointed:
    x, y, z = aim.tolist()
    east, north = snapshot.ground.nearest(spot[:2], RADIUS).tolist()
    return Pointed(kind, name, (x, y, z), (east, north))
