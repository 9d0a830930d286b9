"""A fixed grid that lists, for each cell, the shapes in or near it."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from crowd.arrays import Ints
from crowd.compiled import kernel

MAX_CELLS_ACROSS = 200


class Grid(NamedTuple):
    left: float
    bottom: float
    cell: float
    columns: int
    rows: int
    first: Ints
    """Cell c holds items[first[c]:first[c + 1]]."""
    items: Ints


def index_shapes(shapes: shapely.Geometry, cell: float, reach: float) -> Grid:
    """List each shape in every cell that comes within `reach` of it."""
    left, bottom, right, top = shapely.total_bounds(shapes).tolist()
    cell = max(cell, (right - left) / MAX_CELLS_ACROSS, (top - bottom) / MAX_CELLS_ACROSS)
    columns, rows = int((right - left) / cell) + 1, int((top - bottom) / cell) + 1
    row, column = np.divmod(np.arange(columns * rows), columns)
    x, y = left + column * cell, bottom + row * cell
    boxes = shapely.box(x - reach, y - reach, x + cell + reach, y + cell + reach)
    cells, items = shapely.STRtree(shapes).query(boxes, predicate="intersects")
    order = np.lexsort((items, cells))
    first = np.searchsorted(cells[order], np.arange(len(boxes) + 1))
    return Grid(left, bottom, cell, columns, rows, first, items[order].astype(np.int64))


@kernel
def span_at(grid: Grid, x: float, y: float) -> tuple[int, int]:
    """The range of `grid.items` that belongs to the cell nearest a point."""
    column = min(max(math.floor((x - grid.left) / grid.cell), 0), grid.columns - 1)
    row = min(max(math.floor((y - grid.bottom) / grid.cell), 0), grid.rows - 1)
    cell = row * grid.columns + column
    return grid.first[cell], grid.first[cell + 1]
