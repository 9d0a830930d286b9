"""Things in hand, judged by where their meshes and the skeleton's bones end up."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from harness.sitters import Sitters
from npc.body import items
from npc.body.arm_ik import OUR_RIG
from npc.body.characters import look_of
from npc.body.items import ITEMS
from npc.body.pose import NO_CLIP, pose
from npc.body.skeleton import INDEX, JOINTS
from passerby.render.people.item_meshes import KINDS
from passerby.render.people.item_placement import HAND, PRAM_MIDDLE, place_items
from passerby.render.quality import LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera, Stereo
from tests.support.meetings import SQUARE, npc
from tests.support.rigs import figure
from worlds import TICK, Pose, Simulation, load_world

GROUNDED = ("luggage", "stick", "pram", "wheelchair")
SIZE = (240, 180)


def holder(item, girth=0.3, speed=0.0, seconds=0.0):
    look = look_of("ada")
    look["girth"] = girth
    person = Sitters(look, [(0, 0)])
    person.postures.held[:], person.postures.held_weights[:] = ITEMS.index(item), 1.0
    person.velocities[0, 0] = speed
    person.wait(seconds)
    return person


@cache
def mesh_of(item):
    return next(kind for kind in KINDS if item in kind.items).build()


def corners(person, rise=0.0):
    """The item's vertices in model space."""
    hands = pose(person.postures, person.rows)[:, HAND].copy()
    [placed] = place_items(person.postures, hands, OUR_RIG, np.array([rise]))
    vertices = mesh_of(person.postures.held[0]).vertices
    return (
        vertices["position"] @ placed[:3] + placed[3] + vertices["drawn_out"][:, None] * placed[4]
    )


def gap(person, point):
    """Metres from a point to the nearest of many on the item's surface."""
    shares = np.array([(a, b, 24 - a - b) for a in range(25) for b in range(25 - a)]) / 24
    triangles = corners(person)[mesh_of(person.postures.held[0]).triangles]
    return KDTree((shares @ triangles).reshape(-1, 3), balanced_tree=False).query(point)[0]


def joint(person, name):
    return person.matrices()[0, INDEX[name]] @ (*JOINTS[INDEX[name]], 1)


def palm(person, side=0):
    return person.matrices()[0, INDEX[("LeftHand", "RightHand")[side]]] @ (*OUR_RIG.palms[side], 1)


def play(person, clip):
    person.animator.play(0, clip)
    person.wait(0.8)
    assert person.postures.clips[0, 1] != NO_CLIP


@pytest.mark.parametrize("item", ITEMS[1:])
@settings(max_examples=6, deadline=None)
@given(girth=st.floats(0, 1), speed=st.floats(0, 1.5), seconds=st.floats(0, 1.5))
def test_it_is_in_the_hand_of_an_unstretched_arm_and_not_in_the_ground(item, girth, speed, seconds):
    person = holder(item, girth, speed, seconds)
    for side in range(2 if item in ("pram", "wheelchair") else 1):
        assert gap(person, palm(person, side)) < 0.03
    forearm = np.linalg.norm(joint(person, "LeftHand") - joint(person, "LeftLowerArm"))
    assert forearm == pytest.approx(0.225, abs=0.008)
    lowest = corners(person)[:, 2].min()
    assert lowest > -0.012
    if item in GROUNDED:
        assert lowest < (0.06 if item == "stick" else 0.012)


def test_a_stick_stays_planted_while_its_owner_goes_by():
    person, tips = holder("stick", speed=0.7, seconds=3), []
    for _ in range(270):
        person.wait(TICK)
        tips.append(person.in_world(corners(person)[0]))
    tips = np.array(tips)
    is_planted = (np.abs(np.diff(tips[:, 0])) < 0.001) & (tips[1:, 2] < 0.005)
    assert 0.5 < is_planted.mean() < 0.75


def test_luggage_stands_beside_its_owner_and_trails_behind_a_walker():
    standing, trailing = (corners(holder("luggage", speed=v, seconds=1)) for v in (0, 1.3))
    assert standing[:, 0].min() > -0.15
    assert trailing[:, 0].max() < -0.1
    assert min(standing[:, 1].min(), trailing[:, 1].min()) > 0.15


