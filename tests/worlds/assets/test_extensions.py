"""glTF's optional parts, and BVH's two kinds of position channel, give the right result."""

import re

import numpy as np
import pytest

from passerby.cli.check.files import describe
from tests.support.model_files import SWAY_BVH, model, with_torch
from tests.support.rigs import Gltf, board, figure
from worlds import WorldError, load_world
from worlds.assets.bvh import read_bvh
from worlds.assets.gltf.characters import read_character
from worlds.assets.model import count_triangles, positions
from worlds.assets.readers import open_gltf, read_animations
from worlds.model.sight import Sight

YARD = '[ground]\narea = "POLYGON ((-20 -20, 20 -20, 20 20, -20 20, -20 -20))"\n'
HIDDEN = {"KHR_node_visibility": {"visible": False}}
GLASS = {"KHR_materials_transmission": {"transmissionFactor": 1}}


def instancing(file, **attributes):
    named = {name: file.add(rows) for name, rows in attributes.items()}
    return {"EXT_mesh_gpu_instancing": {"attributes": named}}


def test_instances_lie_within_their_node(write):
    file, half = board(), np.sqrt(0.5)
    file.json["nodes"][0] |= {
        "translation": [100, 0, 0],
        "extensions": instancing(
            file,
            TRANSLATION=[(5, 0, 0), (10, 0, 0), (15, 0, 0)],
            ROTATION=[(0, 0, 0, 1), (0, half, 0, half), (0, 0, 0, 1)],
            SCALE=[(1, 1, 1), (1, 2, 1), (-1, 1, 1)],
        ),
    }
    corners = model(write("a.glb", file.glb())).corners().reshape(3, 6, 3)
    assert corners.min(axis=1) == pytest.approx(np.array([(104, 0, 0), (110, -1, 0), (114, 0, 0)]))
    assert corners.max(axis=1) == pytest.approx(np.array([(106, 0, 2), (110, 1, 4), (116, 0, 2)]))
    mirrored = corners[2]
    assert np.cross(mirrored[1] - mirrored[0], mirrored[2] - mirrored[0])[1] < 0


def test_instances_count_toward_the_limit(write):
    file = board()
    file.json["nodes"][0]["extensions"] = instancing(file, SCALE=[(1, 1, 1)])
    file.json["accessors"][-1] = {"count": 1_000_001, "type": "VEC3", "componentType": 5126}
    with pytest.raises(WorldError, match="triangles"):
        model(write("a.glb", file.glb()))


def test_a_nodes_weights_overrule_its_meshs(write):
    file = board()
    [mesh] = file.json["meshes"]
    mesh["primitives"][0]["targets"] = [{"POSITION": file.add([(0, 0, 0)] * 2 + [(0, 2, 0)] * 2)}]
    mesh["weights"] = [0.5]
    file.json["nodes"] = [{"mesh": 0, "weights": [1]}, {"mesh": 0}, {"mesh": 0, "weights": [0]}]
    heights = model(write("a.glb", file.glb())).corners().reshape(3, 6, 3)[..., 2].max(axis=1)
    assert heights.tolist() == [4, 3, 2]


def test_a_hidden_node_hides_its_children(write):
    file = board()
    file.json["nodes"] = [{"mesh": 0}, {"extensions": HIDDEN, "children": [2]}, {"mesh": 0}]
    file.json["extensionsRequired"] = list(HIDDEN)
    assert count_triangles(model(write("a.glb", file.glb())).submeshes) == 2


@pytest.mark.parametrize("copies", [0, 3])
def test_a_character_has_its_instances_and_not_what_is_hidden(write, copies):
    file, body = with_torch()
    many = instancing(file, TRANSLATION=np.eye(3) / 50)
    file.json["nodes"][-1]["extensions"] = many if copies else HIDDEN
    document = open_gltf(write("a.glb", file.glb()), "character")
    character = read_character(document, {}, holding=["Torch"] * bool(copies))
    assert count_triangles(character.submeshes) == body + copies


