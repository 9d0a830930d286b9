"""Each trigger, condition and trait of a personality, through a running simulation."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from npc.behaviour.reaction_times import LONGEST_REACTION
from tests.support.meetings import ASIDE, STRICT, npc, rule
from worlds import TICK, Hand, InputFrame, Pose, RaiseEvent, SetPersonalities, WorldError

CAUSES = {
    "noticed": lambda me: me.look("ada", 0.3),
    "engaged": lambda me: me.look("ada", 1.3),
    "released": lambda me: me.look("ada", 1.3).look(ASIDE, 1.2),
    "gesture v": lambda me: me.look("ada", 1.3).gesture("v"),
    "gesture": lambda me: me.look("ada", 1.3).gesture("r"),
    "unrecognised": lambda me: me.look("ada", 1.3).gesture("caret"),
    "stared": lambda me: me.look("ada", 7.4),
    "too close": lambda me: me.look("ada", 1.3).walk((2.2, 0), "ada"),
    "touched": lambda me: me.walk((2, 0), ASIDE, 99).look(
        ASIDE, TICK, left=Hand(Pose((3, 0, 1.3)))
    ),
    "called": lambda me: me.call(ASIDE),
    "called by name": lambda me: me.call(ASIDE, name="Ada"),
    "event bell": lambda me: me.command(RaiseEvent("bell", (0, 5)), at=ASIDE),
    "event": lambda me: me.command(RaiseEvent("bang", (0, 5)), at=ASIDE),
    "timer 9": lambda me: me.look(ASIDE, 9.1),
}
ALSO = {
    "noticed": (
        "engaged",
        "released",
        "gesture v",
        "gesture",
        "unrecognised",
        "stared",
        "too close",
    ),
    "engaged": ("released", "gesture v", "gesture", "unrecognised", "stared", "too close"),
    "gesture": ("gesture v",),
    "called": ("called by name",),
    "event": ("event bell",),
}
"""The other causes that set a trigger off on their way."""


@pytest.mark.parametrize("cause", CAUSES)
def test_a_cause_fires_its_own_trigger_and_no_other(meet_own, cause):
    narrow_first = sorted(CAUSES, key=len, reverse=True)
    rules = "".join(rule(on, "count it") for on in narrow_first)
    meeting = CAUSES[cause](meet_own(f"[walking]\npersonal_space = 0.9\n{rules}"))
    fired = [narrow_first[event.detail["rule"] - 1] for event in meeting.of("response")]
    assert fired.count(cause) == 1
    assert all(on == cause or cause in ALSO.get(on, ()) for on in fired)
    assert {event.detail["file"] for event in meeting.of("response")} == {"own.toml"}


@pytest.mark.parametrize("cause", ["noticed", "released", "called", "event", "timer 9", "touched"])
def test_under_the_strict_model_only_the_engaged_answer(meet_own, cause):
    assert not CAUSES[cause](meet_own(rule(cause, "say Hm."), STRICT)).of("response")


def test_patience_runs_out_only_while_nothing_happens(meet_own):
    text = "[attention]\npatience = 3\n" + rule("impatient", "say Bye.") + rule("gesture", "wait 4")
    meeting = meet_own(text).look("ada", 3).gesture("v").look("ada", 10)
    [released] = meeting.of("released")
    assert released.time == pytest.approx(meeting.times("gesture")[0] + 4 + 3, abs=0.1)
    assert (released.detail["reason"], meeting.said) == ("impatient", ["Bye."])
    assert meeting.state.ruled_out == "ignoring you"
    assert len(meeting.look("ada", 12).of("engaged")) == 2


def test_under_the_strict_model_only_the_user_ends_an_encounter(meet_own):
    text = "[attention]\npatience = 1\n" + rule("gesture", "leave", "flee")
    assert not meet_own(text, STRICT).look("ada", 4).gesture("v").look("ada", 3).of("released")


def test_a_named_person_s_timer_keeps_time_and_a_large_crowd_s_ring_only_near_a_user(
    meet_own, write
):
    meeting = meet_own(rule("timer 2", "count it")).look(ASIDE, 6.2)
    assert meeting.times("response") == pytest.approx([2, 4, 6], abs=0.11)
    meeting = meet_own(
        rule("timer 2", "count it"), '[crowd]\ncount = 101\npersonalities = { "own.toml" = 1 }'
    )
    meeting.eyes = np.array([-60.0, 0.0, 1.6])
    assert {event.npc for event in meeting.look(ASIDE, 2.2).of("response")} == {"ada"}
    meeting.eyes, meeting.events = np.array([0.0, 0.0, 1.6]), []
    assert len(set(meeting.look(ASIDE, 2).times("response"))) > 10


def test_an_answer_is_not_interrupted_but_by_a_gesture(meet_own):
    text = rule("engaged", "wait 30") + rule("called", "say Yes?") + rule("gesture", "say Oh.")
    meeting = meet_own(rule("noticed", "wait 30") + text).look("ada", 1.5).call().gesture("v")
    assert [e.detail["trigger"] for e in meeting.of("response")] == [
        "noticed",
        "engaged",
        "gesture v",
    ]


def test_someone_answers_as_they_walk_unless_engaged_or_told_to_stop(meet_own):
    walked = []
    for steps in (["wait 3"], ["stop", "wait 3"]):
        meeting = meet_own(rule("noticed", *steps), at=(7, 2), goal=(-9, 2)).look("ada", 0.3)
        walked.append(7 - meeting.look((0, -9, 1.6), 2.5).sim.npc("ada").position[0])
    assert walked[0] > 2 > 0.4 > walked[1]


def answers(meeting, count, gesture="v"):
    """The number of the rule that each of several gestures fires."""
    before = len(meeting.of("response"))
    for _ in range(count):
        meeting.gesture(gesture)
    return [event.detail["rule"] for event in meeting.of("response")[before:]]


def test_times_met_takes_a_number_or_a_range(meet_own):
    whens = ("{ times_met = 0 }", "{ times_met = { at_least = 2 } }", "{}")
    meeting, fired = meet_own("".join(rule("gesture", "wait 0", when=when) for when in whens)), []
    for _ in range(4):
        fired += answers(meeting.look("ada", 1.3), 1)
        meeting.look(ASIDE, 1.1)
    assert fired == [1, 3, 2, 2]


def test_moods_change_and_choose_rules(meet_own):
    meeting = meet_own(
        'mood = "Sleepy"\n'
        + rule("gesture", "mood cross", when='{ mood = "sleepy" }')
        + rule("gesture", "mood calm", when='{ mood = ["sad", "cross"] }')
    )
    assert meeting.sim.npc("ada").mood == "Sleepy"
    assert answers(meeting.look("ada", 1.3), 3) == [1, 2]
    assert meeting.sim.npc("ada").mood == "calm"


@pytest.mark.parametrize(("x", "number"), [(1.5, 1), (3, 2), (6, 3)])
def test_distance_chooses_a_rule(meet_own, x, number):
    whens = ("{ at_most = 2 }", "{ at_least = 2, at_most = 4 }", "{ at_least = 0 }")
    text = "".join(rule("engaged", "wait 0", when=f"{{ distance = {when} }}") for when in whens)
    assert meet_own(text, at=(x, 0)).look("ada", 1.3).of("response")[0].detail["rule"] == number


def test_what_is_remembered_chooses_rules(meet_own):
    def given(memory, *steps):
        return rule("gesture", *steps, when=f"{{ remembers = {{ {memory} }} }}")

    meeting = meet_own(
        given('Hat = "red"', "forget hat", "forget seen", "remember met = false")
        + given("seen = { at_least = 2 }", "remember hat = Red")
        + given("met = false, seen = 0", "remember met", "count seen")
        + given("met = true", "count seen")
    )
    assert answers(meeting.look("ada", 1.3), 5) == [3, 4, 2, 1, 3]


def test_each_user_is_remembered_apart(meet_own):
    text = rule("engaged", "say Again!", when="{ remembers = { met = true }, times_met = 1 }")
    meeting = meet_own(text + rule("engaged", "remember met"))
    for user in ("me", "you", "me"):
        for _ in range(130):
            meeting.events += meeting.sim.step({user: InputFrame(meeting.head("ada"))})
    assert [(e.user, e.detail["rule"]) for e in meeting.of("response")] == [
        ("me", 2),
        ("you", 2),
        ("me", 1),
    ]


def test_a_rule_that_is_cooling_down_gives_way_to_the_next(meet_own):
    meeting = meet_own(rule("gesture", "wait 0", cooldown=3) + rule("gesture", "wait 0"))
    assert answers(meeting.look("ada", 1.3), 5) == [1, 2, 2, 1, 2]


def crowd_answers(meet, write, text, times):
    """What each of 400 people does at each of several signals."""
    write("own.toml", text)
    meeting = meet(
        '[crowd]\ncount = 400\npersonalities = { "own.toml" = 1 }',
        '[[event]]\nkind = "signal"\nat = [0, 0]\nreach = 50',
    )
    for _ in range(times):
        meeting.command(RaiseEvent("signal"), at=ASIDE).look(ASIDE, LONGEST_REACTION)
    return meeting.of("response")


def test_chance_is_the_share_of_times_that_a_rule_applies(meet, write):
    fired = crowd_answers(meet, write, rule("event", "count it", when="{ chance = 0.25 }"), 4)
    assert len(fired) / 1600 == pytest.approx(0.25, abs=0.035)


def test_a_pool_follows_its_weights_and_never_repeats(meet, write):
    pool = rule("event", one_of='[["count a"], ["count b"], ["count c"]]', weights="[6, 3, 1]")
    fired = crowd_answers(meet, write, pool, 6)
    first = Counter(event.detail["steps"][0] for event in fired[:400])
    assert [first[f"count {name}"] / 400 for name in "abc"] == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.07
    )
    by_person = sorted(fired, key=lambda event: event.npc)
    assert not any(a.npc == b.npc and a.detail == b.detail for a, b in pairwise(by_person))


def test_own_rules_and_traits_come_before_those_extended(meet_own):
    meeting = meet_own(
        'extends = "shy"\n[attention]\nhold_to_notice = 1\n' + rule("gesture v", "wait 0")
    )
    meeting.look("ada", 2.2).gesture("v").gesture("wave")
    assert [*meeting.times("noticed"), *meeting.times("engaged")] == pytest.approx([1, 2], abs=0.02)
    files = [event.detail["file"] for event in meeting.of("response")]
    assert files == ["shy.toml", "own.toml", "shy.toml"]


@pytest.mark.parametrize(("metres", "stops"), [(4, False), (15, True)])
def test_range_is_a_person_s_own(meet_own, metres, stops):
    meeting = meet_own(f"[attention]\nrange = {metres}", at=(12 if stops else 5, 0)).look("ada", 3)
    assert meeting.state.engaged == stops
    assert not meeting.of("released")


@pytest.mark.parametrize("share", [0.0, 0.3, 0.88, 1.0])
def test_eye_contact_is_the_share_of_the_time_that_eyes_meet(meet_own, share):
    meeting = meet_own(f"[attention]\neye_contact = {share}").look("ada", 2)
    met = [meeting.look("ada", 0.1).gaze_error() < 2.5 for _ in range(250)]
    assert np.mean(met) == pytest.approx(share, abs=0.06)


def test_people_show_in_their_own_ways_that_they_have_noticed(meet_own):
    seen = {}
    for sign in ("look", "glance", "nothing", "smile", "frown", "surprise", "nod"):
        text = f'[attention]\nshows_notice = "{sign}"\nhold_to_engage = 3\ncuriosity = 0'
        meeting = meet_own(text, facing=140)
        early, late = (meeting.look("ada", 0.6).gaze_error() < 3 for _ in range(2))
        smile, brows = meeting.sim.snapshot().postures.faces[0, :2]
        seen[sign] = early, late, round(smile), round(brows), meeting.sim.npc("ada").clip
    assert seen["look"] == (True, True, 0, 0, "idle")
    assert (seen["glance"][:2], seen["nothing"][:2]) == ((True, False), (False, False))
    assert len(set(seen.values())) == len(seen)


def test_pace_scales_the_walk(meet_own):
    slow, brisk = (
        meet_own(f"[walking]\npace = {pace}", at=(-15, 9), facing=0, goal=(19, 9))
        .look((0, -9, 1.6), 12)
        .sim.npc("ada")
        .position[0]
        + 15
        for pace in (0.75, 1.5)
    )
    assert brisk / slow == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("at", ["ada", ASIDE], ids=["engaged", "not engaged"])
def test_people_keep_their_personal_space(meet_own, at):
    meeting = meet_own("[walking]\npersonal_space = 1.5").look(at, 1.5).walk((2, 0), at, 0.8)
    assert meeting.look(at, 1).distance() > 1.4
    assert meet_own("").look(at, 1.5).walk((2, 0), at, 0.8).look(at, 3).distance() < 1.4


def test_walkers_pass_by_their_personal_space(meet_own):
    def nearest(space):
        meeting = meet_own(f"[walking]\npersonal_space = {space}", at=(9, 0.2), goal=(-9, 0.2))
        return min(meeting.look((1, 0, 30), 0.1).distance() for _ in range(110))

    assert 0.5 < nearest(0.5) < 0.9 < 1.3 < nearest(1.5)


def test_a_hand_touches_too(meet_own):
    meeting = meet_own(rule("touched", "say Hey."), at=(0.8, 0))
    meeting.look(ASIDE, TICK, left=Hand(Pose((0.5, 0, 1.3)))).look(
        ASIDE, TICK, right=Hand(Pose((0.7, 0, 1.3)), tracked=False)
    )
    assert not meeting.of("touched")
    meeting.look(ASIDE, 0.5, left=Hand(Pose((0.7, 0, 1.3))))
    assert [event.detail for event in meeting.of("touched")] == [{"by": "left", "side": "left"}]
    assert meeting.said == ["Hey."]


def test_a_reload_changes_rules_and_traits_and_keeps_memories(meet_own, write):
    write("other.toml", rule("timer 1", "wait 99"))
    meeting = meet_own(
        rule("gesture", "remember met", "follow"), npc("bob", (9, 9), personality="other.toml")
    )
    meeting.look("ada", 1.3).gesture("v")
    better = "[attention]\nhold_to_engage = 0.3\n" + rule(
        "engaged", "say You!", when="{ remembers = { met = true } }"
    )
    meeting.command(SetPersonalities({"own.toml": better})).look(ASIDE, 1.1).look("ada", 0.4)
    assert [(e.npc, e.detail["reason"]) for e in meeting.of("cancelled")] == [("ada", "reloaded")]
    assert meeting.said == ["You!"]
    assert [event.npc for event in meeting.of("response")].count("bob") == 1


def test_newcomers_get_the_reloaded_personality(meet, write):
    write("own.toml", "")
    meeting = meet(
        '[crowd]\npersonalities = { "own.toml" = 1 }\n[[entrance]]\nat = [5, 5]\nper_minute = 200'
    )
    meeting.command(SetPersonalities({"own.toml": 'mood = "new"'}), at=ASIDE).look(ASIDE, 2)
    assert {meeting.sim.npc(event.npc).mood for event in meeting.of("entered")} == {"new"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"own.toml": rule("gesture", "play bwo")}, 'own.toml: rule 1: no clip "bwo"'),
        ({"own.toml": 'extends = "gone.toml"'}, "gone.toml: it is not among"),
        ({"onw.toml": ""}, 'Did you mean "own.toml"'),
        ({"own.toml": 3}, "content"),
    ],
)
def test_a_broken_reload_is_refused_and_the_last_good_version_stays(meet_own, files, cause):
    meeting = meet_own(rule("engaged", "say Still here."))
    with pytest.raises(WorldError, match=cause):
        meeting.command(SetPersonalities({"own.toml": ""}), SetPersonalities(files))
    assert meeting.command(SetPersonalities({})).look("ada", 1.3).said == ["Still here."]


def test_a_small_crowd_s_timers_ring_with_no_user(meet, write):
    write("own.toml", rule("timer 1", "count it"))
    meeting = meet('[crowd]\ncount = 8\npersonalities = { "own.toml" = 1 }').alone(2.6)
    assert len({event.npc for event in meeting.of("response")}) == 8


def test_start_comes_once_and_needs_no_user(meet_own):
    meeting = meet_own(rule("start", "approach", "say Hello!")).alone(1)
    assert meeting.said == ["Hello!"] and len(meeting.of("skipped")) == 1
    assert meeting.look(ASIDE, 2).alone(0.1).look(ASIDE, 1).said == ["Hello!"]
