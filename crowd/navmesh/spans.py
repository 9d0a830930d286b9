"""A scene's triangles as columns of solid spans, and which tops one can step between.

The method is that of Mononen's Recast (2009). Lengths across are in cells, and heights in metres.
"""

import math

import numpy as np

from crowd.compiled import compiled, kernel
from crowd.navmesh.grid import extent_between
from passerby_base.arrays import Bools, Floats, Ints, Records

SPAN = np.dtype(
    [("low", "f4"), ("high", "f4"), ("above", "i4"), ("cell", "i4"), ("walkable", "?")], align=True
)
NONE = -1
TOUCHING = 0.02
"""Metres between solids that count as none."""


@kernel
def rasterise(
    triangles: Floats,
    walkable: Bools,
    max_climb: float,
    lowest: Ints,
    spans: Records,
    clipped: Floats,
) -> int:
    """Fill `lowest`, by row and column, and `spans`. Returns the spans used, or -1 if too few."""
    rows, columns = lowest.shape
    count = 0
    for number in range(len(triangles)):
        corners = triangles[number]
        low, high = extent_between(corners, 0, -math.inf, math.inf)
        for row in range(max(int(low), 0), min(int(high) + 1, rows)):
            strip = clipped[: _clip_to_row(corners, row, clipped)]
            start, end = extent_between(strip, 1, -math.inf, math.inf)
            for column in range(max(int(start), 0), min(int(end) + 1, columns)):
                if count == len(spans):
                    return -1
                new = spans[count]
                new.low, new.high = extent_between(strip, 0, column, column + 1)
                new.walkable = walkable[number]
                new.cell = row * columns + column
                if new.low <= new.high:
                    count += _insert(spans, count, lowest[row], column, max_climb)
    return count


@kernel
def _clip_to_row(corners: Floats, row: int, clipped: Floats) -> int:
    """Put the x and z of a triangle's part in a row into `clipped`, and count its corners."""
    count = 0
    for k in range(3):
        a, b = corners[k - 1], corners[k]
        if min(a[1], b[1]) <= row + 1 and max(a[1], b[1]) >= row:
            rise = b[1] - a[1]
            for end in range(2):
                share = (row + (end if rise > 0 else 1 - end) - a[1]) / rise if rise else end
                share = min(max(share, 0.0), 1.0)
                clipped[count, 0] = a[0] + share * (b[0] - a[0])
                clipped[count, 1] = a[2] + share * (b[2] - a[2])
                count += 1
    return count


@kernel
def _insert(spans: Records, index: int, lowest: Ints, column: int, max_climb: float) -> int:
    """Merge a span into its column. Returns 1 if it has kept its own record."""
    new = spans[index]
    below = NONE
    current, merged = lowest[column], index
    while current != NONE and spans[current].low <= new.high + TOUCHING:
        old = spans[current]
        if old.high < new.low - TOUCHING:
            below = current
        else:
            # A kerb's face ends where its top does, and must not make that unwalkable.
            if abs(old.high - new.high) <= max_climb / 2:
                new.walkable |= old.walkable
            elif old.high > new.high:
                new.walkable = old.walkable
            new.low, new.high = min(new.low, old.low), max(new.high, old.high)
            old.cell = NONE
            merged = current
        current = old.above
    new.above = current
    spans[merged] = new
    if below == NONE:
        lowest[column] = merged
    else:
        spans[below].above = merged
    return merged == index


@compiled
def link(spans: Records, lowest: Ints, max_climb: float, head_room: float) -> tuple[Bools, Ints]:
    """Which tops can be stood on, and for each the one to step to eastward and northward."""
    rows, columns = lowest.shape
    floors, links = np.zeros(len(spans), np.bool_), np.full((len(spans), 2), NONE)
    for index in range(len(spans)):
        span = spans[index]
        fits = _ceiling(spans, index) - span.high >= head_room
        floors[index] = span.cell != NONE and span.walkable and fits
    for index in range(len(spans)):
        span = spans[index]
        for direction in range(2 if floors[index] else 0):
            row, column = span.cell // columns + direction, span.cell % columns + 1 - direction
            other = lowest[row, column] if row < rows and column < columns else NONE
            while other != NONE:
                ceiling = min(_ceiling(spans, index), _ceiling(spans, other))
                fits = ceiling - max(span.high, spans[other].high) >= head_room
                if floors[other] and fits and abs(span.high - spans[other].high) <= max_climb:
                    links[index, direction] = other
                other = spans[other].above
    return floors, links


@kernel
def _ceiling(spans: Records, index: int) -> float:
    return math.inf if spans[index].above == NONE else spans[spans[index].above].low
