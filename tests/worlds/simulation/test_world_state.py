"""Zones, variables and doors, and the trace of why rules do not fire."""

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from npc.behaviour.rules.values import filled
from tests.support.meetings import ASIDE, actor, rule
from worlds import TICK, SetObstacle, SetPersonalities, WorldError

PORCH = "POLYGON ((2 -1, 4 -1, 4 1, 3 1, 3 0.4, 2 0.4, 2 -1))"
ZONE = f'[[zone]]\nname = "Porch"\narea = "{PORCH}"'
GATE = '[[obstacle]]\nname = "gate"\narea = "POLYGON ((5 -20, 5.2 -20, 5.2 20, 5 20, 5 -20))"'


def crossings(meeting):
    return [(event.npc or event.user, event.inside) for event in meeting.of("zone")]


def test_a_user_enters_and_leaves_once_however_their_head_sways_on_the_edge(meet):
    rules = rule("user enters porch", "say In."), rule("User leaves the porch", "say Out.")
    meeting = meet(ZONE, actor("ada", [-19, 19], *rules)).walk((1.95, 0))
    for x in (2.05, 1.9, 2.05, 1.9, 3.5):
        meeting.walk((x, 0))
    assert meeting.said == ["In."]
    assert meeting.walk((3.5, 2)).look(ASIDE, 1).said == ["In.", "Out."]
    assert crossings(meeting) == [("me", True), ("me", False)]


def test_zones_agree_with_shapely_wherever_a_user_jumps(meet):
    meeting = meet(ZONE)
    area = shapely.from_wkt(PORCH)

    @given(st.floats(1, 5), st.floats(-2, 2))
    def jump(x, y):
        meeting.eyes[:2] = x, y
        is_in = [False, *(inside for _, inside in crossings(meeting.look(ASIDE, TICK)))][-1]
        apart = area.distance(shapely.Point(x, y))
        assert is_in if apart == 0 else not is_in or apart <= 0.2

    jump()


def test_the_last_answer_is_to_where_the_user_now_is(meet):
    rules = (
        rule("user enters porch", "open gate", "wait 1"),
        rule("user leaves porch", "close gate"),
    )
    meeting = meet(ZONE, GATE, actor("ada", [0, 5], *rules))
    for x in (3, 0, 3, 0, 3):
        meeting.eyes[0] = x
        meeting.look(ASIDE, 0.1)
    assert meeting.look(ASIDE, 3).sim.variables["gate"] == "open"
    assert meeting.alone(0.1).sim.variables["gate"] == "closed", "to quit is to leave"


def test_npcs_cross_zones_too_and_a_rule_says_whom_it_waits_for(meet):
    meeting = meet(
        ZONE,
        actor("ben", [0, 0], rule("enters porch", "say Home."), goal=[3, 0], tags=["guest"]),
        actor("cy", [6, -0.5], goal=[3.7, -0.5]),
        actor("ada", [2.5, -0.7], rule("guest enters porch", "say Hi, {them}.")),
    ).alone(5)
    assert sorted(meeting.said) == ["Hi, ben.", "Home."]
    assert sorted(crossings(meeting)) == [("ben", True), ("cy", True)]


def test_a_door_opens_the_way_and_closes_where_it_last_stood(meet):
    far = '[[goal]]\nname = "far"\nat = [7, 5]\nweight = 0'
    closes = rule("called", "close gate", "say It is {gate}.", when='{ world = { gate = "open" } }')
    meeting = meet(
        GATE, far, actor("ada", [4, 5], rule("start", "open gate", "go to far", "stop"), closes)
    )
    assert meeting.look(ASIDE, 3.5).sim.npc("ada").position[0] > 6
    moved = "POLYGON ((9 0, 10 0, 10 1, 9 1, 9 0))"
    meeting.command(SetObstacle("gate", moved), SetObstacle("gate", None), at=ASIDE)
    assert meeting.call(ASIDE, name="ada", loudness=90).look(ASIDE, 0.3).said == ["It is closed."]
    mesh = meeting.sim.snapshot().mesh
    assert mesh.contains((5.1, 5)) and not mesh.contains((9.5, 0.5))


def test_variables_are_shared_and_a_memory_comes_before_them(meet):
    sums = "set Stock -= 0.1", "set stock -= 0.2", "set sold", "set note = {stock} left"
    tells = "say {note}, {sold}, {unknown}", "remember stock = mine", "say {stock}"
    meeting = meet(
        "[variables]\nstock = 3",
        actor("ada", [0, 5], rule("start", *sums)),
        actor("ben", [0, 6], rule("timer 0.5", *tells, when="{ world = { stock = 2.7 } }")),
    )
    assert meeting.look(ASIDE, 4).said == ["2.7 left, true, {unknown}", "mine"]
    assert meeting.sim.variables == {"stock": 2.7, "sold": True, "note": "2.7 left"}


