"""Conversations between NPCs, written as a list of who says what."""

import math

import pytest

from tests.support.meetings import ASIDE, actor, rule
from worlds import SetPersonalities

TURNS = "ada: One.", "ben: Two, and more.", "ben, play nod", "ada: Three.", "set over"
LINES = ["One.", "Two, and more.", "Three."]


def pair(meet, *own, **keys):
    return meet(
        actor("ada", [3, 0.7], rule("start", *TURNS), facing=180),
        actor("ben", [3, -0.7], *own, facing=180, **keys),
    )


def test_they_face_each_other_and_take_turns_with_no_user(meet):
    meeting = pair(meet).alone(2.5)
    assert list(meeting.sim.snapshot().captions.items()) == [(1, LINES[1])]
    for name, heading in (("ada", -math.pi / 2), ("ben", math.pi / 2)):
        assert abs(math.remainder(meeting.sim.npc(name).heading - heading, math.tau)) < 0.4
    said = [(event.npc, event.text, event.to) for event in meeting.alone(6).of("said")]
    assert said == list(zip(("ada", "ben", "ada"), LINES, ("ben", "ada", "ben"), strict=True))
    assert meeting.sim.variables == {"over": True}


def test_a_gaze_lets_the_line_finish_and_holds_the_next(meet):
    meeting = pair(meet)
    assert meeting.look("ben", 7).state.engaged and meeting.said == LINES[:1]
    assert meeting.gaze_error(name="ada") < 15, "the other looks at whoever interrupts"
    assert meeting.look(ASIDE, 8).said == LINES
    assert len(meeting.of("interrupted")) == len(meeting.of("continued")) == 1


def test_a_line_that_is_broken_off_is_said_again(meet):
    meeting = pair(meet, rule("called", "say Yes?")).look(ASIDE, 0.5).call(ASIDE, name="ben")
    assert meeting.look(ASIDE, 0.2).sim.snapshot().captions == {1: "Yes?"}
    assert meeting.look(ASIDE, 10).said == ["One.", "Yes?", *LINES]


def test_a_conversation_for_the_user_goes_on_under_their_gaze(meet):
    meeting = meet(
        actor("ada", [3, 0.7], rule("engaged", *TURNS), facing=180),
        actor("ben", [3, -0.7], facing=180),
    )
    assert meeting.look("ada", 1.5).look("ben", 6).said == LINES


def test_someone_who_follows_takes_their_turn_without_giving_that_up(meet):
    meeting = pair(meet, rule("start", "follow ada"))
    assert meeting.alone(7).said == LINES and meeting.sim.npc("ben").activity == "answering"


def test_two_conversations_that_share_a_person_come_one_after_the_other(meet):
    meeting = meet(
        actor("ada", [3, 1], rule("start", "ada: A", "ben: B")),
        actor("ben", [3, 0], rule("start", "ben: C", "ada: D")),
    )
    assert "".join(meeting.alone(9).said) in ("ABCD", "CDAB")


def test_it_ends_when_one_of_them_is_reloaded_and_frees_the_other(meet, write):
    write("ben.toml", "")
    meeting = pair(meet, personality="ben.toml").look(ASIDE, 2.5)
    meeting.command(SetPersonalities({"ben.toml": 'mood = "cross"'}), at=ASIDE).look(ASIDE, 4)
    assert meeting.said == LINES[:2] and not meeting.sim.snapshot().captions
    assert meeting.sim.npc("ada").activity is None


def test_one_of_them_can_be_sent_out_and_a_missing_one_is_reported(meet):
    out = '[[exit]]\nname = "door"\nat = [3, -2]'
    steps = "ben, go to door", "wait 4", "say Gone.", "ben: Hello?"
    meeting = meet(out, actor("ada", [3, 1], rule("start", *steps)), actor("ben", [3, 0])).alone(7)
    assert meeting.said == ["Gone."] and [event.npc for event in meeting.of("left")] == ["ben"]
    assert "ben" in meeting.of("skipped")[0].reason


@pytest.mark.parametrize("name", ["ada", "ben"])
def test_an_interruption_can_be_a_conversation_of_the_same_people(meet, name):
    aside = rule("called by name", "ben: A visitor.", "ada: So it is.")
    meeting = meet(
        actor("ada", [3, 0.7], rule("start", *TURNS), aside), actor("ben", [3, -0.7], aside)
    )
    said = meeting.look(ASIDE, 0.5).call(ASIDE, name=name).look(ASIDE, 14).said
    assert said[:3] == ["One.", "A visitor.", "So it is."] and said[-2:] == LINES[1:]


def test_someone_who_is_told_to_follow_goes_on_talking_until_told_to_give_up(meet):
    far = '[[goal]]\nname = "far"\nat = [9, 1]\nweight = 0'
    steps = "ben, follow me", "ben: Where to?", "go to far", "ben, give up", "set over"
    meeting = meet(far, actor("ada", [3, 1], rule("start", *steps)), actor("ben", [3, 0]))
    meeting.alone(12, lambda: meeting.sim.variables).alone(0.1)
    assert meeting.said == ["Where to?"] and meeting.sim.variables and meeting.gap("ada", "ben") < 2
    assert meeting.sim.npc("ben").activity is None
