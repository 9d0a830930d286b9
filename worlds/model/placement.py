"""Where people fit."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import shapely

from crowd import NavMesh
from crowd.crowd import RADIUS
from crowd.navmesh.mesh import shrink
from passerby_base.arrays import Floats
from worlds.errors import WorldError

USER_RADIUS = 0.25
MAX_DENSITY = 2.0
"""People per m² who can be placed at random without touching."""
MAX_PATH_DENSITY = 0.5
"""A crowd that would be denser than this on the paths spreads over the whole ground."""
SPACINGS = (1.0, 0.7, 0.5, 0.42)
"""Metres between people at the start. Each is tried when the one before leaves no more room."""
ABREAST = 0.6
"""Metres between the people of a group."""


def check_spot(mesh: NavMesh, at: tuple[float, float], radius: float) -> tuple[float, float]:
    """The spot, moved clear of a wall that it only touches."""
    x, y = mesh.nearest(at, radius).tolist()
    if not mesh.contains(at) or math.dist((x, y), at) > 3 * radius:
        raise WorldError(
            f"[{at[0]:.10g}, {at[1]:.10g}] is inside a wall or off the ground. "
            f"The nearest free spot is [{x:.2f}, {y:.2f}]."
        )
    return x, y


def roomiest_spot(mesh: NavMesh, taken: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The point furthest from the walls and from the spots that are taken."""
    largest = _largest(shrink(mesh.area, USER_RADIUS))
    free = largest.difference(shapely.MultiPoint(taken).buffer(0.6)) if taken else largest
    return shapely.maximum_inscribed_circle(largest if free.is_empty else free, 0.05).coords[0]


def choose_wander_mesh(
    mesh: NavMesh, bare: NavMesh, paved: shapely.Geometry, count: int, named: int
) -> tuple[NavMesh | None, NavMesh]:
    """The paths that the crowd keeps to, if it fits on them, and where its centres may start."""
    if not paved.is_empty:
        parts = shapely.get_parts(bare.area.intersection(paved))
        paths = shapely.MultiPolygon([part for part in parts if part.area > 0])
        inner = _largest(shrink(paths if mesh is bare else paths & mesh.area, 2 * RADIUS))
        if inner.area > 0 and count <= MAX_PATH_DENSITY * inner.area:
            return NavMesh(paths), NavMesh(inner)
    largest = _largest(shrink(mesh.area, RADIUS + 0.01))
    room = max(int(MAX_DENSITY * largest.area) - named - 2, 0)  # the user takes the room of two
    if count > room:
        raise WorldError(
            f"{count:,} people do not fit: there is room for {room:,} on {largest.area:,.0f} m² "
            "of connected ground. Lower the count, or enlarge the ground."
        )
    return None, NavMesh(largest)


def spread_groups(
    wander_mesh: NavMesh,
    group_sizes: Sequence[int],
    taken: Sequence[tuple[float, float]],
    rng: np.random.Generator,
    offer: Callable[[float, int], Floats] | None = None,
) -> Floats:
    """A random spot for everyone. Groups keep apart, and away from spots already taken.

    `offer` gives about so many points to try at a spacing. If they run out, groups are left out.
    """
    cells: defaultdict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)

    def is_free(x: float, y: float, spacing: float) -> bool:
        column, row = math.floor(x), math.floor(y)
        around = product(range(column - 1, column + 2), range(row - 1, row + 2))
        others = (other for cell in around for other in cells.get(cell, ()))
        return all(math.dist((x, y), other) >= spacing for other in others)

    for x, y in taken:
        cells[math.floor(x), math.floor(y)].append((x, y))
    spots = []
    waiting = list(reversed(group_sizes))
    for spacing in (*SPACINGS, 0.0):
        tries = 10 * len(waiting)
        for first in offer(spacing, tries) if offer else wander_mesh.sample(rng, tries):
            if not (waiting and is_free(first[0], first[1], spacing)):
                continue
            group = spots_for_group(wander_mesh, first, waiting[-1], rng, 0.01).tolist()
            if all(is_free(x, y, min(spacing, ABREAST)) for x, y in group[1:]):
                waiting.pop()
                spots += group
                for x, y in group:
                    cells[math.floor(x), math.floor(y)].append((x, y))
    return np.reshape(spots, (-1, 2))


def spots_for_group(
    mesh: NavMesh, first: Floats, size: int, rng: np.random.Generator, radius: float = RADIUS
) -> Floats:
    """(size, 2): one person's spot, and their companions' round it."""
    if size == 1:
        return first[None]
    angles = rng.uniform(0, math.tau) + np.arange(size - 1) * math.tau / max(size - 1, 5)
    offsets = ABREAST * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.array([first, *(mesh.slide(first, first + offset, radius) for offset in offsets)])


def connected_ground(mesh: NavMesh) -> shapely.Geometry:
    """The largest piece of where a person's centre can be."""
    largest = _largest(shrink(mesh.area, RADIUS))
    shapely.prepare(largest)
    return largest


def islands(mesh: NavMesh) -> shapely.Geometry:
    """The ground that nobody on its largest part can walk to."""
    inner = shapely.get_parts(shrink(mesh.area, RADIUS))
    others = shapely.multipolygons(np.delete(inner, shapely.area(inner).argmax()))
    return others.buffer(RADIUS, join_style="mitre").intersection(mesh.area)


def _largest(area: shapely.Geometry) -> shapely.Geometry:
    return max(shapely.get_parts(area), key=lambda part: part.area, default=area)
