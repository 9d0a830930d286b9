from itertools import combinations

import numpy as np
import pytest
from scipy import ndimage

from harness.treadmill import ONLY, bone_point
from npc.animation.face import (
    BLINK,
    EXPRESSIONS,
    LETTER_SECONDS,
    MOUTH,
    PUCKER,
    Faces,
    speaking_seconds,
)
from npc.animation.gaze import Gaze
from npc.body.pose import at_rest, pose
from npc.body.skeleton import HEAD_CENTRE, INDEX
from npc.interface import NpcBodies
from tests.support.meetings import SQUARE, npc
from tests.support.pictures import SIZE, Studio, changed, posed, view
from worlds import TICK, load_world


@pytest.fixture(scope="module")
def studio(gl, meshes, tmp_path_factory):
    file = tmp_path_factory.mktemp("studio") / "square.toml"
    file.write_text(SQUARE)
    return Studio(gl, meshes, load_world(file))


def degrees_between(a, b):
    return np.degrees(np.arccos(min(a @ b / np.linalg.norm(a) / np.linalg.norm(b), 1)))


def shift_of_gaze(degrees, seconds=2.5):
    """By the tick: how far eyes, head and chest have turned to the left."""
    bodies, postures = (
        NpcBodies(np.zeros((1, 3)), np.zeros((1, 2)), np.zeros(1), np.ones(1)),
        at_rest(1),
    )
    gaze, turns = Gaze(bodies, postures, np.array([1])), []
    gaze.targets[0] = 3 * np.cos(np.radians(degrees)), 3 * np.sin(np.radians(degrees)), 1
    for tick in range(round(seconds / TICK)):
        gaze.step(tick * TICK, TICK)
        bones = pose(postures, ONLY)[0, [INDEX["Head"], INDEX["Chest"]]]
        ways = [postures.gaze_points[0], *bones[:, :, 0]]
        turns.append([np.degrees(np.arctan2(y, x)) for x, y, _ in ways])
    return np.array(turns)


def test_eyes_lead_the_head_follows_and_then_the_chest():
    turns = shift_of_gaze(70)
    eyes, head, chest = TICK * (turns > turns[-1] / 2).argmax(axis=0)
    assert eyes < 0.1 and eyes + 0.05 < head < 0.3 and head + 0.1 < chest
    assert turns[-1, 0] == pytest.approx(70, abs=0.5) and 10 < turns[-1, 2] < 30


@pytest.mark.parametrize("degrees", [100, 175, -175])
def test_nobody_turns_eyes_neck_or_back_further_than_people_can(degrees):
    eyes, head, chest = np.abs(shift_of_gaze(degrees)).T
    assert (eyes - head).max() < 40 and (head - chest).max() < 72 and chest.max() < 30
    assert eyes[-1] > 99


def pupils(studio, snapshot, camera):
    """The pixel midway between the two, which are the roundest black things on the face."""
    snapshot = posed(snapshot, faces=np.array([EXPRESSIONS["surprise"]]))
    black = ndimage.binary_opening(studio.shoot(snapshot, camera).max(axis=2) < 32, iterations=5)
    boxes = ndimage.find_objects(ndimage.label(black)[0])
    assert len(boxes) == 2
    return np.mean([[(span.start + span.stop) / 2 for span in box[::-1]] for box in boxes], axis=0)


@pytest.mark.parametrize("height", [1.15, 1.62, 1.9])
@pytest.mark.parametrize(("distance", "facing"), [(1.0, 180), (4.0, 125)])
def test_eye_contact_lands_within_2_degrees_seated_or_standing(
    studio, meet, height, distance, facing
):
    meeting = meet(npc(at=(distance, 0), facing=facing))
    meeting.eyes[2] = height
    snapshot = meeting.look("ada", 2.8).sim.snapshot()
    # The eyeballs lie 8 cm ahead of the head's centre, and are 22 mm in radius.
    x, y, z = bone_point(pose(snapshot.postures, ONLY), "Head", HEAD_CENTRE + (0.08, 0, -0.0025))[0]
    c, s = np.cos(snapshot.headings[0]), np.sin(snapshot.headings[0])
    balls = snapshot.positions[0] + (c * x - s * y, s * x + c * y, z)
    apart = np.linalg.norm(balls - meeting.eyes)
    assert degrees_between(snapshot.postures.gaze_points[0] - balls, meeting.eyes - balls) < 2

    camera = view(meeting.eyes, balls, np.degrees(0.11 / apart))
    degree = 0.022 * np.radians(1) * SIZE[1] / 0.11
    assert np.linalg.norm(pupils(studio, snapshot, camera) - np.divide(SIZE, 2)) < 2 * degree
    aside = posed(snapshot, gaze_points=np.array([meeting.eyes + (0, 0.14 * apart, 0)]))
    assert (pupils(studio, aside, camera)[0] - SIZE[0] / 2) / degree == pytest.approx(-8, abs=2)


