import numpy as np

from passerby.render import models as model_cache
from passerby.render.camera import Camera
from passerby.render.renderer import Renderer
from worlds import Pose, SetObstacle, Simulation, load_world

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


def test_the_park_has_sky_grass_paths_and_trees(gl, models):
    world = load_world("park", count=0)
    camera = view((-14, -1, 1.6), (0, 3, 1.6), 80)
    picture = shoot(Renderer(gl, world, models), Simulation(world).snapshot(), camera)
    red, green, blue = at(picture, camera, (-10, 3, 0))
    assert green > 1.2 * max(red, blue)
    assert np.ptp(at(picture, camera, (-10, -0.5, 0))) < 45
    red, green, blue = at(picture, camera, (-7.4, 7.4, 3.8))
    assert red > 1.1 * green
    assert (picture[:40, :, 2] > 200).mean() > 0.3


def test_an_obstacle_is_drawn_where_it_now_is(gl, models, meet):
    sim, camera = meet().sim, view((0, 0, 1.6), (5, 0, 0.5))
    renderer = Renderer(gl, sim._world, models)
    bare = shoot(renderer, sim.snapshot(), camera)
    for y in (1, -2):
        sim.step(
            {}, [SetObstacle("crate", f"POLYGON ((5 {y}, 6 {y}, 6 {y + 1}, 5 {y + 1}, 5 {y}))")]
        )
        differs = changed(bare, shoot(renderer, sim.snapshot(), camera))
        assert [at(differs, camera, (5, it + 0.5, 0.7)) for it in (1, -2)] == [y == 1, y == -2]


def test_models_are_built_singly_and_a_bad_cache_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path))
    built = []

    def load():
        models = model_cache.Models()
        models.prepare(["bench"], lambda *progress: built.append(progress))
        return models["bench"][0]

    np.testing.assert_array_equal(load().vertices, load().vertices)
    assert len(built) == 1
    [file] = tmp_path.glob("*/*")
    file.write_bytes(file.read_bytes()[:500])
    load()
    monkeypatch.setenv("PASSERBY_CACHE", str(file))
    load()
    assert len(built) == 3
