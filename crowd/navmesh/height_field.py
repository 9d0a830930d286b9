"""The height of uneven ground. Routes and steering know only its plan."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.ndimage import map_coordinates, uniform_filter1d

from crowd.navmesh.outline import outline
from passerby_base.arrays import Floats, Floats32

MAX_STEP = 0.06
"""Metres that wheels climb at once: a dropped kerb or a threshold. Our choice, as are these."""
MAX_GRADIENTS = ((0.3, 0.3), (1.0, 0.125))
"""Metres of run, and the gradient that wheels climb for so far. A kerb's ramp is often 1 in 8."""


@dataclass(frozen=True, eq=False)
class HeightField:
    corner: tuple[float, float]
    cell: float
    floor: Floats32
    """By row and column. Off the ground, it has the height of the nearest ground."""
    tops: Floats32
    """The top of whatever stands in each cell."""
    opaque_tops: Floats32
    """The same, without what can be seen through."""

    def heights(self, points: Floats) -> Floats:
        """The ground's height at each of (n, 2) points."""
        return self._sample(self.floor, points, 1)

    def steep_area(self) -> shapely.Geometry:
        """The steps, stairs and slopes that are too much for wheels, and scraps between them."""
        steep = np.zeros(self.floor.shape, bool)
        gentle_rises = []
        for axis in range(2):
            rises = np.diff(self.floor, axis=axis, append=self.floor.take([-1], axis))
            is_step = np.abs(rises) > MAX_STEP
            steep |= is_step | np.roll(is_step, 1, axis)
            # Without its steps, or a flight of stairs would spread over the ramp beside it.
            gentle_rises.append(np.where(is_step, 0.0, rises))
        for run, gradient in MAX_GRADIENTS:
            cells = math.ceil(run / self.cell)
            means = [uniform_filter1d(gentle_rises[axis], cells, axis) for axis in range(2)]
            steep |= np.hypot(*means) > gradient * self.cell
        if not steep.any():
            return shapely.Polygon()
        far_corner = np.add(self.corner, np.multiply(self.cell, steep.shape[::-1]))
        passable = outline(~steep, np.array(self.corner), self.cell)
        return shapely.box(*self.corner, *far_corner).difference(passable)

    def wall_tops(self, edges: Floats, *, opaque: bool = False) -> Floats:
        """How high the scene rises just beyond each edge (ax, ay, bx, by) of the ground."""
        a, along = edges[:, :2], edges[:, 2:] - edges[:, :2]
        outward = along[:, ::-1] * (1, -1) / np.hypot(*along.T).clip(1e-12)[:, None]
        raster = self.opaque_tops if opaque else self.tops
        starts = [a + share * along for share in (0.2, 0.5, 0.8)]
        steps = [cells * self.cell * outward for cells in (0.5, 1.5, 2.5)]
        tops = [[self._sample(raster, start + step, 0) for step in steps] for start in starts]
        return np.median(np.max(tops, axis=1), axis=0)

    def _sample(self, raster: Floats32, points: Floats, order: int) -> Floats:
        at = ((points - self.corner) / self.cell - 0.5).T[::-1]
        return map_coordinates(raster, at, np.float64, order, "nearest")
