"""Buildings and water in map data are obstacles, and the ground is what lies between."""

import json

import numpy as np
import pytest
import shapely
from shapely import LineString, box

from passerby.cli.check.files import describe
from tests.support.pictures import Studio, at, view
from worlds import Simulation, load_world
from worlds.loading.plans.osm_tags import building_height, tags_of
from worlds.model.sight import Sight

SQUARE = box(0, 0, 60, 40), {"highway": "pedestrian"}
BLOCK = box(10, 10, 30, 20)
RIVER = box(40, -500, 46, 500), {"natural": "water", "water": "river"}
EXPORTS = {
    "overpass turbo": lambda tags: {"@id": "way/1", **tags},
    "osmtogeojson": lambda tags: {"type": "way", "id": 1, "tags": tags, "relations": []},
    "osmnx": lambda tags: {"building": None, "height": None, "natural": float("nan"), **tags},
    "ogr2ogr": lambda tags: {
        "building": tags.get("building"),
        "natural": None,
        "other_tags": ",".join(f'"{key}"=>"{tags[key]}"' for key in tags if key != "building"),
    },
}


@pytest.fixture
def load(write):
    def load(*features, more=""):
        listed = [
            {"type": "Feature", "properties": tags, "geometry": shapely.geometry.mapping(shape)}
            for shape, tags in features
        ]
        write("map.geojson", json.dumps({"type": "FeatureCollection", "features": listed}))
        return load_world(write("w.toml", f'[ground]\nfile = "map.geojson"\n{more}'))

    return load


@pytest.mark.parametrize("export", EXPORTS)
def test_every_exporters_tags_are_read(load, export):
    features = SQUARE, (BLOCK, {"building": "house", "building:levels": "4"}), RIVER
    world = load(*((shape, EXPORTS[export](tags)) for shape, tags in features))
    assert world.mesh.area.area == pytest.approx(2400 - 200 - 240)
    assert [(own.kind, own.height) for own in world.obstacles] == [("building", 12), ("water", 0)]


def test_geofabriks_feature_classes_are_read(load):
    road = LineString([(30, 30), (55, 30)]), {"fclass": "footway", "bridge": "F", "tunnel": "F"}
    world = load(
        (SQUARE[0], {"fclass": "pedestrian"}),
        (BLOCK, {"fclass": "building", "type": None}),
        (RIVER[0], {"fclass": "riverbank"}),
        road,
    )
    assert world.mesh.area.area == pytest.approx(2400 - 200 - 240)


@pytest.mark.parametrize(
    ("tags", "metres"),
    [
        ({"height": 12.5}, 12.5),
        ({"height": "12,5 m", "building:levels": "2"}, 12.5),
        ({"HEIGHT": "12 metres"}, 12),
        ({"height": "40 ft"}, 12.192),
        ({"height": "7'4\""}, 2.2352),
        ({"height": "12;15"}, 12),
        ({"height": "tall", "building_levels": 5.0, "roof:levels": "1"}, 18),
        ({"height": "-3"}, 9),
        ({"building": "garage"}, 3),
    ],
)
def test_heights_are_read_with_their_units(tags, metres):
    assert building_height(tags_of({"building": "yes", **tags})) == pytest.approx(metres)


@pytest.mark.parametrize(
    "tags",
    [
        {"building": "no"},
        {"building": "roof"},
        {"building": "yes", "min_height": "5"},
        {"building:part": "yes", "building:min_level": "2"},
        {"building": "parking", "location": "underground"},
        {"building": "yes", "layer": "-1"},
        {"building": "Main hall"},
        {"natural": "water", "tunnel": "culvert"},
        {"amenity": "toilets", "drinking_water": "yes"},
    ],
)
def test_what_is_not_in_the_way_is_no_obstacle(load, tags):
    world = load(SQUARE, (BLOCK, tags), (box(50, 30, 55, 35), {"building": "yes"}))
    assert world.mesh.area.area == pytest.approx(2400 - 25)


