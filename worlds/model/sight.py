"""Lines of sight past walls, obstacles and props, with their heights."""

import math
from collections.abc import Sequence

import numpy as np

from crowd.navmesh.walls import boundary_edges
from passerby_base.arrays import Bools, Floats
from passerby_base.jit import njit
from worlds.model.props import Obstacle, sight_blocks
from worlds.model.world import World


class Sight:
    """Says what can be seen from where, by the edges and heights of all that stands in a world."""

    def __init__(self, world: World) -> None:
        self._ground = world.ground
        walls = boundary_edges(world.terrain.area)
        tops = world.ground.wall_tops(walls, opaque=True)
        standing = (*world.obstacles, *sight_blocks(world.props), *world.imports.obstacles)
        opaque = (obstacle for obstacle in standing if obstacle.kind != "glass")
        fixed = [obstacle for obstacle in opaque if obstacle.name is None]
        self._fixed = self._with_obstacles((walls, tops), fixed)
        self._obstacles: Sequence[Obstacle] | None = None
        self.follow(world.obstacles)

    def follow(self, obstacles: Sequence[Obstacle]) -> None:
        """Take in the obstacles as they now are. Those with names may have moved."""
        if obstacles is not self._obstacles:
            self._obstacles = obstacles
            named = [obstacle for obstacle in obstacles if obstacle.name is not None]
            self._edges, self._heights = self._with_obstacles(self._fixed, named)

    def _with_obstacles(
        self, known: tuple[Floats, Floats], more: list[Obstacle]
    ) -> tuple[Floats, Floats]:
        """The known edges and their heights, with those of more obstacles."""
        edges, tops = [known[0]], [known[1]]
        for obstacle in more:
            edges.append(boundary_edges(obstacle.area))
            tops.append(self._ground.heights(edges[-1][:, :2]) + obstacle.height)
        return np.vstack(edges), np.concatenate(tops)

    def can_see(self, eyes: Floats, target: Floats) -> bool:
        return not _is_blocked(self._edges, self._heights, *eyes.tolist(), *target.tolist())

    def clear_between(self, starts: Floats, ends: Floats) -> Bools:
        """Whether each of (n, 3) starts can see its end."""
        return _clear(self._edges, self._heights, np.hstack([starts, ends], dtype=float))

    def clearance(self, point: Floats) -> float:
        """Metres from a point to the nearest face of a wall, obstacle or prop."""
        return _clearance(self._edges, self._heights, *point.tolist())


@njit(cache=True)
def _clearance(edges: Floats, heights: Floats, x: float, y: float, z: float) -> float:
    least = math.inf
    for k in range(len(edges)):
        ax, ay = edges[k, 0] - x, edges[k, 1] - y
        dx, dy = edges[k, 2] - edges[k, 0], edges[k, 3] - edges[k, 1]
        share = min(max(-(ax * dx + ay * dy) / max(dx * dx + dy * dy, 1e-18), 0.0), 1.0)
        above = max(z - heights[k], 0.0)
        least = min(least, (ax + share * dx) ** 2 + (ay + share * dy) ** 2 + above**2)
    return math.sqrt(least)


@njit(cache=True)
def _clear(edges: Floats, heights: Floats, pairs: Floats) -> Bools:
    clear = np.empty(len(pairs), np.bool_)
    for k, (x, y, z, to_x, to_y, to_z) in enumerate(pairs):
        clear[k] = not _is_blocked(edges, heights, x, y, z, to_x, to_y, to_z)
    return clear


@njit(cache=True)
def _is_blocked(
    edges: Floats,
    heights: Floats,
    x: float,
    y: float,
    z: float,
    to_x: float,
    to_y: float,
    to_z: float,
) -> bool:
    dx, dy = to_x - x, to_y - y
    for k in range(len(edges)):
        ax, ay, bx, by = edges[k, 0] - x, edges[k, 1] - y, edges[k, 2] - x, edges[k, 3] - y
        a_side, b_side = dx * ay - dy * ax, dx * by - dy * bx
        if (a_side > 0.0) != (b_side > 0.0):
            share = (ax * by - ay * bx) / (b_side - a_side)
            if 0.0 <= share <= 1.0 and z + share * (to_z - z) < heights[k]:
                return True
    return False
