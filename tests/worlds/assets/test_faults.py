"""Models and clips that are damaged, oversized or hostile are refused with the cause."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby.cli.check.files import describe
from tests.support.model_files import RED_MTL, SIGN_OBJ, SWAY_BVH, model, with_torch
from tests.support.rigs import QUARTERS, board, figure, png
from worlds import WorldError


@pytest.mark.parametrize(
    "name",
    [
        "../{}",
        "..\\{}",
        "%2e%2e%2f{}",
        "sub/../../{}",
        "{root}/{}",
        "file://{root}/{}",
        "link/{}",
        "{}",
    ],
)
def test_a_model_reads_nothing_outside_its_folder(write, tmp_path, name):
    (inside := tmp_path / "in" / "sub").mkdir(parents=True)
    file = board()
    for secret, content in {"s.bin": file.data, "s.png": png(QUARTERS), "s.mtl": RED_MTL}.items():
        write(secret, content)
        try:
            if name == "{}":
                (inside.parent / secret).symlink_to(tmp_path / secret)
            elif not (inside.parent / "link").exists():
                (inside.parent / "link").symlink_to(tmp_path, True)
        except OSError:
            pytest.skip("needs symbolic links")

    def to(secret):
        return name.format(secret, root=tmp_path.as_posix())

    buffer = write("in/a.gltf", file.text(to("s.bin")))
    file.json["images"] = [{"uri": to("s.png")}]
    for path in (buffer, write("in/b.gltf", file.text())):
        with pytest.raises(WorldError, match="outside its own folder"):
            model(path)
    assert not model(write("in/a.obj", SIGN_OBJ.replace("my sign.mtl", to("s.mtl")))).has_colours
    write("in/my sign.mtl", f"{RED_MTL}map_Kd {to('s.png')}")
    sign = model(write("in/b.obj", SIGN_OBJ))
    assert sign.submeshes[0].material.texture is None and to("s.png")[:70] in sign.notes[0]


def changed(file, **entries):
    file.json |= entries
    return file.glb()


def claiming(count):
    file = board()
    file.json["accessors"][0] = {"componentType": 5126, "type": "VEC3", "count": count}
    return file.glb()


def with_texture(content):
    file = board()
    return changed(file, images=[{"bufferView": file.view(content)}])


REFUSALS = [
    ("a.glb", figure().glb()[:3000], "cut short, at 3,000 of"),
    ("a.gltf", figure().text()[:3000], "cut short"),
    ("a.bvh", SWAY_BVH[:-40], "numbers for .* channels.*cut short"),
    ("a.bvh", SWAY_BVH.replace("Frames: 4", "Frames: 9"), "at 4 of 9 frames"),
    ("a.bvh", SWAY_BVH.replace("Frames: 4", "Frames: 999999999"), "frames are over the limit"),
    ("a.bvh", "HIERARCHY\n" + "JOINT a\n{\n" * 300 + SWAY_BVH, "levels of joints are over"),
    ("a.fbx", "", "FBX files are not read.*Blender"),
    ("a.glb", "Kaydara FBX Binary", "FBX file under another name"),
    ("a.vrm", board().glb(), "no skin"),
    ("a.glb", claiming(10**9), "triangles are over the limit"),
    ("a.glb", with_texture(png(np.zeros((1, 9000)))), "over the limit of 8,192 pixels"),
    ("a.glb", with_texture(png(QUARTERS)[:45]), "picture numbered 0 is damaged"),
    (
        "a.glb",
        changed(board(), extensionsRequired=["KHR_draco_mesh_compression"]),
        "Draco.*Blender",
    ),
    ("a.glb", changed(board(), nodes=[{"mesh": 0, "children": [0]}]), "its own ancestor"),
    ("a.gltf", '{"extras":' + "[" * 99_999, "not glTF"),
    ("a.gltf", '{"asset": {"version": "1.0"}, "nodes": {}}', "Export it as glTF 2.0"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=[it[2] for it in REFUSALS])
def test_check_refuses_with_the_cause(write, name, content, cause):
    with pytest.raises(WorldError, match=f"{name}: .*{cause}"):
        describe(str(write(name, content)))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("fox/Fox.gltf", "all fours"),
        ("RiggedSimple.glb", "it has 2 bones"),
        ("vrm/VRMC_vrm_expressions_isBinary_Overrides.vrm", "no skin"),
    ],
)
def test_real_files_that_are_no_humanoids_can_only_be_scenery(outside_data, name, cause):
    with pytest.raises(WorldError, match=cause):
        describe(str(outside_data / "characters" / name))
    assert len(model(outside_data / "characters" / name).corners())


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from leaves(value[key], (*path, key))


ODD = [-2, -1, 0, 1, 2, 7, 10**6, 2**70, 0.5, 1e300, "", "VEC4", None, [], [0, 0, 0], {}]
TEXTS = {"figure.gltf": with_torch()[0].text(), "board.gltf": board(alphaMode="BLEND").text()}


@pytest.mark.parametrize("name", TEXTS)
@given(data=st.data())
def test_a_gltf_with_a_value_changed_is_read_or_refused(write, name, data):
    holder = written = json.loads(TEXTS[name])
    *path, key = data.draw(st.sampled_from(list(leaves(written))))
    for step in path:
        holder = holder[step]
    holder[key] = data.draw(st.sampled_from(ODD))
    file = write(name, json.dumps(written))
    try:
        assert "triangles" in describe(str(file)) if "figure" in name else model(file).submeshes
    except WorldError as refusal:
        assert name in str(refusal)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.bvh", SWAY_BVH), ("a.obj", SIGN_OBJ), ("my sign.mtl", RED_MTL + "map_Kd -s 2 a.png")],
    ids=["bvh", "obj", "mtl"],
)
@given(st.floats(0, 1), st.integers(0, 9), st.text("019e.,{}-/ \nnaif", max_size=4))
def test_damaged_text_is_read_or_refused(write, name, text, where, cut, insert):
    at, sign = int(where * len(text)), write("a.obj", SIGN_OBJ)
    file = write(name, text[:at] + insert + text[at + cut :])
    try:
        assert (
            "a clip" in describe(str(file))
            if name == "a.bvh"
            else np.isfinite(model(sign).corners()).all()
        )
    except WorldError as refusal:
        assert str(refusal).endswith(".")
