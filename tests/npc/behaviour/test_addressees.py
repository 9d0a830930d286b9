"""Who answers body language that is made with no button, and what a stray nod leaves alone."""

import pytest

from gestures.templates import Stroke, Take, Template, write_template
from tests.support.gestures.body_language import perform, point_at, swing_head
from tests.support.meetings import ASIDE, STRICT, npc, rule, stroke
from worlds import TICK, SetGestures

YES = rule("gesture nod", "say Yes.") + rule("gesture shake", "say No.")
SLOW = "[attention]\nhold_to_engage = 60\n"
QUESTION = "Do you think that it will stay fine for the rest of the day?"


def answerers(meeting):
    return [event.npc for event in meeting.of("gesture")]


def script(write, *lines):
    write("s.py", "\n    ".join(["async def go(npc, user):", *lines]))
    return rule("engaged", script='"s.py:go"')


@pytest.mark.parametrize(("gesture", "line"), [("nod", "Yes."), ("shake", "No.")])
@pytest.mark.parametrize("traits", ["", SLOW], ids=["engaged", "noticed"])
def test_whoever_is_looked_at_answers(meet_own, traits, gesture, line):
    meeting = swing_head(meet_own(traits + YES, npc("bob", (3, 3))).look("ada", 1.5), gesture)
    assert (answerers(meeting), meeting.said) == (["ada"], [line])


@pytest.mark.parametrize(("since", "expected"), [(0.6, "ada"), (5, None)])
def test_so_does_someone_who_was_until_a_moment_ago(meet_own, since, expected):
    meeting = meet_own(YES).look("ada", 1.5).look(ASIDE, since)
    assert answerers(swing_head(meeting, "nod", ASIDE)) == [expected]
    assert meeting.of("released")


def test_so_does_a_follower_and_then_follows_on(meet_own):
    meeting = meet_own(rule("engaged", "follow") + rule("gesture thumbs_up", "say Thanks."))
    meeting.look("ada", 1.5).look(ASIDE, 6)
    perform(meeting, "thumbs_up", 4, ASIDE, button=False)
    assert meeting.said == ["Thanks."]
    assert meeting.walk((0, 8)).look(ASIDE, 2).distance() < 2.5


def test_a_follower_can_be_sent_somewhere_instead(meet_own):
    meeting = meet_own(rule("engaged", "follow") + rule("gesture point", "go there"))
    point_at(meeting.look("ada", 1.5).look(ASIDE, 6), (1, 3, 0))
    assert [event.detail["reason"] for event in meeting.of("cancelled")] == ["replaced"]


def test_so_does_someone_who_has_just_spoken_to_the_user(meet_own):
    meeting = meet_own(rule("start", "stop", "say Hello?") + YES).look(ASIDE, 2.5)
    assert swing_head(meeting, "nod", ASIDE).said == ["Hello?", "Yes."]


def test_nobody_else_does(meet_own):
    meeting = swing_head(meet_own(YES).look(ASIDE, 1.5), "nod", ASIDE)
    assert answerers(meeting) == [None] and not meeting.said


def test_nor_does_someone_who_has_walked_off(meet_own):
    meeting = swing_head(meet_own(rule("engaged", "leave") + YES).look("ada", 1.5), "nod")
    assert answerers(meeting) == [None]


def test_the_button_still_needs_an_engagement(meet_own):
    meeting = meet_own(SLOW + rule("gesture", "say Seen.")).look("ada", 1).gesture("v")
    assert answerers(meeting) == [None]


@pytest.mark.parametrize(("hold", "expected"), [(1, "ada"), (60, None)])
def test_under_the_strict_model_only_the_engaged_person_answers(meet_own, hold, expected):
    model = f"{STRICT}\nallows_hands_free = true\nhold_to_engage = {hold}"
    meeting = meet_own(rule("gesture", "say Seen."), model).look("ada", 1.5)
    assert answerers(perform(meeting, "thumbs_up", 2, button=False)) == [expected]


