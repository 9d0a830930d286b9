"""The steps that ask something of the world: hold ground, stay, sit, stand and queue."""

import math

import numpy as np
import pytest

from npc.body.items import ITEMS
from tests.support.life import facing_error, film, play, seated, table
from tests.support.meetings import npc, rule
from worlds import TICK, ClearCrowd, RaiseEvent, SendTo, SetCrowd, SetObstacle, SetPersonalities
from worlds.simulation.life import service, spot_use

SKY = (0.1, 0, 90)
NEAR_CHAIR = table("prop", kind="chair", at=[6, 2])
FAR_CHAIR = table("prop", kind="chair", at=[6, -4])
TICKETS = table("queue", name="tickets", through=[[6, 0], [6, 4]], service=[3, 3])
DOOR = table("goal", name="door", at=[3, 3], look_at=[10, 3])
BELL = table("event", name="bell", kind="signal", at=[5, 2])
PEN = table(
    "obstacle",
    name="pen",
    area="POLYGON ((4 0, 9 0, 9 4, 4 4, 4 0), (4.2 0.2, 8.8 0.2, 8.8 3.8, 4.2 3.8, 4.2 0.2))",
)


@pytest.fixture
def room(simulate, write):
    """A small world with no user, in which "own.toml" has these rules."""

    def room(rules, *tables):
        write("own.toml", rules)
        return simulate('[ground]\narea = "POLYGON ((-1 -2, 9 -2, 9 7, -1 7, -1 -2))"', *tables)

    return room


def crowd(count, personality="neutral", sizes="[1]"):
    mix = f'personalities = {{ "{personality}" = 1 }}'
    return f"[crowd]\ncount = {count}\ngroup_sizes = {sizes}\n{mix}"


def at(sim, name="ada"):
    return sim.npc(name).position[:2]


def until(sim, kind, name="ada", longest=60):
    """The events up to someone's first of a kind, with no user."""
    events = []
    for _ in range(round(longest / TICK)):
        events += (new := sim.step({}))
        if any(event.kind == kind and name in (None, event.npc) for event in new):
            return events
    raise AssertionError(f"no {kind} in {[(event.kind, event.detail) for event in events]}")


def names(events, kind):
    return [event.npc for event in events if event.kind == kind]


def reasons(events):
    return [event.detail["reason"] for event in events if event.kind == "skipped"]


# Holding ground


@pytest.mark.parametrize(
    ("rules", "makes_way"),
    [
        (rule("start", "hold ground"), False),
        (rule("noticed", "hold ground"), False),
        (rule("start", "hold ground", "give way"), True),
    ],
)
def test_only_someone_who_holds_their_ground_lets_a_user_walk_into_them(meet_own, rules, makes_way):
    meeting = meet_own(rules).look("ada", 1)
    moved = max(
        math.dist(at(meeting.walk((x, 0), at=SKY).sim), (3, 0)) for x in np.arange(0.5, 4, 0.25)
    )
    assert moved > 0.3 if makes_way else moved < 0.05, moved


def test_a_guard_walks_for_a_step_and_then_holds_his_place_again(meet_own):
    meeting = meet_own(rule("start", "hold ground", "go to door", "say There."), DOOR)
    until(meeting.sim, "said")
    assert math.dist(at(meeting.sim), (3, 3)) < 0.7
    play(meeting.sim, 10)
    back = at(meeting.sim)
    assert math.dist(back, (3, 0)) < 0.3 and facing_error(meeting.sim, "ada", (-99, 0)) < 5
    assert math.dist(at(meeting.walk((5, 0), at="ada").sim), back) < 0.02


def test_a_walker_stops_to_hold_their_ground_and_goes_on_when_they_give_way(meet_own):
    steps = "wait 2", "hold ground", "wait 4", "give way"
    sim = meet_own(rule("start", *steps), goal=(8, 0), facing=0).sim
    play(sim, 3.5)
    stopped = at(sim)
    play(sim, 2)
    assert 4 < stopped[0] < 7 and math.dist(at(sim), stopped) < 0.02
    play(sim, 5)
    assert math.dist(at(sim), (8, 0)) < 0.4


