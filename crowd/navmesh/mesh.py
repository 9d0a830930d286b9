"""The ground that can be walked on."""

import copy
import math
import sys
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crowd.errors import CrowdError, NoPath
from crowd.navmesh.triangulation import NOWHERE, Triangulation, nearest, triangulate
from crowd.navmesh.walls import MAX_RADIUS, boundary_edges, index_walls, slide
from crowd.pathfinding.polyanya import Location, begin_search, resume_search, trace_path
from crowd.pathfinding.search_state import FOUND, UNDER_WAY, new_search, with_room
from crowd.validation import as_area, as_point, in_range
from passerby_base.arrays import Floats

JOIN_GAP = 1e-6
"""Metres by which touching obstacles are joined, so that nobody squeezes between them."""
EDGE_TOLERANCE = 1e-4
"""Metres by which a point may miss the area and still count as on it."""


class NavMesh:
    """A triangulated area, from any polygonal shapely geometry or its WKT, in metres."""

    def __init__(self, area: shapely.Geometry | str) -> None:
        area = as_area(area)
        # Map coordinates run to millions of metres; offsets from nearby keep their precision.
        self._origin = np.round(np.reshape(area.bounds, (2, 2)).mean(axis=0))
        self._parent: tuple[NavMesh, shapely.Geometry] | None = None
        self._build(area, shapely.simplify(self._to_local(area), 1e-9))

    def _build(self, area: shapely.Geometry, local: shapely.Geometry) -> None:
        self._area = area
        self._shrunk = {0: local}
        self._layers: dict[int, Triangulation | None] = {}
        self._layer(0.0)
        self._walls = index_walls(boundary_edges(local))

    @property
    def area(self) -> shapely.Geometry:
        return self._area

    @property
    def triangles(self) -> Floats:
        """(n, 3, 2): the corners of every triangle, anticlockwise."""
        return self._layer(0.0).start.reshape(-1, 3, 2) + self._origin

    def path(self, start: ArrayLike, goal: ArrayLike, radius: float = 0.0) -> Floats:
        """(n, 2): the shortest path that keeps `radius` from every wall. Raises NoPath.

        An end that is on the ground but nearer a wall than that leaves it by the shortest way.
        """
        start, goal = as_point(start, "start"), as_point(goal, "goal")
        for name, point in (("start", start), ("goal", goal)):
            if not self.contains(point):
                raise NoPath(f"the {name} {_format(point)} is not on the ground.")
        if (layer := self._find_layer(radius)) is None:
            raise NoPath(_fits_nowhere(radius))
        first, last = (nearest(layer, *(end - self._origin), NOWHERE) for end in (start, goal))
        if layer.region[first[0]] == layer.region[last[0]]:
            path = _shortest_path(layer, first, last) + self._origin
            offsets = [math.dist(path[0], start), math.dist(path[-1], goal)] if len(path) else []
            if offsets and max(offsets) <= 2 * radius + EDGE_TOLERANCE:
                skip = [int(offset <= EDGE_TOLERANCE) for offset in offsets]
                return np.vstack([start, path[skip[0] : len(path) - skip[1]], goal])
        raise NoPath(
            f"no way from {_format(start)} to {_format(goal)} for a radius of {radius:g} m."
        )

    def contains(self, point: ArrayLike, radius: float = 0.0) -> bool:
        """Whether a disc of this radius fits at the point."""
        point = as_point(point, "point")
        if self._find_layer(radius) is None:
            return False
        return math.dist(self.nearest(point, radius), point) <= EDGE_TOLERANCE

    def nearest(self, point: ArrayLike, radius: float = 0.0) -> Floats:
        """The closest place at which a disc of this radius fits."""
        x, y = as_point(point, "point") - self._origin
        return self._origin + nearest(self._layer(radius), x, y, NOWHERE)[1:]

    def slide(self, start: ArrayLike, end: ArrayLike, radius: float) -> Floats:
        """Where a disc gets to on its way from start to end, gliding along walls."""
        start, end = as_point(start, "start"), as_point(end, "end")
        radius = in_range(radius, 0.01, MAX_RADIUS, "radius")
        return self._origin + slide(self._walls, *(start - self._origin), *(end - start), radius)

    def sample(self, rng: np.random.Generator, count: int, radius: float = 0.0) -> Floats:
        """(count, 2): places, drawn evenly, at which a disc of this radius fits."""
        corners = self._layer(radius).start.reshape(-1, 3, 2)
        u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        sizes = np.cumsum(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
        chosen = corners[np.searchsorted(sizes, rng.uniform(0, sizes[-1], count))]
        return self._origin + np.einsum("nk,nkd->nd", rng.dirichlet([1, 1, 1], count), chosen)

    def _layer(self, radius: float) -> Triangulation:
        if (layer := self._find_layer(radius)) is None:
            raise CrowdError(_fits_nowhere(radius))
        return layer

    def _find_layer(self, radius: float) -> Triangulation | None:
        """The triangles in which a disc's centre may lie, if any. Radii round up to 1 cm."""
        centimetres = in_centimetres(radius)
        if centimetres not in self._layers:
            area = self._shrunk_by(centimetres)
            if not (area.is_empty or area.boundary.is_simple):
                area = area.buffer(-JOIN_GAP, join_style="mitre")
            self._layers[centimetres] = None if area.is_empty else triangulate(area)
        return self._layers[centimetres]

    def _shrunk_by(self, centimetres: int) -> shapely.Geometry:
        if centimetres not in self._shrunk:
            if self._parent:  # far quicker than shrinking all of it again
                whole, holes = self._parent
                area = whole._shrunk_by(centimetres).difference(shrink(holes, -centimetres / 100))
            else:
                area = shrink(self._shrunk[0], centimetres / 100)
            self._shrunk[centimetres] = area
        return self._shrunk[centimetres]

    def without(self, obstacles: Sequence[shapely.Geometry]) -> "NavMesh | None":
        """The same ground with these cut out of it, or None if nothing would be left."""
        if not obstacles:
            return self
        holes = shapely.union_all([self._to_local(obstacle) for obstacle in obstacles])
        local = self._shrunk[0].difference(holes)
        mesh = copy.copy(self)
        mesh._parent = self, holes
        try:
            mesh._build(shapely.transform(local, lambda points: points + self._origin), local)
        except CrowdError:
            return None
        return mesh

    def _to_local(self, area: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(area, lambda points: points - self._origin)


def in_centimetres(radius: float) -> int:
    return math.ceil(in_range(radius, 0.0, MAX_RADIUS, "radius") * 100 - 1e-6)


def _shortest_path(layer: Triangulation, start: Location, goal: Location) -> Floats:
    search = new_search(len(layer.twin))
    begin_search(layer, search, start, goal, NOWHERE, math.inf)
    while search.state["status"][0] == UNDER_WAY:
        resume_search(layer, search := with_room(search, len(layer.twin)), sys.maxsize)
    return search.path[: trace_path(layer, search) if search.state["status"][0] == FOUND else 0]


def shrink(area: shapely.Geometry, radius: float) -> shapely.Geometry:
    """Where the centre of a disc may lie. Chamfers round corners keep the whole radius clear."""
    return area.buffer(-radius, join_style="mitre", mitre_limit=1.0) if radius else area


def _fits_nowhere(radius: float) -> str:
    return f"a radius of {radius:g} m fits nowhere on this ground."


def _format(point: Floats) -> str:
    return f"({point[0]:.10g}, {point[1]:.10g})"
