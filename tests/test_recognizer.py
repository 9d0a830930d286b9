import gzip
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from meetings import stroke

from gestures import Gesture, GestureError, Recognizer
from gestures.cloud import make_cloud
from gestures.matching import match_clouds

SHIPPED = ["come_here", "r", "v", "wave"]


@pytest.fixture(scope="module")
def shipped():
    return Recognizer.default()


def test_the_shipped_set(shipped):
    assert sorted(shipped.names) == SHIPPED


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("hand", ["right", "left"])
@pytest.mark.parametrize("axes", [3, 2], ids=["in the air", "flat"])
def test_each_shipped_gesture_is_known_at_any_size_and_place(shipped, name, hand, axes):
    rng = np.random.default_rng(1)
    for _ in range(10):
        points = stroke(name, rng.integers(30, 200)) @ (np.eye(3) + rng.normal(0, 0.06, (3, 3)))
        points = (points + rng.normal(0, 0.001, points.shape)) * rng.uniform(0.5, 3)
        points += rng.normal(0, 50, 3)
        assert shipped.recognize(Gesture(**{hand: [points[:, :axes]]})).name == name


@pytest.mark.parametrize(
    "points",
    [stroke("circle"), [(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 1), (1, 1), (0, 0), (1, 0)]],
    ids=["circle", "across", "up", "z"],
)
def test_other_shapes_are_rejected_with_the_nearest_named(shipped, points):
    match = shipped.recognize(Gesture([points]))
    assert match.name is None
    assert match.nearest in SHIPPED
    assert 0 <= match.score < 0.68


@pytest.mark.parametrize(
    ("strokes", "reason"),
    [
        ([], "no points"),
        ([[]], "no points"),
        ([[(math.nan, 0, 0)] * 20], "no points"),
        ([[(1, 2, 3)]], "hardly moved"),
        ([[(0, 0)], [(1, 1)]], "hardly moved"),
        ([stroke("wave") / 100], "hardly moved"),
        ([np.zeros((200_000, 3))], "more than"),
    ],
)
def test_what_is_no_gesture_is_rejected_with_the_reason(shipped, strokes, reason):
    match = shipped.recognize(Gesture(strokes))
    assert (match.name, match.score) == (None, 0)
    assert reason in match.reason
    with pytest.raises(GestureError, match=reason):
        Recognizer().add("bad", Gesture(strokes))


@given(arrays(float, st.tuples(st.integers(0, 30), st.sampled_from([2, 3]))))
def test_any_stroke_gets_a_score_and_is_left_alone(shipped, points):
    before = points.copy()
    assert 0 <= shipped.recognize(Gesture([points])).score <= 1
    np.testing.assert_array_equal(points, before)


def test_a_tracking_spike_changes_nothing(shipped):
    points = stroke("v")
    points[40] += 1.0
    assert shipped.recognize(Gesture([points])).name == "v"


def test_the_threshold_decides_what_is_accepted():
    names = []
    for threshold in (0.1, 0.95):
        recognizer = Recognizer(threshold=threshold)
        recognizer.add("v", Gesture([stroke("v")]))
        names.append(recognizer.recognize(Gesture([stroke("v") * (1.5, 1, 1)])).name)
    assert names == ["v", None]


@pytest.mark.parametrize("setting", [True, False])
def test_mirror_and_directed(setting):
    recognizer = Recognizer(threshold=0.9)
    recognizer.add("r", Gesture([stroke("r")]), mirror=setting, directed=setting)
    assert (recognizer.recognize(Gesture(left=[stroke("r") * (-1, 1, 1)])).name == "r") == setting
    assert (recognizer.recognize(Gesture([stroke("r")[::-1]])).name == "r") != setting


def test_two_hands_are_compared_only_with_two_hands():
    recognizer, both = Recognizer(), Gesture([stroke("v")], [stroke("v") - (0.5, 0, 0)])
    recognizer.add("both", both)
    assert recognizer.recognize(both).name == "both"
    assert recognizer.recognize(Gesture([stroke("v")])).nearest is None


def test_a_bare_stroke_is_refused_with_the_way_to_pass_it():
    with pytest.raises(GestureError, match=r"right=\[stroke\]"):
        Gesture(right=stroke("v"))


def as_in_the_paper(a, b):
    def one_way(points, partners, start):
        free, total = list(range(32)), 0.0
        for k in range(32):
            point = points[(start + k) % 32]
            partner = min(free, key=lambda j, point=point: math.dist(point, partners[j]))
            free.remove(partner)
            total += (1 - k / 32) * math.dist(point, partners[partner]) ** 2
        return total

    return min(one_way(*pair, start) for start in range(0, 32, 5) for pair in ((a, b), (b, a)))


@given(st.integers(0, 2**32))
def test_the_compiled_distance_is_that_of_the_paper(seed):
    walks = np.random.default_rng(seed).normal(size=(3, 9, 3)).cumsum(axis=1)
    cloud, *templates = (make_cloud([walk], directed=False) for walk in walks)
    found = np.full(1, np.inf)
    match_clouds(cloud, np.array(templates), np.zeros(2, np.int64), found)
    assert found[0] == pytest.approx(min(as_in_the_paper(cloud, t) for t in templates))


def test_resampling_skips_the_gap_between_strokes():
    bars = [np.array([(0.0, y, 0.0), (1.0, y, 0.0)]) for y in (0, 1)]
    assert np.abs(make_cloud(bars, directed=False)[:, 1]) == pytest.approx(0.5)


def test_real_peoples_v_is_taken_for_ours(shipped, outside_data):
    with gzip.open(outside_data / "gestures/dollar1.jsonl.gz") as lines:
        samples = [sample for sample in map(json.loads, lines) if sample["label"] == "v"]
    strokes = [np.array(sample["strokes"][0]) * (1, -1) for sample in samples]
    assert np.mean([shipped.recognize(Gesture([s])).name == "v" for s in strokes]) >= 0.95
