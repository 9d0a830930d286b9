"""Gestures in which the palm and the fingers count."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gestures import Gesture, GestureError, HandStroke, Recognizer
from gestures.templates import Stroke, Take, shipped_templates
from tests.support.gestures import hand_moves
from tests.support.gestures.hand_moves import (
    EDGE_ON,
    HARMLESS,
    MEANINGS,
    PALM_DOWN,
    PALM_OUT,
    PALM_UP,
)
from tests.support.meetings import stroke

SWIPE = np.linspace((0, 0, 0), (0.3, 0, 0), 30)
OPEN, FIST, POINTING = (0, 0, 0, 0, 0), (1, 1, 1, 1, 1), (1, 0, 1, 1, 1)


@pytest.fixture(scope="module")
def shipped():
    return Recognizer.default()


def held(points, rotation=PALM_OUT, curls=OPEN):
    quaternions = np.broadcast_to(rotation.as_quat()[..., [3, 0, 1, 2]], (len(points), 4))
    return HandStroke(points, quaternions, np.broadcast_to(curls, (len(points), 5)))


def names(recognizer, move, side, from_rest):
    rng = np.random.default_rng(1)
    tries = (hand_moves.performed(move, rng, side, from_rest) for _ in range(30))
    return [recognizer.recognize(gesture).name for gesture in tries]


@pytest.mark.parametrize(("side", "from_rest"), [("right", False), ("left", True)])
@pytest.mark.parametrize(("name", "move"), [(n, m) for n, moves in MEANINGS.items() for m in moves])
def test_each_form_of_a_shipped_gesture_is_known(shipped, name, move, side, from_rest):
    found = names(shipped, move, side, from_rest)
    assert set(found) <= {name, None}
    assert found.count(name) >= 24


@pytest.mark.parametrize(("side", "from_rest"), [("right", False), ("left", True)])
@pytest.mark.parametrize("move", HARMLESS)
def test_a_harmless_move_neither_calls_nor_dismisses(shipped, move, side, from_rest):
    assert not {"come_here", "go_away"} & set(names(shipped, move, side, from_rest))


@pytest.mark.parametrize("name", ["wave", "come_here", "go_away", "v", "r", "circle"])
def test_the_hand_of_a_mouse_draws_every_gesture(shipped, name):
    assert shipped.recognize(Gesture([held(stroke(name) * (1, 1, 0))])).name == name


def test_a_wave_needs_no_palm_and_a_push_does(shipped):
    push = np.linspace((0, 0, 0), (0, 0, -0.4), 40)
    assert shipped.recognize(Gesture([held(stroke("wave"), EDGE_ON)])).name == "wave"
    assert shipped.recognize(Gesture([held(push)])).name == "go_away"
    assert shipped.recognize(Gesture([push])).name is None


def test_the_first_take_of_each_shipped_stroke_is_that_gesture(shipped):
    for template in shipped_templates():
        if template.kind == "stroke":
            assert template.takes[0].right[0].rotations
            assert shipped.recognize(template.takes[0].gesture()).name == template.name


@pytest.mark.parametrize("counts", [True, False])
def test_the_palm_and_the_fingers_count_only_if_they_are_said_to(counts):
    recognizer = Recognizer()
    recognizer.add("turned", Gesture([held(SWIPE, PALM_UP)]), palm=counts)
    recognizer.add("shaped", Gesture([held(stroke("v"), curls=POINTING)]), fingers=counts)
    tries = {
        "turned": [held(SWIPE, PALM_UP, FIST), held(SWIPE, PALM_DOWN), SWIPE],
        "shaped": [
            held(stroke("v"), EDGE_ON, POINTING),
            held(stroke("v"), curls=FIST),
            stroke("v"),
        ],
    }
    for name, strokes in tries.items():
        found = [recognizer.recognize(Gesture([tried])).name for tried in strokes]
        assert found == ([name, None, None] if counts else [name] * 3)


def test_an_unknown_thumb_is_ignored():
    recognizer = Recognizer()
    recognizer.add("thumb out", Gesture([held(SWIPE, curls=(0, 1, 1, 1, 1))]), fingers=True)
    unknown, folded = (Gesture([held(SWIPE, curls=(thumb, 1, 1, 1, 1))]) for thumb in (math.nan, 1))
    assert recognizer.recognize(unknown).score == pytest.approx(1, abs=1e-3)
    assert recognizer.recognize(folded).name is None


def test_a_twist_of_the_forearm_is_a_gesture_with_a_direction():
    twist = hand_moves.turned(hand_moves.AHEAD, np.linspace(0, 170, 40)) * PALM_DOWN
    over, back = (Gesture([held(np.zeros((40, 3)), turn)]) for turn in (twist, twist[::-1]))
    recognizer = Recognizer()
    recognizer.add("over", over, palm=True)
    assert [recognizer.recognize(tried).name for tried in (over, back)] == ["over", None]


def test_each_of_two_hands_has_its_own_palm():
    def apart(right, left):
        """A left hand that is turned like a right one has its palm the other way."""
        hands = [held(SWIPE, right), held(-SWIPE, left)]
        times = np.linspace(0, 1, len(SWIPE))
        right, left = ((Stroke.of(h.points, times, h.rotations, 1.0 * h.curls),) for h in hands)
        return Take(right, left).gesture()

    recognizer = Recognizer()
    recognizer.add("palms up", apart(PALM_UP, PALM_DOWN), palm=True)
    tries = [apart(PALM_UP, PALM_DOWN), apart(PALM_UP, PALM_UP), apart(PALM_DOWN, PALM_UP)]
    assert [recognizer.recognize(tried).name for tried in tries] == ["palms up", None, None]


def test_a_cautious_gesture_must_be_a_closer_match():
    found = {}
    for cautious in (False, True):
        recognizer = Recognizer()
        recognizer.add("v", Gesture([stroke("v")]), cautious=cautious)
        tries = [Gesture([stroke("v") + bend * stroke("z")]) for bend in np.linspace(0, 1, 50)]
        found[cautious] = [recognizer.recognize(tried) for tried in tries]
    doubted = [ours for ours, plain in zip(found[True], found[False], strict=True) if ours != plain]
    assert found[True][0].name == "v"
    assert {(match.name, match.reason) for match in doubted} == {(None, "it is not clearly v")}


@pytest.mark.parametrize("wrong", [np.zeros((29, 4)), np.zeros((30, 3)), "up"])
def test_rotations_that_do_not_fit_are_refused(wrong):
    with pytest.raises(GestureError, match="rotations must be"):
        Gesture([HandStroke(SWIPE, wrong)])


@given(st.integers(0, 30).flatmap(lambda count: arrays(float, (count, 12))), st.booleans())
def test_any_hand_gets_a_score(shipped, rows, both):
    hand = [HandStroke(rows[:, :3], rows[:, 3:7], rows[:, 7:])]
    assert 0 <= shipped.recognize(Gesture(hand, hand if both else (), eyes=1.6)).score <= 1
