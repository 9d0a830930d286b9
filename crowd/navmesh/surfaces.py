"""The grounds that agents walk on: all of it, and for those who take no steps, a part."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

import shapely

from crowd.navmesh.mesh import NavMesh
from crowd.navmesh.obstacles import DynamicNavMesh
from crowd.navmesh.triangulation import NOWHERE, nearest
from passerby_base.arrays import Records

if TYPE_CHECKING:
    from crowd.navmesh.height_field import HeightField

WHOLE, STEP_FREE = range(2)


class Surfaces:
    """A navmesh for each surface, all with one origin and the same obstacles."""

    def __init__(
        self, mesh: NavMesh, paths: NavMesh | None, height_field: "HeightField | None"
    ) -> None:
        self._height_field = height_field
        self.navmeshes = [DynamicNavMesh(mesh, paths)]
        """By an agent's `surface`."""
        self._off_steps: set[int] = set()
        """The ids of the agents on STEP_FREE."""

    @property
    def in_use(self) -> tuple[int, ...]:
        """WHOLE, and the other surface while anyone is on it."""
        return (WHOLE, STEP_FREE) if self._off_steps else (WHOLE,)

    @cached_property
    def step_free(self) -> int:
        """The surface without steps, built when first asked for. WHOLE, if there are none."""
        steps = self._height_field and self._height_field.steep_area()
        if steps is None or (navmesh := self.navmeshes[WHOLE].without(steps)) is None:
            return WHOLE
        self.navmeshes.append(navmesh)
        return STEP_FREE

    def place(self, name: Hashable, area: shapely.Geometry | None) -> None:
        """Add or move an obstacle, or with None remove it."""
        for navmesh in self.navmeshes:
            navmesh.place(name, area)

    def move(self, agent: Records, surface: int) -> None:
        """Put an agent on another surface, at the nearest spot where it fits."""
        navmesh = self.navmeshes[surface]
        layer, _ = navmesh.layers(int(agent["layer"]))
        _, agent["x"], agent["y"] = nearest(layer, agent["x"], agent["y"], NOWHERE)
        agent["surface"] = surface
        agent["clearance"] = 0.0
        agent["closed_edge"] = NOWHERE
        navmesh.displace_if_covered(agent)
        self.forget(int(agent["id"]))
        if surface == STEP_FREE:
            self._off_steps.add(int(agent["id"]))

    def forget(self, agent: int) -> None:
        self._off_steps.discard(agent)