def test_holding_ground_ends_the_walk_that_it_interrupts(meet_own):
    meeting = meet_own(rule("start", "go to door") + rule("called", "hold ground"), DOOR)
    meeting.look(SKY, 1).call(at=SKY, name="ada").look(SKY, 3)
    assert 0.3 < at(meeting.sim)[1] < 2.3


def test_the_crowd_goes_round_someone_who_holds_their_ground(room):
    goals = table("goal", at=[3, 0.1], wait=1), table("goal", at=[3, 5], wait=1)
    sim = room(rule("start", "hold ground"), npc(personality="own.toml"), *goals, crowd(20))
    play(sim, 1)
    began = at(sim)
    assert max(math.dist(at(sim), began) for _ in film(sim, 5)) < 0.01


# Staying


def test_a_new_place_replaces_the_old_and_faces_what_its_goal_looks_at(meet_own):
    rules = rule("start", "stay at door") + rule("called", "approach", "say Yes?")
    meeting = meet_own(rules, DOOR).look(SKY, 4).call(at=SKY, name="ada").look(SKY, 5)
    assert meeting.said == ["Yes?"] and meeting.distance() < 2.5
    play(meeting.sim, 7)
    assert math.dist(at(meeting.sim), (3, 3)) < 0.6
    assert facing_error(meeting.sim, "ada", (10, 3)) < 8


def test_one_of_the_crowd_who_stays_leaves_their_itinerary(meet, write):
    write("own.toml", rule("start", "wait 1", "stay here"))
    sim = meet(crowd(4, "own.toml", "[0, 1]")).sim
    play(sim, 4)
    before = sim.snapshot().positions
    play(sim, 4)
    assert np.abs(sim.snapshot().positions - before).max() < 0.3


# Sitting


@pytest.mark.parametrize(
    ("step", "more", "chair"),
    [
        ("sit", "", (6, 2)),
        ("sit at south", table("goal", name="south", at=[4, -5]), (6, -4)),
        ("sit", PEN, (6, -4)),
    ],
)
def test_they_sit_on_the_nearest_free_seat_that_they_can_reach(meet_own, step, more, chair):
    sim = meet_own(rule("start", step, "say Ah."), NEAR_CHAIR, FAR_CHAIR, more, at=(3, -0.5)).sim
    until(sim, "said")
    assert math.dist(seated(sim.snapshot())["ada"], chair) < 0.3


def test_a_named_person_who_stands_stays_up_before_the_seat(meet_own):
    sim = meet_own(rule("start", "sit", "stand", "say Up."), NEAR_CHAIR, at=(7, 3)).sim
    until(sim, "said")
    play(sim, 4)
    assert sim.npc("ada").posture == "stand" and math.dist(at(sim), (6.6, 2)) < 0.4


def test_someone_who_is_seated_keeps_the_seat_to_hold_their_ground(meet, write):
    write("own.toml", rule("start", "hold ground", "sit", "go to door", "say Away."))
    sim = meet(npc(at=(6, 2), personality="own.toml") + '\nposture = "sit"', NEAR_CHAIR, DOOR).sim
    assert until(sim, "said")[-1].time < 9
    play(sim, 12)
    assert "ada" in seated(sim.snapshot())


def test_a_gaze_holds_up_someone_on_the_way_to_a_seat(meet_own, monkeypatch):
    monkeypatch.setattr(spot_use, "PATIENCE", 0.0)
    monkeypatch.setattr(spot_use, "SECONDS_A_METRE", 1.5)
    meeting = meet_own(rule("start", "sit", "say Ah."), table("prop", kind="chair", at=[1, 2.5]))
    meeting.look("ada", 6)
    assert meeting.of("interrupted") and not meeting.said
    until(meeting.sim, "said")
    assert "ada" in seated(meeting.sim.snapshot())


