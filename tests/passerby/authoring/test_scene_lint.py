"""What `passerby check` warns of in a scene that loads."""

import pytest

from passerby.authoring.personality_lint import world_warnings
from tests.support.meetings import SQUARE, actor, rule
from worlds import load_world

SET = """[variables]
price = 3
[[obstacle]]
name = "gate"
area = "POLYGON ((5 0, 6 0, 6 1, 5 1, 5 0))"
[[prop]]
kind = "kiosk"
at = [-9, 0]"""
QUESTION = '[[question]]\nname = "q"\nsay = "?"\nanswer = [{ reply = "{prise}" }]'


def warnings_of(write, *own):
    cast = actor("ada", [0, 5], *own, has=["key"]), actor("ben", [3, 5])
    return world_warnings(load_world(write("world.toml", "\n".join([SQUARE, SET, *cast]))))


@pytest.mark.parametrize(
    ("own", "warned"),
    [
        ([rule("start", "stop", when="{ world = { prise = 1 } }")], 'Did you mean "price"'),
        ([rule("start", "stop", when="{ world = { gate = true } }")], '"open" or "closed"'),
        ([rule("start", "stop", when='{ world = { price = ">2" } }')], "at_least"),
        ([rule("start", "say It is {prise}.")], 'Did you mean "price"'),
        ([rule("start", "ask q"), QUESTION], 'Did you mean "price"'),
        ([QUESTION], 'no rule has the step "ask q"'),
        ([rule("start", "take kye from ben")], 'Did you mean "key"'),
        ([rule("start", "say to bne: Hi")], 'Did you mean "ben"'),
        ([rule("start", "say to ben Hi")], "put a colon"),
        ([rule("start", "remember order: tea")], "not worked out"),
        ([rule("start", "queue at kiosk")], "no crowd to serve"),
        ([rule("customer", "say Yes?")], "only the crowd staffs"),
    ],
)
def test_a_slip_is_warned_of(write, own, warned):
    (warning,) = warnings_of(write, *own)
    assert warning.startswith("[[npc]] ada, ") and warned in warning


def test_rules_that_differ_only_in_whom_or_what_they_are_for_are_not(write):
    rules = (
        rule("touched", "say {price}, {them}", when='{ who = "user with key" }'),
        rule("touched", "set alarm", when='{ has = "key" }'),
        rule("touched", "give {price}", when="{ world = { alarm = true } }"),
        rule("touched", "say To be honest: no"),
    )
    assert warnings_of(write, *rules) == []
