"""People do what the log says, whatever they were busy with."""

import math

import numpy as np
import pytest

from passerby.authoring.personality_lint import world_warnings
from tests.support.meetings import ASIDE, EYES, npc, rule
from worlds import TICK, InputFrame, Pose, RaiseEvent, load_world

PLACES = """
[[goal]]
name = "gate"
at = [-8, 1.5]
[[goal]]
name = "well"
at = [3, -8]
[[exit]]
name = "west"
at = [-19, 1.5]
"""
PATROL = """
async def patrol(npc, user):
    arrived = await npc.go_to("gate")
    await npc.say(f"Arrived: {arrived}")
"""
LONG_LINE = "Let me tell you all about last year in the mountains."


def signal(name, at=(3, 0)):
    return RaiseEvent(name, at)


def moved(meeting, seconds, at="ada"):
    before = meeting.sim.npc("ada").position
    return math.dist(before, meeting.look(at, seconds).sim.npc("ada").position)


def turned_from_user(meeting):
    ada = meeting.sim.npc("ada")
    dx, dy = meeting.eyes[:2] - ada.position[:2]
    return abs(math.degrees(math.remainder(math.atan2(dy, dx) - ada.heading, math.tau)))


def details(meeting, kind, *keys):
    return [tuple(event.detail[key] for key in keys) for event in meeting.of(kind)]


@pytest.fixture
def patrol(meet_own, write):
    """Ada, who is walking past the user by a rule, and whatever other rules she has."""

    def patrol(*rules, on="timer 1", how='script = "own.py:patrol"'):
        write("own.py", PATROL)
        own = f'[[rule]]\non = "{on}"\ncooldown = 600\n{how}\n'
        meeting = meet_own(own + "".join(rules), PLACES, at=(9, 1.5))
        return meeting.command(signal("start", (9, 1.5)), at=ASIDE).look(ASIDE, 2.5)

    return patrol


@pytest.mark.parametrize("on", ["timer 1", "event start"])
@pytest.mark.parametrize(
    "how", ['script = "own.py:patrol"', 'do = ["go to gate", "say Arrived: True"]']
)
def test_someone_on_their_way_stops_turns_and_then_goes_on(patrol, on, how):
    meeting = patrol(on=on, how=how).look("ada", 3)
    assert meeting.state.engaged
    assert moved(meeting, 8) < 0.05 and turned_from_user(meeting) < 20
    assert meeting.gaze_error() < 25 and not meeting.said
    meeting.look(ASIDE, 20)
    assert meeting.said == ["Arrived: True"]
    assert math.dist(meeting.sim.npc("ada").position[:2], (-8, 1.5)) < 15
    assert details(meeting, "interrupted", "by", "rule") == [("engaged", 1)]
    assert meeting.times("continued") == meeting.times("released")


def test_a_patrol_answers_its_user_and_goes_on_afterwards(patrol):
    rules = (
        rule("engaged", "say Yes?"),
        rule("gesture wave", "say Hello."),
        rule("gesture go_away", "say Fine."),
        rule("stared", "say What?", cooldown=600),
        rule("released", "say Bye."),
    )
    meeting = patrol(*rules).look("ada", 4).gesture("wave").look("ada", 9)
    meeting.gesture("go_away").look("ada", 2).look(ASIDE, 25)
    assert meeting.said == ["Yes?", "Hello.", "What?", "Fine.", "Bye.", "Arrived: True"]


def test_a_timer_does_not_walk_someone_away_from_their_user(meet_own):
    meeting = meet_own(rule("timer 4", "go to well", cooldown=600), PLACES).look("ada", 3)
    assert moved(meeting, 6) < 0.05
    assert moved(meeting, 5, ASIDE) > 3


@pytest.mark.parametrize("on", ["gesture wave", "event alarm"])
def test_an_answer_may_walk_away_from_whoever_is_looking(meet_own, on):
    meeting = meet_own(rule(on, "go to well"), PLACES).look("ada", 2)
    meeting.gesture("wave").command(signal("alarm"))
    assert moved(meeting, 4) > 3 and not meeting.of("interrupted")


def test_a_second_user_stops_someone_who_walks_by_a_rule_for_the_first(patrol):
    meeting = patrol()
    eyes = (2, 5, EYES)

    def step(looks, seconds):
        for _ in range(round(seconds / TICK)):
            target = meeting.sim.npc("ada").position + (0, 0, 1.55) if looks else ASIDE
            frames = {"me": InputFrame(meeting.head(ASIDE))}
            frames["other"] = InputFrame(Pose.looking(eyes, target))
            meeting.events += meeting.sim.step(frames)

    step(True, 10)
    assert [event.user for event in meeting.of("engaged")] == ["other"] and not meeting.said
    step(False, 20)
    assert meeting.said == ["Arrived: True"]


