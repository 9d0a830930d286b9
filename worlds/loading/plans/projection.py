"""From a map's coordinates to true metres on the ground."""

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from passerby_base.arrays import Floats
from worlds.errors import WorldError

if TYPE_CHECKING:
    from pyproj import CRS

EQUATOR_RADIUS = 6_378_137.0
ECCENTRICITY_SQUARED = 0.00669438
"""WGS 84's radius, and the square of its eccentricity."""
WIDEST = 1.0
"""Degrees. No ground may be as large as that, and none is under a metre across."""
SCALE_TOLERANCE = 0.005
"""The share by which a grid's metres may be off and still be kept. UTM's are within 0.001."""
REGION_MARGIN = 5.0
"""Degrees by which a coordinate system is used beyond the region that it was made for."""
Convert = Callable[[Floats], Floats]


class Projection(NamedTuple):
    """How a plan's coordinates become metres."""

    to_metres: Convert
    """Converts (n, 2) points."""
    unit: float | None
    """Metres to the file's unit, where that is all. With None, the origin has moved too."""

    @staticmethod
    def scaled(unit: float) -> "Projection":
        return Projection(lambda points: points * unit, unit)


def looks_like_degrees(points: Floats, widest: float = WIDEST) -> bool:
    on_earth = (np.abs(points) <= (180, 90)).all()
    return bool(on_earth and np.ptp(points, axis=0).max() < widest)


def from_degrees(site: Floats, whole: Floats, to_degrees: Convert = np.asarray) -> Projection:
    """Metres east and north of the south-west corner of the `whole` map, true at the `site`."""
    site, whole = to_degrees(site), to_degrees(whole)
    corner = (whole if looks_like_degrees(whole) else site).min(axis=0)
    metres = _metres_per_degree((site[:, 1].min() + site[:, 1].max()) / 2)
    return Projection(lambda points: (to_degrees(points) - corner) * metres, None)


def from_crs(name: str, site: Floats, whole: Floats) -> Projection:
    """The projection from a named coordinate system.

    It raises WorldError for one that is unknown, or that these points cannot be in. A grid in true
    metres keeps its coordinates. No datum is changed, so no grid file is fetched.
    """
    from pyproj import Transformer  # slow to import, and seldom needed

    crs = _find_crs(name)
    if not crs.is_geographic and looks_like_degrees(site):
        raise WorldError(f'"{name[:80]}" is not in degrees, but its coordinates seem to be')
    unit = crs.axis_info[0].unit_conversion_factor
    if (geodetic := crs.geodetic_crs) is None:
        return Projection.scaled(unit)
    inverse = Transformer.from_crs(crs, geodetic, always_xy=True)
    angle = math.degrees(geodetic.axis_info[0].unit_conversion_factor)

    def east_first(points: Floats) -> Floats:
        return angle * np.column_stack(inverse.transform(*points.T))

    def north_first(points: Floats) -> Floats:
        return east_first(points[:, ::-1])

    # Files should put the east first whatever their system's own order, but some servers do not.
    for to_degrees in (east_first, north_first):
        if _lies_in(crs, to_degrees(site)):
            if crs.is_projected and _is_true(to_degrees, site.mean(axis=0)):
                return Projection.scaled(1.0)
            return from_degrees(site, whole, to_degrees)
    if crs.is_projected:  # a drawing round an origin of its own
        return Projection.scaled(unit)
    if looks_like_degrees(east_first(site)):
        return from_degrees(site, whole, east_first)
    raise WorldError(f'"{name[:80]}" is in degrees, and its coordinates are not those of one site')


def _find_crs(name: str) -> "CRS":
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    # PROJ would take any other text for a near miss of some system's title.
    code = re.search(r"(?:^|(epsg|esri)(?:\.xml)?[\W\d]*?[:/# ])(\d{4,6})(?!\d)", name, re.I)
    if re.search(r"\bcrs:?84\b", name, re.I):
        plain = "OGC:CRS84"
    elif code:
        plain = f"{code[1] or 'EPSG'}:{code[2]}"
    else:
        plain = name if re.fullmatch(r"\w+:[\w:.]+", name) else ""
    try:
        crs = CRS(plain).to_2d()
    except CRSError:
        crs = None
    if crs is None or not (crs.is_projected or crs.is_geographic or crs.is_engineering):
        raise WorldError(f'"{name[:80]}" is not a known coordinate system for maps')
    return crs


def _lies_in(crs: "CRS", degrees: Floats) -> bool:
    if not looks_like_degrees(degrees, WIDEST if crs.is_geographic else 360):
        return False
    west, south, east, north = crs.area_of_use.bounds if crs.area_of_use else (-180, -90, 180, 90)
    longitude, latitude = degrees.mean(axis=0).tolist()
    width = (east - west) % 360 or 360
    between = (longitude - west + REGION_MARGIN) % 360 <= width + 2 * REGION_MARGIN
    return between and south - REGION_MARGIN <= latitude <= north + REGION_MARGIN


def _is_true(to_degrees: Convert, at: Floats) -> bool:
    """Whether a unit's step from there is a metre in every direction, with nothing mirrored."""
    here, *steps = to_degrees(at + np.array([(0, 0), (1, 0), (0, 1)]))
    stretch = (np.array(steps) - here) * _metres_per_degree(here[1])
    lengths = np.linalg.svd(stretch, compute_uv=False)
    return bool(np.linalg.det(stretch) > 0 and np.abs(lengths - 1).max() <= SCALE_TOLERANCE)


def _metres_per_degree(latitude: float) -> Floats:
    """Metres to a degree eastward, and to one northward."""
    latitude = math.radians(latitude)
    across = EQUATOR_RADIUS / math.sqrt(1 - ECCENTRICITY_SQUARED * math.sin(latitude) ** 2)
    along = across**3 * (1 - ECCENTRICITY_SQUARED) / EQUATOR_RADIUS**2
    return np.radians([across * math.cos(latitude), along])
