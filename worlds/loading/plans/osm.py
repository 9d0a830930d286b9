"""The ground of an OpenStreetMap extract: its buildings and water, and what lies between."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from passerby_base.arrays import Floats
from worlds.loading.plans.geojson import GeoJson
from worlds.loading.plans.osm_tags import Role, Tags, building_height, line_width, role_of, tags_of
from worlds.model.props import Obstacle

VERGE = 6.0
"""Metres of ground round the outermost buildings, so that the streets between them join up."""
FRONTING_DISTANCE = 15.0
"""Metres. A building this near a square, across a street, still belongs to it."""
VIEW_DISTANCE = 300.0
"""Metres beyond the ground to which water is kept."""
MIN_AREA = 0.01
"""Square metres."""
LAND_TAGS = {"landuse", "natural"}
Shapes: TypeAlias = NDArray[np.object_]


class MapFeature(NamedTuple):
    shape: Geometry
    role: Role
    tags: Tags


def mapped_features(geojson: GeoJson) -> list[MapFeature]:
    """A map's features with their roles, or none unless buildings or water cover an area."""
    found = []
    for shape, properties in (*geojson.polygons, *geojson.lines):
        tags = tags_of(properties)
        role = role_of(tags)
        # Some exporters leave a closed way as a line, whatever it outlines.
        outlines = role == "building" or (role == "water" and "waterway" not in tags)
        if outlines and not _is_area(shape):
            shape = shapely.build_area(shape)
        if not shape.is_empty and (_is_area(shape) or role in ("water", "bridge", "passage")):
            found.append(MapFeature(shape, role, tags))
    if 2 * sum("indoor" in feature.tags for feature in found) > len(found):
        return []  # a floor plan, whose building is there to be walked in
    solid = (feature for feature in found if feature.role in ("building", "water"))
    return found if any(_is_area(feature.shape) for feature in solid) else []


def site_of(features: Sequence[MapFeature]) -> list[Geometry]:
    """The shapes that say where the site is. Rivers and boundaries run on far beyond it."""
    areas = [feature for feature in features if _is_area(feature.shape)]
    built = [feature.shape for feature in areas if feature.role == "building"]
    opened = [feature.shape for feature in areas if feature.role == "open"]
    return built or opened or [feature.shape for feature in areas if feature.role == "water"]


def lay_out(features: Sequence[MapFeature]) -> tuple[Geometry, list[Obstacle], Geometry]:
    """From features in metres: the ground, the buildings and water, and all that the map has."""
    shapes = np.array([_area_of(feature) for feature in features])
    roles = np.array([feature.role for feature in features])
    built = shapes[roles == "building"]
    bridges = shapes[roles == "bridge"]
    outline = _outline(features, shapes, roles)
    in_view = outline.envelope.buffer(VIEW_DISTANCE, join_style="mitre")
    water = shapely.union_all(shapes[roles == "water"]).intersection(in_view)
    water = water.difference(shapely.union_all(bridges))
    heights = [building_height(feature.tags) for feature in features if feature.role == "building"]
    areas = _without_overlaps(built, np.array(heights), shapes[roles == "passage"])
    obstacles = [Obstacle(*pair, kind="building") for pair in zip(areas, heights, strict=True)]
    obstacles += [Obstacle(part, 0.0, kind="water") for part in shapely.get_parts(water)]
    kept = [obstacle for obstacle in obstacles if obstacle.area.area > MIN_AREA]
    return outline, kept, shapely.GeometryCollection(list(shapes))


def _outline(features: Sequence[MapFeature], shapes: Shapes, roles: NDArray[np.str_]) -> Geometry:
    """The open areas, if most buildings stand on or round one of them. Else all of the site."""
    opened, built = shapes[roles == "open"], shapes[roles == "building"]
    if len(opened):
        drawn = _polygons(shapely.union_all([*opened, *shapes[roles == "bridge"]]))
        largest = max(shapely.get_parts(drawn), key=lambda part: part.area, default=drawn)
        shapely.prepare(largest)
        solid = shapes[np.isin(roles, ("building", "water"))]
        is_free = not shapely.covers(solid, largest).any()
        if is_free and 2 * shapely.dwithin(largest, built, FRONTING_DISTANCE).sum() >= len(built):
            return drawn
    site = shapely.GeometryCollection(site_of(features)).convex_hull
    # An extract holds the whole of every wood and field that reaches into it.
    is_land = np.array([bool(feature.tags.keys() & LAND_TAGS) for feature in features])
    is_near = shapely.within(opened, site.buffer(FRONTING_DISTANCE))
    kept = opened[~is_land[roles == "open"] | is_near]
    return shapely.GeometryCollection([site, *kept]).convex_hull.buffer(VERGE, quad_segs=2)


def _without_overlaps(built: Shapes, heights: Floats, passages: Shapes) -> list[Geometry]:
    """Each building without the passages through it, or the taller ones that overlap it."""
    cutters = np.concatenate([built, passages])
    ranks = np.append(heights.argsort(kind="stable").argsort(), np.full(len(passages), np.inf))
    areas = list(built)
    for index, other in shapely.STRtree(cutters).query(built, "intersects").T.tolist():
        if ranks[other] > ranks[index] and not built[index].touches(cutters[other]):
            areas[index] = _polygons(areas[index].difference(cutters[other]))
    return areas


def _area_of(feature: MapFeature) -> Geometry:
    """A feature as a valid area. Nobody can mend a map's every crossed outline by hand."""
    if _is_area(feature.shape):
        return _polygons(shapely.make_valid(feature.shape, method="structure"))
    # A way across runs on a little, or a sliver of what it crosses would be left at its ends.
    cap = "flat" if feature.role == "water" else "square"
    return feature.shape.buffer(line_width(feature.tags) / 2, quad_segs=2, cap_style=cap)


def _polygons(shapes: Geometry) -> Geometry:
    if _is_area(shapes):
        return shapes
    parts = shapely.get_parts(shapely.get_parts(shapes))
    return shapely.MultiPolygon([part for part in parts if _is_area(part)])


def _is_area(shape: Geometry) -> bool:
    return "Polygon" in shape.geom_type