def test_someone_whom_an_event_interrupts_answers_as_they_walk(patrol):
    meeting = patrol(rule("event ping", "say Ooh!")).command(signal("ping"), at=ASIDE)
    assert moved(meeting, 1.4, ASIDE) > 1 and meeting.said == ["Ooh!"]
    assert meeting.look(ASIDE, 20).said == ["Ooh!", "Arrived: True"]


def test_a_later_event_that_sends_them_elsewhere_replaces_the_earlier(patrol):
    meeting = patrol(rule("event ping", "go to well"), on="event start")
    meeting.command(signal("ping"), at=ASIDE).look(ASIDE, 30)
    assert details(meeting, "cancelled", "reason", "rule") == [("replaced", 1)]
    assert not meeting.said


def test_a_trigger_waits_for_the_end_of_a_line(meet_own):
    own = rule("event ping", f"say {LONG_LINE}") + rule("engaged", "say Do you mind?")
    meeting = meet_own(own).command(signal("ping")).look("ada", 8)
    assert meeting.said == [LONG_LINE, "Do you mind?"]
    first, second = meeting.times("said")
    assert meeting.times("engaged")[0] < second - 2 and second - first > 4
    assert not meeting.of("dropped")


def test_events_are_answered_in_their_order(meet_own):
    names = ["one", "two", "three"]
    meeting = meet_own("".join(rule(f"event {name}", f"say {name}") for name in names))
    for name in names:
        meeting.command(signal(name), at=ASIDE).look(ASIDE, 0.2)
    assert meeting.look(ASIDE, 6).said == names


def test_a_timer_fires_late_and_is_not_lost(meet_own):
    own = rule("event ping", f"say {LONG_LINE}") + rule("timer 3", "say Ding!", cooldown=600)
    assert meet_own(own).command(signal("ping")).look(ASIDE, 5.5).said == [LONG_LINE, "Ding!"]


def test_a_greeting_for_someone_who_has_gone_is_dropped_with_the_reason(meet_own):
    own = rule("event ping", f"say {LONG_LINE}") + rule("engaged", "say Do you mind?")
    meeting = meet_own(own).command(signal("ping")).look("ada", 1.5).look(ASIDE, 8)
    assert details(meeting, "dropped", "trigger", "reason") == [("engaged", "released")]
    assert meeting.said == [LONG_LINE]


def test_what_has_waited_too_long_is_dropped_with_the_reason(meet_own):
    own = rule("engaged", "wait 30") + rule("called", "say Who, me?")
    meeting = meet_own(own).look("ada", 2).call().look("ada", 3).call().look("ada", 30)
    assert details(meeting, "dropped", "trigger", "reason") == [
        ("called", "already waiting"),
        ("called", "busy"),
    ]
    assert not meeting.said


def test_a_timer_that_fires_during_its_own_answer_is_logged_once(meet_own):
    meeting = meet_own(rule("timer 0.5", "wait 10")).look(ASIDE, 15)
    assert len(meeting.of("response")) == 2
    assert details(meeting, "dropped", "reason") == [("still answering it",)] * 2


def test_an_event_is_answered_with_no_user_there(meet_own):
    meeting = meet_own(rule("event ping", "say Ooh!"))
    meeting.events += meeting.sim.step({}, [signal("ping")])
    assert [(event.user, event.detail["text"]) for event in meeting.of("said")] == [(None, "Ooh!")]


def test_a_script_that_listens_hears_a_gesture_made_during_an_interruption(meet_own, write):
    write("own.py", "async def ask(npc, user):\n    await npc.say(await user.gesture())")
    own = rule("engaged", script='"own.py:ask"') + rule("event ping", f"say {LONG_LINE}")
    meeting = meet_own(own).look("ada", 2).command(signal("ping")).gesture("v").look("ada", 6)
    assert meeting.said == [LONG_LINE, "v"]


@pytest.mark.parametrize("steps", [["stop"], ["stop", "look at user"], ["stop", "say Hm."]])
@pytest.mark.parametrize("goal", [None, (18, 0)])
def test_stop_faces_the_user(meet_own, steps, goal):
    meeting = meet_own(rule("event ping", *steps), facing=0, goal=goal).look(ASIDE, 1)
    meeting.command(signal("ping"), at=ASIDE)
    turns = []
    while meeting.sim.npc("ada").activity:
        turns.append(turned_from_user(meeting.look(ASIDE, TICK)))
    assert turns[0] > 150 and turns[-1] < 20
    assert moved(meeting, 3, ASIDE) > 1 or not goal


