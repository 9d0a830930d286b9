"""A scene's triangles as columns of solid spans, and which tops one can step between.

The method is that of Mononen's Recast (2009). Lengths across are in cells, and heights in metres.
"""

import math

import numpy as np

from crowd.arrays import Bools, Floats, Ints, Records
from crowd.compiled import compiled, kernel
from crowd.grid import extent_between

SPAN = np.dtype(
    [("low", "f4"), ("high", "f4"), ("above", "i4"), ("cell", "i4"), ("walkable", "?")], align=True
)
NONE = -1
TOUCHING = 0.02
"""Metres between solids that count as none."""


@kernel
def rasterise(
    triangles: Floats, walkable: Bools, step: float, lowest: Ints, spans: Records, cut: Floats
) -> int:
    """Fill `lowest`, by row and column, and `spans`. Returns how many it used, or -1 if too few."""
    rows, columns = lowest.shape
    count = 0
    for number in range(len(triangles)):
        corners = triangles[number]
        low, high = extent_between(corners, 0, -math.inf, math.inf)
        for row in range(max(int(low), 0), min(int(high) + 1, rows)):
            strip = cut[: _cut(corners, row, cut)]
            start, end = extent_between(strip, 1, -math.inf, math.inf)
            for column in range(max(int(start), 0), min(int(end) + 1, columns)):
                if count == len(spans):
                    return -1
                new = spans[count]
                new.low, new.high = extent_between(strip, 0, column, column + 1)
                new.walkable, new.cell = walkable[number], row * columns + column
                if new.low <= new.high:
                    count += _insert(spans, count, lowest[row], column, step)
    return count


@kernel
def _cut(corners: Floats, row: int, cut: Floats) -> int:
    """The x and z of the part of a triangle that lies in a row. Returns how many corners it has."""
    count = 0
    for k in range(3):
        a, b = corners[k - 1], corners[k]
        if min(a[1], b[1]) <= row + 1 and max(a[1], b[1]) >= row:
            rise = b[1] - a[1]
            for end in range(2):
                share = (row + (end if rise > 0 else 1 - end) - a[1]) / rise if rise else end
                share = min(max(share, 0.0), 1.0)
                cut[count, 0] = a[0] + share * (b[0] - a[0])
                cut[count, 1] = a[2] + share * (b[2] - a[2])
                count += 1
    return count


@kernel
def _insert(spans: Records, index: int, lowest: Ints, column: int, step: float) -> int:
    """Merge a span into its column. Returns 1 if it has kept its own record."""
    new, below, at, home = spans[index], NONE, lowest[column], index
    while at != NONE and spans[at].low <= new.high + TOUCHING:
        old = spans[at]
        if old.high < new.low - TOUCHING:
            below = at
        else:
            # A kerb's face ends where its top does, and must not make that unwalkable.
            if abs(old.high - new.high) <= step / 2:
                new.walkable |= old.walkable
            elif old.high > new.high:
                new.walkable = old.walkable
            new.low, new.high = min(new.low, old.low), max(new.high, old.high)
            old.cell, home = NONE, at
        at = old.above
    new.above = at
    spans[home] = new
    if below == NONE:
        lowest[column] = home
    else:
        spans[below].above = home
    return home == index


@compiled
def link(spans: Records, lowest: Ints, step: float, head_room: float) -> tuple[Bools, Ints]:
    """Which tops can be stood on, and for each the one to step to eastward and northward."""
    rows, columns = lowest.shape
    floors, links = np.zeros(len(spans), np.bool_), np.full((len(spans), 2), NONE)
    for index in range(len(spans)):
        span = spans[index]
        roomy = _ceiling(spans, index) - span.high >= head_room
        floors[index] = span.cell != NONE and span.walkable and roomy
    for index in range(len(spans)):
        span = spans[index]
        for way in range(2 if floors[index] else 0):
            row, column = span.cell // columns + way, span.cell % columns + 1 - way
            other = lowest[row, column] if row < rows and column < columns else NONE
            while other != NONE:
                ceiling = min(_ceiling(spans, index), _ceiling(spans, other))
                roomy = ceiling - max(span.high, spans[other].high) >= head_room
                if floors[other] and roomy and abs(span.high - spans[other].high) <= step:
                    links[index, way] = other
                other = spans[other].above
    return floors, links


@kernel
def _ceiling(spans: Records, index: int) -> float:
    return math.inf if spans[index].above == NONE else spans[spans[index].above].low
