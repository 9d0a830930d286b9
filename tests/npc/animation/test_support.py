"""Sitting and leaning, judged by where the posed bones and the skinned meshes are."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.sitters import Sitters
from harness.treadmill import joints
from npc.animation.reaching import Aim
from npc.animation.support import RAIL_GAP, SEAT_GAP, SECONDS
from npc.body.arm_ik import PALM
from npc.body.characters import CHARACTERS, look_of
from npc.body.clips import UPPER_BODY_CLIPS, ClipLibrary
from npc.body.imported_clip import ImportedClip
from npc.body.items import NOTHING, WHEELCHAIR
from npc.body.skeleton import BALL, BONES, EYE_HEIGHT, INDEX, SIDES
from passerby.render.mesh_cache import MeshCache
from worlds import TICK

SPOT, HEADING = np.array([3.0, -2.0]), 0.7
AHEAD = np.array([np.cos(HEADING), np.sin(HEADING), 0.0])
ADULTS = [name for name in CHARACTERS if name != "felix"]
LEGS = [INDEX[side + bone] for side in SIDES for bone in ("UpperLeg", "LowerLeg", "Foot")]


def person(name="ada", library=(), **changes):
    look = look_of(name)
    for key, value in changes.items():
        look[key] = value
    return Sitters(look, [SPOT], HEADING, *library)


def seated(height=0.47, *arguments, **changes):
    sitters = person(*arguments, **changes)
    sitters.support.sit(sitters.rows, np.array([height]), at_once=True)
    return sitters


def point(sitters, bone, at_rest):
    return sitters.in_world(sitters.matrices()[0, INDEX[bone]] @ (*at_rest, 1))


def all_joints(sitters):
    return sitters.in_world(joints(sitters.matrices())[0])


def ahead_of_spot(points):
    return (points - (*SPOT, 0)) @ AHEAD


def down_and_up(sitters, begin, height, measure):
    """What `measure` gives at each tick."""
    found = [measure(sitters)]
    begin(sitters.rows, np.array([height]))
    for tick in range(round((2 * SECONDS + 0.4) / TICK)):
        if tick == round((SECONDS + 0.2) / TICK):
            sitters.support.stand(sitters.rows)
        sitters.wait(TICK)
        found.append(measure(sitters))
    assert not sitters.support.is_supported[0]
    return np.array(found)


@cache
def trousers():
    return MeshCache()["trousers"][0].vertices


def skin(sitters):
    """The vertices of trousers, legs and shoes, as the vertex shader places them."""
    vertices, look = trousers(), sitters.looks[0]
    rest = vertices["position"] + look["girth"] * vertices["stout_shift"]
    rest += look["curves"] * (1 - look["youth"]) * vertices["curvy_shift"]
    bones = np.einsum(
        "vk,vkij->vij", vertices["weights"], sitters.matrices()[0, vertices["joints"]]
    )
    return sitters.in_world(np.einsum("vij,vj->vi", bones[..., :3], rest) + bones[..., 3])


def depth_in_seat(sitters, height):
    points = skin(sitters)
    return np.minimum(height - points[:, 2], -SEAT_GAP - ahead_of_spot(points)).max()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(0.68, 1.12), st.floats(0, 1), st.floats(0, 1), st.floats(0.15, 0.8))
def test_any_build_is_on_any_seat_and_not_in_it(scale, girth, curves, height):
    sitters = seated(height, scale=scale, girth=girth, curves=curves)
    assert 0 < depth_in_seat(sitters, height) < 0.024
    assert skin(sitters)[:, 2].min() > -0.006


@pytest.mark.parametrize("height", [0.15, 0.47, 0.65, 0.8])
@pytest.mark.parametrize("name", ["kofi", "hugo", "rosa", "felix"])
def test_going_down_and_up_neither_pops_nor_passes_through_the_seat(name, height):
    sitters = person(name)
    path = down_and_up(sitters, sitters.support.sit, height, all_joints)
    hops = skin(seated(height, name))[:, 2].min() > 0.02  # the feet end up off the ground
    speed, jolt = (3.5, 0.025) if hops else (1.7, 0.007)
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).max() < speed * TICK
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=2).max() < jolt
    sitters.support.sit(sitters.rows, np.array([height]))
    for _ in range(12):
        sitters.wait(0.11)
        assert depth_in_seat(sitters, height) < 0.024


@pytest.mark.parametrize(("action", "height"), [("sit", 0.15), ("sit", 0.44), ("lean", 1.0)])
@pytest.mark.parametrize("name", ["kofi", "hugo", "priya"])
def test_the_feet_stay_planted_and_the_eyes_are_where_the_body_says(name, action, height):
    def measure(sitters):
        balls = [
            point(sitters, side + "Toes", flip * (*BALL[:2], 0)) for side, flip in SIDES.items()
        ]
        return *balls, point(sitters, "Head", (0, 0, EYE_HEIGHT)) - sitters.bodies.eyes(0)

    sitters = person(name, age=0.3)
    sitters.animator.facing[0] = HEADING
    found = down_and_up(sitters, getattr(sitters.support, action), height, measure)
    assert np.ptp(found[:, :2], axis=0).max() < 0.002
    assert np.abs(found[:, 2, 2]).max() < 0.02
    assert np.linalg.norm(found[round(SECONDS / TICK) + 5, 2]) < 0.02
    assert sitters.bodies.positions[0, :2] == pytest.approx(SPOT)
    assert sitters.bodies.eye_heights[0] == pytest.approx(EYE_HEIGHT * sitters.looks["scale"][0])


def test_a_child_s_feet_hang():
    assert skin(seated(0.47, "felix"))[:, 2].min() > 0.08


def test_someone_seated_at_once_is_as_one_who_sat_down_and_neither_turns():
    early, late = seated(), person()
    before = early.bodies.eyes(0)
    late.support.sit(late.rows, np.array([0.47]))
    for sitters in (early, late):
        sitters.animator.facing[0] = HEADING + 2
        sitters.wait(2)
        assert sitters.support.is_seated(0) and sitters.bodies.headings[0] == HEADING
        assert sitters.bodies.eyes(0) == pytest.approx(before)
    assert -0.45 < ahead_of_spot(before) < -0.3 and 1.15 < before[2] < 1.3


def test_from_a_seat_to_a_rail_is_by_way_of_standing():
    sitters = seated()
    sitters.support.lean(sitters.rows, np.array([1.0]))
    heights = []
    for _ in range(30):
        sitters.wait(0.1)
        heights.append(sitters.bodies.eye_heights[0])
        assert sitters.support.is_supported[0]
    assert max(heights) == pytest.approx(EYE_HEIGHT, abs=0.005)
    assert sitters.postures.support[0].tolist() == [0, 1, 1]


@pytest.mark.parametrize("height", [0.85, 1.0, 1.15])
@pytest.mark.parametrize("name", ADULTS)
def test_forearms_lie_on_the_rail_however_the_head_turns(name, height):
    sitters = person(name)
    sitters.support.lean(sitters.rows, np.array([height]), at_once=True)
    for turn in (0.0, 0.8):
        sitters.postures.head_turns[0] = turn, 0.0, turn / 4
        at = all_joints(sitters)
        for side in SIDES:
            arm = at[[INDEX[side + "LowerArm"], INDEX[side + "Hand"]]]
            assert ahead_of_spot(arm)[1] > RAIL_GAP
            assert 0.01 < np.interp(RAIL_GAP, ahead_of_spot(arm), arm[:, 2]) - height < 0.08


@pytest.mark.parametrize("clip", [*UPPER_BODY_CLIPS, "leap"])
def test_clips_play_from_a_seat_and_leave_the_legs_there(clip):
    turned = np.tile((np.cos(0.2), 0, np.sin(0.2), 0), (31, len(BONES), 1))
    leap = ImportedClip("leap", turned, np.full((31, 3), 0.4), 2.0, True)
    sitters = seated(0.47, "ada", [ClipLibrary([("leap", leap)])])
    before = all_joints(sitters)
    sitters.animator.play(0, clip)
    moved = np.zeros(len(before))
    for _ in range(7):
        sitters.wait(0.1)
        moved = np.maximum(moved, np.linalg.norm(all_joints(sitters) - before, axis=1))
    assert moved[LEGS].max() < 1e-4 and moved.max() > 0.003


@pytest.mark.parametrize("height", [0.2, 0.47])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_palm_gets_to_its_target_from_a_seat(side, height):
    sitters = seated(height, "omar")
    before = all_joints(sitters)
    target = sitters.bodies.eyes(0) + 0.42 * AHEAD - (0, 0, 0.35)
    for _ in range(60):
        sitters.reaching.aim(0, Aim(side, target, np.eye(3)))
        sitters.wait(TICK)
    palm = point(sitters, side.title() + "Hand", PALM * SIDES[side.title()])
    assert np.linalg.norm(palm - target) < 0.01
    assert all_joints(sitters)[LEGS] == pytest.approx(before[LEGS], abs=1e-4)


@pytest.mark.parametrize("name", ["kofi", "rosa"])
def test_someone_in_a_wheelchair_rolls_and_turns_without_a_step(name):
    sitters = person(name)
    scale = sitters.looks["scale"][0]
    sitters.postures.held[:] = WHEELCHAIR
    sitters.velocities[:] = (-1.0, 0.0)
    sitters.wait(TICK)
    before = joints(sitters.matrices())[0, LEGS]
    sitters.wait(1.5)
    assert joints(sitters.matrices())[0, LEGS] == pytest.approx(before, abs=1e-4)
    assert abs(sitters.bodies.headings[0]) == pytest.approx(np.pi, abs=0.1)
    assert sitters.support.is_seated(0) and not sitters.support.is_supported[0]
    assert skin(sitters)[:, 2].min() == pytest.approx(0.1 * scale, abs=0.01)
    eyes = point(sitters, "Head", (0, 0, EYE_HEIGHT))
    assert eyes[2] == pytest.approx(sitters.bodies.eye_heights[0], abs=0.025)
    sitters.postures.held[:] = NOTHING
    sitters.wait(TICK)
    assert sitters.bodies.eye_heights[0] == pytest.approx(EYE_HEIGHT * scale)
