"""Chooses where people appear and who vanishes when a crowd is resized, out of users' sight."""

import math
from collections.abc import Collection, Sequence

import numpy as np
import shapely

from crowd.crowd import RADIUS
from passerby_base.arrays import Bools, Floats, Ints
from worlds.inputs import Pose
from worlds.model.ground import Ground
from worlds.model.placement import ABREAST, MAX_DENSITY, spread_groups
from worlds.model.sight import Sight
from worlds.model.world import World
from worlds.simulation.spawn_schedule import FROM_USERS

IN_VIEW = math.cos(math.radians(80))
"""Either side of where a head points. The widest headsets show about 70 degrees."""
SENSED_WITHIN = 4.0
"""Metres within which someone is as good as seen, even from behind."""
HEAD_TOP = 1.9
HIDDEN_SPACING = 0.7
"""Metres. Rather than stand closer than this out of sight, newcomers appear in view."""
FEWEST_TRIES = 200


def max_crowd_size(world: World) -> int:
    """The largest that a world's crowd can be made."""
    room = int(MAX_DENSITY * world.wander_mesh.area.area) - len(world.npcs) - 2
    return max(min(world.crowd_config.limit, room), world.count)


class HiddenSpawns:
    """Where the users cannot see, just now."""

    def __init__(self, world: World, sight: Sight, heads: Sequence[Pose]) -> None:
        self._world = world
        self._sight = sight
        self._heads = heads

    def spots(
        self, ground: Ground, parties: Sequence[int], taken: Floats, rng: np.random.Generator
    ) -> Floats:
        """Spots for as many of the parties, from the first, as can stand clear of every user."""

        def candidates(spacing: float, count: int) -> Floats:
            points = self._world.wander_mesh.sample(rng, count and max(count, FEWEST_TRIES))
            clear = self._distances(points) > FROM_USERS + ABREAST
            points = points[clear & shapely.contains_xy(ground.mesh.area, *points.T)]
            if spacing >= HIDDEN_SPACING:
                return points[~self._seen(points)]
            return points[np.argsort(-self._distances(points), kind="stable")]

        others = list(map(tuple, taken))
        spots = spread_groups(self._world.wander_mesh, parties, others, rng, candidates)
        return np.reshape([ground.nearest(spot, RADIUS) for spot in spots], (-1, 2))

    def removal_order(self, rows: Ints, positions: Floats, involved: Collection[int]) -> list[int]:
        """The rows: those out of sight, then the farthest, and last whoever is `involved`."""
        busy = np.isin(rows, list(involved))
        return rows[np.lexsort((-self._distances(positions), self._seen(positions), busy))].tolist()

    def _distances(self, points: Floats) -> Floats:
        apart = [np.hypot(*(points - head.position[:2]).T) for head in self._heads]
        return np.min([np.full(len(points), 1e9), *apart], axis=0)

    def _seen(self, points: Floats) -> Bools:
        seen = self._distances(points) < SENSED_WITHIN
        tops = self._world.ground.onto(points) + (0.0, 0.0, HEAD_TOP)
        for head in self._heads:
            dx, dy = (points - head.position[:2]).T
            ahead = np.cos(np.arctan2(dy, dx) - head.heading) > IN_VIEW
            eyes = np.tile(head.position, (ahead.sum(), 1))
            seen[ahead] |= self._sight.clear_between(eyes, tops[ahead])
        return seen
