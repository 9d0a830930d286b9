"""The ground under a crowd, as obstacles come, move and go.

Bodies feel a change at once. The meshes that routes are found on take longer to build, so they are
rebuilt a part in each tick, while the old ones go on serving.
"""

import math
from collections.abc import Hashable, Iterator

import numpy as np
import shapely

from crowd.navmesh.mesh import NavMesh, shrink
from crowd.navmesh.triangulation import Triangulation, translated
from crowd.navmesh.walls import boundary_edges, index_walls
from passerby_base.arrays import Floats, Records

REBUILD_EVERY = 20
"""Ticks between rebuilds, for an obstacle that keeps moving."""


class DynamicNavMesh:
    """A navmesh with the obstacles of the moment cut out of it."""

    def __init__(self, mesh: NavMesh, paths: NavMesh | None) -> None:
        self._static_mesh, self._static_paths = mesh, paths
        self.mesh, self._paths = mesh, paths
        self.origin = mesh._origin
        self.walls = mesh._walls
        self.ground = mesh._layer(0.0)
        self.bounds = mesh.area.envelope.buffer(1.0, join_style="mitre")
        self.obstacles: dict[Hashable, shapely.Geometry] = {}
        self._layers: dict[int, tuple[Triangulation, Triangulation | None]] = {}
        self._changes: list[shapely.Geometry] = []
        self._work: Iterator[list[shapely.Geometry]] | None = None

    def without(self, area: shapely.Geometry) -> "DynamicNavMesh | None":
        """The same with an area cut out for good. None if that takes nothing, or leaves nothing."""
        if not area.intersects(self._static_mesh.area):
            return None
        if (mesh := self._static_mesh.without([area])) is None:
            return None
        rest = DynamicNavMesh(mesh, self._static_paths and self._static_paths.without([area]))
        for name, obstacle in self.obstacles.items():
            rest.place(name, obstacle)
        while rest._changes or rest._work:
            rest.update()
        return rest

    def layers(self, centimetres: int) -> tuple[Triangulation, Triangulation | None]:
        """The triangles in which an agent's centre may lie: of all the ground, and of the paths."""
        if centimetres not in self._layers:
            self._layers[centimetres] = self._layers_of(self.mesh, self._paths, centimetres)
        return self._layers[centimetres]

    def place(self, name: Hashable, area: shapely.Geometry | None) -> None:
        """Add or move an obstacle, or with None remove it."""
        old = self.obstacles.pop(name, None)
        if area is not None:
            self.obstacles[name] = area
        self._changes += [changed for changed in (old, area) if changed is not None]
        # An obstacle's walls face outward.
        offset = np.tile(self.origin, 2)
        edges = [
            boundary_edges(shape)[:, [2, 3, 0, 1]] - offset for shape in self.obstacles.values()
        ]
        self.walls = index_walls(np.vstack([self._static_mesh._walls.ends, *edges]))

    def update(self) -> list[tuple[float, ...]]:
        """Rebuild a little. When new meshes take over, returns (x, y, radius) round each change."""
        if self._work is None and self._changes:
            self._work, self._changes = self._rebuild(self._changes), []
        changes = next(self._work, None) if self._work else []
        if changes is None:
            self._work = None
        if not changes:
            return []
        bounds = shapely.bounds(shapely.get_parts(shapely.union_all(shapely.envelope(changes))))
        return [
            (*((box[:2] + box[2:]) / 2 - self.origin).tolist(), math.dist(box[:2], box[2:]) / 2)
            for box in bounds
        ]

    def displace_if_covered(self, agent: Records) -> None:
        """Put an agent beside any obstacle that it is in. The mesh may not have caught up yet."""
        here = self.origin + (agent["x"], agent["y"])
        if any(shapely.contains_xy(area, *here) for area in self.obstacles.values()):
            self.displace(agent)

    def displace(self, agent: Records) -> None:
        """Put an agent beside the obstacles that have landed on it."""
        here = self.origin + (agent["x"], agent["y"])
        agent["x"], agent["y"] = self._nearest_free_spot(here, float(agent["radius"])) - self.origin

    def _nearest_free_spot(self, here: Floats, radius: float) -> Floats:
        """The nearest free spot that an agent could have walked to, or else the nearest of all."""
        point = shapely.Point(here)
        blocked = shapely.union_all(list(self.obstacles.values()))
        reach = shapely.distance(point, blocked.boundary) + 3 * radius + 1.0
        for window in (point.buffer(reach, 2), point.buffer(4 * reach, 2), self.bounds):
            parts = shapely.get_parts(self._static_mesh.area.intersection(window))
            reachable = min(parts, key=point.distance).difference(blocked)
            for free in (shrink(reachable, radius), shrink(reachable, radius / 4)):
                if not free.is_empty:
                    return shapely.get_coordinates(shapely.shortest_line(free, point))[0]
        return here

    def _rebuild(self, changes: list[shapely.Geometry]) -> Iterator[list[shapely.Geometry]]:
        blocked = list(self.obstacles.values())
        mesh = self._static_mesh.without(blocked) or self.mesh
        yield []
        paths = self._static_paths and self._static_paths.without(blocked)
        layers = {}
        for centimetres in list(self._layers):
            yield []
            layers[centimetres] = self._layers_of(mesh, paths, centimetres)
        self.mesh, self._paths, self._layers = mesh, paths, layers
        self.ground = mesh._layer(0.0)
        yield changes
        yield from [[]] * REBUILD_EVERY

    def _layers_of(
        self, mesh: NavMesh, paths: NavMesh | None, centimetres: int
    ) -> tuple[Triangulation, Triangulation | None]:
        radius = centimetres / 100
        # An agent shut in where it no longer fits still needs a mesh to be planned on.
        ground = mesh._find_layer(radius) or mesh._layer(0.0)
        if paths is None or (layer := paths._find_layer(radius)) is None:
            return ground, None
        return ground, translated(layer, paths._origin - self.origin)
