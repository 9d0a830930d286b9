"""What a user points at, who looks there, and what rules can do about it."""

import math

import numpy as np
import pytest

from passerby.ui.feedback import Feedback
from tests.support.gestures.body_language import point_at, swing_head
from tests.support.meetings import EYES, npc, rule, wall

WELL = '[[goal]]\nname = "well"\nat = [9, 7]'
GATE = '[[exit]]\nname = "gate"\nat = [12, -8]'
BENCH = '[[prop]]\nkind = "bench"\nat = [4, -6]'
BOB = npc("bob", (3, 8))
THINGS = (WELL, GATE, BENCH, BOB)
TARGETS = {
    "a goal": ((9, 7, 1), "goal", "well"),
    "an exit": ((12, -8, 1), "exit", "gate"),
    "a prop": ((4, -6, 0.5), "prop", "bench"),
    "someone": ((3, 8, 1.3), "person", "bob"),
    "them": ((3, 0, 1.3), "person", "ada"),
    "the ground": ((1.5, 2.5, 0), "spot", None),
    "the sky": ((3, 1, 5), "nothing", None),
}


def pointed(meeting):
    [event] = meeting.of("gesture")
    assert event.detail["name"] == "point"
    return event.detail["target"], event.detail.get("target_name")


def off_by(target, degrees):
    x, y, z = target
    heading = math.atan2(y, x) + math.radians(degrees)
    return math.hypot(x, y) * math.cos(heading), math.hypot(x, y) * math.sin(heading), z


@pytest.mark.parametrize("error", [-8, 0, 8])
@pytest.mark.parametrize("what", TARGETS)
def test_the_event_says_what_was_meant_though_the_line_is_off(meet, what, error):
    target, *expected = TARGETS[what]
    meeting = point_at(meet(npc(), *THINGS).look("ada", 1.3), off_by(target, error))
    assert pointed(meeting) == tuple(expected)
    assert meeting.of("gesture")[0].npc == "ada"


def test_a_spot_is_where_the_line_comes_down(meet):
    (event,) = point_at(meet().look((9, 0, EYES), 1), (3, -2, 0)).of("gesture")
    assert math.dist(event.detail["target_at"], (3, -2, 0)) < 0.15


@pytest.mark.parametrize(("height", "expected"), [(3, "spot"), (0.4, "goal")])
def test_nothing_is_pointed_at_through_a_wall(meet, height, expected):
    meeting = point_at(meet(wall(height), '[[goal]]\nname = "well"\nat = [9, 0]'), (9, 0, 1))
    assert pointed(meeting)[0] == expected
    assert (meeting.of("gesture")[0].detail["target_at"][0] < 1.4) == (expected == "spot")


@pytest.mark.parametrize("what", TARGETS)
def test_a_rule_can_ask_what_was_pointed_at(meet_own, what):
    words = ["me", "BOB", "well", "goal", "bench", "spot", "nothing"]
    rules = [
        rule("gesture point", f"say {word}", when=f'{{ points_at = "{word}" }}') for word in words
    ]
    meeting = point_at(meet_own("".join(rules), *THINGS).look("ada", 1.3), TARGETS[what][0])
    expected = dict(
        zip(TARGETS, ["well", "goal", "bench", "BOB", "me", "spot", "nothing"], strict=True)
    )
    assert set(meeting.said) == {expected[what]}


def test_the_engaged_person_and_onlookers_follow_the_line_with_no_rule(meet_own, write):
    write("keen.toml", "[attention]\ncuriosity = 1")
    onlooker, turned_away = (
        npc("bob", (4, -3), 150, "keen.toml"),
        npc("cy", (3, -5), -60, "keen.toml"),
    )
    meeting = meet_own("", onlooker, turned_away, WELL).look("ada", 1.3)
    point_at(meeting, (9, 7, 1), 2.1)
    well = np.array(meeting.of("gesture")[0].detail["target_at"])
    assert max(meeting.gaze_error(well, name) for name in ("ada", "bob")) < 12
    assert meeting.gaze_error(well, "cy") > 30
    assert not meeting.of("released")
    assert min(meeting.look("ada", 0.5).gaze_error() for _ in range(6)) < 3


