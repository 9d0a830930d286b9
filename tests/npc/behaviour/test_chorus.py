"""People react in their own time, only so many answer, and lines are seldom heard twice."""

import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from npc.behaviour.reaction_times import ON_PHONE, reaction_times
from tests.support.meetings import ASIDE, npc, rule
from worlds import TICK, RaiseEvent, load_world
from worlds.loading.personalities import SHIPPED_NAMES, spoken_lines

UP = (0.1, 0, 9)
SIGNAL = '[[event]]\nkind = "signal"\nat = [0, 0]\nreach = 50'


def crowd(count, *files):
    mix = ", ".join(f'"{file}" = 1' for file in files)
    return f"[crowd]\ncount = {count}\npersonalities = {{ {mix} }}"


def row_of_people(count, personality="own.toml"):
    return [npc(f"p{k}", (3, k - count / 2), personality=personality) for k in range(count)]


def signal(meeting, seconds=2.5):
    return meeting.command(RaiseEvent("signal"), at=UP).look(UP, seconds)


def rules_fired(meeting):
    return [(event.file, event.rule) for event in meeting.of("response")]


def test_reaction_times_are_skewed_and_longer_from_afar_and_on_a_phone():
    seeds = np.random.default_rng(0).integers(0, 2**62, 2000)
    none = np.zeros(2000)
    near = reaction_times(seeds, 1, none, none > 0)
    assert 0.25 <= near.min() < 0.3 and 1.4 < near.max() <= 1.5
    assert stats.skew(near) > 0.8
    assert (reaction_times(seeds, 1, none + 20, none > 0) > near + 0.2).all()
    assert reaction_times(seeds, 1, none, none == 0) == pytest.approx(near + ON_PHONE)
    assert 0.3 < stats.spearmanr(near, reaction_times(seeds, 2, none, none > 0))[0] < 0.7


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("on", ["event", "start", "timer 2"])
def test_a_dozen_answer_one_after_another(meet, write, on, seed):
    write("own.toml", rule(on, "say Stop!"))
    times = signal(meet(*row_of_people(12), SIGNAL, seed=seed), 3.9).times("said")[:12]
    assert len(times) == 12 and max(Counter(times).values()) <= 2
    assert 0.4 < np.ptp(times) < 1.4


def test_timers_keep_their_beat(meet, write):
    write("own.toml", rule("timer 2", "count rings"))
    answers = meet(*row_of_people(3)).look(UP, 10).of("response")
    for name in ("p0", "p1", "p2"):
        times = [event.time for event in answers if event.npc == name]
        assert np.diff(times) == pytest.approx([2, 2, 2], abs=1.5 * TICK)


def test_a_cue_is_taken_at_once_though_strangers_answer_too(meet, write):
    write("own.toml", rule("event cue", "say Now."))
    write("lead.toml", rule("timer 2", "raise cue"))
    cast = npc("bob", (0, 3), personality="lead.toml"), npc(personality="own.toml")
    meeting = meet(*cast, crowd(30, "own.toml")).look(UP, 3.9)
    first, second, *_ = meeting.of("said")
    assert (first.npc, first.time) == ("ada", meeting.times("event")[0])
    assert second.time >= first.time + 0.25


def test_whoever_is_engaged_answers_a_call_at_once(meet, write):
    write("own.toml", rule("called", "say Yes?"))
    meeting = meet(npc(personality="own.toml"), npc("bob", (2, 2), personality="own.toml"))
    first, second = meeting.look("ada", 2).call().look("ada", 2).of("said")
    assert (first.npc, first.time) == ("ada", meeting.times("called")[0])
    assert second.time >= first.time + 0.25


def test_followers_who_are_sent_away_go_one_by_one(meet, write):
    write("own.toml", rule("called", "follow") + rule("gesture go_away", "say Bye."))
    meeting = meet(*row_of_people(3)).call(UP).look(UP, 3).gesture("go_away", ASIDE).look(UP, 2)
    times = meeting.times("said")
    assert len(set(times)) == 3 and times[0] == meeting.times("gesture")[0]


def test_nothing_overtakes_start(meet, write):
    write("own.toml", rule("start", "mood set") + rule("called", "say Hi.", when='{mood = "set"}'))
    assert meet(*row_of_people(4)).look(UP, 0.15).call(UP, name="p1").said == ["Hi."]


