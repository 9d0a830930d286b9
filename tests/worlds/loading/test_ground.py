"""Ground from GeoJSON, and baked from 3D scenes."""

import json

import numpy as np
import pytest
import pyvista
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from passerby.cli.check.files import describe
from passerby.devices.desktop import Desktop
from tests.support.meetings import npc
from worlds import Simulation, WorldError, load_world
from worlds.model.sight import Sight

BLOCKS = {
    "floor": (0, 30, 0, 20, -0.2, 0),
    "wall": (9, 9.05, 0, 8, 0, 3),
    "kerb": (2, 6, 15, 19, 0, 0.15),
    "beam": (2, 6, 10, 12, 1.2, 1.5),
    "gallery": (12, 20, 0, 6, 3, 3.2),
    "stage": (24, 30, 12, 20, 0, 1),
    **{f"stair {k}": (22 + 0.4 * k, 24, 16, 20, 0, 0.2 * (k + 1)) for k in range(5)},
}
SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]]}


def hall():
    cube = pyvista.Box((0, 1, 0, 1, 0, 1)).triangulate()
    ends = np.reshape(list(BLOCKS.values()), (-1, 1, 3, 2))
    corners = np.where(cube.points > 0.5, ends[..., 1], ends[..., 0]).reshape(-1, 3)
    faces = np.vstack([cube.regular_faces + cube.n_points * k for k in range(len(BLOCKS))])
    return pyvista.PolyData.from_regular_faces(corners, faces)


def as_obj(mesh):
    lines = [f"v {x} {z} {-y}" for x, y, z in mesh.points.tolist()]
    return (
        "\n".join([*lines, *(f"f {a}/1 {b}/1 {c}/1" for a, b, c in mesh.regular_faces + 1)]) + "\n"
    )


def as_gltf(mesh, folder):
    """Half the size, under a node that doubles it."""
    corners = (mesh.points[mesh.regular_faces.ravel()][:, [0, 2, 1]] * (0.5, 0.5, -0.5)).astype(
        "<f4"
    )
    (folder / "my hall.bin").write_bytes(corners.tobytes())
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(corners), "type": "VEC3"}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "scale": [2, 2, 2]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor],
            "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes}],
            "buffers": [{"uri": "my%20hall.bin", "byteLength": corners.nbytes}],
        }
    )


@pytest.fixture
def load(write):
    return lambda file, more="": load_world(write("w.toml", f'[ground]\nfile = "{file}"\n{more}'))


@pytest.mark.parametrize("kind", ["obj", "OBJ as saved in Germany", "gltf", "stl", "ply in mm"])
def test_a_hall_is_baked_from_every_format(load, write, tmp_path, kind):
    file, mesh = f"hall.{kind.split()[0]}", hall()
    if kind == "obj":
        write(file, as_obj(mesh))
    elif kind == "gltf":
        write(file, as_gltf(mesh, tmp_path))
    elif "OBJ" in kind:
        write(file, as_obj(mesh).replace(".", ",").replace("\n", " \r\n").encode("utf-8-sig"))
    else:
        mesh.scale(1000 if "mm" in kind else 1).save(tmp_path / file)
    world = load(file, "scale = 0.001" * ("mm" in kind))
    spots = [(1, 1), (4, 17), (16, 3), (22.6, 18), (27, 15)]
    assert world.ground.heights(spots) == pytest.approx([0, 0.15, 0, 0.4, 1], abs=0.01)
    assert world.ground.height((4, 11)) == 1.5 and not world.mesh.contains((9.02, 4))
    assert world.mesh.area.area == pytest.approx(600, abs=6)
    assert world.mesh.path((27, 11), (27, 13), 0.2)[:, 0].min() < 22.8
    [left_out] = world.terrain.left_out
    assert "at a height of 3.2 to 3.2 m" in left_out


def test_settings_decide_what_is_climbed_and_which_floor_is_used(load, write):
    write("hall.obj", as_obj(hall()))
    assert load("hall.obj", "floor = 3").ground.height((16, 3)) == pytest.approx(3.2)
    assert load("hall.obj", "head_room = 1").ground.height((4, 11)) == 0
    assert "cut off" in describe(
        str(write("w.toml", '[ground]\nfile = "hall.obj"\nstep = 0.1\nslope = 20'))
    )
    write("ramp.obj", "v 0 0 0\nv 9 5.2 0\nv 9 5.2 -9\nv 0 0 -9\nf 1 2 3 4\n")
    assert load("ramp.obj", "slope = 32").ground.height((4.5, 4)) == pytest.approx(2.6, abs=0.05)
    with pytest.raises(WorldError, match="nowhere in it can be walked on"):
        load("ramp.obj", "slope = 28")


