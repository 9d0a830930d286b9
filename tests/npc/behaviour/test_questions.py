"""A step asks, and goes on by the answer."""

import pytest

from tests.support.meetings import ASIDE, actor, rule
from worlds import TICK, WorldError

OFFER = """[[question]]
name = "offer"
say = "{price}?"
wait = 3
answer = [
    { on = "v", reply = "Deal.", do = ["say Sold at {price}."] },
    { reply = "Under {price}!", when = { remembers = { price = { at_least = 9 } } }, do = [
        "remember price -= 1.5", "ask offer"] },
    { on = "go_away", do = ["say Rude."] },
    { on = "silence", do = ["say Never mind."] },
]"""
ASKS = rule("engaged", "remember price = 10", "ask offer", "set done")


@pytest.fixture
def asked(meet):
    return meet(actor("ada", [3, 0], ASKS, OFFER, facing=180)).look("ada", 1.5)


def test_replies_come_and_go_with_their_conditions(asked):
    question = asked.state.question
    assert (question.npc, question.text, question.replies) == (0, "10?", ("Deal.", "Under 10!"))
    assert asked.look("ada", TICK, reply="Under 10!").look("ada", 0.1).said == ["10?", "8.5?"]
    assert asked.state.question.replies == ("Deal.",)
    asked.look("ada", TICK, reply="Under 8.5!").look("ada", TICK, reply="deal").look("ada", 2.5)
    assert asked.said[2:] == ["Sold at 8.5."] and asked.state.question is None
    assert [event.answer for event in asked.of("answered")] == ["Under 10!", "Deal."]
    assert asked.sim.variables == {"done": True}


@pytest.mark.parametrize(("gesture", "line"), [("v", "Sold at 10."), ("go_away", "Rude.")])
def test_a_gesture_answers_it_and_fires_no_rule(asked, gesture, line):
    assert asked.gesture(gesture).look("ada", 0.5).said == ["10?", line]
    assert len(asked.of("response")) == 1


def test_silence_answers_it_and_reading_the_replies_does_not_release_them(asked):
    assert asked.look(ASIDE, 4).said == ["10?"] and asked.state.engaged
    assert asked.look(ASIDE, 1.5).said == ["10?", "Never mind."] and asked.state.engaged
    assert not asked.look(ASIDE, 2).state.engaged


def test_another_gesture_is_an_aside_after_which_the_question_stands(asked):
    assert asked.gesture("wave").look("ada", 0.5).state.question is None
    assert asked.look("ada", 2.5).state.question.text == "10?"


def test_any_gesture_will_do_where_it_says_so(meet):
    question = (
        '[[question]]\nname = "q"\nsay = "Well?"\nanswer = [{ on = "gesture", do = ["say Ah."] }]'
    )
    meeting = meet(actor("ada", [3, 0], rule("engaged", "ask q"), question, facing=180))
    assert meeting.look("ada", 1.5).gesture("circle").look("ada", 0.5).said == ["Well?", "Ah."]


@pytest.mark.parametrize("leave", ["walks", "quits"])
def test_it_ends_with_its_rule_when_the_user_goes(asked, leave):
    if leave == "walks":
        asked.eyes[0] = -15
    asked.look(ASIDE, 2) if leave == "walks" else asked.alone(2)
    assert asked.sim.npc("ada").activity is None and not asked.sim.variables


@pytest.mark.parametrize("step", ["gesture v at them", "say Oh, it is a deal!"])
def test_another_npc_can_answer(meet, step):
    meeting = meet(
        actor("ada", [3, 0], rule("start", "remember price = 4", "pick ben", "ask offer"), OFFER),
        actor("ben", [5, 0], rule("heard", step)),
    )
    assert "Sold at 4." in meeting.alone(5).said and meeting.of("answered")[0].by == "ben"


def test_a_script_can_ask(meet, write):
    write("own.py", "async def act(npc, user):\n    await npc.say(await npc.ask('Tea?', ['Ja']))")
    meeting = meet(actor("ada", [3, 0], rule("engaged", script='"own.py:act"'), facing=180))
    assert meeting.look("ada", 1.5).look("ada", 0.1, reply="Ja").said == ["Tea?", "Ja"]


def test_a_question_that_asks_itself_lets_time_pass(meet):
    again = 'answer = [{ on = "silence", do = ["ask q"] }]'
    loop = f'[[question]]\nname = "q"\nsay = "?"\nwait = 0\n{again}'
    assert len(meet(actor("ada", [3, 0], rule("start", "ask q"), loop)).look(ASIDE, 3).said) == 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"ask offer"]', '"ask ofer"]', 'answer 2: no question "ofer". Did you mean "offer"'),
        ('on = "v"', 'on = "nodd"', 'answer 1: no gesture "nodd". Did you mean "nod"'),
        ('on = "go_away", ', "", 'answer 3: give it "on", "reply" or both'),
        ("Deal.", "x" * 81, "answer 1: a reply has from 1 to 80"),
        (
            "answer = [",
            "answer = [" + "".join(f'{{ reply = "{k}" }},' for k in range(6)),
            "6 replies",
        ),
    ],
)
def test_a_bad_question_is_refused_with_its_place(meet, old, new, cause):
    with pytest.raises(WorldError, match=rf'question 1 \("offer"\).*{cause}'):
        meet(actor("ada", [3, 0], ASKS, OFFER.replace(old, new)))
