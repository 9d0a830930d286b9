"""A fixed grid that lists, for each cell, the shapes in or near it."""

import math
from typing import NamedTuple

import numpy as np

from crowd.compiled import compiled, kernel
from passerby_base.arrays import Floats, Ints

MAX_CELLS_ACROSS = 300


class Grid(NamedTuple):
    left: float
    bottom: float
    per_metre: float
    columns: int
    rows: int
    first: Ints
    """Cell c holds items[first[c]:first[c + 1]]."""
    items: Ints


def index_shapes(shapes: Floats, cell: float, reach: float) -> Grid:
    """List each segment or triangle, (n, 2 or 3, 2), in every cell within `reach` of it."""
    left, bottom = shapes.min(axis=(0, 1)).tolist()
    right, top = shapes.max(axis=(0, 1)).tolist()
    cell = max(cell, (right - left) / MAX_CELLS_ACROSS, (top - bottom) / MAX_CELLS_ACROSS)
    columns, rows = int((right - left) / cell) + 1, int((top - bottom) / cell) + 1
    in_cells = np.ascontiguousarray((shapes - (left, bottom)) / cell)
    first, items = _counting_sort(in_cells, reach / cell, columns, rows)
    return Grid(left, bottom, 1 / cell, columns, rows, first, items)


@compiled
def _counting_sort(shapes: Floats, reach: float, columns: int, rows: int) -> tuple[Ints, Ints]:
    """A grid's `first` and `items`: one pass sizes each cell's list, and a second fills it."""
    first, items = np.zeros(columns * rows + 2, np.int64), np.empty(0, np.int64)
    for filling in (False, True):
        for item in range(len(shapes)):
            low, high = extent_between(shapes[item], 0, -math.inf, math.inf)
            for row in range(max(int(low - reach), 0), min(int(high + reach) + 1, rows)):
                start, end = extent_between(shapes[item], 1, row - reach, row + 1 + reach)
                for column in range(max(int(start - reach), 0), min(int(end + reach) + 1, columns)):
                    cell = row * columns + column
                    if filling:
                        items[first[cell + 1]] = item
                    first[cell + 2 - filling] += 1
        if not filling:
            for cell in range(2, len(first)):
                first[cell] += first[cell - 1]
            items = np.empty(first[-1], np.int64)
    return first, items


@kernel
def extent_between(corners: Floats, axis: int, low: float, high: float) -> tuple[float, float]:
    """A convex shape's extent on the other axis, where it is between two values on this one."""
    start, end = 1e9, -1e9
    for k in range(len(corners)):
        a, b = corners[k - 1], corners[k]
        rise = b[axis] - a[axis]
        if min(a[axis], b[axis]) <= high and max(a[axis], b[axis]) >= low:
            for bound, level in ((low, 0.0), (high, 1.0)):
                share = min(max((bound - a[axis]) / rise, 0.0), 1.0) if rise else level
                at = a[1 - axis] + share * (b[1 - axis] - a[1 - axis])
                start, end = min(start, at), max(end, at)
    return start, end


@kernel
def cell_range(grid: Grid, x: float, y: float) -> tuple[int, int]:
    """The range of `grid.items` that belongs to the cell nearest a point."""
    column = min(max(int((x - grid.left) * grid.per_metre), 0), grid.columns - 1)
    row = min(max(int((y - grid.bottom) * grid.per_metre), 0), grid.rows - 1)
    cell = row * grid.columns + column
    return grid.first[cell], grid.first[cell + 1]
