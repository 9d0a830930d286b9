"""An area from GeoJSON, in metres."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from crowd.inputs import as_area
from worlds.errors import WorldError

MAX_DEPTH = 16
EQUATOR, SQUASH = 6_378_137.0, 0.00669438
"""WGS 84's radius, and the square of its eccentricity."""


def read_geojson(text: str) -> shapely.Geometry:
    """Its polygons together. Degrees become metres east and north of their south-west corner."""
    try:
        found = list(_polygons(json.loads(text), 0))
    except json.JSONDecodeError as error:
        raise WorldError(f"line {error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise WorldError(f"it nests more than {MAX_DEPTH} deep.") from None
    if not found:
        raise WorldError(
            "it has no Polygon or MultiPolygon. Draw the ground as an area, not as lines."
        )
    west, south, east, north = shapely.total_bounds(found).tolist()
    # No ground is under a metre across, and none may be as large as a degree.
    on_earth = max(-west, east) <= 180 and max(-south, north) <= 90
    if on_earth and max(east - west, north - south) < 1:
        latitude = math.radians((south + north) / 2)
        across = EQUATOR / math.sqrt(1 - SQUASH * math.sin(latitude) ** 2)
        along = across**3 * (1 - SQUASH) / EQUATOR**2
        metres = np.radians([across * math.cos(latitude), along])
        found = list(shapely.transform(found, lambda points: (points - (west, south)) * metres))
    return as_area(shapely.GeometryCollection(found))


def _polygons(item: Any, depth: int) -> Iterator[shapely.Geometry]:
    if depth > MAX_DEPTH:
        raise RecursionError
    if not isinstance(item, dict):
        return
    if str(item.get("type")).lower() in ("polygon", "multipolygon"):
        try:
            with np.errstate(invalid="ignore"):
                yield shapely.geometry.shape(item)
        except (
            ValueError,
            TypeError,
            KeyError,
            IndexError,
            OverflowError,
            shapely.errors.ShapelyError,
        ):
            raise WorldError(
                "a polygon must have rings of at least four [x, y], with decimal points."
            ) from None
    for within in (item.get("features"), item.get("geometries"), [item.get("geometry")]):
        for inner in within if isinstance(within, list) else ():
            yield from _polygons(inner, depth + 1)
