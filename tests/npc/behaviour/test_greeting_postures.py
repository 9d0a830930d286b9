"""Greetings with people who sit, push a pram, or cannot reach the user's hand."""

import math

import pytest

from harness.greeter import Greeter
from npc.body.pose import SITTING
from passerby.ui.feedback import Feedback
from tests.support.gestures.body_language import drawn_palm, greet, perform
from tests.support.meetings import npc, rule
from worlds import TICK

each_greeting = pytest.mark.parametrize("greeting", ["handshake", "high_five"])
each_side = pytest.mark.parametrize("side", ["left", "right"])


def carrying(item, **keys):
    return npc(at=(2, 0), **keys) + f'\ncarrying = "{item}"'


def on_a_chair(x):
    chair = f'[[prop]]\nkind = "chair"\nat = [{x}, 0]\nfacing = 180\n'
    return chair + npc(at=(x, 0)) + '\nposture = "sit"'


def palm_gap(meeting, user):
    palm, _ = drawn_palm(meeting.sim.snapshot(), user.side)
    return math.dist(palm, user.hand(meeting.sim.time - TICK, user.side).pose.position)


def bring_hand_to_theirs(meeting, user):
    palm, _ = drawn_palm(meeting.sim.snapshot(), user.side)
    user.place = palm[0], -palm[1], palm[2] - user.height


@each_side
@each_greeting
def test_someone_with_a_pram_turns_it_aside_and_meets_the_hand(meet, greeting, side):
    user = Greeter(greeting, side=side, begins=1.0)
    meeting = greet(meet(carrying("pram")), user, 8, until="hands_met")
    assert meeting.of("hands_met") and palm_gap(meeting, user) < 0.01
    ada = meeting.sim.npc("ada")
    x, y, _ = ada.position
    assert abs(x * math.sin(ada.heading) - y * math.cos(ada.heading)) > 0.6  # from its line
    if greeting == "handshake":
        assert max(palm_gap(greet(meeting, user, 0.1), user) for _ in range(14)) < 0.03
    assert not meeting.of("touched")


@pytest.mark.parametrize("height", [1.62, 1.85])
def test_a_high_five_that_is_brought_down_to_a_wheelchair_is_met(meet, height):
    user = Greeter("high_five", height, begins=1.0)
    meeting = greet(meet(carrying("wheelchair")), user, 8, until="out_of_reach")
    told = Feedback().after(meeting.sim.snapshot(), meeting.of("out_of_reach"), "me")
    assert told.note == "lower your hand to theirs"
    bring_hand_to_theirs(greet(meeting, user, 1), user)
    greet(meeting, user, 3, until="hands_met")
    assert meeting.of("hands_met") and palm_gap(meeting, user) < 0.03
    assert len(meeting.of("out_of_reach")) == 1


def test_a_high_five_from_a_wheelchair_is_offered_where_it_can_be_met(meet, write):
    write("own.toml", rule("engaged", "high five"))
    meeting = meet(carrying("wheelchair", personality="own.toml"))
    user = Greeter("high_five", 1.85, begins=math.inf)
    bring_hand_to_theirs(greet(meeting, user, 4.5), user)
    user.begins = meeting.sim.time
    assert greet(meeting, user, 3, until="hands_met").of("hands_met")


@pytest.mark.parametrize(
    "person",
    [carrying("wheelchair"), npc(at=(2, 0)) + '\ncharacter = "felix"'],
    ids=["wheelchair", "child"],
)
def test_a_performed_high_five_goes_down_to_whoever_cannot_reach_it(meet, person):
    meeting = perform(meet(person).look("ada", 2), "high_five", 7)
    assert meeting.of("out_of_reach") and meeting.of("hands_met")
    assert not meeting.of("left_hanging")


@pytest.mark.parametrize(("x", "sitting"), [(0.9, 1.0), (1.25, 0.0)], ids=["near", "further"])
def test_a_sitter_shakes_hands_from_the_seat_or_upright_and_never_between(meet, x, sitting):
    user = Greeter("handshake", begins=1.0)
    meeting = greet(meet(on_a_chair(x)), user, 8, until="hands_met")
    assert meeting.of("hands_met")
    for _ in range(15):
        assert meeting.sim.snapshot().postures.support[0, SITTING] == sitting
        assert palm_gap(meeting, user) < 0.04
        greet(meeting, user, 0.1)