@pytest.mark.parametrize("on", ["timer 3", "event alarm", "gesture wave"])
@pytest.mark.parametrize("how", ['do = ["go to West"]', 'script = "own.py:go"'])
def test_going_to_an_exit_leaves_by_it(meet_own, write, on, how):
    write(
        "own.py", 'async def go(npc, user):\n    await npc.go_to("west")\n    await npc.say("No")'
    )
    own = f'[[rule]]\non = "{on}"\n{how}\n' + rule("timer 7", "go to well")
    meeting = meet_own(own, PLACES).look("ada", 1.5).gesture("wave").command(signal("alarm"))
    assert meeting.look(ASIDE, 3).sim.npc("ada").activity == "leaving"
    meeting.look(ASIDE, 30)
    assert details(meeting, "left", "exit") == [("west",)]
    assert not meeting.sim.snapshot().names and not meeting.said


def test_someone_who_is_leaving_can_be_stopped_and_called_back(meet_own):
    own = rule("event alarm", "go to west") + rule("event clear", "go to well")
    meeting = meet_own(own, PLACES, at=(9, 1.5)).command(signal("alarm"), at=ASIDE)
    assert moved(meeting.look(ASIDE, 1).look("ada", 4), 3) < 0.05
    assert moved(meeting, 4, ASIDE) > 2
    meeting.command(signal("clear"), at=ASIDE).look(ASIDE, 40)
    assert math.dist(meeting.sim.npc("ada").position[:2], (3, -8)) < 1


def test_an_alarm_empties_a_place_far_beyond_the_user_at_the_exit_s_rate(write):
    from tests.support.meetings import Meeting

    write("own.toml", rule("event alarm", "go to far"))
    world = """
        ground.area = "POLYGON ((-2 -2, 90 -2, 90 20, -2 20, -2 -2))"
        crowd = { count = 80, group_sizes = [1, 1], personalities = { "own.toml" = 1 } }
        goal = [{ area = "POLYGON ((60 0, 80 0, 80 18, 60 18, 60 0))", wait = 600 }]
        exit = [{ name = "far", area = "POLYGON ((84 0, 89 0, 89 9, 84 0))", per_minute = 60 }]
        event = [{ kind = "signal", name = "alarm", at = [45, 9], time = 1, reach = 100 }]"""
    meeting = Meeting(write("world.toml", world)).look((-9, 0, 9), 110)
    assert len(meeting.of("response")) == len(meeting.of("left")) == 80
    assert np.ptp(meeting.times("left")) > 77


def test_check_warns_of_steps_after_an_exit(write):
    from tests.support.meetings import SQUARE

    write("own.toml", rule("engaged", "go to gate", "go to west", "say Made it."))
    world = load_world(
        write("world.toml", "\n".join([SQUARE, PLACES, npc(personality="own.toml")]))
    )
    (warning,) = world_warnings(world)
    assert '"say Made it." is never reached' in warning


def test_someone_who_is_sent_far_from_the_user_gets_there(meet_own):
    corner = '[[goal]]\nname = "corner"\nat = [19, 19]'
    meeting = meet_own(rule("gesture v", "go to corner", "say Here."), corner)
    meeting.look("ada", 1.3).gesture("v").look((-9, 0, EYES), 26)
    assert meeting.said == ["Here."] and not meeting.of("cancelled")


def test_an_alarm_is_still_answered_when_one_of_two_users_leaves(meet_own):
    rules = rule("event alarm", "wait 2", "say Fire!") + rule("event bell", "say Ring!")
    meeting = meet_own(rules)
    near, far = (InputFrame(Pose.looking((x, 0, EYES), (-19, 0, EYES))) for x in (0, -9))
    for commands in ([], [signal("alarm")], [], [signal("bell")], [], []):
        meeting.events += meeting.sim.step({"near": near, "far": far}, commands)
    for _ in range(round(5 / TICK)):
        meeting.events += meeting.sim.step({"far": far})
    assert meeting.said == ["Fire!", "Ring!"]


@pytest.mark.parametrize("table", ["goal", "exit"])
def test_a_rule_that_finds_no_way_says_so(meet_own, table):
    wall = '[[obstacle]]\narea = "POLYGON ((6 -21, 7 -21, 7 21, 6 21, 6 -21))"'
    place = f'[[{table}]]\nname = "yard"\nat = [12, 0]'
    meeting = meet_own(rule("event alarm", "go to yard"), wall, place).look(ASIDE, 0.1)
    meeting.command(signal("alarm"), at=ASIDE).look(ASIDE, 9)
    assert details(meeting, "unreachable", "goal") == [([12, 0],)]
