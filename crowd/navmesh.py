"""The ground that can be walked on."""

import math

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crowd.arrays import Floats
from crowd.errors import CrowdError, NoPath
from crowd.inputs import as_area, as_point, within
from crowd.polyanya import shortest_path
from crowd.triangles import NOWHERE, Triangles, nearest, triangulate
from crowd.walls import MAX_RADIUS, index_walls, slide

HAIR = 1e-6
"""Metres by which touching obstacles are joined, so that nobody squeezes between them."""
ON_THE_EDGE = 1e-4
"""Metres by which a point may miss the area and still count as on it."""


class NavMesh:
    """A triangulated area, from any polygonal shapely geometry or its WKT, in metres."""

    def __init__(self, area: shapely.Geometry | str) -> None:
        self._area = as_area(area)
        # Map coordinates run to millions of metres; offsets from nearby keep their precision.
        self._origin = np.round(np.reshape(self._area.bounds, (2, 2)).mean(axis=0))
        local = shapely.transform(self._area, lambda points: points - self._origin)
        self._local = shapely.simplify(local, 1e-9)
        self._walls = index_walls(self._local)
        self._layers: dict[int, Triangles] = {}
        self._layer(0.0)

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
                raise NoPath(f"the {name} {_spell(point)} is not on the ground.")
        try:
            layer = self._layer(radius)
        except _TooNarrow as cause:
            raise NoPath(str(cause)) from None
        first, *begin = nearest(layer, *(start - self._origin), NOWHERE)
        last, *end = nearest(layer, *(goal - self._origin), NOWHERE)
        if layer.piece[first] == layer.piece[last]:
            path = shortest_path(layer, first, tuple(begin), last, tuple(end)) + self._origin
            leads = [math.dist(path[0], start), math.dist(path[-1], goal)] if len(path) else []
            if leads and max(leads) <= 2 * radius + ON_THE_EDGE:
                skip = [int(lead <= ON_THE_EDGE) for lead in leads]
                return np.vstack([start, path[skip[0] : len(path) - skip[1]], goal])
        raise NoPath(f"no way from {_spell(start)} to {_spell(goal)} for a radius of {radius:g} m.")

    def contains(self, point: ArrayLike, radius: float = 0.0) -> bool:
        """Whether a disc of this radius fits at the point."""
        point = as_point(point, "point")
        try:
            return math.dist(self.nearest(point, radius), point) <= ON_THE_EDGE
        except _TooNarrow:
            return False

    def nearest(self, point: ArrayLike, radius: float = 0.0) -> Floats:
        """The closest place at which a disc of this radius fits."""
        x, y = as_point(point, "point") - self._origin
        return self._origin + nearest(self._layer(radius), x, y, NOWHERE)[1:]

    def slide(self, start: ArrayLike, end: ArrayLike, radius: float) -> Floats:
        """Where a disc gets to on its way from start to end, gliding along walls."""
        start, end = as_point(start, "start"), as_point(end, "end")
        radius = within(radius, 0.01, MAX_RADIUS, "radius")
        return self._origin + slide(self._walls, *(start - self._origin), *(end - start), radius)

    def sample(self, rng: np.random.Generator, count: int, radius: float = 0.0) -> Floats:
        """(count, 2): places, drawn evenly, at which a disc of this radius fits."""
        corners = self._layer(radius).start.reshape(-1, 3, 2)
        u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        sizes = np.cumsum(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
        chosen = corners[np.searchsorted(sizes, rng.uniform(0, sizes[-1], count))]
        return self._origin + np.einsum("nk,nkd->nd", rng.dirichlet([1, 1, 1], count), chosen)

    def _layer(self, radius: float) -> Triangles:
        """The triangles in which the centre of a disc may lie. Radii round up to a centimetre."""
        centimetres = math.ceil(within(radius, 0.0, MAX_RADIUS, "radius") * 100 - 1e-6)
        if centimetres not in self._layers:
            area = shrink(self._local, centimetres / 100)
            if not area.boundary.is_simple:
                area = area.buffer(-HAIR, join_style="mitre")
            if area.is_empty:
                raise _TooNarrow(f"a radius of {radius:g} m fits nowhere on this ground.")
            self._layers[centimetres] = triangulate(area)
        return self._layers[centimetres]


def shrink(area: shapely.Geometry, radius: float) -> shapely.Geometry:
    """Where the centre of a disc may lie. Chamfers round corners keep the whole radius clear."""
    return area.buffer(-radius, join_style="mitre", mitre_limit=1.0) if radius else area


class _TooNarrow(CrowdError):
    pass


def _spell(point: Floats) -> str:
    return f"({point[0]:.10g}, {point[1]:.10g})"