def test_what_is_remembered_at_the_start_holds_of_a_user_who_comes_later(meet):
    greets = rule("engaged", "count n", "say {n}", when="{ remembers = { n = 4 } }")
    meeting = meet(actor("ada", [3, 0], rule("start", "remember n = 4"), greets, facing=180))
    assert meeting.alone(0.2).look("ada", 1.5).said == ["5"]


@given(st.text(), st.text())
def test_a_value_in_a_line_is_only_text(before, value):
    line = filled("{a}", {"a": value, "b": "secret"}, longest=10**6)
    assert line == " ".join(value.split())
    assert filled(before, {}, longest=10**6) == before


def test_a_person_s_own_rules_stay_when_their_personality_is_reloaded(meet, write):
    write("base.toml", "")
    meeting = meet(actor("ada", [3, 0], rule("called", "say Own."), personality="base.toml"))
    meeting.command(SetPersonalities({"base.toml": rule("timer 0.5", "say New.", cooldown=9)}))
    assert meeting.look(ASIDE, 3).call(ASIDE).look(ASIDE, 1).said == ["New.", "Own."]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"when": "{ distance = { at_most = 1.25 } }"}, "distance is 3.00, not at most 1.25"),
        ({"when": '{ mood = ["cross", "sad"] }'}, "mood is calm, not cross or sad"),
        ({"when": "{ times_met = 2 }"}, "times_met is 0, not 2"),
        ({"when": "{ remembers = { paid = true } }"}, "remembers.paid is unset, not true"),
        ({"when": '{ world = { gate = "open" } }'}, 'world.gate is closed, not "open"'),
        ({"when": '{ who = "user with key" }'}, "who is user with map, not user with key"),
        ({"when": '{ has = "cup" }'}, "has is nothing, not cup"),
        ({"when": "{ seated = true }"}, "seated is false"),
        ({"when": "{ chance = 0 }"}, "the draw went against its chance of 0"),
    ],
)
def test_the_trace_gives_the_condition_and_the_value_that_stopped_a_rule(meet, keys, cause):
    rules = rule("called", "stop", **keys), rule("called", "stop"), rule("called", "stop")
    meeting = meet(GATE, '[user]\nhas = ["map"]', actor("ada", [3, 0], *rules)).call(ASIDE)
    (decision,) = meeting.sim.trace()
    obstacles = [verdict.obstacle for verdict in decision.verdicts]
    assert obstacles == [cause, None, "rule 2 of [[npc]] ada came first"]
    assert meeting.look(ASIDE, TICK).sim.trace() == () and meeting.sim.trace("ada") == (decision,)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ((ZONE, ZONE.replace("Porch", "porch")), 'zone 2: the name "porch" is taken'),
        (('[[zone]]\nname = "a"\narea = "POLYGON ((50 0, 51 0, 51 1, 50 0))"',), "off the ground"),
        ((GATE, "[variables]\nGate = 1"), "variables, Gate: an obstacle has that name"),
        (("[variables]\na = [1]",), "variables, a: expected"),
        ((actor("ada", [0, 5], rule("user enters hall", "stop")),), r"Give one \[\[zone\]\]"),
        ((ZONE, actor("ada", [0, 5], rule("user enters", "stop"))), "name a zone"),
        ((GATE, actor("ada", [0, 5], rule("start", "open gaet"))), 'Did you mean "gate"'),
        ((GATE, actor("ada", [0, 5], rule("start", "set gate = 1"))), 'changed by "open"'),
        ((actor("ada", [0, 5], rule("start", "wait 3 to 1")),), "wait 1 to 3"),
        ((actor("ada", [0, 5], rule("start", "set n += two")),), "takes a number"),
        ((actor("ada", [0, 5], tags=["user"]),), "a meaning of its own"),
    ],
)
def test_a_bad_scene_is_refused_with_the_mend(meet, tables, cause):
    with pytest.raises(WorldError, match=cause):
        meet(*tables)


def test_a_stream_of_strangers_does_not_keep_a_user_s_crossing_waiting(meet):
    half = '[[zone]]\nname = "half"\narea = "POLYGON ((1 -20, 20 -20, 20 20, 1 20, 1 -20))"'
    greets = rule("anyone enters half", "say Good day to you, {them}.")
    meeting = meet(half, "[crowd]\ncount = 200", actor("ada", [0, 5], greets)).look(ASIDE, 6)
    assert len(meeting.of("zone")) > 15
    assert "Good day to you, me." in meeting.walk((1.2, 0)).look(ASIDE, 6).said