def test_without_bystanders_only_the_engaged_person_does(meet, write):
    write("keen.toml", "[attention]\ncuriosity = 1")
    alone = "[attention]\nbystanders = false"
    meeting = meet(npc(), npc("bob", (4, -3), 150, "keen.toml"), WELL, alone).look("ada", 1.3)
    well = np.array(point_at(meeting, (9, 7, 1), 2.1).of("gesture")[0].detail["target_at"])
    assert meeting.gaze_error(well) < 12 < meeting.gaze_error(well, "bob")


@pytest.mark.parametrize(
    ("what", "within"), [("a goal", 0.7), ("a prop", 2.4), ("someone", 1.7), ("the ground", 0.8)]
)
def test_go_there_sends_them(meet_own, what, within):
    target = TARGETS[what][0]
    meeting = meet_own(rule("gesture point", "go there", "say Here.", "wait 9"), *THINGS)
    point_at(meeting.look("ada", 1.3), target)
    while not meeting.said:
        assert meeting.look((0, -9, EYES), 0.2).sim.time < 20
    assert math.dist(meeting.sim.npc("ada").position[:2], target[:2]) < within
    assert not meeting.of("unreachable")


def test_go_there_by_an_exit_leaves_the_world(meet_own):
    meeting = meet_own(rule("gesture point", "go there"), GATE).look("ada", 1.3)
    assert point_at(meeting, (12, -8, 1)).look((0, 9, EYES), 16).of("left")


@pytest.mark.parametrize("what", ["them", "the sky"])
def test_nobody_goes_to_themselves_or_to_the_sky(meet_own, what):
    meeting = meet_own(rule("gesture point", "go there", "lead there", "say Done."))
    point_at(meeting.look("ada", 1.3), TARGETS[what][0])
    assert meeting.said == ["Done."]


def test_there_is_remembered_for_a_later_rule_and_is_nowhere_before(meet_own):
    meeting = meet_own(rule("gesture v", "point there", "lead there"), WELL).look("ada", 1.3)
    assert meeting.gesture("v").clips(1) == {"idle"}
    point_at(meeting, (9, 7, 1)).look("ada", 1).gesture("v")
    assert "point" in meeting.clips(2)
    assert meeting.look("ada", 4).sim.npc("ada").position[1] > 1


def test_a_goal_that_is_called_there_is_still_gone_to(meet_own):
    meeting = meet_own(rule("start", "go there", "wait 9"), '[[goal]]\nname = "there"\nat = [3, 3]')
    assert math.dist(meeting.look((0, -9, EYES), 5).sim.npc("ada").position[:2], (3, 3)) < 0.7


def test_a_script_is_given_it_as_a_place(meet_own, write):
    lines = [
        "await npc.say(f'{user.pointed.kind} {user.pointed.name}')",
        "await npc.go_to(user.pointed)",
    ]
    write("s.py", "\n    ".join(["async def go(npc, user):", *lines]))
    meeting = meet_own(rule("gesture point", script='"s.py:go"'), WELL).look("ada", 1.3)
    assert set(point_at(meeting, (9, 7, 1)).look("ada", 7).said) == {"goal well"}
    assert meeting.sim.npc("ada").position[1] > 3


def test_the_user_is_told_what_they_pointed_at_and_nothing_of_a_nod_to_nobody(meet):
    meeting = swing_head(meet(BENCH).look(ahead := (9, 0, EYES), 1), "nod", ahead)
    assert meeting.of("gesture")
    assert not Feedback().after(meeting.sim.snapshot(), meeting.events, "me").title
    meeting = point_at(meet(npc(), BENCH).look("ada", 1.3), (4, -6, 0.5))
    feedback = Feedback().after(meeting.sim.snapshot(), meeting.events, "me")
    assert feedback.title == "point at the bench"