def test_someone_who_is_held_glances_away_for_a_moment_every_few_seconds(meet):
    meeting, off = meet(npc()).look("ada", 1), []
    for _ in range(300):
        snapshot = meeting.look("ada", 0.1).sim.snapshot()
        eyes = snapshot.eyes(0)
        off.append(degrees_between(snapshot.postures.gaze_points[0] - eyes, meeting.eyes - eyes))
    away = np.array(off) > 2
    assert 0.05 < away.mean() < 0.2 and 6 <= (np.diff(away.astype(int)) == 1).sum() <= 9


def test_walkers_glance_at_passers_by_but_mostly_watch_the_way_ahead(meet):
    standing = [npc(f"n{x}", at=(x, 12), facing=0) for x in range(-15, 16, 3)]
    meeting, met, ahead = meet(npc(at=(-18, 10), facing=0, goal=(18, 10)), *standing), [], []
    for _ in range(250):
        snapshot = meeting.look((0, -9, 1), 0.1).sim.snapshot()
        point, others = snapshot.postures.gaze_points[0], map(snapshot.eyes, range(1, 12))
        met.append(any(np.linalg.norm(point - eyes) < 0.15 for eyes in others))
        ahead.append(degrees_between(point - snapshot.eyes(0), np.array([1, 0, 0])) < 20)
    assert 0.05 < np.mean(met) < 0.45 < np.mean(ahead)


def test_people_blink_17_times_a_minute_and_26_in_company():
    values, company = np.zeros((40, 7)), np.arange(40) >= 20
    faces, shut = Faces(np.random.default_rng(0).integers(2**62, size=40), values, company), []
    for tick in range(60 * 90):
        faces.step(tick * TICK, TICK)
        shut.append(values[:, BLINK] > 0.7)
    blinks = (np.diff(np.array(shut, int), axis=0) == 1).sum(axis=0)
    assert (blinks[:20].mean(), blinks[20:].mean()) == pytest.approx((17, 26), abs=1)
    assert np.sum(shut, axis=1).max() < 8


@pytest.mark.parametrize("words", ["mmmmmm aaaaaa uuuuuu", "MMMMMM ÄÄÄÄÄÄ ÜÜÜÜÜÜ"])
def test_the_mouth_follows_the_letters_and_then_rests(words):
    values = np.zeros((1, 7))
    faces, shapes = Faces(np.array([0]), values, np.array([True])), []
    faces.speak(0, words, 0.0)
    for tick in range(270):
        faces.step(tick * TICK, TICK)
        shapes.append(values[0, [MOUTH, PUCKER]])
    shut, wide, pursed, resting = np.array(shapes)[[30, 66, 104, -1]]
    assert shut[0] < 0.05 and wide[0] > 0.9 and pursed[1] > 0.9 > wide[1] and resting.max() < 0.01


def test_every_expression_looks_different_and_a_smile_turns_up_where_a_frown_turns_down(
    studio, meet
):
    snapshot = posed(meet(npc()).sim.snapshot(), cycles=np.zeros((1, 2)))
    camera = view((2, 0, 1.55), (3, 0, 1.55), 13)

    def face(values):
        return studio.shoot(posed(snapshot, faces=np.array([values], float)), camera)

    shots = {name: face(values) for name, values in EXPRESSIONS.items()}
    assert set(shots) == {"neutral", "smile", "frown", "surprise", "worry", "laugh"}
    assert min(changed(a, b).sum() for a, b in combinations(shots.values(), 2)) > 1500

    def curve(picture):
        """How many pixels the corners of the mouth are above its middle."""
        lines = picture[270:315, :, 1]
        return lines[:, 240].argmin() - (lines[:, 212].argmin() + lines[:, 268].argmin()) / 2

    assert curve(shots["frown"]) < -2 < 2 < curve(face((1, 0, 0, 0, 0, 0, 0)))
    green = [
        (shot[..., 1] > shot[..., 0] + 25)[120:220, 130:350].sum()
        for shot in (shots["neutral"], face(np.eye(7)[BLINK]))
    ]
    assert green[0] > 500 and green[1] == 0


def test_a_syllable_in_one_character_takes_as_long_as_if_it_were_spelled():
    for written, spelled in (
        ("你好吗", "ni hao ma"),
        ("さくら", "sakura"),
        ("안녕하세요", "annyeonghaseyo"),
    ):
        assert speaking_seconds(written) == pytest.approx(speaking_seconds(spelled), rel=0.15)
    assert speaking_seconds("Grüße") == 5 * LETTER_SECONDS
