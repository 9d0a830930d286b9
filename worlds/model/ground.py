"""The one place that says how high the ground is, and where one can walk on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from crowd import CrowdError, NavMesh, NoPath
from passerby_base.arrays import Floats
from worlds.model.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Ground:
    """A terrain, and the part of it that the obstacles leave free at one moment.

    A world's has the obstacles where they start, and a snapshot's where they now are. Points are
    (x, y) or (x, y, z). Give z where you have it: it is what will choose between floors.
    """

    terrain: Terrain
    mesh: NavMesh

    def with_mesh(self, mesh: NavMesh) -> "Ground":
        """The ground once obstacles have moved. It is this one if the mesh is its own."""
        return self if mesh is self.mesh else Ground(self.terrain, mesh)

    @property
    def is_flat(self) -> bool:
        return self.terrain.height_field is None

    def height(self, point: ArrayLike) -> float:
        return 0.0 if self.is_flat else float(self.heights(point)[0])

    def heights(self, points: ArrayLike) -> Floats:
        """(n,): the ground's height at each point."""
        plan = _in_plan(points)
        height_field = self.terrain.height_field
        # Not np.zeros: stored recordings' checksums cover the sign of each zero.
        return height_field.heights(plan) if height_field else 0 * plan[:, 0]

    def onto(self, points: ArrayLike) -> Floats:
        """(n, 3): the points, set down on the ground."""
        plan = _in_plan(points)
        return np.column_stack([plan, self.heights(plan)])

    def wall_tops(self, edges: Floats, *, opaque: bool = False) -> Floats:
        """The height of the wall beyond each edge (ax, ay, bx, by) of the terrain's outline."""
        if height_field := self.terrain.height_field:
            return height_field.wall_tops(edges, opaque=opaque)
        return np.full(len(edges), self.terrain.wall_height)

    def contains(self, point: ArrayLike, radius: float = 0.0) -> bool:
        """Whether a disc of that radius can stand there."""
        return self.mesh.contains(_xy(point), radius)

    def nearest(self, point: ArrayLike, radius: float = 0.0) -> Floats:
        """(2,): the nearest place where a disc can stand. Raises CrowdError if there is none."""
        return self.mesh.nearest(_xy(point), radius)

    def standing_spot(self, point: Floats, radius: float) -> Floats:
        """(2,): where someone ends up who may have been stood on by an obstacle."""
        try:
            return point[:2] if self.contains(point, radius / 2) else self.nearest(point, radius)
        except CrowdError:  # no room is left anywhere
            return point[:2]

    def slide(self, start: ArrayLike, end: ArrayLike, radius: float) -> Floats:
        """(2,): how far a disc gets that heads straight for `end`, gliding along any wall."""
        return self.mesh.slide(_xy(start), _xy(end), radius)

    def route(self, start: ArrayLike, goal: ArrayLike, radius: float) -> Floats | None:
        """(n, 2): the shortest way between the places nearest two points, if there is one."""
        try:
            return self.mesh.path(self.nearest(start, radius), self.nearest(goal, radius), radius)
        except NoPath:
            return None


def _xy(point: ArrayLike) -> Floats:
    return np.asarray(point, np.float64)[:2]


def _in_plan(points: ArrayLike) -> Floats:
    return np.asarray(points, np.float64)[..., :2].reshape(-1, 2)
