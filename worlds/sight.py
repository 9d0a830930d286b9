"""Lines of sight past walls, obstacles and props, with their heights."""

import math

import numpy as np
from numba import njit

from crowd.arrays import Floats
from crowd.walls import outline
from worlds.props import Obstacle, footprint
from worlds.world import World


class Sight:
    def __init__(self, world: World) -> None:
        walls = Obstacle(world.ground.area, world.ground.wall_height)
        screens = (walls, *world.obstacles, *map(footprint, world.props))
        edges = [outline(screen.area) for screen in screens]
        self._edges = np.vstack(edges)
        self._heights = np.repeat([s.height for s in screens], [len(e) for e in edges])

    def can_see(self, eyes: Floats, target: Floats) -> bool:
        return not _screened(self._edges, self._heights, *eyes.tolist(), *target.tolist())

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
def _screened(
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
