"""From cells of a raster to polygons."""

import numpy as np
import shapely

from passerby_base.arrays import Bools, Floats

MIN_PART_AREA = 2.0
"""Square metres. A smaller part is dropped."""


def outline(cells: Bools, corner: Floats, cell: float) -> shapely.Geometry:
    """The area that the true cells cover, to within one cell. It may clear some of `cells`."""
    # Cells that meet only at a corner would let the outline touch itself.
    while (
        pinched := (cells[1:, 1:] == cells[:-1, :-1])
        & (cells[1:, :-1] == cells[:-1, 1:])
        & (cells[1:, 1:] != cells[1:, :-1])
    ).any():
        cells[1:, 1:] &= ~pinched
        cells[1:, :-1] &= ~pinched
    row, column = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    area = shapely.union_all(shapely.box(column[::2], row[::2], column[1::2], row[::2] + 1))
    parts = shapely.get_parts(shapely.simplify(area, 1.0))
    parts = parts[shapely.area(parts) * cell**2 >= MIN_PART_AREA]
    return shapely.transform(shapely.multipolygons(parts), lambda points: corner + cell * points)
