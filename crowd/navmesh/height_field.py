"""The height of uneven ground. Routes and steering know only its plan."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from passerby_base.arrays import Floats, Floats32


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