def test_with_only_buildings_the_ground_is_between_and_round_them(load):
    yard = box(0, 0, 30, 30) - box(10, 10, 20, 20)
    bow_tie = shapely.Polygon([(40, 0), (60, 30), (60, 0), (40, 30)])
    as_line = LineString(box(70, 0, 80, 30).exterior)
    district = box(-9000, -9000, 9000, 9000), {"boundary": "administrative"}
    wood = box(-3000, 0, -20, 30), {"landuse": "forest"}
    buildings = ((shape, {"building": "yes"}) for shape in (yard, bow_tie, as_line))
    world = load(*buildings, district, wood, more="[crowd]\ncount = 50")
    assert world.mesh.area.bounds == pytest.approx((-6, -6, 86, 36))
    assert not any(map(world.mesh.contains, [(5, 5), (42, 15), (75, 15)]))
    assert len(world.mesh.path((35, 15), (83, 15), 0.2)) > 2 and world.mesh.contains((15, 15))
    starts = Simulation(world).snapshot().positions[:, :2]
    assert not shapely.intersects_xy(box(0, 0, 30, 30), starts).any()


def test_a_lawn_among_many_buildings_is_not_all_the_ground(load):
    houses = ((box(x, 0, x + 10, 10), {"building": "yes"}) for x in range(0, 200, 20))
    world = load(*houses, (box(0, 12, 10, 22), {"leisure": "park"}))
    assert len(world.mesh.path((5, 20), (175, 5), 0.2)) >= 2


def test_a_floor_plan_is_walked_in_and_a_lone_room_is_not(load):
    shell = BLOCK, {"building": "yes"}
    rooms = [(box(x, 10, x + 5, 20), {"indoor": "room"}) for x in (10, 15)]
    assert load(shell, *rooms).mesh.area.equals(BLOCK)
    assert load(shell, (rooms[0][0], {"shop": "bakery"})).mesh.contains((8, 15))


def test_bridges_cross_water_and_passages_lead_through(load):
    bridge = LineString([(40, 30), (46, 30)]), {"highway": "footway", "bridge": "yes"}
    passage = LineString([(20, 10), (20, 20)]), {"highway": "path", "tunnel": "building_passage"}
    stream = LineString([(55, -9), (55, 49)]), {"waterway": "stream", "width": "2"}
    mesh = load(SQUARE, RIVER, (BLOCK, {"building": "yes"}), bridge, passage, stream).mesh
    assert mesh.path((35, 5), (50, 5), 0.2)[:, 1].max() == pytest.approx(28.7, abs=0.1)
    assert len(mesh.path((20, 5), (20, 25), 0.2)) == 2 and not mesh.contains((55.9, 5))


def test_buildings_hide_and_water_does_not(load, tmp_path):
    sight = Sight(load(SQUARE, RIVER, (BLOCK, {"building": "yes", "height": "5"})))
    assert sight.can_see(np.array([35, 5, 1.0]), np.array([50, 5, 1.0]))
    assert not sight.can_see(np.array([20, 5, 4.9]), np.array([20, 25, 4.9]))
    assert sight.can_see(np.array([20, 5, 5.1]), np.array([20, 25, 5.1]))
    assert "buildings  1, from 5 to 5 m high" in describe(str(tmp_path / "map.geojson"))


def test_whoever_is_placed_in_a_building_stands_beside_it(load, caplog):
    tables = f'[user]\nat = [11, 15]\n[[goal]]\narea = "{box(20, 18, 22, 19)}"'
    world = load(SQUARE, (BLOCK, {"building": "yes"}), more=tables)
    assert world.start == pytest.approx((9.75, 15))
    assert world.crowd_config.goals[0].place.where == pytest.approx((21, 20.25))
    assert "user, at: this is in a building" in caplog.text
    cellar = box(60, 0, 70, 9), {"building": "yes", "location": "underground"}
    assert load(SQUARE, RIVER, cellar, more="[user]\nat = [65, 5]").start == (59.75, 5)


def test_water_is_drawn_flat_and_buildings_tall(load, gl, meshes):
    world = load(SQUARE, RIVER, (BLOCK, {"building": "yes", "height": "12"}))
    studio, snapshot = Studio(gl, meshes, world), Simulation(world).snapshot()
    camera = view((52, 15, 3), (30, 15, 3), 70)
    picture = studio.shoot(snapshot, camera)
    water, bank, wall, sky = (
        at(picture, camera, point)
        for point in ((45, 15, 0), (38, 15, 0), (30, 10.3, 11.3), (30, 15, 15))
    )
    assert water[2] > water[0] + 20 and bank[0] > bank[2]
    assert wall[0] > wall[2] and sky[2] > sky[0]


def test_a_district_round_the_site_is_not_its_ground(load):
    district = box(-600, -600, 600, 600), {"landuse": "residential"}
    world = load(SQUARE, (BLOCK, {"building": "yes"}), district)
    assert world.mesh.area.area == pytest.approx(2400 - 200)
