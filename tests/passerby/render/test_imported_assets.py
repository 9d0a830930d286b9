"""What imported characters and models look like, pixel by pixel."""

from dataclasses import replace

import numpy as np
import pytest

from npc.animation.face import MOUTH
from passerby.render.gl.programs import Programs
from passerby.render.people.shader_attributes import BoneTexture
from passerby.render.quality import LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera, Stereo
from tests.support.meetings import SQUARE, npc
from tests.support.rigs import board, figure
from worlds import Pose, Simulation, load_world

SIZE = (240, 180)
HUES = {"red": 0, "green": 1, "blue": 2}
BOARDS = {
    "masked": board(alphaMode="MASK"),
    "glass": board(
        alphaMode="BLEND",
        doubleSided=True,
        pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 0.5]},
    ),
}


def load_scene(gl, meshes, folder, text, eyes=1):
    (folder / "figure.glb").write_bytes(figure(unit=0.01).glb())
    for name, file in BOARDS.items():
        (folder / f"{name}.glb").write_bytes(file.glb())
    (folder / "w.toml").write_text(text)
    world = load_world(folder / "w.toml")
    return Renderer(gl, world, meshes, LOW_QUALITY, eyes), Simulation(world).snapshot()


@pytest.fixture(scope="module")
def scene(gl, meshes, tmp_path_factory):
    """In stereo, with both eyes in one place unless a test parts them."""
    tables = [SQUARE, '[[character]]\nfile = "figure.glb"', npc(), 'character = "figure"']
    for name, y in (("masked", 8), ("glass", -8)):
        tables.append(f'[[model]]\nfile = "{name}.glb"\nat = [3, {y}]\nfacing = 180')
    return load_scene(gl, meshes, tmp_path_factory.mktemp("scene"), "\n".join(tables), eyes=2)


def view(eyes, target):
    return Camera.for_screen(Pose.looking(eyes, target), SIZE, 45)


def shoot(renderer, snapshot, left, right=None):
    renderer.draw(snapshot, Stereo(left.pose, (left, right or left)), SIZE)
    assert renderer.gl.error == "GL_NO_ERROR"
    return np.split(np.array(renderer.picture(), int), 2, axis=1)


def of_hue(picture, hue):
    return picture[..., HUES[hue]] > 3 * np.delete(picture, HUES[hue], axis=-1).max(axis=-1) + 20


def where(picture, hue):
    return np.argwhere(of_hue(picture, hue)).mean(axis=0)[::-1]


def at(picture, camera, point):
    x, y = camera.on_screen(np.array(point, float), SIZE)
    return picture[int(y), int(x)]


def test_a_character_faces_us_with_its_arms_down_in_each_eye(scene):
    cameras = [view((0, y, 1), (3, y, 1)) for y in (0.3, -0.3)]
    for camera, picture in zip(cameras, shoot(*scene, *cameras), strict=True):
        for hue, point in (
            ("red", (3, -0.27, 0.85)),
            ("blue", (3, 0.27, 0.85)),
            ("green", (2.9, 0, 1.58)),
        ):
            assert where(picture, hue) == pytest.approx(
                camera.on_screen(np.array(point), SIZE), abs=9
            )


def test_its_morph_target_follows_the_mouth(scene):
    (renderer, snapshot), camera = scene, view((2, 0, 1.55), (3, 0, 1.55))
    heights = []
    for opening in (0, 1):
        faces = np.zeros_like(snapshot.postures.faces)
        faces[:, MOUTH] = opening
        posed = replace(snapshot, postures=snapshot.postures._replace(faces=faces))
        heights.append(where(shoot(renderer, posed, camera)[0], "green")[1])
    assert 15 < heights[1] - heights[0] < 26


def test_characters_and_models_cast_shadows(scene):
    renderer, snapshot = scene
    camera = view((2, 0, 7), (3, 0, 0))
    gone = replace(snapshot, positions=snapshot.positions + (0, 30, 0))
    darker = (shoot(renderer, gone, camera)[0] - shoot(renderer, snapshot, camera)[0]).min(2) > 25
    x, y = camera.on_screen(np.array([3.0, 0, 0]), SIZE)
    assert (np.linalg.norm(np.argwhere(darker) - (y, x), axis=1) > 25).sum() > 20
    beside, clear = (shoot(renderer, gone, view((3, y, 7), (3.01, y, 0)))[0] for y in (8, 4))
    assert (beside.sum(2) < 0.8 * np.median(beside.sum(2))).sum() > 300 + (
        clear.sum(2) < 0.8 * np.median(clear.sum(2))
    ).sum()


