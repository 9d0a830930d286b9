"""Gestures inside strokes that begin and end with the hand at rest."""

import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gestures import Gesture, GestureError, Recognizer
from gestures.preprocessing import trace
from gestures.segmentation import segments
from gestures.templates import Stroke, Take
from harness.run_ups import whole_take
from passerby.teaching.folder import GestureFolder
from passerby.teaching.gesture_draft import GestureDraft
from passerby.teaching.stroke_preview import trimmed
from tests.support.meetings import stroke


@pytest.fixture(scope="module")
def shipped():
    return Recognizer.default()


def takes(points, count=20, seed=0, **ends):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        skewed = points @ (np.eye(3) + rng.normal(0, 0.05, (3, 3))) * rng.uniform(0.8, 1.3)
        yield whole_take(skewed, rng, **ends)


def share(recognizer, strokes, name):
    return np.mean([recognizer.recognize(Gesture([points])).name == name for points in strokes])


@pytest.mark.parametrize("ends", [{}, {"back": False}, {"run_up": False}], ids=str)
@pytest.mark.parametrize("name", ["wave", "come_here", "go_away", "v", "r", "circle"])
def test_a_shipped_gesture_is_found_between_lifting_and_lowering(shipped, name, ends):
    # An R's stem and leg run on from the lift and into the fall, with no corner to mark them.
    assert share(shipped, takes(stroke(name), **ends), name) >= (0.75 if name == "r" else 0.9)


@pytest.mark.parametrize("name", ["z", "caret"])
def test_an_unknown_shape_is_still_unknown(shipped, name):
    assert share(shipped, takes(stroke(name)), None) >= 0.9


@pytest.mark.parametrize("swings", [4, 7, 15, 40])
def test_a_wave_may_go_on_for_long_and_drift(shipped, swings):
    t = np.linspace(0, 1, 20 * swings)
    x = 0.12 * (1 + 0.2 * np.sin(7 * t)) * np.cos(np.pi * swings * t)
    assert share(shipped, takes(np.column_stack([x, -(x**2), 0.06 * t])), "wave") == 1


def test_a_shrug_is_found_once_both_hands_are_lifted(shipped):
    apart = np.outer(0.5 - 0.5 * np.cos(np.linspace(0, np.pi, 40)), (0.22, 0.04, 0))
    both = [Gesture([right], [right * (-1, 1, 1) - (0.3, 0, 0)]) for right in takes(apart)]
    assert np.mean([shipped.recognize(gesture).name == "shrug" for gesture in both]) >= 0.8


@pytest.mark.parametrize("taught_whole", [True, False])
@pytest.mark.parametrize("tried_whole", [True, False])
def test_taught_gestures_are_told_apart_whoever_lifts_their_hand(taught_whole, tried_whole):
    recognizer, shapes = Recognizer.default(), {name: stroke(name) for name in ("z", "caret")}
    for name, points in shapes.items():
        for take in takes(points, 3, seed=1, run_up=taught_whole, back=taught_whole):
            recognizer.add(name, Gesture([take]))
    for name, points in {**shapes, "wave": stroke("wave"), "v": stroke("v")}.items():
        tries = takes(points, run_up=tried_whole, back=tried_whole)
        # A caret's legs run on from the lift, so three whole takes may not show where it begins.
        least = 0.65 if name == "caret" and taught_whole != tried_whole else 0.9
        assert share(recognizer, tries, name) >= least


def test_the_lift_of_a_taught_take_is_not_the_gesture():
    recognizer = Recognizer()
    for take in takes(stroke("z") / 2, 3):
        recognizer.add("z", Gesture([take]))
    assert share(recognizer, takes(np.zeros((40, 3)) + 1e-3), None) == 1


def test_a_gesture_of_two_strokes_has_its_run_up_in_one_and_its_return_in_the_other():
    bar, stem = (
        np.linspace((0, 0, 0), (0.2, 0, 0), 40),
        np.linspace((0.1, 0, 0), (0.2, -0.15, 0), 40),
    )
    recognizer, rng = Recognizer.default(), np.random.default_rng(2)
    recognizer.add("t", Gesture([bar, stem]))
    tries = [
        Gesture([whole_take(bar, rng, back=False), whole_take(stem, rng, run_up=False)])
        for _ in range(20)
    ]
    assert np.mean([recognizer.recognize(gesture).name == "t" for gesture in tries]) >= 0.7


def test_the_recorder_doubts_no_whole_take_and_shows_the_shape(tmp_path):
    lesson = GestureDraft(GestureFolder(tmp_path), "zed")
    for points in takes(stroke("z"), 3):
        lesson.add(Take(left=(Stroke.of(points),)))
    assert lesson.doubts == ["", "", ""]
    for take in lesson.takes:
        [whole], [shown] = take.gesture().left, trimmed(take).gesture().left
        assert np.ptp(shown[:, 1]) < 0.45 < np.ptp(whole[:, 1])


@given(st.integers(0, 2**32), st.integers(1, 3), st.booleans(), st.floats(0.005, 0.3))
def test_any_movement_keeps_its_whole_and_all_its_strokes(seed, count, both, step):
    rng = np.random.default_rng(seed)
    strokes = [rng.normal(0, step, (rng.integers(1, 80), 3)).cumsum(axis=0) for _ in range(count)]
    try:
        whole = trace(Gesture(strokes, strokes if both else ()))
    except GestureError:
        return
    found = segments(whole)
    assert any(np.array_equal(part.trace.points, whole.points) for part in found)
    assert not found[0].is_doubtful
    for part in found:
        assert part.trace.starts.sum() == whole.starts.sum()
        assert np.isfinite(part.trace.points).all()
        assert 1 <= part.penalty <= part.template_penalty


@pytest.mark.parametrize(("samples", "least"), [(slice(None), 0.95), (slice(105), 0.9)])
def test_real_waves_from_rest(shipped, outside_data, samples, least):
    with gzip.open(outside_data / "gestures/wave.jsonl.gz") as lines:
        waves = [
            take
            for take in map(json.loads, lines)
            if take["label"] in ("wave_left", "wave_right") and take["subject"] != "feminine"
        ]
    names = []
    for take in waves:
        points = np.array(take["strokes"][take["hands"].index(take["hand"])]) * (1, 1, -1)
        names.append(shipped.recognize(Gesture(**{take["hand"]: [points[samples]]})).name)
    assert names.count("wave") >= least * len(waves)


def test_whole_takes_of_a_shape_with_sharp_corners_are_like_each_other():
    rng = np.random.default_rng(1)
    alike = 0
    for _ in range(40):
        tried, *taught = (Gesture([whole_take(stroke("z"), rng)]) for _ in range(3))
        recognizer = Recognizer()
        for take in taught:
            recognizer.add("z", take)
        alike += recognizer.recognize(tried).name == "z"
    assert alike >= 39
