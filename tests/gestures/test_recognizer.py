import gzip
import json
import math
from itertools import repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation

from gestures import Gesture, GestureError, Recognizer
from gestures.matching.cloud import make_clouds, resample
from gestures.matching.search import search
from gestures.preprocessing import trace
from gestures.recognizer import MARGIN, THRESHOLD
from tests.support.gestures import reference_p
from tests.support.meetings import stroke

ONE_HANDED = ["circle", "come_here", "go_away", "r", "v", "wave"]
SHIPPED = sorted([*ONE_HANDED, "cheer", "shrug"])


@pytest.fixture(scope="module")
def shipped():
    return Recognizer.default()


def test_the_shipped_set(shipped):
    assert sorted(shipped.names) == SHIPPED


@pytest.mark.parametrize("name", ONE_HANDED)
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
    [stroke("caret"), [(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 1), (1, 1), (0, 0), (1, 0)]],
    ids=["caret", "across", "up", "z"],
)
def test_other_shapes_are_rejected_with_the_nearest_named(shipped, points):
    match = shipped.recognize(Gesture([points]))
    assert match.name is None
    assert match.nearest in SHIPPED
    assert 0 <= match.score < THRESHOLD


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


@pytest.mark.parametrize("rows", [[40], [0], [1], [-1], [50, 51, 52, 53], [9, 70, 71], [-2, -1]])
@pytest.mark.parametrize("glitch", [1.0, -0.4, math.nan, math.inf])
def test_a_tracking_glitch_changes_next_to_nothing(shipped, rows, glitch):
    points, clean = stroke("r"), shipped.recognize(Gesture([stroke("r")]))
    points[rows] += glitch
    match = shipped.recognize(Gesture([points]))
    assert (match.name, match.score) == ("r", pytest.approx(clean.score, abs=0.04))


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


def test_an_endless_list_of_strokes_is_refused():
    with pytest.raises(GestureError, match="at most 1,000 strokes"):
        Gesture(repeat(stroke("v")))


def test_settings_mix_in_one_set():
    turn, push = stroke("circle"), np.linspace((0, 0, 0), (0, 0, -0.4), 30)
    bars = [np.linspace((0, 0), (0.3, 0), 9), np.linspace((0.15, 0), (0.15, -0.3), 9)]
    recognizer = Recognizer()
    recognizer.add("anticlockwise", Gesture([turn]), mirror=False)
    recognizer.add("clockwise", Gesture([turn[::-1]]), mirror=False)
    recognizer.add("push", Gesture([push]))
    recognizer.add("pull", Gesture([push[::-1]]))
    recognizer.add("beckon", Gesture([stroke("r")]))
    recognizer.add("t", Gesture(bars), directed=False)
    tries = {
        "anticlockwise": Gesture(left=[2 * turn]),
        "clockwise": Gesture([turn * (1, -1, 1)]),
        "push": Gesture(left=[push]),
        "pull": Gesture([-push]),
        "beckon": Gesture(left=[stroke("r") * (-1, 1, 1)]),
        "t": Gesture([bars[1][::-1], bars[0][::-1]]),
    }
    assert [recognizer.recognize(tried).name for tried in tries.values()] == list(tries)


def test_a_tie_is_rejected_with_both_names():
    recognizer = Recognizer()
    for name in ("tick", "vee"):
        recognizer.add(name, Gesture([stroke("v")]))
    match = recognizer.recognize(Gesture([stroke("v") * (1.1, 1, 1)]))
    assert (match.name, match.reason) == (None, "it could be tick or vee")


@pytest.mark.parametrize("degrees", [-45, -20, 30, 45])
@pytest.mark.parametrize("name", ONE_HANDED)
def test_a_wrong_guess_at_the_heading_is_forgiven(shipped, name, degrees):
    turned = Rotation.from_euler("y", degrees, degrees=True).apply(stroke(name))
    assert shipped.recognize(Gesture([turned])).name == name


@pytest.mark.parametrize(("name", "way"), [("shrug", (0.2, 0.05, 0)), ("cheer", (0.1, 0.5, 0))])
def test_two_hands_need_not_move_alike_or_be_sampled_alike(shipped, name, way):
    right, left = np.linspace(0, way, 40), np.linspace(0, way, 55) * (-0.8, 1.15, 1)
    left[20] += 1.0
    assert shipped.recognize(Gesture([right], [left])).name == name


def walks(rng, count):
    """Gestures of one to three strokes."""
    for _ in range(count):
        yield [
            rng.normal(size=(rng.integers(2, 30), 3)).cumsum(axis=0)
            for _ in range(rng.integers(1, 4))
        ]


