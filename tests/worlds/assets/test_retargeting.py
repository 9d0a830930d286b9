"""Recognising other people's rigs, and retargeting both ways."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from npc.body.pose import at_rest, pose
from npc.body.skeleton import BONES, INDEX
from passerby_base.vectors import unit
from tests.support.meetings import SQUARE, npc
from tests.support.rigs import (
    BACKWARD,
    SCHEMES,
    Y_UP,
    Z_UP,
    bvh,
    figure,
    joints_of,
    matrices_of,
    names_of,
    skeleton,
)
from worlds import Simulation, load_world
from worlds.assets.bvh import read_bvh
from worlds.assets.gltf.animations import read_gltf_animations
from worlds.assets.gltf.characters import read_character
from worlds.assets.gltf.document import Document
from worlds.assets.limits import ModelError
from worlds.assets.lod import levels_of_detail
from worlds.assets.model import count_triangles
from worlds.assets.model_folder import ModelFolder
from worlds.assets.readers import open_gltf, read_animations
from worlds.assets.retargeting.bone_mapping import match_bones
from worlds.assets.retargeting.clip_retargeting import match_source_rig, retarget
from worlds.assets.retargeting.retargeter import SLOT

LIMBS = [
    (side + a, side + b)
    for side in ("Left", "Right")
    for a, b in [
        ("UpperArm", "LowerArm"),
        ("LowerArm", "Hand"),
        ("UpperLeg", "LowerLeg"),
        ("LowerLeg", "Foot"),
    ]
]
FIRST = np.zeros(1, np.int64)
AHEAD = np.array([[9.0, 0.0, 1.6]])


def opened(file):
    return Document(file.glb(), ModelFolder(Path(__file__).parent))


def clip(source, **keys):
    animated = (
        read_bvh(source.encode(), "it")
        if isinstance(source, str)
        else read_gltf_animations(opened(source))
    )
    return retarget(match_source_rig(animated, {}), animated.animations[0], "it", **keys)


def skinned(character, ours):
    """Its vertices, and where they lie when our skeleton is posed so."""
    [matrices] = character.retargeter.pose(ours[None].astype(np.float32), AHEAD)
    vertices = np.concatenate([submesh.vertices for submesh in character.submeshes])
    mixed = np.einsum("vk,vkij->vij", vertices["weights"], matrices[vertices["joints"]])
    return vertices, np.einsum("vij,vj->vi", mixed[..., :3], vertices["position"]) + mixed[..., 3]


def centre_of(colour, vertices, points):
    return points[(vertices["colour"][:, :3] == colour).all(axis=1)].mean(axis=0)


def idle():
    return pose(at_rest(1), FIRST)[0]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_bones_are_known_by_the_names_of_each_program(scheme):
    character = read_character(opened(figure(scheme, eyes=True)), {})
    assert (character.how, character.bones) == ("their names", names_of(scheme))


@pytest.mark.parametrize("axes", [Y_UP, Z_UP, BACKWARD], ids=["y up", "z up", "facing -z"])
@pytest.mark.parametrize("legs", [1.0, 0.4])
def test_nameless_bones_are_known_by_the_skeletons_shape(axes, legs):
    character = read_character(opened(figure(None, axes, legs=legs)), {})
    assert character.how == "the skeleton's shape"
    assert character.bones == {name: f"node {k}" for k, name in enumerate(skeleton())}


def test_rigifys_controls_are_passed_over_and_its_stray_bones_follow():
    file = figure("rigify")
    nodes, [skin] = file.json["nodes"], file.json["skins"]
    for name, place in {
        "head": [0, 1.6, 0],
        "ORG-spine.006": [0, 1.6, 0],
        "eye.L": [0, 1.7, 0.4],
    }.items():
        skin["joints"].append(len(nodes))
        nodes.append({"name": name, "translation": place})
    inverses = opened(file).floats(skin["inverseBindMatrices"], 16)
    skin["inverseBindMatrices"] = file.add([*inverses, *[np.eye(4).ravel()] * 3])
    file.json["meshes"].append(
        {"primitives": [{"attributes": {"POSITION": file.add(np.eye(3) / 9)}}]}
    )
    nodes[-2]["mesh"] = 1
    character = read_character(opened(file), {})
    assert character.bones == {k: it for k, it in names_of("rigify").items() if "Eye" not in k}
    assert character.submeshes[0].vertices["joints"][:, 0].tolist().count(SLOT["Head"]) == 16 + 3


def test_a_bone_map_overrules_names_and_says_what_it_cannot_find():
    file = figure()
    file.json["nodes"][3]["name"] = "Genick"
    mapped = read_character(opened(file), {"neck": "genick", "chest": "Spine", "Spine": "Spine2"})
    assert (mapped.bones["Neck"], mapped.bones["Chest"]) == ("Genick", "mixamorig:Spine")
    for bone_map, cause in [
        ({"Nek": "Genick"}, 'no bone of ours "Nek"'),
        ({"Neck": "Genik"}, 'no bone "Genik". Did you mean "Genick"'),
        ({"Neck": "Genick", "Head": "Genick"}, "given twice"),
        (
            {"LeftHand": "LeftArm", "LeftUpperArm": "LeftShoulder", "LeftLowerArm": "LeftFoot"},
            "bone map",
        ),
    ]:
        with pytest.raises(ModelError, match=cause):
            read_character(opened(file), bone_map)


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_is_taken_at_its_word(version):
    file = figure(None, BACKWARD if version == 0 else Y_UP, eyes=True)
    nodes = {name[0].lower() + name[1:]: k for k, name in enumerate(skeleton(eyes=True))}
    old = {
        "humanoid": {"humanBones": [{"bone": name, "node": k} for name, k in nodes.items()]},
        "blendShapeMaster": {
            "blendShapeGroups": [
                {"presetName": "blink", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}
            ]
        },
        "firstPerson": {"lookAtHorizontalOuter": {"yRange": 10}},
    }
    new = {
        "humanoid": {"humanBones": {name: {"node": k} for name, k in nodes.items()}},
        "expressions": {
            "preset": {
                "blink": {"morphTargetBinds": [{"node": len(nodes), "index": 0, "weight": 0.5}]}
            }
        },
        "lookAt": {"rangeMapHorizontalOuter": {"outputScale": 10}},
    }
    file.json["extensions"] = {"VRMC_vrm": new} if version else {"VRM": old}
    character = read_character(opened(file), {})
    vertices, points = skinned(character, idle())
    assert character.how == "its VRM humanoid table"
    assert centre_of((0, 1, 0), vertices, points)[0] > 0.04
    assert vertices["blink"][-1] == pytest.approx((0, 0, -0.1), abs=1e-6)
    assert character.retargeter.proportions.eye_reach == pytest.approx(np.radians(10))


@pytest.mark.parametrize(
    "keys",
    [
        {"axes": Z_UP, "unit": 0.01},
        {"axes": BACKWARD},
        {"slouch": 40},
        {"scheme": None, "unit": 40},
    ],
    ids=["z up in centimetres", "facing -z", "saved in another pose", "nameless and tiny"],
)
def test_however_it_was_saved_a_figure_stands_the_same(keys):
    usual, other = (read_character(opened(figure(**it)), {}, 1.6) for it in ({}, keys))
    vertices, points = skinned(usual, idle())
    assert skinned(other, idle())[1] == pytest.approx(points, abs=1e-3)
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((0, 1.6), abs=0.03)
    assert centre_of((0, 1, 0), vertices, points)[0] > 0.04
    _, left, height = centre_of((1, 0, 0), vertices, points)
    assert 0.15 < left < 0.35 and height < 0.9


def test_a_height_in_odd_units_becomes_a_usual_one():
    heights = [read_character(opened(figure(unit=it)), {}).height for it in (1, 0.01)]
    assert heights == pytest.approx([1.8, 1.7])


@pytest.mark.parametrize("legs", [0.3, 1.4])
def test_feet_stay_on_the_ground_whatever_the_legs(legs):
    bent = {"LeftUpperLeg": (0, -70, 0), "LeftLowerLeg": (0, 110, 0), "LeftFoot": (0, -40, 0)}
    squat = clip(bvh([bent | {name.replace("Left", "Right"): it for name, it in bent.items()}]))
    character = read_character(opened(figure(legs=legs)), {})
    _, points = skinned(character, matrices_of(squat, 0))
    assert points[:, 2].min() == pytest.approx(0, abs=0.02)
    assert points[:, 2].max() < character.height - 0.2 * character.retargeter.proportions.legs


def test_short_legs_plant_their_long_feet_and_do_not_plough(write):
    write("a.glb", figure(legs=0.5).glb())
    cast = npc(at=(-9, 0), facing=0, goal=(9, 0)) + '\ncharacter = "a"'
    world = load_world(write("w.toml", f'{SQUARE}\n[[character]]\nfile = "a.glb"\n{cast}'))
    sim, track = Simulation(world), []
    for _ in range(120):
        sim.step({})
    for _ in range(180):
        sim.step({})
        now = sim.snapshot()
        vertices, points = skinned(*world.imports.characters, pose(now.postures, FIRST)[0])
        track.append(points[vertices["joints"][:, 0] == SLOT["LeftFoot"]] + now.positions[0])
    ahead, _, heights = np.moveaxis(track, 2, 0)
    assert heights.min() > -0.025
    assert np.quantile(np.abs(np.diff(ahead.mean(axis=1))), 0.25) < 0.001 < np.ptp(ahead) / 1500


def test_eyes_turn_to_what_is_looked_at_as_far_as_they_can():
    retargeter = read_character(opened(figure(eyes=True)), {}).retargeter
    ours, targets = np.stack([idle()] * 2), np.array([[1.0, 0.3, 1.5], [-1.0, 3.0, 1.7]])
    near, behind = retargeter.pose(ours, targets)
    for slot, centre in zip((SLOT["LeftEye"], SLOT["RightEye"]), retargeter.eyes, strict=True):
        assert near[slot, :, 0] @ unit(targets[0] - near[slot] @ (*centre, 1)) > np.cos(0.002)
        assert near[slot] @ (*centre, 1) == pytest.approx(
            near[SLOT["Head"]] @ (*centre, 1), abs=1e-5
        )
        assert 0.8 < behind[slot, :, 0] @ behind[SLOT["Head"], :, 0] < 0.9


@pytest.mark.parametrize("keys", [{}, {"scheme": None, "unit": 0.01}, {"axes": BACKWARD}])
def test_a_gltf_clip_swings_our_arm_the_short_way(keys):
    motion = clip(figure(**keys))
    for frame, direction in ((0, (0, 1, 0)), (15, unit(np.array([1, 1, 0]))), (30, (1, 0, 0))):
        at = joints_of(motion, frame)
        assert unit(at["LeftHand"] - at["LeftUpperArm"]) == pytest.approx(direction, abs=1e-3)
        assert at["LeftFoot"][2] == pytest.approx(0.09, abs=0.005)
    assert motion.seconds == 1 and len(motion.rotations) == 31


@pytest.mark.parametrize(("how", "degrees"), [("STEP", 0), ("CUBICSPLINE", 13.5)])
def test_keys_are_joined_as_the_file_asks(how, degrees):
    file = figure()
    [sampler] = file.json["animations"][0]["samplers"]
    keys = opened(file).floats(sampler["output"], 4) * [[1], [-1]]
    rows = np.stack([0 * keys, keys, 0 * keys], axis=1).reshape(-1, 4) if how != "STEP" else keys
    sampler |= {"interpolation": how, "output": file.add(rows)}
    at = joints_of(clip(file, start=0.25), 0)
    x, y, _ = at["LeftHand"] - at["LeftUpperArm"]
    assert np.degrees(np.arctan2(x, y)) == pytest.approx(degrees, abs=0.3)


@settings(max_examples=20)
@given(
    st.sampled_from(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]),
    st.sampled_from([Y_UP, Z_UP]),
    st.sampled_from([1.0, 0.0254, 0.001]),
    st.integers(0, 99),
)
def test_our_limbs_point_as_the_source_rigs_do(order, axes, size, seed):
    rng, bones = np.random.default_rng(seed), skeleton()
    frame = {name: rng.uniform(-25, 25, 3) for name in bones}
    facing = {"Hips": (0, 0, rng.uniform(-80, 80))}
    at, turns = joints_of(clip(bvh([facing, frame], axes, size, order)), -1), {}
    turns[None] = Rotation.from_rotvec(facing["Hips"], degrees=True).inv()
    for name, (parent, _) in bones.items():
        turns[name] = turns[parent] * Rotation.from_rotvec(frame[name], degrees=True)
    for a, b in LIMBS:
        expected = turns[a].apply(unit(bones[b][1] - bones[a][1]))
        assert unit(at[b] - at[a]) == pytest.approx(expected, abs=2e-3)


def test_a_capture_that_rests_in_no_human_pose_is_read_from_its_first_frame():
    folded = {
        side + part: (170, 5, 0) for side in ("Left", "Right") for part in ("UpperLeg", "LowerLeg")
    }
    frames = [{}, {"LeftUpperLeg": (0, -60, 0), "RightUpperArm": (50, 0, 0)}]
    usual, odd = (clip(bvh(frames, rest=rest)) for rest in (None, folded))
    assert matrices_of(odd, -1) == pytest.approx(matrices_of(usual, -1), abs=1e-3)


def test_a_clip_keeps_its_sway_and_its_leap_but_not_its_journey():
    def shifts(steps):
        return clip(bvh([{"step": np.array(it)} for it in steps])).shifts

    assert np.ptp(shifts([(0, 0.1 * np.sin(k / 3), 0) for k in range(30)])[:, 1]) > 0.17
    assert np.abs(shifts([(0.12 * k, 0, 0.01 * k) for k in range(40)])).max() < 0.35
    leap = shifts([(0, 0, max(0, 0.4 - (k - 15) ** 2 / 20)) for k in range(30)])[:, 2]
    assert (leap[0], leap.max(), leap[-1]) == pytest.approx((0, 0.33, 0), abs=0.03)


def test_a_rig_on_all_fours_or_without_limbs_is_refused():
    rig = read_bvh(bvh([{}]).encode(), "it").rig
    bowed = rig.rest.copy()
    upper = bowed[:, 1, 3] > 1
    bowed[upper, :3, 3] = bowed[upper][:, [0, 2, 1], 3]
    with pytest.raises(ModelError, match="all fours"):
        match_bones(replace(rig, rest=bowed), {})
    snake = replace(rig, names=tuple(map(str, rig.bones)), parents=np.array(rig.bones) - 1)
    with pytest.raises(ModelError, match=r"nothing is found for Hips.*bone map"):
        match_bones(snake, {})


HUMANOIDS = {
    "CesiumMan.glb": 19,
    "RiggedFigure.glb": 19,
    "kaykit/Rogue.glb": 18,
    "quaternius/AnimationLibrary_Godot_Standard.gltf": 51,
    "valid/AIAN_F_1_Casual.glb": 53,
    "vrm/cryptovoxels.vrm": 43,
}


@pytest.mark.parametrize("name", HUMANOIDS)
def test_real_characters_stand_on_the_ground_with_their_arms_down(outside_data, name):
    character = read_character(open_gltf(outside_data / "characters" / name, "character"), {})
    vertices, points = skinned(character, idle())
    assert len(character.bones) == HUMANOIDS[name]
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx(
        (0, character.height), abs=0.04
    )
    hand, shoulder = (
        points[vertices["joints"][:, 0] == SLOT[it]].mean(0) for it in ("LeftHand", "LeftUpperArm")
    )
    assert hand[2] < shoulder[2] - 0.1 and hand[1] > 0.1
    if "kaykit" in name:
        assert count_triangles(list(levels_of_detail(character.submeshes, [800]))[1]) <= 800
        assert len(character.held) == 5 and count_triangles(character.submeshes) < 4400


@pytest.mark.parametrize(
    "name", ["bvh/02_01.bvh", "bvh/131_03.bvh", "bvh/fair/dab.bvh", "CesiumMan.glb"]
)
def test_real_clips_bend_our_limbs_as_far_as_theirs_with_or_without_names(outside_data, name):
    animated = read_animations(outside_data / "characters" / name)
    source, [animation] = match_source_rig(animated, {}), animated.animations
    nameless = replace(source.rig, names=tuple(f"b{k}" for k in range(len(source.rig.names))))
    shaped, _ = match_bones(nameless, {})
    assert all(shaped[bone] == source.matches[bone] for limb in LIMBS for bone in limb)
    motion = retarget(source, animation, "it")
    [placed] = animation.placed(source.rig, source.matches.values(), np.array([animation.seconds]))
    theirs, ours = dict(zip(source.matches, placed[:, :3, 3], strict=True)), joints_of(motion, -1)
    mine, wanted = (unit(np.array([at[b] - at[a] for a, b in LIMBS])) for at in (ours, theirs))
    assert mine @ mine.T == pytest.approx(wanted @ wanted.T, abs=0.02)
    assert ours["Head"][2] > 1 and motion.rotations.shape[1:] == (len(BONES), 4)


def test_a_short_legged_rig_that_lies_down_does_not_leave_us_on_our_heels(outside_data):
    animated = read_animations(outside_data / "characters/kaykit/Rogue.glb")
    source, named = match_source_rig(animated, {}), {it.name: it for it in animated.animations}
    assert joints_of(retarget(source, named["Sit_Floor_Pose"], "it"), 0)["Hips"][2] < 0.2
    standing = matrices_of(retarget(source, named["Lie_StandUp"], "it"), -1)
    assert standing[INDEX["Hips"], 0, 0] > 0.9