@pytest.mark.parametrize("extensions", [{}, GLASS])
@pytest.mark.parametrize("as_ground", [False, True])
def test_glass_stops_walkers_and_hides_nobody(write, extensions, as_ground):
    file = board(pbrMetallicRoughness={}, extensions=extensions)
    floor = file.add([(-9, 0, 9), (9, 0, 9), (9, 0, -9), (-9, 0, -9)])
    file.json["meshes"][0]["primitives"].append({"attributes": {"POSITION": floor}, "mode": 6})
    write("a.glb", file.glb())
    tables = '[ground]\nfile = "a.glb"' if as_ground else f'{YARD}[[model]]\nfile = "a.glb"'
    world = load_world(write("w.toml", tables))
    assert len(world.mesh.path((0, -3), (0, 3), 0.2)) > 2
    assert Sight(world).can_see(np.array([0, -3, 1.6]), np.array([0, 3, 1.6])) == bool(extensions)


def test_glass_is_blended_where_its_picture_says(write):
    [plain] = model(write("a.glb", board(extensions=GLASS).glb())).submeshes
    assert plain.material.blended and plain.vertices["colour"][:, 3] == pytest.approx(0.2)
    masked = {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}
    file = board(pbrMetallicRoughness={}, extensions={"KHR_materials_transmission": masked})
    [submesh] = model(write("a.glb", file.glb())).submeshes
    assert submesh.material.blended and submesh.vertices["uv"].any()
    assert submesh.material.texture.pixels[0, :, 3] == pytest.approx([51, 255], abs=1)


def test_emission_has_its_strength(write):
    stronger = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    file = board(emissiveFactor=[0.1, 0, 0.2], extensions=stronger)
    assert model(write("a.glb", file.glb())).submeshes[0].material.glow == (0.4, 0, 0.8)


def test_an_animation_may_point_at_its_nodes(write):
    file = Gltf(nodes=[{}])
    curve = {"input": file.add([0, 2]), "output": file.add([(0, 0, 0), (4, 0, 0)])}
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}
    channel = {"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}
    file.json["animations"] = [{"samplers": [curve], "channels": [channel]}]
    [animation] = read_animations(write("a.glb", file.glb())).animations
    assert animation.local(0, np.array([1.0]))[0, 0, 3] == 2


def test_what_is_not_read_is_named(write, caplog):
    file, person = board(), figure()
    file.json["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    file.json["extensionsUsed"] = ["KHR_texture_basisu", "CESIUM_RTC", "KHR_xmp_json_ld"]
    person.json["extensionsUsed"] = ["ACME_hair"]
    said = describe(str(write("a.glb", file.glb()))) + describe(str(write("b.glb", person.glb())))
    caplog.clear()
    tables = '[[model]]\nfile = "a.glb"\n[[character]]\nfile = "b.glb"'
    world = load_world(write("w.toml", YARD + tables))
    for text in (said, caplog.text):
        assert set(re.findall(r"[A-Z]+_\w+", text)) == {
            "KHR_texture_basisu",
            "CESIUM_RTC",
            "ACME_hair",
        }
    assert np.ptp(positions(world.imports.placements[0].model.submeshes)[:, 2]) == 2


def test_a_clips_keys_that_cannot_apply_are_warned_of(write, caplog):
    write("a.bvh", SWAY_BVH)
    load_world(write("w.toml", f'{YARD}[[clip]]\nfile = "a.bvh"\nend = 120'))
    assert "clip 1, end: this has no effect" in caplog.text


def with_six_channels(share, wobble):
    """SWAY_BVH, with position channels on every joint that hold this share of its offset."""
    head, motion = SWAY_BVH.split("Frame Time: 0.1\n")
    offsets = np.array([line.split() for line in re.findall(r"OFFSET (.*)", head)], float)
    rows = []
    for line in motion.splitlines():
        values = np.array(line.split(), float).reshape(-1, 3)
        places = np.vstack([values[0], share * offsets[1:] + wobble])
        rows.append(" ".join(map(str, np.hstack([places, values[1:]]).ravel())))
    head = head.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    return f"{head}Frame Time: 0.1\n" + "\n".join(rows)


@pytest.mark.parametrize(("share", "wobble"), [(1, 0), (0, 0), (0, 0.001)])
def test_position_channels_may_repeat_the_offsets_or_add_to_them(share, wobble):
    def joints(text):
        rig, [animation], _ = read_bvh(text.encode(), "a")
        return animation.placed(rig, range(len(rig.names)), np.array([0.0, 0.25]))

    assert joints(with_six_channels(share, wobble)) == pytest.approx(joints(SWAY_BVH), abs=0.02)
