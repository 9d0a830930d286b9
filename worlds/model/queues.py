"""Queues, and laying out the line that people stand in."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from crowd import NavMesh
from crowd.crowd import RADIUS
from passerby_base.arrays import Floats
from worlds.files.world_file import Ware
from worlds.model.spots import XY, Seconds

SPACING = 0.7
"""Metres from one person in a line to the next."""
CLEAR_OF_OTHERS = 0.9
"""Metres that a line keeps from other lines and from spots, where it finds its own way."""
TURNS = np.radians([0, *(side * turn for turn in (20, 45, 70, 90) for side in (1, -1))])
"""The ways on that such a line tries."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Queue:
    """A line whose head is served: one of the world's own, a counter's, or a slow exit's."""

    name: str
    places: Floats
    """(n, 2): where people stand, the head first."""
    facing: float
    """The heading of whoever is at the head."""
    service: Seconds
    weight: float = 0.0
    seller: int | None = None
    """At a counter, the number of its seller's spot."""
    sells: Ware = "nothing"
    exit: int | None = None
    """The number of the exit that it leads to."""


class Occupied:
    """Points that are spoken for, in a grid, so that a line or a spot can keep clear of them."""

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[XY]] = defaultdict(list)

    def add(self, point: Floats | XY) -> None:
        x, y = point
        self._cells[math.floor(x), math.floor(y)].append((x, y))

    def is_clear(self, point: Floats | XY, by: float) -> bool:
        """Whether none is nearer than `by`, which is a metre at most."""
        column, row = map(math.floor, point)
        around = product(range(column - 1, column + 2), range(row - 1, row + 2))
        others = (other for cell in around for other in self._cells.get(cell, ()))
        return all(math.dist(point, other) >= by for other in others)


def places_along(through: Sequence[XY] | Floats, most: int) -> Floats:
    """(n, 2): places at even steps along a line, from its first point."""
    line = shapely.LineString([through[0], *through])
    steps = SPACING * np.arange(min(int(line.length / SPACING + 1e-6) + 1, most))
    return shapely.get_coordinates(shapely.line_interpolate_point(line, steps))


def extended(places: Floats, onward: float, count: int, mesh: NavMesh, taken: Occupied) -> Floats:
    """A line made up to `count` places if there is room, going `onward` until it has to turn."""
    line = list(places)
    while len(line) < count:
        for heading in onward + TURNS:
            place = line[-1] + SPACING * np.array([math.cos(heading), math.sin(heading)])
            own = all(math.dist(place, other) >= CLEAR_OF_OTHERS for other in line[:-1])
            if own and taken.is_clear(place, CLEAR_OF_OTHERS) and _has_room(line[-1], place, mesh):
                line.append(place)
                onward = heading
                break
        else:
            break
    return np.array(line)


def _has_room(last: Floats, place: Floats, mesh: NavMesh) -> bool:
    """Whether someone can stand at a place, and step straight from there to the one before."""
    return mesh.contains(place, RADIUS) and math.dist(mesh.slide(place, last, RADIUS), last) < 0.05
