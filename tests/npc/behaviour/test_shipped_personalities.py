"""Each shipped personality does what its name says, and no two look alike."""

import math
from itertools import combinations

import pytest

from tests.support.gestures.body_language import perform, swing_head
from tests.support.meetings import ASIDE, npc
from worlds import load_world
from worlds.loading.personalities import SHIPPED_NAMES, personalities_of

BEHIND = (-30, 0, 1.6)


@pytest.fixture
def stop(meet):
    return lambda name, *more, **where: meet(npc(personality=name, **where), *more).look("ada", 2.1)


def test_the_same_ten_seconds_look_different_with_each(stop):
    """By what can be seen with the captions off: clips, the face and where they stand."""
    films = {}
    for name in SHIPPED_NAMES:
        meeting, films[name] = stop(name, at=(3.5, 0)).gesture("wave"), []
        while meeting.sim.time < 10:
            smile = meeting.look("ada", 0.25).sim.snapshot().postures.faces[0, 0]
            films[name].append((meeting.sim.npc("ada").clip, smile, meeting.distance()))
    assert len(films) == 9
    for (one, ones), (other, others) in combinations(films.items(), 2):
        unlike = sum(
            a[0] != b[0] or abs(a[1] - b[1]) > 0.4 or abs(a[2] - b[2]) > 0.5
            for a, b in zip(ones, others, strict=True)
        )
        assert unlike * 0.25 >= 2, (one, other)


def test_neutral_never_answers_unless_engaged(meet):
    bang = '[[event]]\nkind = "bang"\nat = [0, 3]\ntime = 1'
    meeting = meet(npc(), npc("bob", (4, 1)), bang).call(ASIDE).look("ada", 0.5).look(ASIDE, 1)
    for _ in range(5):
        meeting.gesture("wave", at=(9, 0, 9))
    assert meeting.walk((3, 0), ASIDE, 99).of("touched")
    assert not meeting.of("response")


def test_shy_backs_off_leaves_when_stared_at_and_warms_up(stop):
    meeting = stop("shy").gesture("wave").look("ada", 3)
    assert meeting.distance() > 3.5
    assert meeting.look("ada", 11).of("released")[0].detail["reason"] == "walked off"
    meeting.look(ASIDE, 16).look("ada", 2.1).gesture("wave").gesture("come_here").look("ada", 5)
    assert meeting.distance() == pytest.approx(1.45, abs=0.2)


def test_rude_folds_their_arms_and_walks_off_if_pestered(stop):
    meeting = stop("rude").gesture("wave")
    assert meeting.clips(1) == {"cross_arms"}
    meeting.gesture("v").gesture("wave").look("ada", 6)
    assert (meeting.said[-1], meeting.sim.npc("ada").mood) == ("Leave me alone.", "cross")
    assert meeting.distance() > 5


def test_busy_does_not_stay(stop):
    meeting = stop("busy", at=(5.5, 1.5), goal=(-18, 1.5)).look("ada", 12)
    assert meeting.of("released")[0].detail["reason"] == "impatient"
    assert meeting.sim.npc("ada").position[0] < -4


def test_curious_comes_over_unasked_and_tags_along(stop):
    meeting = stop("curious", at=(9, 0)).look("ada", 8)
    assert meeting.distance() < 1.5
    assert meeting.gesture("come_here").walk((-12, 0)).look(BEHIND, 3).distance() < 2.2


@pytest.mark.parametrize(
    ("gesture", "clip"),
    [("wave", "wave"), ("come_here", "beckon"), ("circle", "mime circle"), ("r", "mime r")],
)
def test_playful_mirrors(stop, gesture, clip):
    assert stop("playful").gesture(gesture).clips(1) == {clip}


@pytest.mark.parametrize(
    "goal", ['[[goal]]\nname = "well"\nat = [12, 9]', ""], ids=["named", "any"]
)
def test_the_guide_leads_somewhere_and_waits_for_a_laggard(stop, goal):
    meeting = stop("guide", goal).gesture("wave").look(BEHIND, 18)
    assert 4 < meeting.distance() < 5.5
    while not any(line.startswith("Here we are") for line in meeting.said):
        toward = meeting.sim.npc("ada").position[:2] - meeting.eyes[:2]
        if meeting.distance() > 2:
            meeting.walk(meeting.eyes[:2] + toward * 0.3 / meeting.distance(), BEHIND)
        assert meeting.look(BEHIND, 0.05).sim.time < 60
    there = meeting.sim.npc("ada").position[:2]
    assert math.dist(there, (12, 9)) < 1 if goal else math.dist(there, (3, 0)) > 10
    assert meeting.look(BEHIND, 12).said[-1] == "Enjoy your visit!"
    assert not meeting.of("script_error")


@pytest.mark.parametrize("name", ["park", "plaza", "station", "lab"])
def test_the_shipped_worlds_mix_them(name):
    assert len(personalities_of(load_world(name))) >= 6


BODY_LANGUAGE = ("nod", "shake", "point", "thumbs_up", "high_five", "handshake")


@pytest.mark.parametrize("gesture", BODY_LANGUAGE)
def test_each_answers_body_language_in_a_way_of_their_own(stop, gesture):
    answers = {}
    for name in SHIPPED_NAMES:
        meeting = stop(name, at=(2.4, 0))
        answered = perform(meeting, gesture, 2).of("response")
        (event,) = [event for event in answered if event.detail["gesture"] == gesture]
        assert event.detail["file"] == f"{name}.toml"
        answers[name] = *event.detail["steps"], event.detail["script"]
    assert len(set(answers.values())) == len(SHIPPED_NAMES), answers


@pytest.mark.parametrize(
    ("name", "met"), [("neutral", 2), ("playful", 2), ("busy", 1), ("shy", 0), ("rude", 0)]
)
def test_some_take_a_hand_and_some_refuse(stop, name, met):
    meetings = [perform(stop(name), greeting, 5) for greeting in ("handshake", "high_five")]
    assert sum(len(meeting.of("hands_met")) for meeting in meetings) == met


def test_the_friendly_offer_a_high_five_and_get_over_being_left_hanging(stop):
    meeting = perform(stop("friendly"), "thumbs_up", 11)
    assert meeting.said == ["Up top!", "Maybe next time."]


@pytest.mark.parametrize(("answer", "leads"), [("nod", True), ("shake", False)])
def test_the_friendly_ask_whether_to_go_where_you_point(stop, answer, leads):
    meeting = swing_head(perform(stop("friendly"), "point", 4), answer).look("ada", 5)
    assert (meeting.sim.npc("ada").position[1] > 1) == leads