def test_one_of_the_crowd_sits_for_good_and_goes_on_their_way_once_they_stand(room):
    rules = rule("start", "sit", "say Ah.") + rule("event bell", "stand")
    sim = room(rules, crowd(1, "own.toml"), NEAR_CHAIR, "wait = [1, 1]", BELL)
    name = until(sim, "said", None)[-1].npc
    play(sim, 4)
    assert name in seated(sim.snapshot())
    play(sim, 6, [RaiseEvent("bell")])
    assert math.dist(at(sim, name), (6, 2)) > 1.5


def test_another_can_be_told_to_sit_and_to_stand(meet_own):
    rules = rule("start", "ben, sit", "say Good.", "ben, stand", "say Thanks.")
    sim = meet_own(rules, npc("ben", (4, 1)), NEAR_CHAIR).sim
    until(sim, "said")
    assert list(seated(sim.snapshot())) == ["ben"]
    until(sim, "said")
    assert sim.npc("ben").posture == "stand"


def test_a_reload_frees_the_seat_and_sends_them_home(meet_own, write):
    write("ben.toml", rule("start", "wait 4", "sit", "say Mine."))
    others = npc("ben", (7, -5), personality="ben.toml"), FAR_CHAIR
    sim = meet_own(rule("start", "sit"), *others).sim
    play(sim, 2)
    play(sim, 1, [SetPersonalities({"own.toml": ""})])
    assert not reasons(until(sim, "said", "ben"))
    assert list(seated(sim.snapshot())) == ["ben"] and math.dist(at(sim), (3, 0)) < 0.35


def test_an_obstacle_on_the_seat_sends_them_to_the_next(meet_own):
    sim = meet_own(rule("start", "sit", "say Ah."), NEAR_CHAIR, FAR_CHAIR).sim
    play(sim, 1)
    play(sim, 1, [SetObstacle("crate", "POLYGON ((5.5 1.5, 7 1.5, 7 2.5, 5.5 2.5, 5.5 1.5))")])
    until(sim, "said")
    assert math.dist(seated(sim.snapshot())["ada"], (6, -4)) < 0.3


@pytest.mark.parametrize(
    ("step", "tables", "reason"),
    [
        ("sit", [], "this world has no seats"),
        ("sit", [NEAR_CHAIR, npc("ben", (6, 2)) + '\nposture = "sit"'], "no seat is free"),
        ("sit", [NEAR_CHAIR, PEN], "there is no way to a free seat"),
        ("sit", ['carrying = "pram"', NEAR_CHAIR], "they take no seat with their pram"),
        ("stand", ['carrying = "wheelchair"'], "they are in a wheelchair"),
        ("queue", [], "this world has no queues"),
        ("queue", [table("prop", kind="kiosk", at=[9, 9])], 'nobody is serving at "kiosk"'),
    ],
)
def test_a_step_that_cannot_be_done_says_why(meet_own, step, tables, reason):
    assert reasons(play(meet_own(rule("start", step), *tables).sim, 1)) == [reason]


# Queueing


def test_a_named_person_waits_their_turn_among_the_crowd_and_goes_home(meet_own):
    sim = meet_own(rule("start", "queue at tickets", "say Thanks."), TICKETS, crowd(3)).sim
    events = until(sim, "said")
    queued = next(event for event in events if event.kind == "queued" and event.npc == "ada")
    assert queued.detail["ahead"] > 0
    assert names(events, "served").index("ada") == names(events, "queued").index("ada")
    assert names(events, "served")[-1] == "ada" and math.dist(at(sim), (6, 0)) < 0.5
    play(sim, 6)
    assert math.dist(at(sim), (3, 0)) < 0.5


