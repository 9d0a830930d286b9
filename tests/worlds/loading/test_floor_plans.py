"""Flat plans come out the right size, whatever their unit or coordinate system."""

import json
import subprocess
import sys

import numpy as np
import pyproj
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from passerby.cli.check.files import describe
from worlds import WorldError, load_world

IN_MM = shapely.box(0, 0, 20_000, 10_000)
MUNICH, BROOKLYN = (11.575, 48.137), (-73.95, 40.65)


def field(corner, crs):
    """40 m eastward by 25 northward, by geodesics, in a coordinate system."""
    ways = [(90, 0), (90, 40), (np.degrees(np.arctan2(40, 25)), np.hypot(40, 25)), (0, 25)]
    degrees = [pyproj.Geod(ellps="WGS84").fwd(*corner, *way)[:2] for way in ways]
    forward = pyproj.Transformer.from_crs(4326, crs, always_xy=True)
    return shapely.Polygon(list(forward.itransform(degrees)))


def geojson(shape, crs=None):
    crs = {"type": "name", "properties": {"name": crs}} if isinstance(crs, str) else crs
    feature = {"type": "Feature", "properties": {}, "geometry": shapely.geometry.mapping(shape)}
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]})


@pytest.fixture
def load(write):
    def load(text, more="", name="plan.geojson"):
        write(name, text)
        return load_world(write("w.toml", f'[ground]\nfile = "{name}"\n{more}'))

    return load


def test_scale_applies_to_every_kind_of_plan(load, write, caplog):
    inline = write("i.toml", f'[ground]\narea = "{IN_MM.wkt}"\nScale = 0.001')
    worlds = [
        load_world(inline),
        load(IN_MM.wkt, "scale = 0.001", "plan.wkt"),
        load(f"SRID=25832;{IN_MM.wkt}", "scale = 0.001", "plan.ewkt"),
        load(geojson(IN_MM), "scale = 0.001"),
        load(geojson(shapely.box(0, 0, 0.5, 0.25)), "scale = 40"),
    ]
    assert [world.mesh.area.bounds for world in worlds] == [pytest.approx((0, 0, 20, 10))] * 5
    assert not caplog.text


@pytest.mark.parametrize(
    ("corner", "code", "named"),
    [
        (MUNICH, 3857, "urn:ogc:def:crs:EPSG::3857"),
        (MUNICH, 3857, "EPSG:900913"),
        (MUNICH, 3857, "ESRI:102100"),
        (MUNICH, 3857, {"type": "EPSG", "properties": {"code": 3857}}),
        ((18.95, 69.65), 3395, "http://www.opengis.net/def/crs/EPSG/0/3395"),
        (MUNICH, 25832, "urn:ogc:def:crs:EPSG:6.6:25832"),
        (MUNICH, 31468, "epsg:31468"),
        (MUNICH, 4326, "urn:ogc:def:crs:OGC:1.3:CRS84"),
        (MUNICH, 4326, "urn:ogc:def:crs:EPSG::4326"),
        (MUNICH, 4258, "EPSG:4258"),
        ((2.35, 48.85), 4807, "EPSG:4807"),
        ((4.9, 52.37), 28992, "EPSG:7415"),
        ((14.42, 50.08), 5513, "EPSG:5513"),
        (BROOKLYN, 2263, "EPSG:2263"),
        (BROOKLYN, 2263, {"type": "link", "properties": {"href": "ref/epsg/2263/proj4/"}}),
    ],
)
def test_a_coordinate_system_gives_true_metres(load, caplog, corner, code, named):
    area = load(geojson(field(corner, code), named)).mesh.area
    assert (area.area, area.length) == pytest.approx((1000, 130), rel=0.002)
    assert area.exterior.is_ccw == load(geojson(field(corner, 4326))).mesh.area.exterior.is_ccw
    assert not caplog.text


@pytest.mark.parametrize(
    ("corner", "code"), [((139.7, 35.68), 4326), (MUNICH, 4258), (MUNICH, 31468)]
)
def test_north_may_come_first(load, corner, code):
    swapped = shapely.transform(field(corner, code), lambda points: points[:, ::-1])
    area = load(geojson(swapped, f"EPSG:{code}")).mesh.area
    assert area.bounds == pytest.approx((0, 0, 40, 25), abs=0.05)


def test_true_metres_keep_their_coordinates(load):
    shape = field(MUNICH, 25832)
    assert load(geojson(shape, "EPSG:25832")).mesh.area.equals(shape)


@pytest.mark.parametrize(
    "text",
    [
        "SRID=25832;POLYGON((0 0,40 0,40 25,0 25,0 0))",
        "\ufeff srid = 0 ; POLYGON Z ((0 0 1,40 0 1,40 25 1,0 25 1,0 0 1))\r\n",
        f"SRID=4326;{field(MUNICH, 4326).wkt}",
        f"SRID=2263;{field(BROOKLYN, 2263).wkt}",
    ],
)
def test_ewkt_is_read(load, caplog, tmp_path, text):
    assert load(text, name="plan.wkt").mesh.area.area == pytest.approx(1000, abs=1)
    assert "an area" in describe(str(tmp_path / "plan.wkt")) and not caplog.text


