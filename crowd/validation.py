"""Checks of the areas, points and numbers that callers give. Code inside trusts them."""

import math
import re

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crowd.errors import CrowdError
from passerby_base.arrays import Floats

MAX_VERTICES = 200_000
MAX_SPAN = 100_000.0
"""Metres across. Anything larger was almost surely drawn in millimetres."""
MAX_COORDINATE = 1e9
MAX_BRACKETS = 16
"""How deep WKT may nest. GEOS parses by recursion, and a deep enough text overflows its stack."""
_EXAMPLE = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"


def as_area(area: shapely.Geometry | str) -> shapely.Geometry:
    """A valid, flat Polygon or MultiPolygon from any polygonal geometry or its WKT."""
    parts = polygons_of(parse_wkt(area) if isinstance(area, str) else area)
    points = finite_corners(parts)
    if len(points) > MAX_VERTICES:
        raise CrowdError(f"{len(points):,} corners are over the limit of {MAX_VERTICES:,}.")
    if (span := np.ptp(points, axis=0).max()) > MAX_SPAN:
        raise CrowdError(
            f"the area is {span:,.0f} m across, over the limit of {MAX_SPAN:,.0f}. "
            "Are its units metres?"
        )
    for part in parts:
        if not part.is_valid:
            raise CrowdError(_explain(shapely.is_valid_reason(part)))
    return shapely.force_2d(parts[0] if len(parts) == 1 else shapely.union_all(parts))


def finite_corners(shapes: list[shapely.Geometry]) -> Floats:
    """(n, 2): all the shapes' corners, of which there must be some, and all finite."""
    points = shapely.get_coordinates(shapes)
    if not len(points):
        raise CrowdError(f"the area is empty. Write it like {_EXAMPLE}.")
    if not (np.abs(points) <= MAX_COORDINATE).all():
        raise CrowdError("a corner is NaN, infinite or beyond 1e9. Give each two plain numbers.")
    return points


def as_point(point: ArrayLike, what: str) -> Floats:
    try:
        found = np.array(point, dtype=np.float64)
    except (TypeError, ValueError):
        found = np.empty(0)
    x, y = found.tolist() if found.shape == (2,) else (math.nan, math.nan)
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
        raise CrowdError(f"{what} must be two finite numbers (x, y), not {point!r}.")
    return found


def in_range(value: float, low: float, high: float, what: str) -> float:
    if not (math.isfinite(value) and low <= value <= high):
        raise CrowdError(f"{what} must be from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def parse_wkt(text: str) -> shapely.Geometry:
    letters = np.frombuffer(text.encode(errors="replace"), np.uint8)
    steps = (letters == ord("(")).astype(np.int8) - (letters == ord(")"))
    if np.cumsum(steps[steps != 0]).max(initial=0) > MAX_BRACKETS:
        raise CrowdError(f"brackets nest more than {MAX_BRACKETS} deep.")
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            return shapely.from_wkt(text.lstrip("\ufeff").strip())
    except (shapely.errors.ShapelyError, NotImplementedError) as error:
        cause = str(error).split("Exception: ")[-1].strip()[:120]
        if "closed" in cause:
            raise CrowdError("a ring is not closed. End it with its first corner.") from None
        raise CrowdError(
            f"not readable as WKT ({cause}). Write it like {_EXAMPLE}, with decimal points."
        ) from None


def polygons_of(geometry: shapely.Geometry) -> list[shapely.Polygon]:
    kind = getattr(geometry, "geom_type", type(geometry).__name__)
    if kind in ("MultiPolygon", "GeometryCollection"):
        return [polygon for part in geometry.geoms for polygon in polygons_of(part)]
    if kind != "Polygon":
        raise CrowdError(f"a {kind} is not an area. Use a polygon, like {_EXAMPLE}.")
    return [] if geometry.is_empty else [geometry]


def _explain(reason: str) -> str:
    spot = re.search(r"\[(\S+) (\S+).*\]", reason)
    where = f" at ({float(spot[1]):.10g}, {float(spot[2]):.10g})" if spot else ""
    if "self-intersection" in reason.lower():
        return f"the polygon crosses itself{where}. List its corners in order round the outline."
    return f"the polygon is not valid{where}: {reason.split('[')[0].lower()}."