def test_a_purchase_is_in_hand_and_a_seat_is_kept_meanwhile(meet, write):
    write("own.toml", rule("start", "queue at kiosk", "say Mm."))
    ada = npc(at=(6, 2), personality="own.toml") + '\nposture = "sit"'
    kiosk = table("prop", kind="kiosk", at=[0, 4], wait=[2, 2])
    sim = meet(ada, NEAR_CHAIR + "\nweight = 1000", kiosk, crowd(5)).sim
    until(sim, "said")
    play(sim, 14)
    snapshot = sim.snapshot()
    assert ITEMS[snapshot.postures.held[snapshot.names.index("ada")]] == "cup"
    assert math.dist(seated(snapshot)["ada"], (6, 2)) < 0.3


def test_someone_who_stands_after_queueing_does_not_go_back_to_their_seat(meet_own):
    sim = meet_own(
        rule("start", "queue", "stand"),
        'posture = "sit"',
        table("prop", kind="chair", at=[3, 0]),
        TICKETS,
    ).sim
    until(sim, "served")
    play(sim, 4)
    assert math.dist(at(sim), (6, 0)) < 0.5


def test_a_gaze_does_not_lose_them_their_place(meet_own, write, monkeypatch):
    monkeypatch.setattr(service, "PATIENCE", 2.0)
    monkeypatch.setattr(service, "SECONDS_A_METRE", 1.0)
    write("other.toml", rule("start", "queue"))
    others = npc("ben", (6, 0), personality="other.toml"), npc("cy", (6, 5), 0, "other.toml")
    rules = rule("start", "queue") + rule("engaged", "approach")
    meeting = meet_own(rules, TICKETS, *others, at=(6, 1))
    meeting.eyes[:2] = 2, -1
    meeting.look("ada", 13)
    assert meeting.distance() < 2 and names(meeting.events, "served") == ["ben"]
    events = meeting.events + until(meeting.sim, "served", "cy")
    assert names(events, "served") == ["ben", "ada", "cy"] and not names(events, "left_queue")


def test_someone_whom_another_rule_takes_out_of_a_queue_joins_it_again(meet_own):
    rules = rule("start", "queue", "say Thanks.") + rule("called", "sit", "stand")
    meeting = meet_own(rules, TICKETS, FAR_CHAIR).look(SKY, 2).call(at=SKY, name="ada")
    meeting.events += until(meeting.sim, "said")
    kinds = [event.kind for event in meeting.events if "queue" in event.detail]
    assert kinds == ["queued", "left_queue", "queued", "served"] and meeting.said == ["Thanks."]


def test_companions_part_to_queue_and_then_each_goes_on_their_way(room):
    ground = table("goal", at=[6, 2], wait=0), table("exit", name="out", at=[3, 0])
    sim = room(
        rule("start", "queue"), crowd(2, "own.toml", "[0, 1]"), TICKETS, "weight = 0", *ground
    )
    served = {until(sim, "served", None)[-1].npc for _ in range(2)}
    assert len(served) == 2
    until(sim, "left", None)


@pytest.mark.parametrize("command", [SendTo("ada", (0, 5)), SetPersonalities({"own.toml": ""})])
def test_whoever_is_taken_off_an_errand_leaves_the_queue(meet_own, command):
    sim = meet_own(rule("start", "queue", "say Thanks."), TICKETS).sim
    until(sim, "queued")
    events = play(sim, 4, [command])
    assert names(events, "left_queue") == ["ada"]
    assert not names(events, "served") + names(events, "said")


def test_a_row_keeps_nothing_of_someone_who_has_gone(meet, write):
    write("own.toml", rule("start", "hold ground", "queue"))
    sim = meet(crowd(3, "own.toml"), TICKETS + "\nweight = 0", table("goal", at=[-9, -9])).sim
    play(sim, 2)
    play(sim, 1, [ClearCrowd(), SetPersonalities({"own.toml": ""})])
    play(sim, 1, [SetCrowd(3)])
    before = sim.snapshot().positions
    assert not names(play(sim, 3), "queued")
    assert (np.linalg.norm(sim.snapshot().positions - before, axis=1) > 1).all()