def test_people_and_the_user_follow_the_ground_and_walls_hide(load, write):
    write("hall.obj", as_obj(hall()))
    world = load(
        "hall.obj", f"[user]\nat = [20, 18]\nfacing = 0\n{npc(at=(18, 18), goal=(28, 14))}"
    )
    sim, desktop, heights = Simulation(world), Desktop(world), []
    desktop.held.add("forward")
    for _ in range(1200):
        sim.step({})
        heights.append((sim.npc("ada").position[2], desktop.frames(1 / 90, 1)[0].head.position[2]))
    assert heights[-1] == pytest.approx((1, 2.62), abs=0.01)
    assert np.abs(np.diff(heights, axis=0)).max() < 0.02
    sight = Sight(world)
    assert not sight.can_see(np.array([7, 4, 1.6]), np.array([11, 4, 1.6]))
    assert sight.can_see(np.array([27, 9, 1.6]), np.array([27, 15, 2.6]))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("a.obj", "hello", "no triangles"),
        ("a.obj", "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 77\n", "Export"),
        ("a.obj", "v 0 0 0\nv 9e4 0 0\nv 0 0 9e4\nf 1 2 3\n", "set its scale"),
        ("a.stl", b"\0" * 90, "no triangles"),
        ("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\n", "no triangles"),
        ("a.glb", b"glTF\2\0", "cut short"),
        ("a.gltf", '{"buffers": [{"uri": "../b.bin"}]}', "outside its own folder"),
        ("a.gltf", '{"buffers": [{"uri": "b.bin"}]}', 'needs "b.bin": no such file'),
        ("a.fbx", "", "Export it as one of"),
        ("a.geojson", '{"type": "LineString", "coordinates": []}', "no Polygon"),
        ("a.geojson", '{"type":\n}', "line 2: not valid JSON"),
        ("a.geojson", '{"type": "Polygon", "coordinates": [[1, 2]]}', "rings of at least four"),
        pytest.param("a.geojson", '{"geometry":' * 9999 + "1" + "}" * 9999, "nests", id="deep"),
    ],
)
def test_faults_are_named(load, write, file, content, cause):
    write(file, content)
    with pytest.raises(WorldError, match=rf"w\.toml: ground: {file}: .*{cause}"):
        load(file)


def test_geojson_is_read_in_metres_or_degrees(load, write):
    features = [{"type": "Feature", "geometry": it} for it in (SQUARE, {"type": "Point"}, None)]
    write(
        "a.geojson",
        json.dumps({"type": "FeatureCollection", "features": features}).encode("utf-8-sig"),
    )
    assert load("a.geojson").mesh.area.equals(shapely.box(0, 0, 9, 9))
    write("b.json", shapely.to_geojson(shapely.box(6.4, 44.9995, 6.401, 45.0005)))
    # At 45 degrees, tables give 78,847 m for a degree of longitude and 111,132 m of latitude.
    assert load("b.json").mesh.area.bounds == pytest.approx((0, 0, 78.847, 111.132), abs=0.002)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.geojson", json.dumps(SQUARE)),
        ("a.obj", "v 0 0 0\nv 9 0 0\nv 9 1 -9\nv 0 1 -9\nf 1 2 3 4\n"),
    ],
)
@given(st.floats(0, 1), st.integers(0, 4), st.text('019e.,[]{}"-/ \n', max_size=3))
def test_damaged_files_load_or_are_refused(load, write, file, text, where, cut, insert):
    at = int(where * len(text))
    write(file, text[:at] + insert + text[at + cut :])
    try:
        assert load(file).mesh.area.area > 0
    except WorldError as refusal:
        assert "w.toml" in str(refusal)


def test_the_plan_shows_islands_and_goals(write, tmp_path):
    islands = "MULTIPOLYGON (((0 0, 20 0, 20 9, 0 9, 0 0)), ((22 0, 26 0, 26 9, 22 9, 22 0)))"
    world = write("w.toml", f'[ground]\narea = "{islands}"\n[[goal]]\nat = [24, 5]')
    assert "within 4.0 by 9.0 m, with goal 1" in describe(str(world), tmp_path / "plan.png")
    plan = np.array(Image.open(tmp_path / "plan.png"), int)[:-60]
    pink, gold = (
        np.argwhere(np.abs(plan - it).max(axis=2) < 8) for it in ((240, 163, 154), (217, 131, 26))
    )
    assert pink[:, 1].min() > 0.75 * plan.shape[1] and len(pink) > 20_000
    assert pink[:, 1].min() < gold[:, 1].mean() < pink[:, 1].max()


@pytest.mark.parametrize(
    "name",
    [
        "areas/Geometrie_verwinkelt_v1.wkt",
        "areas/BUW.wkt",
        "levels/dungeon.obj",
        "levels/undulating.obj",
    ],
)
def test_people_walk_about_real_places(load, outside_data, name):
    world = load((outside_data / name).as_posix(), "[crowd]\ncount = 20")
    sim = Simulation(world)
    start = sim.snapshot().positions
    for _ in range(900):
        sim.step({})
    now = sim.snapshot().positions
    assert np.median(np.linalg.norm(now - start, axis=1)) > 4
    assert shapely.contains_xy(world.mesh.area, *now[:, :2].T).all()
    if world.terrain.scene is not None:  # VTK judges how far their feet are from the scene
        corners = world.terrain.scene.reshape(-1, 3)
        scene = pyvista.PolyData.from_regular_faces(corners, np.arange(len(corners)).reshape(-1, 3))
        _, nearest = scene.find_closest_cell(now, return_closest_point=True)
        assert np.linalg.norm(nearest - now, axis=1).max() < 0.25
