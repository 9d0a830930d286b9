"""Paths drawn through points, and props scattered over an area."""

import math

import numpy as np
import shapely

from crowd import NavMesh
from worlds.props import SIZES, Prop
from worlds.world_file import PathTable, ScatterTable

TRIES_EACH = 40


def lay_path(table: PathTable) -> shapely.Geometry:
    """A band along the points, with its bends rounded by Chaikin's (1974) corner cutting."""
    points = np.array(table.through)
    if len(points) == 1:
        return shapely.Point(points[0]).buffer(table.width / 2, quad_segs=12)
    loops = len(points) > 3 and table.through[0] == table.through[-1]
    for _ in range(3):
        a, b = points[:-1], points[1:]
        cut = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
        points = np.vstack([cut, cut[0]] if loops else [points[0], cut, points[-1]])
    return shapely.LineString(points).buffer(table.width / 2, quad_segs=6).simplify(0.01)


def scatter(
    table: ScatterTable, paths: shapely.Geometry, taken: list[Prop], rng: np.random.Generator
) -> list[Prop]:
    """Up to `count` props, at random spots that are clear of the paths and of each other."""
    spots = NavMesh(table.area).sample(rng, TRIES_EACH * table.count)
    circles = np.empty((len(taken) + table.count, 3))
    for k, prop in enumerate(taken):
        circles[k] = *prop.position, SIZES[prop.kind].spread * prop.scale
    shapely.prepare(paths)
    props: list[Prop] = []
    for x, y in spots.tolist():
        if len(props) == table.count:
            break
        kind, scale = table.kinds[len(props) % len(table.kinds)], rng.uniform(0.85, 1.2)
        size, others = SIZES[kind], circles[: len(taken) + len(props)]
        gaps = np.hypot(others[:, 0] - x, others[:, 1] - y) - others[:, 2]
        verge = scale * (size.depth + size.spread) / 2
        if (gaps > size.spread * scale).all() and not paths.dwithin(shapely.Point(x, y), verge):
            circles[len(others)] = x, y, size.spread * scale
            props.append(Prop(kind, (x, y), rng.uniform(0, 2 * math.pi), scale))
    return props