def test_a_picture_is_the_right_way_round_with_its_hole_and_no_back(scene):
    front, back = view((0, 8, 1), (3, 8, 1)), view((6, 8, 1), (3, 8, 1))
    seen, from_behind = shoot(*scene, front, back)
    for hue, (y, z) in {"red": (8.5, 1.5), "green": (7.5, 1.5), "blue": (8.5, 0.5)}.items():
        assert of_hue(at(seen, front, (3, y, z)), hue)
        assert not of_hue(from_behind, hue).any()
    assert at(seen, front, (3, 7.5, 0.3)) == pytest.approx(at(seen, front, (3, 6.7, 0.3)), abs=25)


def test_glass_tints_what_is_behind_it_from_both_sides(scene):
    cameras = view((0, -8, 1), (3, -8, 1)), view((6, -8, 1), (3, -8, 1))
    for camera, picture in zip(cameras, shoot(*scene, *cameras), strict=True):
        through, beside = (at(picture, camera, (3, y, 1.9)) for y in (-8, -9.3))
        assert through[0] > through[1] + 40 and through[2] == pytest.approx(beside[2] / 2, abs=25)


def test_a_ground_scene_keeps_its_colours_at_map_coordinates(gl, meshes, write, tmp_path):
    corners = "".join(
        f"v {500_000 + x} 0 {-5e6 - y}\n" for x, y in ((0, 0), (9, 0), (9, 9), (0, 9))
    )
    write("site.obj", f"mtllib site.mtl\n{corners}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n")
    write("site.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n")
    renderer, snapshot = load_scene(gl, meshes, tmp_path, '[ground]\nfile = "site.obj"')
    middle = np.array([500_004.5, 5_000_004.5, 0])
    renderer.draw(snapshot, camera := view(middle + (-1, 0, 4), middle), SIZE)
    picture = np.array(renderer.picture(), int)
    assert of_hue(at(picture, camera, middle + (0, -0.1, 0)), "red")
    assert of_hue(at(picture, camera, middle + (0, 0.1, 0)), "blue")


def test_far_people_keep_their_own_poses_as_others_leave_the_view(gl, meshes, tmp_path):
    crowd = "[crowd]\ncount = 40\ncharacters = { figure = 1 }"
    text = f'{SQUARE}\n[[character]]\nfile = "figure.glb"\n{crowd}'
    renderer, start = load_scene(gl, meshes, tmp_path, text)
    sim = Simulation(load_world(tmp_path / "w.toml"))
    for _ in range(90):
        sim.step({})
    wide, narrow = view((0, 0, 60), (0.1, 0, 0)), view((-19, 0, 4), (0, 8, 0))
    pictures = []
    for before in (sim.snapshot(), start):  # whose poses can be kept, and whose cannot
        renderer.draw(before, wide, SIZE)
        renderer.draw(sim.snapshot(), narrow, SIZE)
        pictures.append(np.array(renderer.picture(), int))
    assert of_hue(pictures[0], "red").any() and np.array_equal(*pictures)


def test_the_farthest_are_left_out_when_the_bone_texture_is_full(gl, meshes, tmp_path, monkeypatch):
    pair = [npc(at=(3, 1)), 'character = "figure"', npc("ben", at=(4, -1)), 'character = "figure"']
    text = "\n".join([SQUARE, '[[character]]\nfile = "figure.glb"', *pair])
    renderer, snapshot = load_scene(gl, meshes, tmp_path, text, eyes=2)

    def sides_with_someone():
        picture, _ = shoot(renderer, snapshot, view((0, 0, 1), (3, 0, 1)))
        return [of_hue(half, "red").any() for half in np.hsplit(picture, 2)]

    assert sides_with_someone() == [True, True]
    monkeypatch.setattr(BoneTexture, "room", 1)
    assert sides_with_someone() == [True, False]


def test_a_world_that_brings_nothing_compiles_nothing_for_it(gl, meshes, tmp_path, monkeypatch):
    compiled, load = [], Programs.load

    def noted(programs, vertex, *rest):
        compiled.append(vertex)
        return load(programs, vertex, *rest)

    monkeypatch.setattr(Programs, "load", noted)
    renderer, snapshot = load_scene(gl, meshes, tmp_path, f"{SQUARE}\n{npc()}")
    renderer.draw(snapshot, view((0, 0, 1), (3, 0, 1)), SIZE)
    assert "people" in compiled and "imported" not in compiled
