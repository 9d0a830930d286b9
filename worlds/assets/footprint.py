"""Where a model stands in the way of people who walk past it."""

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage

from passerby_base.arrays import Bools, Floats

UNDERFOOT, OVERHEAD = 0.2, 1.9
"""Metres. A rug is walked over, and a tree's crown under."""
MIN_CELL = 0.04
MAX_CELLS = 1500


def footprints(corners: Floats) -> list[tuple[shapely.Geometry, float]]:
    """The outline and the height of each separate part of some (n, 3, 3) triangles."""
    heights = corners[..., 2]
    in_the_way = (heights.max(axis=1) > UNDERFOOT) & (heights.min(axis=1) < OVERHEAD)
    if not in_the_way.any():
        return []
    outlines = _sliced(corners[in_the_way])
    low, high = outlines.min(axis=(0, 1)), outlines.max(axis=(0, 1))
    cell = max(MIN_CELL, (high - low).max() / MAX_CELLS)
    cells = ((outlines - low) / cell).astype(int).reshape(len(outlines), -1)
    tops = heights[in_the_way].max(axis=1)
    tops[tops >= OVERHEAD] = heights.max()

    plan = Image.new("F", (int(cells[:, 0::2].max()) + 1, int(cells[:, 1::2].max()) + 1))
    pen = ImageDraw.Draw(plan)
    for top, *outline in np.unique(np.column_stack([np.ceil(100 * tops), cells]), axis=0).tolist():
        pen.polygon(outline, top / 100, top / 100)
        pen.point(outline, top / 100)
    raster = np.array(plan)
    # Nobody could leave a closed room, so nobody is put in one.
    parts, _ = ndimage.label(ndimage.binary_fill_holes(raster > 0), np.ones((3, 3)))
    found = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(parts), 1):
        filled = parts[rows, columns] == label
        corner = low + cell * np.array([columns.start, rows.start])
        area = shapely.transform(_outline(filled), lambda points, at=corner: at + cell * points)
        found.append((area, float(raster[rows, columns][filled].max())))
    return found


def _sliced(corners: Floats) -> Floats:
    """(n, 6, 2): what lies between the two heights, seen from above."""
    steps = np.roll(corners, -1, axis=1) - corners
    rise = np.where(steps[..., 2:] == 0, 1e-30, steps[..., 2:])
    shares = np.sort((np.array([UNDERFOOT, OVERHEAD]) - corners[..., 2:]) / rise, axis=2)
    points = corners[:, :, None, :2] + shares.clip(0, 1)[..., None] * steps[:, :, None, :2]
    missed = (shares[..., 0] > 1) | (shares[..., 1] < 0)
    for edge in (0, 1, 2, 0):  # an edge wholly above or below repeats the end of the one before
        points[missed[:, edge], edge] = points[missed[:, edge], edge - 1, 1:]
    return points.reshape(-1, 6, 2)


def _outline(filled: Bools) -> shapely.Geometry:
    rows, edges = np.nonzero(np.diff(filled, prepend=False, append=False))
    runs = shapely.box(edges[::2], rows[::2], edges[1::2], rows[::2] + 1)
    return shapely.union_all(runs).buffer(0.1, join_style="mitre").simplify(0.9)
