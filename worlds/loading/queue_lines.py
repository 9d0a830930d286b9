"""The queues of [[queue]] tables and of slow exits."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely

from crowd import NavMesh, NoPath
from crowd.crowd import RADIUS
from passerby_base.arrays import Floats
from passerby_base.spelling import fold
from worlds.errors import WorldError, located
from worlds.files.world_file import QueueTable
from worlds.model.crowd_config import Exit, read_span
from worlds.model.placement import check_spot, connected_ground
from worlds.model.queues import SPACING, Occupied, Queue, extended, places_along
from worlds.model.spots import XY

MOST_PLACES = 300
UNDRAWN_PLACES = 40
"""In a line that finds its own way."""
USUAL_PLACES = 10
"""Of those, the ones that counters' lines keep clear of. The rest are seldom used."""
FASTEST_LINE = 1.0
"""People a second. No single file moves faster, so at a faster exit they crowd round."""
FROM_EXIT = 0.9
"""Metres from an exit to the head of its queue."""


def written_queues(tables: Sequence[QueueTable], mesh: NavMesh, taken: Occupied) -> Iterator[Queue]:
    names = set()
    for number, table in enumerate(tables, 1):
        name = table.name.strip() or f"queue {number}"
        with located(f"queue {number}"):
            if fold(name) in names:
                raise WorldError("that name is taken. Give every queue its own.")
            names.add(fold(name))
            service = read_span(table.service, "service")
            with located("through"):
                _check_line(table.through, mesh)
                drawn = places_along(table.through, MOST_PLACES).tolist()
                places = np.array([check_spot(mesh, at, RADIUS) for at in drawn])
        if len(places) == 1:
            places = _toward_middle(shapely.Point(places[0]), 0.0, mesh, taken)
        facing = _claim(places, taken)
        if table.look_at:
            dx, dy = table.look_at - places[0]
            facing = math.atan2(dy, dx)
        yield Queue(name=name, places=places, facing=facing, service=service, weight=table.weight)


def exit_queues(exits: Sequence[Exit], mesh: NavMesh, taken: Occupied) -> Iterator[Queue]:
    for number, way_out in enumerate(exits):
        if way_out.rate and way_out.rate <= FASTEST_LINE:
            places = _toward_middle(way_out.place.shape, FROM_EXIT, mesh, taken)
            yield Queue(
                name=way_out.name,
                places=places,
                facing=_claim(places[:USUAL_PLACES], taken),
                service=(1 / way_out.rate, 1 / way_out.rate),
                exit=number,
            )


def _check_line(through: Sequence[XY], mesh: NavMesh) -> None:
    for start, end in pairwise(check_spot(mesh, at, RADIUS) for at in through):
        if shapely.LineString([start, end]).difference(mesh.area).length > 0.01:
            a, b = (f"[{x:.10g}, {y:.10g}]" for x, y in np.round([start, end], 2))
            raise WorldError(f"a wall or an obstacle is between {a} and {b}. Add a point round it.")


def _toward_middle(start: shapely.Geometry, gap: float, mesh: NavMesh, taken: Occupied) -> Floats:
    """A line from `gap` metres outside a place, along the way to the middle of the ground."""
    first = np.array(start.representative_point().coords[0])
    middle = mesh.nearest(connected_ground(mesh).centroid.coords[0], RADIUS)
    try:
        way = mesh.path(first, middle, RADIUS)
    except NoPath:
        way = first[None]
    along = places_along(way, MOST_PLACES)
    places = along[shapely.distance(start, shapely.points(along)) >= gap][:UNDRAWN_PLACES]
    if not len(places):  # it is in the middle itself
        beside = (start.bounds[2] + gap, first[1])
        places = mesh.slide(first, beside, RADIUS)[None]
    dx, dy = places[-1] - (places[-2] if len(places) > 1 else first - (SPACING, 0.0))
    return extended(places, math.atan2(dy, dx), UNDRAWN_PLACES, mesh, taken)


def _claim(places: Floats, taken: Occupied) -> float:
    """Keep others off a line. Returns the heading along it, at its head."""
    for place in places:
        taken.add(place)
    dx, dy = places[0] - places[min(1, len(places) - 1)]
    return math.atan2(dy, dx)