@pytest.mark.parametrize("gradient", [-0.1, 0.1])
def test_a_pram_keeps_to_a_ramp_and_to_the_hands(gradient):
    person = holder("pram")
    level, sloping = corners(person), corners(person, gradient * PRAM_MIDDLE)
    above = sloping[:, 2] - gradient * sloping[:, 0]
    for axle in (level[:, 0] < PRAM_MIDDLE, level[:, 0] > PRAM_MIDDLE):
        assert above[axle].min() == pytest.approx(0, abs=0.01)
    handle = level[:, 2] > 0.98
    assert sloping[handle] == pytest.approx(level[handle], abs=0.005)


def test_the_tallest_keep_within_the_room_that_a_crowd_allows():
    pram, chair = (1.1 * corners(holder(item)) for item in ("pram", "wheelchair"))
    assert pram[:, 0].max() <= 1.0
    assert np.ptp(pram[:, 1]) <= 0.55
    assert np.ptp(chair[:, 1]) / 1.1 <= 0.66


def test_a_phone_is_at_the_ear_and_a_cup_at_the_lips_of_a_turned_head():
    for item, weight, place in (("call", 1, (0.02, 0.1, 1.55)), ("sip", 0, (0.1, 0, 1.485))):
        person = holder(item)
        person.postures.held_weights[:] = weight
        person.postures.head_turns[0] = -0.5, 0.2, -0.1
        assert gap(person, person.matrices()[0, INDEX["Head"]] @ (*place, 1)) < 0.025


@pytest.mark.parametrize("item", ["cup", "shopping", "pram"])
def test_the_right_hand_waves_and_the_left_keeps_hold_through_a_clap(item):
    waving, clapping, still = (holder(item) for _ in range(3))
    play(waving, "wave")
    play(clapping, "clap")
    still.wait(0.8)
    assert palm(waving, 1)[2] > 1.3
    assert palm(clapping) == pytest.approx(palm(still), abs=0.05)


@pytest.mark.parametrize("item", ITEMS[1:-1])
def test_nothing_jumps_as_it_is_taken_out(item):
    person, steps = holder(item), []
    for weight in np.linspace(0, 1, 91):
        person.postures.held_weights[:] = weight
        steps.append(np.vstack([corners(person), joint(person, "LeftLowerArm")]))
    assert np.linalg.norm(np.diff(steps, axis=0), axis=2).max() < 0.05
    if item != "sip":
        assert np.ptp(steps[0][:-1], axis=0).max() == 0


@pytest.mark.parametrize("item", ["shopping", "stick"])
@pytest.mark.parametrize("how", ["sit", "lean"])
def test_it_stands_on_the_ground_in_front_of_a_seat_or_behind_a_rail(item, how):
    person = holder(item)
    getattr(person.support, how)(person.rows, np.array([0.47 if how == "sit" else 1.05]))
    person.wait(2)
    x, _, z = person.in_world(corners(person)).T
    assert z.min() == pytest.approx(0, abs=0.01)
    assert -0.14 < x[z < 0.5].min() < x.max() < 0.42


@pytest.fixture(scope="module")
def scene(gl, meshes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("items")
    (folder / "figure.glb").write_bytes(figure(unit=0.01).glb())
    tables = [SQUARE, '[[character]]\nfile = "figure.glb"', npc("ada", (3, -9), 90)]
    tables += [npc("bob", (3, 9), 90), 'character = "figure"']
    (folder / "w.toml").write_text("\n".join(tables))
    world = load_world(folder / "w.toml")
    return Renderer(gl, world, meshes, LOW_QUALITY, 2), Simulation(world).snapshot()


@pytest.mark.parametrize("row", [0, 1], ids=["generated", "imported"])
@pytest.mark.parametrize("distance", [3, 40])
def test_a_pram_is_drawn_ahead_of_its_owner_in_each_eye(scene, row, distance):
    renderer, snapshot = scene
    middle = snapshot.positions[row] + (0, 0.65, 0.6)
    eyes = Pose.looking(middle + (0, 0, distance / 2) - (distance, 0, 0), middle)
    camera = Camera.for_screen(eyes, SIZE, 120 / distance)
    pictures = []
    for item in (items.NOTHING, items.PRAM):
        postures = snapshot.postures._replace(held=np.full(2, item), held_weights=np.ones(2))
        shown = replace(snapshot, postures=postures, time=snapshot.time + item)
        renderer.draw(shown, Stereo(eyes, (camera, camera)), SIZE)
        pictures.append(np.array(renderer.picture(), int))
    assert renderer.gl.error == "GL_NO_ERROR"
    for changed in np.split(np.abs(pictures[1] - pictures[0]).max(axis=2) > 12, 2, axis=1):
        assert changed[85:95, 115:125].mean() > 0.6
        assert not changed[-15:, :30].any()
