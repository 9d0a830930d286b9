"""A constrained triangulation as half-edges, and the questions it answers.

Half-edge h belongs to triangle h // 3 and runs anticlockwise, with the triangle on its left.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely

from crowd.compiled import compiled, kernel
from crowd.geometry import (
    Vector,
    closest_on_segment,
    cross,
    distance_between,
    left_of,
    length,
    point_at,
)
from crowd.navmesh.grid import Grid, cell_range, index_shapes
from passerby_base.arrays import Floats, Ints

WALL = -1
NOWHERE = -1
TOLERANCE = 1e-9
"""Metres by which a point may miss a line and still count as on it."""


class Triangulation(NamedTuple):
    """Arrays with a row for each half-edge, unless they say otherwise."""

    start: Floats
    """Where each half-edge starts."""
    twin: Ints
    """The half-edge on the other side, or WALL."""
    corner: Ints
    """If the start juts into the area, so that routes can bend round it, the wall that leaves it.
    Otherwise NOWHERE."""
    wall_before: Ints
    """For a wall, the wall that leads to its start."""
    region: Ints
    """For each triangle, the connected region of the area that it lies in."""
    grid: Grid


def triangulate(area: shapely.Geometry) -> Triangulation:
    """Triangulate an area whose rings do not touch."""
    meshes = shapely.constrained_delaunay_triangles(shapely.get_parts(area))
    shapes, region = shapely.get_parts(meshes, return_index=True)
    rings = shapely.get_coordinates(shapely.orient_polygons(shapes)).reshape(-1, 4, 2)
    start = np.ascontiguousarray(rings[:, :3].reshape(-1, 2))
    twin = _find_twins(start)
    corner, wall_before = _find_corners(start, twin)
    grid = index_shapes(rings[:, :3], math.sqrt(area.envelope.area / len(shapes)), 1e-6)
    return Triangulation(start, twin, corner, wall_before, region.astype(np.int64), grid)


def translated(mesh: Triangulation, by: Floats) -> Triangulation:
    dx, dy = by.tolist()
    grid = mesh.grid._replace(left=mesh.grid.left + dx, bottom=mesh.grid.bottom + dy)
    return mesh._replace(start=mesh.start + by, grid=grid)


def _find_twins(start: Floats) -> Ints:
    begins = np.unique(start.view(np.complex128)[:, 0], return_inverse=True)[1]
    ends = np.roll(begins.reshape(-1, 3), -1, axis=1).ravel()
    keys, sought = begins * len(start) + ends, ends * len(start) + begins
    order = np.argsort(keys)
    found = order[np.minimum(np.searchsorted(keys[order], sought), len(keys) - 1)]
    return np.where(keys[found] == sought, found, WALL).astype(np.int64)


@kernel
def next_edge(edge: int) -> int:
    return edge - 2 if edge % 3 == 2 else edge + 1


@kernel
def prev_edge(edge: int) -> int:
    return edge + 2 if edge % 3 == 0 else edge - 1


@compiled
def _find_corners(start: Floats, twin: Ints) -> tuple[Ints, Ints]:
    corner, wall_before = np.full(len(twin), NOWHERE), np.full(len(twin), NOWHERE)
    for wall in range(len(twin)):
        if twin[wall] != WALL:
            continue
        edge = wall
        while twin[prev_edge(edge)] != WALL:
            edge = twin[prev_edge(edge)]
        wall_before[wall] = prev_edge(edge)
        a, b, c = start[prev_edge(edge)], start[wall], start[next_edge(wall)]
        if cross(b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]) < 0.0:
            edge = wall
            while edge != WALL:
                corner[edge] = wall
                edge = twin[prev_edge(edge)]
    return corner, wall_before


@kernel
def triangle_contains(start: Floats, triangle: int, x: float, y: float, tolerance: float) -> bool:
    for edge in range(3 * triangle, 3 * triangle + 3):
        ax, ay = start[edge, 0], start[edge, 1]
        dx, dy = start[next_edge(edge), 0] - ax, start[next_edge(edge), 1] - ay
        if cross(dx, dy, x - ax, y - ay) < -tolerance * length(dx, dy):
            return False
    return True


@kernel
def in_wedge(apex: Vector, right: Vector, left: Vector, point: Vector) -> bool:
    """Whether a point lies between two rays."""
    return left_of(apex, right, point) >= -TOLERANCE and left_of(apex, left, point) <= TOLERANCE


@kernel
def locate(mesh: Triangulation, x: float, y: float) -> int:
    """The triangle that holds a point, or NOWHERE."""
    first, last = cell_range(mesh.grid, x, y)
    for item in range(first, last):
        if triangle_contains(mesh.start, mesh.grid.items[item], x, y, 1e-13):
            return mesh.grid.items[item]
    return NOWHERE


@kernel
def nearest(mesh: Triangulation, x: float, y: float, region: int) -> tuple[int, float, float]:
    """The closest point of one region (or of any, given NOWHERE), and its triangle."""
    found = locate(mesh, x, y)
    if found != NOWHERE and (region == NOWHERE or region == mesh.region[found]):
        return found, x, y
    least, best_x, best_y = math.inf, x, y
    for edge in range(len(mesh.twin)):
        if region == NOWHERE or region == mesh.region[edge // 3]:
            px, py = closest_on_edge(mesh.start, edge, x, y)
            if length(px - x, py - y) < least:
                least, found, best_x, best_y = length(px - x, py - y), edge // 3, px, py
    return found, best_x, best_y


@kernel
def free_share(mesh: Triangulation, x: float, y: float, to_x: float, to_y: float) -> float:
    """How much of a straight line, from 0 to 1, can be walked before it meets a wall."""
    return raycast(mesh, x, y, to_x, to_y)[0]


@kernel
def edge_length(mesh: Triangulation, edge: int) -> float:
    return distance_between(point_at(mesh.start, edge), point_at(mesh.start, next_edge(edge)))


@kernel
def closest_on_edge(start: Floats, edge: int, x: float, y: float) -> Vector:
    a, b = start[edge], start[next_edge(edge)]
    return closest_on_segment(x, y, a[0], a[1], b[0], b[1])


@kernel
def raycast(mesh: Triangulation, x: float, y: float, to_x: float, to_y: float) -> tuple[float, int]:
    """A line's free share, and the shortest edge that it crosses that far, or NOWHERE."""
    dx, dy = to_x - x, to_y - y
    triangle = locate(mesh, x + 1e-7 * dx, y + 1e-7 * dy)
    if triangle == NOWHERE:
        return 0.0, NOWHERE
    share = 0.0
    narrowest, least = NOWHERE, math.inf
    for _ in range(len(mesh.region)):
        share, exit_edge = math.inf, NOWHERE
        for edge in range(3 * triangle, 3 * triangle + 3):
            a, b = mesh.start[edge], mesh.start[next_edge(edge)]
            leaving = cross(dx, dy, b[0] - a[0], b[1] - a[1])
            if leaving > TOLERANCE:
                reached = cross(a[0] - x, a[1] - y, b[0] - a[0], b[1] - a[1]) / leaving
                if reached < share:
                    share, exit_edge = reached, edge
        if share >= 1.0 - 1e-7:
            return 1.0, narrowest
        if mesh.twin[exit_edge] == WALL:
            break
        if edge_length(mesh, exit_edge) < least:
            narrowest, least = exit_edge, edge_length(mesh, exit_edge)
        triangle = mesh.twin[exit_edge] // 3
    return max(share, 0.0), narrowest