def test_pointing_at_someone_is_not_speaking_to_them(meet):
    meeting = meet(npc(), npc("bob", (3, 3), 225)).look("ada", 1.5).look("bob", 1.1)
    assert answerers(point_at(meeting, (3, 3, 1.4), 1.0)) == ["ada"]
    assert [event.npc for event in meeting.of("noticed")] == ["ada", "bob"]


def test_a_nod_waits_for_the_end_of_the_question_that_it_answers(meet_own):
    meeting = meet_own(rule("engaged", f"say {QUESTION}") + YES).look("ada", 2.5)
    assert swing_head(meeting, "nod").said == [QUESTION] and meeting.of("gesture")
    assert meeting.look("ada", 4).said == [QUESTION, "Yes."]
    assert not meeting.of("cancelled") + meeting.of("interrupted")


@pytest.mark.parametrize("step", ["lead", "follow", "approach"])
def test_a_nod_stops_no_walk(meet_own, step):
    meeting = swing_head(meet_own(rule("engaged", step) + YES, at=(7, 0)).look("ada", 1.5), "nod")
    assert answerers(meeting) == ["ada"] and not meeting.said
    assert not meeting.of("cancelled") + meeting.of("interrupted")


def test_a_rule_for_any_gesture_takes_no_nod_or_shake_but_all_the_rest(meet_own):
    meeting = meet_own(rule("gesture", "count seen")).look("ada", 1.5)
    swing_head(swing_head(meeting, "nod").look("ada", 1), "shake")
    assert len(meeting.of("gesture")) == 2 and not meeting.of("response")
    assert perform(meeting, "thumbs_up", 2, button=False).of("response")


def test_nodding_along_does_not_use_up_the_patience_of_the_rude(meet):
    meeting = meet(npc(personality="rude")).look("ada", 1.5)
    for _ in range(3):
        swing_head(meeting, "nod").look("ada", 0.5)
    assert len(meeting.of("gesture")) == 3
    assert "Leave me alone." not in meeting.gesture("wave").look("ada", TICK).said


def test_a_script_is_not_given_a_nod_from_the_middle_of_its_line(meet_own, write):
    lines = f"await npc.say('{QUESTION}')", "await npc.say(str(await user.gesture(5)))"
    meeting = swing_head(meet_own(script(write, *lines) + YES).look("ada", 1.3), "nod")
    assert meeting.look("ada", 4).said == [QUESTION]
    assert swing_head(meeting, "shake").look("ada", 3).said == [QUESTION, "shake"]


@pytest.mark.parametrize(("gesture", "answer"), [("nod", "True"), ("shake", "False"), ("", "None")])
def test_a_script_can_ask_for_yes_or_no(meet_own, write, gesture, answer):
    lines = "await npc.say('Is it fine?')", "await npc.say(str(await user.yes_or_no(2)))"
    meeting = meet_own(script(write, *lines) + YES).look("ada", 1.3)
    if gesture:
        swing_head(meeting, gesture)
    assert meeting.look("ada", 7).said == ["Is it fine?", answer]


def test_a_script_that_awaits_some_gestures_leaves_the_rest_to_the_rules(meet_own, write):
    waiting = script(write, "await npc.say(await user.gesture(among=['V']))")
    meeting = meet_own(waiting + rule("gesture thumbs_up", "say Thanks.")).look("ada", 1.5)
    perform(swing_head(meeting, "nod"), "thumbs_up", 4, button=False)
    assert meeting.gesture("v").look("ada", 0.5).said == ["Thanks.", "v"]


def test_shaking_the_head_declines_an_offered_hand(meet_own):
    meeting = meet_own(rule("engaged", "shake hands") + YES).look("ada", 3.5)
    assert swing_head(meeting, "shake").of("left_hanging") and not meeting.said


def test_a_rule_for_any_gesture_takes_a_drawn_one_that_is_called_nod(meet_own):
    take = Take(right=(Stroke.of(stroke("z")),))
    taught = SetGestures({"nod.json": write_template(Template(name="nod", takes=(take,)))})
    meeting = meet_own(rule("gesture", "say Seen.")).command(taught).look("ada", 1.5)
    assert meeting.gesture("z").look("ada", 0.5).said == ["Seen."]
    assert [event.detail["name"] for event in meeting.of("gesture")] == ["nod"]
