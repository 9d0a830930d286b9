"""Which of a scene's floors are roofs: those over rooms, and the tops of buildings."""

import numpy as np
from scipy import ndimage

from crowd.navmesh.spans import NONE
from passerby_base.arrays import Bools, Floats, Ints, Records

NEAR = 1.5
"""Metres from its edge within which the ground below a roof is sought, past eaves and parapets."""
TALLEST_TERRACE = 4.0
"""Metres. What stands higher above a street, with no way up, is a building."""
GROUND_LEVEL = 0.5
"""Metres from a height of 0, where scenes have their ground. What lies under that is cellars."""
STREET_FRONT = 0.15
"""The share of a building's edge that at least faces a street."""


def find_roofs(
    spans: Records,
    floors: Bools,
    links: Ints,
    regions: Ints,
    shape: tuple[int, int],
    cell: float,
    head_room: float,
) -> Bools:
    """Whether each connected region of floor is a roof.

    A roof lies mostly over lower floors, or has them round most of its edge, or towers over a
    street. All is measured from its lowest point, so what stairs lead up to is never one.
    """
    rows = np.flatnonzero(floors)
    count = regions.max() + 1
    region, cells, heights = regions[rows], spans["cell"][rows], spans["high"][rows]
    lowest = np.full(shape, np.inf, np.float32)
    np.minimum.at(lowest.reshape(-1), cells, heights)
    bottoms = np.full(count, np.inf, np.float32)
    np.minimum.at(bottoms, region, heights)
    bottom = bottoms[region]
    beside = ndimage.minimum_filter(lowest, 2 * round(NEAR / cell) + 1).flat[cells]
    linked = links != NONE
    neighbours = linked.sum(axis=1) + np.bincount(links[linked], minlength=len(spans))
    on_edge = neighbours[rows] < 4

    def share(counted: Bools, among: Bools) -> Floats:
        totals = np.bincount(region, among, count).clip(1)
        return np.bincount(region, counted & among, count) / totals

    covers = share(lowest.flat[cells] <= bottom - head_room, np.ones(len(rows), bool))
    stands_out = share(beside <= bottom - head_room, on_edge)
    # A quay towers over its dock too, but lies nearer the ground level.
    street = (beside <= bottom - TALLEST_TERRACE) & (np.abs(beside) < np.abs(bottom))
    roofs = (covers >= 0.5) | (stands_out >= 0.5) | (share(street, on_edge) >= STREET_FRONT)
    return roofs & (np.abs(bottoms) > GROUND_LEVEL)
