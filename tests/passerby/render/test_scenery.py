import time
from collections import Counter
from dataclasses import replace
from typing import get_args

import moderngl
import numpy as np
import pytest
import shapely

from passerby.render import mesh_cache
from passerby.render.daylight import daylight
from passerby.render.quality import HIGH_QUALITY, LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.render.scenery import props
from passerby.render.scenery.props.letters import words
from passerby.runner.world_choice import SHIPPED_WORLDS
from passerby.ui.camera import Camera, Stereo
from tests.support.meetings import SQUARE
from worlds import TICK, Pose, SetObstacle, Simulation, load_world
from worlds.files.time_of_day import NAMED_HOURS
from worlds.files.world_file import PropKind
from worlds.loading.loader import SHIPPED
from worlds.model.props import SIZES, Obstacle, Prop, footprints
from worlds.model.sight import Sight

SIZE = (320, 240)


def view(eyes, target, degrees=55):
    return Camera.for_screen(Pose.looking(eyes, target), SIZE, degrees)


def shoot(renderer, snapshot, camera):
    renderer.draw(snapshot, camera, SIZE)
    assert renderer.gl.error == "GL_NO_ERROR"
    return np.array(renderer.picture(), int)


def at(picture, camera, point):
    x, y = camera.on_screen(np.array(point, float), SIZE)
    return picture[int(y), int(x)]


def changed(a, b):
    return np.abs(a - b).max(axis=2) > 25


@pytest.fixture
def photograph(gl, meshes):
    def photograph(world, camera):
        gl.gc()
        return shoot(Renderer(gl, world, meshes, LOW_QUALITY), Simulation(world).snapshot(), camera)

    return photograph


def test_the_park_has_sky_grass_paths_trees_and_a_pond(photograph):
    camera = view((-20, -1, 3), (0, 5, 1.6), 80)
    picture = photograph(load_world("park", count=0), camera)
    red, green, blue = at(picture, camera, (-10, 3, 0))
    assert green > 1.2 * max(red, blue)
    assert np.ptp(at(picture, camera, (-10, -0.5, 0))) < 45
    red, green, blue = at(picture, camera, (-7.4, 7.4, 3.8))
    assert red > 1.1 * green
    red, green, blue = at(picture, camera, (-14.5, 5, 0))
    assert blue > 1.3 * red
    assert (picture[:40, :, 2] > 200).mean() > 0.3


def test_the_menu_offers_every_shipped_world():
    assert sorted(SHIPPED_WORLDS) == sorted(file.stem for file in SHIPPED.glob("*.toml"))


