"""A world's walls, obstacles and props as upright boxes and cylinders, made as they come near."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from passerby_base.arrays import Floats
from worlds import World
from worlds.model.prop_colliders import colliders_of
from worlds.model.props import SIZES, Obstacle, Prop, footprints

BOX, CYLINDER, CAPSULE = 6, 5, 3
"""As MuJoCo numbers them."""
COLUMNS, CENTRE = 8, slice(1, 4)
"""A collider is a row: shape, centre, half sizes (along its heading, across, up) and heading."""
THINNEST, DEEPEST, SHORTEST, BURIED = 0.01, 1.0, 0.15, 1.0
"""Metres: the least and most depth of a wall's box, the shortest to split, and its footing."""


class Edge(NamedTuple):
    """An edge of an outline. What is solid lies to its left."""

    ends: Floats
    outline: Floats
    top: float


class Colliders:
    """A world's colliders, with their positions measured from `origin`."""

    def __init__(self, world: World, origin: Floats) -> None:
        self._ground = world.ground
        self._origin = origin
        walls = _edges(world.terrain.area, solid_inside=False)
        tops = world.ground.wall_tops(walls)
        obstacles = *world.obstacles, *world.imports.obstacles
        fixed = [obstacle for obstacle in obstacles if obstacle.name is None]
        props = [prop for prop in world.props if SIZES[prop.kind].shape != "none"]
        edges = [Edge(ends, walls, top) for ends, top in zip(walls, tops.tolist(), strict=True)]
        self._sources: list[Edge | Obstacle | Prop] = [*edges, *fixed, *props]
        lines = shapely.linestrings(walls.reshape(-1, 2, 2))
        areas = [obstacle.area for obstacle in (*fixed, *footprints(props))]
        self._tree = shapely.STRtree([*lines, *areas])
        self._fixed: dict[int, Floats] = {}
        self._movable: dict[Obstacle, Floats] = {}

    def near(self, points: Floats, reach: float, obstacles: Sequence[Obstacle]) -> Floats:
        """At least all colliders within reach of (n, 3) points. Only named `obstacles` count."""
        spots = shapely.multipoints(points[:, :2] + self._origin[:2])
        found = sorted(self._tree.query(spots, "dwithin", reach).tolist())
        for number in found:
            if number not in self._fixed:
                self._fixed[number] = self._colliders_of(self._sources[number])
        known, self._movable = self._movable, {}
        for obstacle in obstacles:
            if obstacle.name is not None and obstacle.area.dwithin(spots, reach):
                rows = known[obstacle] if obstacle in known else self._colliders_of(obstacle)
                self._movable[obstacle] = rows
        made = (self._fixed[number] for number in found)
        return np.vstack([np.empty((0, COLUMNS)), *made, *self._movable.values()])

    def _colliders_of(self, source: Edge | Obstacle | Prop) -> Floats:
        if isinstance(source, Edge):
            floor = float(self._ground.heights(source.ends.reshape(2, 2)).min())
            rows = _edge_boxes(source.ends, source.outline, floor, source.top)
        elif isinstance(source, Obstacle):
            rows = self._obstacle(source)
        else:
            rows = self._prop(source)
        colliders = np.reshape(rows, (-1, COLUMNS))
        colliders[:, CENTRE] -= self._origin
        return colliders

    def _obstacle(self, obstacle: Obstacle) -> list[tuple[float, ...]]:
        edges = _edges(obstacle.area, solid_inside=True)
        floors = self._ground.heights(edges[:, :2])
        floor, top = float(floors.min()), float(floors.max()) + obstacle.height
        return [row for ends in edges for row in _edge_boxes(ends, edges, floor, top)]

    def _prop(self, prop: Prop) -> list[tuple[float, ...]]:
        if (parts := colliders_of(prop.kind)) is None:
            return self._obstacle(footprints([prop])[0])
        x, y = prop.position
        floor = self._ground.height(prop.position)
        rows: list[tuple[float, ...]] = []
        cos, sin = math.cos(prop.heading), math.sin(prop.heading)
        for part in parts:
            ahead, left, depth, width, low, high = (prop.scale * size for size in part[1:])
            centre = x + cos * ahead - sin * left, y + sin * ahead + cos * left
            middle = floor + (low + high) / 2
            halves = depth / 2, width / 2, (high - low) / 2
            rows.append((CYLINDER if part.round else BOX, *centre, middle, *halves, prop.heading))
        return rows


def _edges(area: shapely.Geometry, *, solid_inside: bool) -> Floats:
    """(n, 4): an area's edges, with the solid on their left."""
    plain = shapely.orient_polygons(area.simplify(0.002), exterior_cw=not solid_inside)
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(plain)))
    return np.vstack([np.hstack([ring[:-1], ring[1:]]) for ring in rings])


def _edge_boxes(ends: Floats, outline: Floats, floor: float, top: float) -> list[tuple[float, ...]]:
    """Boxes that have the edge for a face, and reach as far into the solid as they can."""
    start = ends[:2]
    span = math.dist(ends[:2], ends[2:])
    if span < 1e-6 or top - floor < 1e-3:
        return []
    along = (ends[2:] - start) / span
    inward = np.array([-along[1], along[0]])
    # The whole outline, as seen from this edge.
    u, v = np.moveaxis((outline.reshape(-1, 2, 2) - start) @ np.array([along, inward]).T, 2, 0)
    facing = (u[:, 0] > u[:, 1] + 1e-9) & (v.max(axis=1) > 1e-6) & (v.min(axis=1) < DEEPEST)
    u, v = u[facing], v[facing]
    slopes = (v[:, 1] - v[:, 0]) / (u[:, 1] - u[:, 0])

    def boxes(first: float, last: float) -> list[tuple[float, ...]]:
        over = (u[:, 0] > first + 1e-6) & (u[:, 1] < last - 1e-6)
        depths = v[over, :1] + slopes[over, None] * (u[over].clip(first, last) - u[over, :1])
        depths = depths[depths.max(axis=1) > 0]
        depth = max(float(depths.min(initial=DEEPEST)), THINNEST)
        if last - first > SHORTEST and depth < min(depths.max(initial=0.0), DEEPEST) / 2:
            return boxes(first, (first + last) / 2) + boxes((first + last) / 2, last)
        x, y = start + (first + last) / 2 * along + depth / 2 * inward
        halves = (last - first) / 2, depth / 2, (top - floor + BURIED) / 2
        return [(BOX, x, y, top - halves[2], *halves, math.atan2(along[1], along[0]))]

    return boxes(0.0, span)
