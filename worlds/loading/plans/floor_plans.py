"""A flat plan in metres, from WKT, EWKT or GeoJSON."""

import re
from typing import NamedTuple

import numpy as np
import shapely

from crowd.validation import MAX_SPAN, as_area, finite_corners, parse_wkt, polygons_of
from passerby_base.arrays import Floats
from worlds.errors import WorldError
from worlds.files.editions import is_first_edition
from worlds.loading.plans import osm
from worlds.loading.plans.geojson import read_geojson
from worlds.loading.plans.projection import Projection, from_crs, from_degrees, looks_like_degrees
from worlds.model.props import Obstacle

SRID = re.compile(r"[\s\ufeff]*SRID\s*=\s*([-+]?\d{1,9})\s*;", re.IGNORECASE)
TOO_SMALL = 0.6
"""Metres across, under which nobody can stand on it."""
SMALL = 2.0
LARGE = 1000.0
"""Metres across, from which a drawing is more likely in millimetres or centimetres than not."""
LARGE_MAP = 10_000.0
GRID_COORDINATE = 1e6
"""No drawing in metres lies so far from its origin."""
WIDEST_SCALED = 0.1
"""Degrees. Where a scale is given, what is wider is a small drawing and not a vast map."""


class Plan(NamedTuple):
    """The ground that a plan gives, in metres, and how it was converted."""

    area: shapely.Geometry
    obstacles: tuple[Obstacle, ...]
    mapped: shapely.Geometry
    """All that a map has, whether it is ground or not."""
    projection: Projection
    written_bounds: Floats
    """(2, 2): its least and greatest corners, in the file's own coordinates."""
    warnings: tuple[str, ...]


def read_plan(text: str, scale: float | None) -> Plan:
    """The plan in a text. `scale` is the metres to its unit, if the world gives that."""
    if text.lstrip()[:1] == "{":
        geojson = read_geojson(text)
        shapes = [feature.shape for feature in geojson.polygons]
        crs = geojson.crs
    else:
        geojson = None
        shapes, crs = _read_wkt(text)
    features = osm.mapped_features(geojson) if geojson and not is_first_edition() else []
    if is_first_edition():
        scale = crs = None
    if not (shapes or features):
        raise WorldError(
            "it has no Polygon or MultiPolygon. Draw the ground as an area, not as lines."
        )
    site = finite_corners(osm.site_of(features) if features else shapes)
    whole = finite_corners(shapes) if shapes else site
    projection, warnings = _map_projection(site, whole, crs, scale, may_be_degrees=bool(geojson))
    is_map = projection is not None
    if projection is None:
        projection, more = _drawing_projection(site, scale)
        warnings += more
    obstacles: list[Obstacle] = []
    mapped = shapely.Polygon()
    if features:
        written = [feature.shape for feature in features]
        finite_corners(written)
        moved = zip(features, shapely.transform(written, projection.to_metres), strict=True)
        area, obstacles, mapped = osm.lay_out([old._replace(shape=new) for old, new in moved])
    else:
        area = shapely.transform(shapely.GeometryCollection(shapes), projection.to_metres)
    warnings += _size_warnings(area, site, scale, is_map=is_map)
    walked = [feature.shape for feature in features if feature.role == "open"]
    corners = np.vstack([site, shapely.get_coordinates(walked)])
    bounds = np.array([corners.min(axis=0), corners.max(axis=0)])
    return Plan(as_area(area), tuple(obstacles), mapped, projection, bounds, tuple(warnings))


def _read_wkt(text: str) -> tuple[list[shapely.Geometry], str | None]:
    """The polygons, and their coordinate system. PostGIS writes an SRID of 0 or -1 for none."""
    srid = SRID.match(text)
    shapes = polygons_of(parse_wkt(text[srid.end() :] if srid else text))
    finite_corners(shapes)
    return shapes, f"EPSG:{int(srid[1])}" if srid and int(srid[1]) > 0 else None


def _map_projection(
    site: Floats, whole: Floats, crs: str | None, scale: float | None, *, may_be_degrees: bool
) -> tuple[Projection | None, list[str]]:
    """A map's projection, and warnings. A drawing has none: only `scale` gives its unit."""
    warnings = []
    projection = None
    rescaled = scale not in (None, 1.0)
    if crs:
        try:
            projection = from_crs(crs, site, whole)
        except WorldError as cause:
            warnings.append(f"{cause}, so that is ignored. Export it in EPSG:4326.")
    degrees = looks_like_degrees(site, WIDEST_SCALED) if rescaled else looks_like_degrees(site)
    if not projection and may_be_degrees and degrees:
        projection = from_degrees(site, whole)
    if projection and rescaled:
        if projection.unit is not None:  # a drawing is often given its project's system unasked
            return None, warnings
        warnings.append(
            "scale has no effect, because a map's coordinates give its size. Remove it."
        )
    return projection, warnings


def _drawing_projection(site: Floats, scale: float | None) -> tuple[Projection, list[str]]:
    span = float(np.ptp(site, axis=0).max())
    if scale and TOO_SMALL <= span <= MAX_SPAN and not TOO_SMALL <= span * scale <= MAX_SPAN:
        return Projection.scaled(1.0), [
            f"scale = {scale:g} would make it {span * scale:,.6g} m across, so it is read as "
            f"metres: {span:,.6g} across. Correct scale, or remove it."
        ]
    if scale is None and np.abs(site).max() >= GRID_COORDINATE:
        return Projection.scaled(1.0), [
            "its coordinates seem to be a map's, but it names no system, so they are taken as true "
            'metres. Web Mercator\'s are not. Give it a "crs", or put "SRID=3857;" or the like '
            "before WKT. Under [ground], scale = 1 says that they are right."
        ]
    return Projection.scaled(scale or 1.0), []


def _size_warnings(
    area: shapely.Geometry, site: Floats, scale: float | None, *, is_map: bool
) -> list[str]:
    """Warnings of an unlikely size. One that cannot be is refused."""
    span = float(np.ptp(finite_corners([area]), axis=0).max())
    size = f"it is {span:,.0f} m across" if span >= 100 else f"it is {span:.2g} m across"
    if span < SMALL:
        mend = "Give scale, the metres to its unit, under [ground]."
        if not is_map and looks_like_degrees(site):
            in_degrees = 'If it is in longitude and latitude, put "SRID=4326;" in front.'
            mend = f"{in_degrees} Else g{mend[1:]}"
        if span < TOO_SMALL:
            raise WorldError(f"{size}, so no room is left for a person to stand. {mend}")
        return [f"{size}, which is very small. {mend}"] if scale != 1.0 else []
    mend = "Cut out the part that you need."
    if not is_map:
        mend = (
            "Are its units metres? Under [ground], scale = 0.001 reads millimetres, "
            "0.01 centimetres, and 1 says that it is right."
        )
    if span > MAX_SPAN:
        raise WorldError(f"{size}, over the limit of {MAX_SPAN:,.0f}. {mend}")
    large = LARGE_MAP if is_map else LARGE
    return [f"{size}, which is very large. {mend}"] if span >= large and scale != 1.0 else []
