"""Paths drawn through points, and props placed singly, in rows or scattered over an area."""

import math
from unicodedata import normalize

import numpy as np
import shapely

from crowd import NavMesh
from worlds.errors import WorldError, located
from worlds.files.world_file import (
    MAX_TABLES,
    PathTable,
    PropTable,
    ScatterTable,
    SpotTable,
    WorldFile,
)
from worlds.model.props import KINDS_WITH_TEXT, SIZES, Prop
from worlds.model.terrain import Terrain

TRIES_PER_PROP = 40
MAX_FRONTAGE = 3000.0
MAX_FRONTS = 2000
MAX_ROOF = 300.0
FRONT_HEIGHTS = (4.0, 30.0)
"""Metres. A shop front needs the least, and every further storey costs triangles."""
LOWEST_ROOF = 2.2
MAX_TEXTS = 500


def check_building(terrain: Terrain) -> None:
    """Refuse fronts and roofs that could not be drawn."""
    height = terrain.wall_height
    area = terrain.area
    if terrain.scene is not None:  # a scene brings its own walls
        if terrain.roof != "none":
            raise WorldError("ground, roof: a 3D scene takes none. Model it in the scene.")
        return
    if terrain.wall in ("houses", "brick"):
        if not FRONT_HEIGHTS[0] <= height <= FRONT_HEIGHTS[1]:
            raise WorldError(
                f'ground, wall_height: "{terrain.wall}" needs one from {FRONT_HEIGHTS[0]:g} to '
                f"{FRONT_HEIGHTS[1]:g} m, not {height:g}. Try wall_height = 9."
            )
        corners = shapely.get_num_coordinates(area)
        if area.length > MAX_FRONTAGE or corners > MAX_FRONTS:
            raise WorldError(
                f'ground, wall: "{terrain.wall}" can line at most {MAX_FRONTAGE:,.0f} m of outline '
                f"with {MAX_FRONTS:,} corners, not {area.length:,.0f} m with {corners:,}. "
                'Use "plaster", or a smaller ground.'
            )
    if terrain.roof != "none":
        if height < LOWEST_ROOF:
            raise WorldError(f"ground, wall_height: a roof needs at least {LOWEST_ROOF:g} m.")
        if np.ptp(np.reshape(area.bounds, (2, 2)), axis=0).max() > MAX_ROOF:
            raise WorldError(
                f"ground, roof: it can span at most {MAX_ROOF:g} m. "
                "Leave it out, or use a smaller ground."
            )


def place_props(written: WorldFile, paths: shapely.Geometry) -> tuple[Prop, ...]:
    props: list[Prop] = []
    for number, table in enumerate(written.prop, 1):
        with located(f"prop {number}"):
            props += _row(table)
            if len(props) > MAX_TABLES:
                raise WorldError(f"with the rows, that makes over {MAX_TABLES:,}. Place fewer.")
    if sum(bool(prop.text) for prop in props) > MAX_TEXTS:
        raise WorldError(f"prop: over {MAX_TEXTS} have a text. Letter fewer.")
    for number, area in enumerate(written.scatter, 1):
        # Seeded by its place in the file, so that the scenery is the same in every run.
        with located(f"scatter {number}"):
            props += _scatter(area, paths, props, np.random.default_rng(number))
    return tuple(props)


def path_area(table: PathTable) -> shapely.Geometry:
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


def row_of(table: PropTable | SpotTable) -> list[tuple[float, float]]:
    """The places of a table that stands for one thing, or for an evenly spaced row."""
    if (table.to is None) != (table.count is None):
        raise WorldError('a row needs both "to", where it ends, and "count".')
    places = np.linspace(table.at, table.to or table.at, table.count or 1)
    return [(x, y) for x, y in places.tolist()]


def _row(table: PropTable) -> list[Prop]:
    """The props of one [[prop]] table: a single one, or a row."""
    if table.text and table.kind not in KINDS_WITH_TEXT:
        raise WorldError(
            f'"{table.kind}" has no place for a text. These do: {", ".join(KINDS_WITH_TEXT)}.'
        )
    heading = math.radians(table.facing)
    text = " ".join(normalize("NFC", table.text).split())
    return [Prop(table.kind, at, heading, table.scale, text) for at in row_of(table)]


def _scatter(
    table: ScatterTable, paths: shapely.Geometry, taken: list[Prop], rng: np.random.Generator
) -> list[Prop]:
    """Up to `count` props, at random spots that are clear of the paths and of each other."""
    spots = NavMesh(table.area).sample(rng, TRIES_PER_PROP * table.count)
    circles = np.empty((len(taken) + table.count, 3))
    for k, prop in enumerate(taken):
        circles[k] = *prop.position, SIZES[prop.kind].spread * prop.scale
    shapely.prepare(paths)
    props: list[Prop] = []
    for x, y in spots.tolist():
        if len(props) == table.count:
            break
        kind = table.kinds[len(props) % len(table.kinds)]
        scale = rng.uniform(0.85, 1.2)
        size = SIZES[kind]
        others = circles[: len(taken) + len(props)]
        gaps = np.hypot(others[:, 0] - x, others[:, 1] - y) - others[:, 2]
        verge = scale * (size.depth + size.spread) / 2
        if (gaps > size.spread * scale).all() and not paths.dwithin(shapely.Point(x, y), verge):
            circles[len(others)] = x, y, size.spread * scale
            props.append(Prop(kind, (x, y), rng.uniform(0, 2 * math.pi), scale))
    return props
