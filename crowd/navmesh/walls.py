"""The area's outline as segments, and moving a disc without entering one."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from crowd.compiled import kernel
from crowd.geometry import closest_on_segment, cross, length
from crowd.navmesh.grid import Grid, cell_range, index_shapes
from passerby_base.arrays import Floats

REACH = 1.25
"""Metres within which every wall is listed in a point's cell."""
MAX_RADIUS = 1.0
FURTHEST = 50.0
LONGEST_MOVE = 0.1


class Walls(NamedTuple):
    ends: Floats
    """A row (ax, ay, bx, by) per wall, with the walkable side on the left."""
    grid: Grid


def boundary_edges(area: shapely.Geometry) -> Floats:
    """An area's edges, a row (ax, ay, bx, by) each, with the inside on their left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    return np.hstack([points[:-1], points[1:]])[ring[:-1] == ring[1:]]


def index_walls(ends: Floats) -> Walls:
    return Walls(ends, index_shapes(ends.reshape(-1, 2, 2), 1.0, REACH))


@kernel
def separates(walls: Walls, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether a wall that faces the first point lies between it and a second nearby."""
    ends = walls.ends
    dx, dy = to_x - x, to_y - y
    parts = int(min(length(dx, dy), FURTHEST) / (2 * REACH)) + 1
    for part in range(parts):
        share = (part + 0.5) / parts
        first, last = cell_range(walls.grid, x + share * dx, y + share * dy)
        for item in range(first, last):
            wall = walls.grid.items[item]
            ax, ay, bx, by = ends[wall, 0], ends[wall, 1], ends[wall, 2], ends[wall, 3]
            in_front = cross(bx - ax, by - ay, x - ax, y - ay)
            beyond = cross(bx - ax, by - ay, to_x - ax, to_y - ay)
            astride = cross(dx, dy, ax - x, ay - y) * cross(dx, dy, bx - x, by - y)
            # Each test alone is a toss-up, and a mispredicted branch costs more than all three.
            if (in_front >= 0.0) & (beyond < 0.0) & (astride <= 0.0):
                return True
    return False


@kernel
def nearest_wall(walls: Walls, x: float, y: float) -> tuple[float, float, float]:
    """The distance to the nearest wall (at most REACH), and the direction away from it."""
    first, last = cell_range(walls.grid, x, y)
    ends = walls.ends
    least, away_x, away_y = REACH * REACH, 0.0, 0.0
    for item in range(first, last):
        wall = walls.grid.items[item]
        ax, ay, bx, by = ends[wall, 0], ends[wall, 1], ends[wall, 2], ends[wall, 3]
        px, py = closest_on_segment(x, y, ax, ay, bx, by)
        squared = (x - px) ** 2 + (y - py) ** 2
        if (squared > 0.0) & (squared < least):
            least, away_x, away_y = squared, x - px, y - py
    gap = math.sqrt(least)
    return gap, away_x / gap, away_y / gap


@kernel
def slide(
    walls: Walls, x: float, y: float, dx: float, dy: float, radius: float
) -> tuple[float, float]:
    """Where a disc ends up that tries to move by (dx, dy), gliding along the walls it meets."""
    parts = max(1, math.ceil(length(dx, dy) / min(LONGEST_MOVE, radius / 2)))
    for _ in range(parts):
        to_x, to_y = x + dx / parts, y + dy / parts
        gap, away_x, away_y = nearest_wall(walls, to_x, to_y)
        for _ in range(4):  # leaving one wall of a corner can press the disc into the other
            if gap >= radius - 1e-9:
                break
            to_x, to_y = to_x + away_x * (radius - gap), to_y + away_y * (radius - gap)
            gap, away_x, away_y = nearest_wall(walls, to_x, to_y)
        wedged = gap < 0.97 * radius and gap <= nearest_wall(walls, x, y)[0]
        if wedged or (gap < REACH and separates(walls, x, y, to_x, to_y)):
            break
        x, y = to_x, to_y
    return x, y
