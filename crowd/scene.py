"""The ground under a crowd, as obstacles come, move and go.

Bodies feel a change at once. The meshes that routes are found on take longer to build, so they are
rebuilt a part in each tick, while the old ones go on serving.
"""

import math
from collections.abc import Hashable, Iterator

import numpy as np
import shapely

from crowd.navmesh import NavMesh
from crowd.triangles import Triangles, shifted
from crowd.walls import index_walls, outline

REST = 20
"""Ticks between rebuilds, for an obstacle that keeps moving."""


class Scene:
    def __init__(self, mesh: NavMesh, paths: NavMesh | None) -> None:
        self.bare, self._bare_paths = mesh, paths
        self.mesh, self._paths, self.origin = mesh, paths, mesh._origin
        self.walls, self.ground = mesh._walls, mesh._layer(0.0)
        self.bounds = mesh.area.envelope.buffer(1.0, join_style="mitre")
        self.obstacles: dict[Hashable, shapely.Geometry] = {}
        self._layers: dict[int, tuple[Triangles, Triangles | None]] = {}
        self._changes: list[shapely.Geometry] = []
        self._work: Iterator[list[shapely.Geometry]] | None = None

    def layers(self, centimetres: int) -> tuple[Triangles, Triangles | None]:
        """Where the centre of an agent may lie: on the whole ground, and on the paths."""
        if centimetres not in self._layers:
            self._layers[centimetres] = self._layers_of(self.mesh, self._paths, centimetres)
        return self._layers[centimetres]

    def place(self, name: Hashable, area: shapely.Geometry | None) -> None:
        old = self.obstacles.pop(name, None)
        if area is not None:
            self.obstacles[name] = area
        self._changes += [changed for changed in (old, area) if changed is not None]
        # An obstacle's walls face outward.
        edges = [
            outline(it)[:, [2, 3, 0, 1]] - np.tile(self.origin, 2) for it in self.obstacles.values()
        ]
        self.walls = index_walls(np.vstack([self.bare._walls.ends, *edges]))

    def catch_up(self) -> list[tuple[float, ...]]:
        """Rebuild a little. When new meshes take over, returns circles round what has changed."""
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

    def _rebuild(self, changes: list[shapely.Geometry]) -> Iterator[list[shapely.Geometry]]:
        blocked = list(self.obstacles.values())
        mesh = self.bare._without(blocked) or self.mesh
        yield []
        paths, layers = self._bare_paths and self._bare_paths._without(blocked), {}
        for centimetres in list(self._layers):
            yield []
            layers[centimetres] = self._layers_of(mesh, paths, centimetres)
        self.mesh, self._paths, self._layers, self.ground = mesh, paths, layers, mesh._layer(0.0)
        yield changes
        yield from [[]] * REST

    def _layers_of(
        self, mesh: NavMesh, paths: NavMesh | None, centimetres: int
    ) -> tuple[Triangles, Triangles | None]:
        radius = centimetres / 100
        # Someone shut in where they no longer fit still needs a mesh to be planned on.
        ground = mesh._layer(radius if mesh._has_room(radius) else 0.0)
        if paths is None or not paths._has_room(radius):
            return ground, None
        return ground, shifted(paths._layer(radius), paths._origin - self.origin)