def test_signals_are_answered_in_the_order_that_they_came(meet, write):
    write("own.toml", rule("event on", "mood on") + rule("event off", "mood off"))
    meeting = meet(*row_of_people(12))
    for name in ("on", "off"):
        meeting.command(RaiseEvent(name, (0, 0)), at=UP)
    meeting.look(UP, 2)
    assert {meeting.sim.npc(f"p{k}").mood for k in range(12)} == {"off"}


def test_an_answer_that_is_still_to_come_is_dropped_with_its_user(meet, write):
    write("own.toml", rule("called", "say Yes?"))
    meeting = meet(*row_of_people(3)).call(UP)
    events = [event for _ in range(200) for event in meeting.sim.step({})]
    assert [(event.kind, event.reason) for event in events] == [("dropped", "left")] * 3


def test_at_most_counts_across_heirs_and_afresh_each_time(meet, write):
    write("base.toml", rule("event", "count shouts", at_most=2) + rule("event", "count gasps"))
    for heir in ("a.toml", "b.toml"):
        write(heir, 'extends = "base.toml"')
    meeting = signal(signal(meet(crowd(10, "a.toml", "b.toml"), SIGNAL)))
    assert rules_fired(meeting) == ([("base.toml", 1)] * 2 + [("base.toml", 2)] * 8) * 2


@pytest.mark.parametrize(
    "events",
    [
        '[[event]]\nkind = "performer"\nname = "show"\nat = [0, 5]',
        "\n".join(f'[[event]]\nkind = "signal"\nname = "show"\nat = [{x}, 0]' for x in (-9, 9)),
    ],
    ids=["noticed bit by bit", "in two places"],
)
def test_at_most_holds_for_the_whole_of_an_event(meet, write, events):
    write("own.toml", rule("event", "count one", at_most=1) + rule("event", "count two"))
    meeting = meet(crowd(60, "own.toml"), events).command(RaiseEvent("show"), at=UP).look(UP, 8)
    fired = Counter(rules_fired(meeting))
    assert fired["own.toml", 1] == 1 and fired["own.toml", 2] > 10


def test_at_most_holds_for_each_period_of_the_crowd_s_timer(meet, write):
    write("own.toml", rule("timer 5", "count rings", at_most=2))
    assert len(meet(crowd(40, "own.toml")).look(UP, 14.9).of("response")) == 6


def say_one_of(lines, **keys):
    return rule("event", one_of=json.dumps([[f"say {line}"] for line in lines]), **keys)


def test_no_line_comes_again_until_all_have_been_said(meet, write):
    write("own.toml", say_one_of("abcdefghij"))
    said = signal(meet(crowd(40, "own.toml"), SIGNAL)).said
    assert [sorted(said[k : k + 10]) for k in range(0, 40, 10)] == [list("abcdefghij")] * 4
    assert all(one != other for one, other in pairwise(said))
    assert said == signal(meet(crowd(40, "own.toml"), SIGNAL)).said
    assert said != signal(meet(crowd(40, "own.toml"), SIGNAL, seed=1)).said


def test_lines_keep_to_their_weights(meet, write):
    write("own.toml", say_one_of("abc", weights="[6, 3, 1]"))
    said = Counter(signal(meet(crowd(200, "own.toml"), SIGNAL)).said)
    assert [said[line] for line in "abc"] == pytest.approx([120, 60, 20], abs=2)


def test_a_line_that_another_rule_has_just_used_is_avoided(meet, write):
    write("own.toml", rule("event", "say a", at_most=1) + say_one_of("ab"))
    for seed in range(5):
        assert signal(meet(*row_of_people(2), SIGNAL, seed=seed)).said == ["a", "b"]


def test_a_world_s_own_lines_are_prepared_first(write, meet):
    write("own.toml", rule("start", "say Mine."))
    world = meet(npc(personality="friendly"), npc("bob", (5, 5), personality="own.toml")).world
    assert spoken_lines(world)[0] == "Mine."
    assert len(spoken_lines(load_world("park"))) > 500


@pytest.mark.parametrize("name", SHIPPED_NAMES)
def test_anyone_can_keep_a_counter_or_a_place_in_a_queue(meet, name):
    rules = meet(npc(personality=name)).world.npcs[0].personality.rules
    for kind in ("joined", "pushed in", "customer", "served"):
        first = next(each for each in rules if each.on.kind == kind)
        verbs = {step.verb for steps in first.answers for step in steps}
        assert first.file == f"{name}.toml"
        assert verbs <= {"express", "play", "say", "look", "mood"}
