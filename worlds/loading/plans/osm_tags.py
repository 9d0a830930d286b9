"""What OpenStreetMap's tags say of a feature, however they were exported."""

import re
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

Tags: TypeAlias = Mapping[str, str]
Role: TypeAlias = Literal["building", "water", "bridge", "passage", "open", "none"]
"""A bridge leads over water and a passage through a building. "none" is not on the ground."""

ABSENT = ("", "no", "none", "null", "nan", "false")
HSTORE = re.compile(r'"((?:[^"\\]|\\.){1,255})"\s*=>\s*"((?:[^"\\]|\\.){0,255})"')
OPEN_SIDED = ("roof", "carport", "canopy", "bridge")
ONE_STOREY = ("garage", "garages", "shed", "hut", "kiosk", "toilets", "service", "cabin")
WATER = {
    "natural": ("water", "bay", "strait"),
    "landuse": ("reservoir", "basin"),
    "leisure": ("swimming_pool",),
    "amenity": ("fountain",),
}
WATERWAYS = {"river": 10.0, "canal": 6.0, "stream": 1.5, "ditch": 1.0, "drain": 1.0}
"""The usual width of each in metres, where it is drawn as a line. Our choices, like those below."""
WATERWAYS |= {"riverbank": 0.0, "dock": 0.0}  # outlines, which have no width
DISTRICTS = ("residential", "commercial", "retail", "industrial")
"""Uses of land that outline a whole quarter, far beyond the site."""
FOOTWAYS = ("footway", "path", "cycleway", "steps", "bridleway")
FOOTWAY_WIDTH = 3.0
ROAD_WIDTH = 7.0
STOREY = 3.0
USUAL_STOREYS = 3
HEAD_ROOM = 2.2
"""Metres. People walk under a building that begins this high up."""
TALLEST = 1000.0
UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "km": 1000.0, "ft": 0.3048, "'": 0.3048}
SPELT_OUT = {"met": "m", "fee": "ft", "foo": "ft"}


def tags_of(properties: Mapping[str, Any]) -> Tags:
    """A feature's tags in lower case, from flat properties, `tags`, or GDAL's `other_tags`."""
    found = dict(properties)
    for key in ("tags", "other_tags", "all_tags"):
        more = properties.get(key)
        if isinstance(more, str):
            more = dict(HSTORE.findall(more))
        if isinstance(more, dict):
            found |= {name: value for name, value in more.items() if value is not None}
    tags = {}
    for key, value in found.items():
        first = value[0] if isinstance(value, list) and value else value
        if (text := str(first).strip().lower()) not in ABSENT:
            tags[key.strip().lower().replace(":", "_")] = text  # as GDAL spells its columns
    return _from_geofabrik(tags) if "fclass" in tags else tags


def _from_geofabrik(columns: Tags) -> Tags:
    """Tags from Geofabrik's columns: a feature class in place of the main tag, and F for false."""
    kind = columns["fclass"]
    tags = {key: value for key, value in columns.items() if value != "f"}
    if kind == "building":
        return {"building": tags.get("type", "yes"), **tags}
    if kind in WATERWAYS:
        return {"waterway": kind, **tags}
    return {key: kind for key, values in WATER.items() if kind in values} | tags


def role_of(tags: Tags) -> Role:
    layer = _number(tags.get("layer"))
    if tags.get("tunnel") == "building_passage":
        return "passage"
    if tags.get("location") in ("underground", "roof", "rooftop") or "tunnel" in tags:
        return "none"
    kind = tags.get("building_part") or tags.get("building", "")
    # A floor plan may have a column of that name too, for the building that each room is in.
    if re.fullmatch(r"[a-z_;]{3,}", kind) and "indoor" not in tags:
        base = metres(tags.get("min_height")) or STOREY * _number(tags.get("building_min_level"))
        buried = layer < 0 and not _number(tags.get("building_levels")) and "height" not in tags
        return "none" if kind in OPEN_SIDED or base >= HEAD_ROOM or buried else "building"
    if "bridge" in tags or tags.get("man_made") in ("bridge", "pier"):
        carries_people = "highway" in tags or not tags.keys() & {"railway", "waterway"}
        return "bridge" if carries_people else "none"
    named = any(tags.get(key) in values for key, values in WATER.items())
    if named or tags.get("waterway") in WATERWAYS or tags.get("water", "yes") != "yes":
        return "none" if "covered" in tags else "water"
    is_region = tags.get("landuse") in DISTRICTS or tags.get("place", "square") != "square"
    return "none" if is_region or "boundary" in tags else "open"


def building_height(tags: Tags) -> float:
    storeys = _number(tags.get("building_levels"))
    if storeys <= 0:
        storeys = 1 if tags.get("building") in ONE_STOREY else USUAL_STOREYS
    roof = metres(tags.get("roof_height")) or STOREY * max(_number(tags.get("roof_levels")), 0)
    given = metres(tags.get("height")) or metres(tags.get("building_height"))
    return min(given or STOREY * storeys + roof, TALLEST)


def line_width(tags: Tags) -> float:
    """Metres across a waterway, bridge or passage that is drawn as a line."""
    narrow = tags.get("highway", "footway") in FOOTWAYS
    usual = WATERWAYS.get(tags.get("waterway", ""), FOOTWAY_WIDTH if narrow else ROAD_WIDTH)
    return min(metres(tags.get("width")) or usual, TALLEST)


def metres(text: str | None) -> float:
    """A length from such as 12, 12.5 m, 12,5, 40 ft or 7'4". What cannot be read is 0."""
    found = re.match(r"~? ?(\d{1,6}(?:[.,]\d+)?) ?([a-z]*'?) ?(?:(\d+(?:\.\d+)?)\")?", text or "")
    if not found:
        return 0.0
    unit = UNITS.get(SPELT_OUT.get(found[2][:3], found[2]), 0.0)
    return float(found[1].replace(",", ".")) * unit + 0.0254 * float(found[3] or 0)


def _number(text: str | None) -> float:
    found = re.match(r"-?\d{1,6}(\.\d+)?", text or "")
    return float(found[0]) if found else 0.0
