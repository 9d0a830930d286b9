"""Poses, nods, waves and beckons, read from input frames with the button and without."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gestures.templates import Stroke, Take, Template, write_template
from harness import idle_motion, recorded_bodies
from tests.support.gestures import body_moves, hand_moves
from tests.support.gestures.body_moves import (
    EYES,
    IDLE_POSES,
    POSES,
    head_frames,
    swinging,
    there_and_back,
    through,
)
from tests.support.meetings import npc, stroke
from worlds import Hand, InputFrame, Pose
from worlds.model.gesture_set import as_gesture_set

RELEASED = [InputFrame(body_moves.HEAD, hands_free=True)]


@pytest.fixture(scope="module")
def listener():
    return recorded_bodies.Listener()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("state", [{}, {"bare": True}, {"gesturing": True}])
@pytest.mark.parametrize("pose", POSES)
def test_a_pose_counts_once_however_long_it_is_held(listener, pose, state, side):
    name, *held = POSES[pose]
    [reading] = listener.readings(through([(*held, 4.0)], side=side, **state) + RELEASED)
    assert (reading.match.name, reading.hands) == (name, side)
    assert reading.hands_free != ("gesturing" in state)


@pytest.mark.parametrize("size", [0.7, 1.14])
@pytest.mark.parametrize("pose", POSES)
def test_a_child_and_a_tall_person_are_understood(listener, pose, size):
    def sized(pose):
        return Pose(size * pose.position, pose.rotation)

    name, *held = POSES[pose]
    frames = (
        replace(each, head=sized(each.head), right=replace(each.right, pose=sized(each.right.pose)))
        for each in through([(*held, 1.5)])
    )
    assert listener.names(frames) == [name]


@pytest.mark.parametrize("pose", IDLE_POSES)
def test_an_idle_hand_says_nothing(listener, pose):
    assert not listener.names(through([(*IDLE_POSES[pose], 2.0)], bare=True))


def test_a_pose_must_be_held_and_counts_again_once_it_has_been_dropped(listener):
    name, *held = POSES["high five"]
    assert not listener.names(through([(*held, 0.2)]))
    assert listener.names(through([(*held, 1.0)]) * 2) == [name, name]


def test_a_hand_that_stays_out_after_the_button_is_not_read_twice(listener):
    frames = through([(*POSES["handshake"][1:], 4.0)])
    pressed = [replace(each, right=replace(each.right, gesturing=True)) for each in frames[:150]]
    assert listener.names(pressed + frames[150:]) == ["handshake"]


def test_a_hand_that_comes_into_sight_already_out_is_read(listener):
    frames = through([(*POSES["handshake"][1:], 2.0)])
    assert listener.names(RELEASED * 90 + frames[90:]) == ["handshake"]
    assert not listener.names(frames[90:])  # it may have lain there all along


@pytest.mark.parametrize("degrees", [-30, 30])
def test_the_trunk_need_not_be_square_to_where_the_head_points(listener, degrees):
    head = Pose.facing(EYES, np.radians(degrees))
    wave = hand_moves.performed("wrist wave", np.random.default_rng(0), from_rest=True)
    moves = body_moves.gesture_frames(wave), through([(*POSES["handshake"][1:], 1.0)])
    said = [listener.names(replace(frame, head=head) for frame in move) for move in moves]
    assert said == [["wave"], ["handshake"]]


def test_a_hand_that_is_out_before_anyone_attends_is_taken_once_they_do(meet):
    meeting = meet(npc(at=(2, 0)))
    for tick, frame in enumerate(through([(*POSES["handshake"][1:], 9.0)])):
        meeting.step(replace(frame, head=meeting.head("ada" if tick > 270 else (2, 0, 4))))
    assert [event.npc for event in meeting.of("gesture")] == [None, "ada"]
    assert len(meeting.of("hands_met")) == 1


def test_a_stroke_that_a_user_has_called_nod_replaces_ours():
    tick = Template(name="Nod", takes=(Take((Stroke.of(stroke("caret")),)),))
    gestures = as_gesture_set({"nod.json": write_template(tick)})
    assert [each.kind for each in gestures.templates if each.name == "nod"] == ["stroke"]
    assert not recorded_bodies.Listener(gestures).names(head_frames(pitch=swinging(7, 3)))


def test_two_hands_held_out_are_carrying_something(listener):
    right, left = (
        through([(*POSES["handshake"][1:], 2.0)], side=side) for side in ("right", "left")
    )
    assert not listener.names(replace(a, left=b.left) for a, b in zip(right, left, strict=True))


def test_a_finger_that_moves_on_points_again_and_the_line_is_the_eye_s(listener):
    stops = [(*POSES[pose][1:], 1.5) for pose in ("finger", "finger aside")]
    rays = [reading.ray for reading in listener.readings(through(stops))]
    assert len(rays) == 2
    for (start, way), degrees in zip(rays, (-9, -60), strict=True):
        assert np.degrees(np.arctan2(way[1], way[0])) == pytest.approx(degrees, abs=6)
        assert np.linalg.norm(np.cross(start - EYES, way)) < 0.1


@pytest.mark.parametrize("name", ["wave", "come_here"])
def test_waves_and_beckons_of_every_kind_need_no_button(listener, name):
    rng = np.random.default_rng(1)
    for move in hand_moves.MEANINGS[name]:
        gestures = {side: hand_moves.performed(move, rng, side, True) for side in ("left", "right")}
        said = [
            listener.names(body_moves.gesture_frames(gestures[side], side)) for side in gestures
        ]
        assert [name] in said and all(each in ([], [name]) for each in said), move


def test_with_no_button_nothing_sends_anyone_away_or_calls_them(listener):
    rng = np.random.default_rng(1)
    for move in 2 * (hand_moves.HARMLESS + hand_moves.MEANINGS["go_away"]):
        frames = body_moves.gesture_frames(hand_moves.performed(move, rng, from_rest=True))
        assert not {"go_away", "come_here"} & {*listener.names(frames)}, move


def test_a_slap_at_the_height_of_the_face_is_no_push(listener):
    rng = np.random.default_rng(1)
    for _ in range(10):
        frames = body_moves.gesture_frames(hand_moves.performed("high five", rng), gesturing=True)
        assert listener.names(frames + RELEASED) in (["high_five"], [None])


@pytest.mark.parametrize(
    ("angles", "said"),
    [
        ({"pitch": swinging(7, 2)}, ["nod"]),
        ({"pitch": swinging(7, 9)}, ["nod"]),
        ({"pitch": there_and_back(-12, 0.25)}, ["nod"]),
        (
            {"pitch": np.r_[np.linspace(0, -6, 60), [-6] * 180, there_and_back(-14, 0.22) - 6]},
            ["nod"],
        ),
        ({"yaw": swinging(12, 2)}, ["shake"]),
        ({"pitch": there_and_back(-30, 0.3, stay=0.6)}, []),
        ({"yaw": there_and_back(50, 0.3)}, []),
        ({"yaw": swinging(45, 3, hertz=0.4)}, []),
        ({"pitch": swinging(0.8, 10)}, []),
        ({"tilt": swinging(12, 3)}, []),
    ],
)
def test_nods_and_shakes_are_not_glances(listener, angles, said):
    assert listener.names(head_frames(**angles)) == said


def test_a_shaken_head_does_not_make_a_raised_hand_wave(listener):
    hand = Hand(Pose(EYES + (0.3, -0.3, 0.0)))
    assert listener.names(head_frames(yaw=swinging(16, 4), right=hand)) == ["shake"]


def test_the_button_may_be_held_for_a_nod(listener):
    hand = Hand(Pose(EYES + (0.1, -0.2, -0.7)), gesturing=True)
    [reading] = listener.readings(head_frames(pitch=swinging(7, 3), right=hand) + RELEASED)
    assert (reading.match.name, reading.hands, reading.hands_free) == ("nod", "head", False)


def test_a_gesture_that_is_left_out_is_not_spotted():
    listener = recorded_bodies.Listener(as_gesture_set({"recognizer.toml": 'without = ["nod"]'}))
    assert not listener.names(head_frames(pitch=swinging(7, 3)))
    assert listener.names(head_frames(yaw=swinging(12, 3))) == ["shake"]


def test_generated_fidgeting_makes_under_one_gesture_a_minute(listener):
    assert len(listener.names(idle_motion.frames(0, minutes=4))) < 4


def test_real_people_s_nods_shakes_and_waves_are_spotted(listener, outside_data):
    takes = [
        take
        for name in ("head_gestures", "social")
        for take in recorded_bodies.read(outside_data / "body_language", name)[::4]
        if take["label"] in ("nod", "shake", "wave")
    ]
    made = Counter(take["label"] for take in takes)
    spotted = Counter(
        take["label"]
        for take in takes
        if listener.names(recorded_bodies.frames(take))[:1] == [take["label"]]
    )
    assert len(made) == 3 and all(spotted[name] >= 0.85 * made[name] for name in made), spotted


def test_real_people_who_look_about_say_next_to_nothing(listener, outside_data):
    takes = recorded_bodies.read(outside_data / "body_language", "head_looking")[::6]
    said = [name for take in takes for name in listener.names(recorded_bodies.frames(take))]
    assert len(said) <= 0.5 * sum(take["times"][-1] for take in takes) / 60
