"""The shapes in a GeoJSON file, with their properties and its coordinate system."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely

from worlds.errors import WorldError

MAX_DEPTH = 16
POLYGONS = ("polygon", "multipolygon")
LINES = ("linestring", "multilinestring")
MALFORMED = ValueError, TypeError, KeyError, IndexError, OverflowError, shapely.errors.ShapelyError
SIGNATURE = re.compile(
    r'"type"\s*:\s*"(Feature(Collection)?|(Multi)?Polygon|GeometryCollection)"|"osm3s"', re.I
)


class Feature(NamedTuple):
    shape: shapely.Geometry
    properties: Mapping[str, Any]


class GeoJson(NamedTuple):
    """What we use of a GeoJSON file."""

    polygons: list[Feature]
    lines: list[Feature]
    crs: str | None
    """The name of its coordinate system, if it gives one."""


def looks_like_geojson(text: str) -> bool:
    """Whether a .json file is meant as a map, though it may be damaged."""
    return bool(SIGNATURE.search(text))


def read_geojson(text: str) -> GeoJson:
    try:
        document = json.loads(text)
        features = list(_features(document, {}, 0))
    except json.JSONDecodeError as error:
        raise WorldError(f"line {error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise WorldError(f"it nests more than {MAX_DEPTH} deep.") from None
    if not features and "elements" in document:
        raise WorldError(
            "this is OpenStreetMap's own JSON. In overpass turbo, choose Export > GeoJSON."
        )
    polygons = [feature for feature in features if "Polygon" in feature.shape.geom_type]
    lines = [feature for feature in features if "Line" in feature.shape.geom_type]
    return GeoJson(polygons, lines, _crs_name(document.get("crs")))


def _features(item: Any, properties: Mapping[str, Any], depth: int) -> Iterator[Feature]:
    if depth > MAX_DEPTH:
        raise RecursionError
    if not isinstance(item, dict):
        return
    if isinstance(item.get("properties"), dict):
        properties = item["properties"]
    if (kind := str(item.get("type")).lower()) in (*POLYGONS, *LINES):
        try:
            with np.errstate(invalid="ignore"):
                yield Feature(shapely.force_2d(shapely.geometry.shape(item)), properties)
        except MALFORMED:
            if kind in POLYGONS:  # a line is never the ground, so a bad one is no loss
                raise WorldError(
                    "a polygon must have rings of at least four [x, y], with decimal points."
                ) from None
    for within in (item.get("features"), item.get("geometries"), [item.get("geometry")]):
        for inner in within if isinstance(within, list) else ():
            yield from _features(inner, properties, depth + 1)


def _crs_name(crs: Any) -> str | None:
    """The name in a `crs` member: as in GeoJSON's 2008 specification and drafts, or plain text."""
    if not isinstance(crs, dict):
        return str(crs) if crs else None
    details = crs["properties"] if isinstance(crs.get("properties"), dict) else crs
    names = (details.get(key) for key in ("name", "code", "urn", "href", "wkid"))
    return str(next(filter(None, names), crs))
