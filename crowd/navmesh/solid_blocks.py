"""Tells the inside of a solid block, which a scene's ground runs on under, from a room."""

import numpy as np
from scipy import ndimage

from crowd.navmesh.spans import NONE
from passerby_base.arrays import Bools, Floats, Ints, Records

ENCLOSED = 0.98
"""The share of a floor that is covered, from which it has no way out of doors."""
SAMPLES = 7
CLEARANCE = 0.5
"""Metres. Ground with less to either side is the rim of a floor's slab, and no street."""


def ground_outside(
    triangles: Floats,
    spans: Records,
    floors: Bools,
    regions: Ints,
    chosen: Ints,
    corner: Floats,
    cell: float,
) -> Bools | None:
    """The floors out of doors, if the chosen one is inside a block that has a street beside it."""
    covered = floors & (spans["above"] != NONE)
    enclosed = np.bincount(regions, covered) >= ENCLOSED * np.bincount(regions)
    used = chosen[chosen != NONE]
    main = np.bincount(regions[used]).argmax()
    if not enclosed[main]:
        return None
    inside = spans[used[regions[used] == main]]
    samples = inside[np.linspace(0, len(inside) - 1, SAMPLES + 2).astype(int)[1:-1]]
    row, column = np.divmod(samples["cell"], chosen.shape[1])
    # Off the cells' middles, which may lie on the diagonal between two triangles.
    places = corner + cell * np.column_stack([column + 0.43, row + 0.61])
    points = np.column_stack([places, samples["high"] + CLEARANCE])
    if np.median([_winding_number(triangles, point) for point in points]) <= 0:
        return None
    outside = floors & ~enclosed[regions]
    street = np.zeros(chosen.shape, bool)
    street.flat[spans["cell"][outside & (spans["high"] <= points[:, 2].max())]] = True
    is_wide = ndimage.minimum_filter(street, 2 * round(CLEARANCE / cell) + 1).any()
    return outside if is_wide else None


def _winding_number(triangles: Floats, point: Floats) -> int:
    """The winding number at a point: 0 in a room, 1 in a block.

    It counts the faces over the point that look up, less those that look down.
    """
    corners = triangles[triangles[:, :, 2].min(axis=1) > point[2], :, :2] - point[:2]
    next_corners = np.roll(corners, -1, axis=1)
    crosses = corners[..., 0] * next_corners[..., 1] - corners[..., 1] * next_corners[..., 0]
    return int((crosses > 0).all(axis=1).sum() - (crosses < 0).all(axis=1).sum())