@pytest.mark.parametrize("name", SHIPPED_WORLDS)
def test_a_shipped_world_s_scenery_keeps_to_its_budget_in_stereo(gl, meshes, monkeypatch, name):
    world = replace(load_world(name), count=0, npcs=())
    gl.gc()
    renderer, snapshot = (
        Renderer(gl, world, meshes, HIGH_QUALITY, eyes=2),
        Simulation(world).snapshot(),
    )
    calls = []

    def count(array):
        calls.append(array.vertices // 3 * array.instances)

    monkeypatch.setattr(moderngl.VertexArray, "render", count)
    rng = np.random.default_rng(0)
    for spot in (world.start, *world.mesh.sample(rng, 40)):  # the first frame draws the shadows
        eye = Camera(Pose.facing((*spot, 1.6), rng.uniform(0, 7)), (-1.4, 1.4, -1.4, 1.0))
        calls.clear()
        renderer.draw(snapshot, Stereo(eye.pose, (eye, eye)), (8, 8))
        assert 3 <= len(calls) <= 35
        assert sum(calls) < 1_000_000


def test_people_pass_the_station_s_gates_both_ways_without_queueing():
    simulation, crossings = Simulation(load_world("station")), Counter()
    before = simulation.snapshot()
    for _ in range(5):
        for _ in range(round(4 / TICK)):
            simulation.step({})
        now = simulation.snapshot()
        _, then, rows = np.intersect1d(before.ids, now.ids, return_indices=True)
        old, new = before.positions[then, 0] - 13, now.positions[rows, 0] - 13
        crossings.update(np.sign(new[old * new < 0]))
        before = now
    assert min(crossings[1], crossings[-1]) > 30
    assert np.median(np.abs(new - old)[np.abs(new) < 2]) / 4 > 0.8
    assert 900 < len(now.ids) <= 1050


def test_every_kind_of_prop_has_a_size_and_a_model():
    assert set(get_args(PropKind)) == set(SIZES) == set(props.BUILDERS)


@pytest.mark.parametrize("kind", [kind for kind in SIZES if SIZES[kind].shape != "none"])
def test_what_a_walker_would_bump_into_lies_within_the_footprint(meshes, kind):
    [footprint] = footprints([Prop(kind, (0, 0), 0.0, 1.0)])
    points = meshes[kind][0].vertices["position"][meshes[kind][0].triangles.ravel()]
    low = shapely.multipoints(points[(points[:, 2] > -0.2) & (points[:, 2] < 1.5), :2])
    assert footprint.area.buffer(0.22).contains(low)
    assert low.convex_hull.area > 0.3 * footprint.area.convex_hull.area


def test_props_and_imported_models_hide_what_is_behind_them_up_to_their_height(write):
    kinds = {"kiosk": -10, "stall": -5, "sign": 0}
    tables = (f'[[prop]]\nkind = "{kind}"\nat = [5, {y}]' for kind, y in kinds.items())
    world = load_world(write("w.toml", "\n".join([SQUARE, *tables])))
    statue = Obstacle(shapely.box(4, 4, 6, 6), 3.0)
    sight = Sight(replace(world, imports=replace(world.imports, obstacles=(statue,))))
    seen = [sight.can_see(np.array([0, y, 1.6]), np.array([9, y, 1.6])) for y in (-10, -5, 0, 5)]
    assert seen == [False, True, True, False]
    assert [world.mesh.contains((5, y)) for y in (-5, 0, 1.8)] == [False, True, False]


def test_letters_have_holes_and_a_long_text_shrinks_to_its_room():
    def drawing(mesh):
        return shapely.union_all(shapely.polygons(mesh.vertices["position"][mesh.triangles, 1:]))

    eight = drawing(words("8", 0.0, 0.5, 0))
    assert len(eight.interiors) == 2
    assert eight.bounds[1::2] == pytest.approx((-0.25, 0.25), abs=0.03)
    left, _, right, _ = drawing(words("Ausgang Süd, έξοδος", 0.0, 0.5, 0, room=2.0)).bounds
    assert (left, right) == pytest.approx((-1, 1), abs=0.05)


def test_a_clock_shows_the_world_s_time():
    def reach(hour):
        [hands] = props.text_or_clock_hands("clock", "", hour)
        front = hands.vertices["position"][hands.vertices["normal"][:, 0] > 0.9]
        return (front.max(axis=0) - (0, 0, 4.3))[1:]

    assert reach(15.0) == pytest.approx((0.23, 0.36), abs=0.02)
    assert reach(18.25) == pytest.approx((0.36, 0.07), abs=0.02)


def test_the_sun_crosses_the_south_from_east_to_west():
    dawn, noon, dusk = (
        daylight(hour).sun for hour in (NAMED_HOURS["dawn"], 12, NAMED_HOURS["dusk"])
    )
    assert dawn[0] > 0.8 > -0.8 > dusk[0]
    assert noon[1] < 0
    assert np.degrees(np.arcsin(noon[2])) == pytest.approx(90 - 51 + 17.5)


def test_at_night_the_sky_is_dark_and_a_lamp_lights_the_ground(photograph, write):
    text = f'{SQUARE}\n[light]\ntime = "night"\n[[prop]]\nkind = "lamp"\nat = [0, 8]'
    text += "\nto = [1e9, 0]\ncount = 2"  # however far off another is
    world, camera = load_world(write("w.toml", text)), view((0, 0, 1.6), (0, 8, 2), 90)
    night, day = (photograph(it, camera) for it in (world, replace(world, hour=NAMED_HOURS["day"])))

    def pool(picture):
        return at(picture, camera, (-1, 7, 0))[0] / at(picture, camera, (-9, 9, 0))[0]

    assert np.median(night[:60]) < 70 and np.median(day[:60]) > 150
    assert pool(night) > 1.7 and pool(day) == pytest.approx(1, abs=0.1)
    assert at(night, camera, (0.05, 8, 3.25))[0] > 230


def test_a_room_is_as_light_at_night_but_its_windows_are_dark(photograph):
    lab, camera = replace(load_world("lab"), npcs=()), view((2, 0, 1.6), (6, 0, 1.6))
    day, night = (photograph(replace(lab, hour=NAMED_HOURS[it]), camera) for it in ("day", "night"))
    assert at(night, camera, (6, 0, 2.25)).sum() < at(day, camera, (6, 0, 2.25)).sum() / 2
    assert at(night, camera, (6, 1.35, 1.6)).sum() > 0.95 * at(day, camera, (6, 1.35, 1.6)).sum()


def test_scenery_casts_shadows_wherever_one_goes_in_a_large_world(gl, meshes, write):
    blocks = (shapely.box(x, 0, x + 4, 4).wkt for x in (-400, 400))
    tables = [SQUARE.replace("20", "500"), *(f'[[obstacle]]\narea = "{it}"' for it in blocks)]
    world = load_world(write("w.toml", "\n".join(tables)))
    renderer, snapshot = Renderer(gl, world, meshes, LOW_QUALITY), Simulation(world).snapshot()
    for x in (-400, 400):
        camera = view((x + 35, 3, 20), (x + 4, 3, 0), 20)
        picture = shoot(renderer, snapshot, camera)
        shaded, sunny = (at(picture, camera, (x + 5.4, y, 0)).sum() for y in (3, -3))
        assert shaded < 0.8 * sunny


def test_an_obstacle_is_drawn_where_it_now_is(gl, meshes, meet):
    sim, camera = meet().sim, view((0, 0, 1.6), (5, 0, 0.5))
    renderer = Renderer(gl, sim._world, meshes, LOW_QUALITY)
    bare = shoot(renderer, sim.snapshot(), camera)
    for y in (1, -2):
        sim.step(
            {}, [SetObstacle("crate", f"POLYGON ((5 {y}, 6 {y}, 6 {y + 1}, 5 {y + 1}, 5 {y}))")]
        )
        differs = changed(bare, shoot(renderer, sim.snapshot(), camera))
        assert [at(differs, camera, (5, it + 0.5, 0.7)) for it in (1, -2)] == [y == 1, y == -2]


def test_another_world_can_be_entered_after_the_window_is_resized(gl, meshes, meet, photograph):
    sim, camera = meet().sim, view((0, 0, 1.6), (5, 0, 0.5))
    renderer = Renderer(gl, sim._world, meshes, LOW_QUALITY)
    renderer.draw(sim.snapshot(), camera, (64, 64))
    resized = shoot(renderer, sim.snapshot(), camera)
    del renderer
    assert not changed(resized, photograph(sim._world, camera)).any()


def test_models_are_built_singly_and_a_bad_cache_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path))
    built = []

    def load():
        meshes = mesh_cache.MeshCache()
        meshes.prepare(["bench"], lambda *progress: built.append(progress))
        return meshes["bench"][0]

    np.testing.assert_array_equal(load().vertices, load().vertices)
    assert len(built) == 1
    [file] = tmp_path.rglob("bench")
    file.write_bytes(file.read_bytes()[:500])
    load()
    monkeypatch.setenv("PASSERBY_CACHE", str(file))
    load()
    assert len(built) == 3


def test_a_second_process_builds_what_the_cache_lacks(meshes, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path))
    monkeypatch.setattr(mesh_cache.builders, "BUILDERS", {"figure": None})
    deadline, built = time.monotonic() + 60, []
    with mesh_cache.prebuilding_meshes():
        while not list(tmp_path.rglob("figure")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    fresh = mesh_cache.load_meshes(lambda *progress: built.append(progress))
    np.testing.assert_array_equal(fresh["figure"][0].vertices, meshes["figure"][0].vertices)
    assert not built