@given(st.integers(0, 2**32))
def test_classic_is_the_paper_s(seed):
    tried, *templates = walks(np.random.default_rng(seed), 4)
    recognizer = Recognizer(threshold=0, classic=True)
    for number, strokes in enumerate(templates):
        recognizer.add(str(number), Gesture(strokes))
    plain = [
        reference_p.distance(*map(reference_p.normalize, (tried, other))) for other in templates
    ]
    expected = {str(k): max(1 - distance / 16.5 / 0.5, 0) for k, distance in enumerate(plain)}
    assert recognizer.scores(Gesture(tried)) == pytest.approx(expected, abs=1e-4)
    assert recognizer.recognize(Gesture(tried)).name == str(np.argmin(plain))


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.booleans())
def test_pruning_changes_no_distance(seed, directed):
    rng = np.random.default_rng(seed)
    shapes = rng.normal(size=(3, 9, 3)).cumsum(axis=1)
    cloud, *templates = (
        make_clouds(resample(trace(Gesture([shape]))), np.zeros(1), False, directed, False)[0]
        for shape in shapes[np.arange(13) % 3] + rng.normal(0, 0.3, (13, 9, 3))
    )
    found = np.full(2, np.inf)
    labels = np.arange(12) // 6
    factors, extras = rng.uniform(0.5, 2, (1, 12)), rng.uniform(0, 0.1, (1, 12))
    search(cloud[None], np.array(templates), labels, False, factors, extras, np.inf, found)
    plain = [
        reference_p.distance(cloud.T.tolist(), other.T.tolist(), power=2) for other in templates
    ]
    [plain] = factors * plain + extras
    assert found == pytest.approx([min(plain[:6]), min(plain[6:])], rel=1e-4)


def test_pruning_changes_no_answer_on_real_letters(outside_data):
    letters = corpus(outside_data, "letters3d")
    whole, singles = Recognizer(), []
    for number, (name, gesture) in enumerate(letters[::13]):
        singles.append(Recognizer())
        for recognizer in (whole, singles[-1]):
            recognizer.add(name, gesture, directed=number % 3 > 0)
    for _, gesture in letters[1::9]:
        alone = sorted(
            (-score, name) for single in singles for name, score in single.scores(gesture).items()
        )
        (best, name), rival = (
            alone[0],
            next(score for score, other in alone if other != alone[0][1]),
        )
        match = whole.recognize(gesture)
        assert (match.nearest, match.score) == (name, -best)
        assert (match.name == name) == (-best >= THRESHOLD and rival - best >= MARGIN)


def corpus(folder, name, *more):
    with gzip.open(folder / f"gestures/{name}.jsonl.gz") as lines:
        takes = list(map(json.loads, lines))
    axes = (1, -1) if name == "dollar1" else (1, 1, -1)
    return [
        (take["label"], Gesture([np.array(take["strokes"][0]) * axes]), *map(take.get, more))
        for take in takes
    ]


@pytest.mark.parametrize(("theirs", "ours"), [("v", "v"), ("circle", "circle"), ("x", "go_away")])
def test_real_peoples_strokes_are_taken_for_ours(shipped, outside_data, theirs, ours):
    drawn = [gesture for name, gesture in corpus(outside_data, "dollar1") if name == theirs]
    assert np.mean([shipped.recognize(gesture).name == ours for gesture in drawn]) >= 0.9


@given(st.sampled_from(["circle", "v", "r", "go_away"]), st.floats(-45, 45), st.floats(-25, 25))
def test_a_shape_on_a_leaning_plane_is_the_same_shape(shipped, name, lean, heading):
    leaning = Rotation.from_euler("xy", (lean, heading), degrees=True).apply(stroke(name))
    upright, match = (shipped.recognize(Gesture([points])) for points in (stroke(name), leaning))
    assert (match.name, match.score) == (name, pytest.approx(upright.score, abs=0.03))


def test_a_shape_may_be_taught_leaning_one_way_and_made_leaning_the_other():
    recognizer = Recognizer()
    taught, tried, level = (
        Gesture([Rotation.from_euler("x", lean, degrees=True).apply(stroke("z"))])
        for lean in (45, -45, 90)
    )
    recognizer.add("z", taught)
    assert recognizer.recognize(tried).score > 0.97
    assert recognizer.recognize(level).name is None


@pytest.mark.parametrize(("degrees", "name"), [(0, "lift"), (20, "lift"), (45, None), (90, None)])
def test_a_line_keeps_its_direction(degrees, name):
    recognizer, lift = Recognizer(), np.linspace((0, 0, 0), (0, 0.18, 0), 40)
    recognizer.add("lift", Gesture([lift]))
    leaning = Rotation.from_euler("x", -degrees, degrees=True).apply(lift)
    assert recognizer.recognize(Gesture([leaning])).name == name


@given(st.floats(-28, 28), st.floats(10, 70), st.floats(15, 50))
def test_a_beckon_that_is_turned_aside_is_no_wave(shipped, heading, raised, sweep):
    angles = np.radians(raised + sweep * np.cos(np.linspace(0, 4 * np.pi, 120)))
    arc = 0.33 * np.column_stack([0 * angles, np.sin(angles), -np.cos(angles)])
    turned = Rotation.from_euler("y", heading, degrees=True).apply(arc)
    assert shipped.recognize(Gesture([turned])).name in ("come_here", None)


def test_real_letters_are_accepted_from_strangers_and_stray_motion_is_not(shipped, outside_data):
    letters = corpus(outside_data, "letters3d", "subject")
    people = sorted({person for _, _, person in letters})
    right = []
    for k, person in enumerate(people):
        recognizer = Recognizer()
        for other in np.roll(people, -k)[1:4]:
            for name, gesture in {n: g for n, g, who in letters if who == other}.items():
                recognizer.add(name, gesture)
        right += [recognizer.recognize(g).name == n for n, g, who in letters if who == person]
    assert np.mean(right) >= 0.85
    stray = [gesture for _, gesture in corpus(outside_data, "nongesture")]
    large = [gesture for gesture in stray if np.ptp(gesture.right[0], axis=0).max() >= 0.1]
    assert np.mean([shipped.recognize(gesture).name is not None for gesture in large]) <= 0.04