def test_check_tells_a_map_from_a_gesture(write):
    assert "1,000.0 m²" in describe(str(write("map.JSON", geojson(field(MUNICH, 4326)))))
    with pytest.raises(WorldError, match="Export > GeoJSON"):
        describe(str(write("raw.json", '{"osm3s": {}, "elements": []}')))


@pytest.mark.parametrize("code", [3857, 4326])
def test_places_may_be_in_a_maps_own_coordinates(load, code):
    shape = field(MUNICH, code)
    x, y = shape.centroid.coords[0]
    tables = (
        f'[user]\nat = [{x}, {y}]\n[[npc]]\nname = "a"\nat = [5, 5]\n[[goal]]\narea = "{shape}"'
    )
    world = load(geojson(shape, f"EPSG:{code}"), tables)
    assert world.start == pytest.approx((20, 12.5), abs=0.01) and world.npcs[0].position == (5, 5)
    assert world.crowd_config.goals[0].place.shape.area > 950


def test_places_are_scaled_only_if_they_fit_no_other_way(load, caplog):
    assert load(IN_MM.wkt, "scale = 0.001\n[user]\nat = [5, 5]").start == (5, 5)
    with pytest.raises(WorldError, match="off the ground"):
        load(IN_MM.wkt, "scale = 0.001\n[user]\nat = [25, 5]")
    assert not caplog.text
    assert load(IN_MM.wkt, "scale = 0.001\n[user]\nat = [7000, 5000]").start == (7, 5)
    assert "all are scaled" in caplog.text


@pytest.mark.parametrize(
    ("text", "more", "area", "warning"),
    [
        (IN_MM.wkt, "", 2e8, "20,000 m across, which is very large. Are its units metres?"),
        (shapely.box(0, 0, 1.5, 1).wkt, "", 1.5, "very small. Give scale"),
        (shapely.box(0, 0, 40, 25).wkt, "scale = 0.001", 1000, "so it is read as metres"),
        (geojson(field(MUNICH, 4326)), "scale = 2", 1000, "scale has no effect"),
        (geojson(field(BROOKLYN, 2263), "EPSG:2263"), "scale = 0.3048", 1000, "scale has no"),
        (geojson(shapely.box(0, 0, 40, 25), "EPSG:999999"), "", 1000, "not a known"),
        (geojson(shapely.box(0, 0, 40, 25), "EPSG:4326"), "", 1000, "is in degrees"),
        (geojson(field(MUNICH, 4326), "EPSG:3857"), "", 1000, "is not in degrees"),
    ],
)
def test_a_doubtful_size_opens_with_a_warning(load, caplog, text, more, area, warning):
    assert load(text, more).mesh.area.area == pytest.approx(area, rel=0.001)
    assert "plan.geojson: " in caplog.text and warning in caplog.text


def test_a_scale_of_one_says_that_a_large_plan_is_meant(load, caplog):
    assert load(IN_MM.wkt, "scale = 1").mesh.area.equals(IN_MM) and not caplog.text


@pytest.mark.parametrize(
    ("shape", "mend"),
    [(field(MUNICH, 4326), "SRID=4326;"), (shapely.box(0, 0, 2e5, 1e5), "scale = 0.001")],
)
def test_an_impossible_size_is_refused_with_the_mend(load, shape, mend):
    with pytest.raises(WorldError, match=f"m across.*{mend}"):
        load(shape.wkt)


def test_keys_that_cannot_apply_are_warned_of(load, caplog):
    load(shapely.box(0, 0, 9, 9).wkt, 'up = "z"\nslope = 45\nstep = 0\n"Head Room" = 2\nfloor = 0')
    floor = "v 0 0 0\nv 9 0 0\nv 9 0 -9\nv 0 0 -9\nf 1 2 3 4\n"
    load(floor, 'wall = "hedge"\nwall_height = 2\nsurface = "grass"\nfloor = 9', "a.obj")
    for key in ("up", "slope", "step", "head_room", "floor", "wall", "wall_height"):
        assert f"ground, {key}: this has no effect" in caplog.text
    assert "no large floor at a height of 9 m" in caplog.text and "surface" not in caplog.text


@given(st.floats(0, 1), st.integers(0, 4), st.text('019e.,[]{}":-', max_size=3))
def test_a_damaged_map_loads_or_is_refused(load, where, cut, insert):
    text = geojson(field(MUNICH, 3857), "EPSG:3857").replace("{}", '{"building": "yes"}')
    at = int(where * len(text))
    try:
        assert load(text[:at] + insert + text[at + cut :]).mesh.area.area > 0
    except WorldError as refusal:
        assert "w.toml" in str(refusal)


def test_starting_does_not_import_pyproj():
    code = "import sys, worlds; assert 'pyproj' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_map_grid_with_no_name_is_warned_of(load, caplog):
    mercator = shapely.box(1_288_000, 6_130_000, 1_288_060, 6_130_040).wkt
    assert load(mercator, "scale = 1") and not caplog.text
    assert load(mercator) and "names no system" in caplog.text
