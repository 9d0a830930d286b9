"""Queues of a world's own, at counters and at slow exits, with NPCs and users in them."""

import numpy as np
import pytest

from harness.life_watch import LifeWatch
from npc.body.items import SHOPPING
from passerby.ui.feedback import Feedback
from tests.support.life import YARD, facing_error, play, table
from tests.support.meetings import rule
from worlds import SendTo, SetCrowd

TILL = table("queue", name="till", through=[[5, 5], [-9, 5]], service=5)
SKY = (0, 0.1, 99)


def npcs(events, kind):
    return [event.npc for event in events if event.kind == kind]


def waiting(events):
    """Who is in the queue, in order."""
    gone = npcs(events, "served") + npcs(events, "left_queue")
    line = npcs(events, "queued")
    for name in gone:
        line.remove(name)
    return line


def own(meeting, kind):
    return [event for event in meeting.of(kind) if event.user == "me"]


def test_a_queue_follows_its_bends_and_keeps_its_rate(simulate):
    bent = table("queue", through=[[0, 0], [2.1, 0], [2.1, 8]], service=4)
    sim = simulate(YARD, "[crowd]\ncount = 20", bent)
    events = play(sim, 100)
    served = [event.time for event in events if event.kind == "served"]
    assert np.diff(served)[2:] == pytest.approx(4, abs=0.7)
    assert npcs(events, "served") == npcs(events, "queued")[: len(served)]
    x, y = np.array([sim.npc(name).position[:2] for name in waiting(events)[:9]]).T
    assert np.minimum(np.abs(y), np.abs(x - 2.1)).max() < 0.35
    assert (np.diff(x + y) > 0.3).all()


def test_a_queue_that_is_too_short_still_serves_all_in_order(simulate):
    short = table("queue", through=[[0, 0], [1.5, 0]], service=3)
    watch = LifeWatch(
        simulate(YARD, "[crowd]\ncount = 15\nvisits = 1", short, table("exit", at=[-11, 0]))
    )
    watch.run(110)
    assert not watch.faults and watch.counts["served"] == watch.counts["left"] == 15


def test_a_slow_exit_has_a_line_and_lets_people_out_in_the_order_they_came(simulate):
    sim = simulate(YARD, "[crowd]\ncount = 24", table("exit", at=[11.5, 0], per_minute=20))
    events = play(sim, 35)
    places = np.array([sim.npc(name).position[:2] for name in waiting(events)])
    assert len(places) > 8 and np.abs(places[:, 1]).max() < 0.35
    events += play(sim, 50)
    assert npcs(events, "left") == npcs(events, "queued") and len(npcs(events, "left")) == 24
    assert np.diff([e.time for e in events if e.kind == "left"]) == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize("rate", [60, 80])
def test_hundreds_pass_a_slow_exit_at_its_rate(simulate, rate):
    sim = simulate(
        YARD,
        "[crowd]\ncount = 200\ngroup_sizes = [3, 1]",
        table("exit", at=[11.5, 0], per_minute=rate),
    )
    assert len(npcs(play(sim, 90), "left")) == pytest.approx(1.5 * rate, rel=0.05)


def test_a_stall_has_a_seller_whose_customers_leave_with_shopping(simulate):
    sim = simulate(YARD, "[crowd]\ncount = 12", table("prop", kind="stall", at=[0, 0], weight=5))
    snapshot = sim.snapshot()
    seller = snapshot.names[np.hypot(*(snapshot.positions[:, :2] - (-1.05, 0)).T).argmin()]
    served = npcs(play(sim, 60), "served")
    play(sim, 3)
    assert sim.npc(seller).position[:2] == pytest.approx((-1.05, 0), abs=0.03)
    assert facing_error(sim, seller, (5, 0)) < 5 and len(served) >= 4
    held = dict(zip(sim.snapshot().names, sim.snapshot().postures.held, strict=True))
    assert {held[name] for name in served} == {SHOPPING}


def test_a_queue_closes_up_behind_those_who_are_taken_out(simulate):
    sim = simulate(YARD, "[crowd]\ncount = 24\ngroup_sizes = [2, 1]", TILL)
    watch = LifeWatch(sim)
    watch.run(20)
    for name in sim.snapshot().names[:6]:
        watch.hear(sim.step({}, [SendTo(name, (0, -8))]))
    watch.hear(sim.step({}, [SetCrowd(15)]))
    before = watch.counts["served"]
    watch.run(60)
    assert not watch.faults and watch.counts["left_queue"] and watch.counts["served"] > before + 6


def follow_the_line(meeting, seconds):
    """Step up behind whoever is before the user."""
    for _ in range(seconds):
        line = waiting(meeting.events)
        if None not in line:
            return
        place = line.index(None)
        x = meeting.sim.npc(line[place - 1]).position[0] - 0.75 if place else 5
        meeting.walk((max(x, meeting.eyes[0] + 1e-3), 5), at=SKY).look(SKY, 1)


def at_the_tail(meet, *more):
    meeting = meet("[crowd]\ncount = 5", TILL, *more)
    meeting.eyes[:2] = -9, 0
    meeting.look(SKY, 16)
    meeting.eyes[:2] = 5 - 0.7 * len(waiting(meeting.events)), 5
    return meeting.look(SKY, 2)


def test_a_user_who_joins_is_given_their_turn_in_order(meet):
    meeting = at_the_tail(meet)
    assert own(meeting, "queued")[0].detail["ahead"] >= 2
    follow_the_line(meeting, 50)
    assert own(meeting, "turn") and own(meeting, "served") and not meeting.of("pushed_in")
    meeting.look(SKY, 3).walk((5, 0), at=SKY).look(SKY, 12)
    served = npcs(meeting.events, "served")
    assert served == npcs(meeting.events, "queued")[: len(served)] and served[-1] is not None
    assert not meeting.of("pushed_in")
    shown = (Feedback().after(meeting.sim.snapshot(), [event], "me") for event in meeting.events)
    first, *steps, turn, last = (told.title for told in shown if told.title)
    assert (first, set(steps), turn, last) == ("in the queue", {"step up"}, "your turn", "served")


def test_a_user_who_lingers_at_the_head_does_not_stop_the_queue(meet):
    meeting = at_the_tail(meet)
    follow_the_line(meeting, 50)
    [served] = own(meeting, "served")
    meeting.look(SKY, 30)
    assert sum(time > served.time for time in meeting.times("served")) >= 3
    assert not meeting.of("left_queue") and not meeting.of("pushed_in")


def test_a_user_can_join_behind_a_line_that_is_full(meet):
    meeting = meet("[crowd]\ncount = 4", table("queue", through=[[5, 5], [2.9, 5]], service=99))
    meeting.look(SKY, 20).eyes[:2] = 2.1, 5
    assert [event.detail["ahead"] for event in own(meeting.look(SKY, 3), "queued")] == [4]


def test_a_counter_with_no_seller_has_no_queue_to_join(meet):
    meeting = meet(table("prop", kind="stall", at=[3, 0], facing=180))
    assert not meeting.walk((1.8, 0), at=SKY).look(SKY, 20).events


def test_a_user_who_walks_off_or_never_steps_up_loses_their_place(meet):
    assert own(at_the_tail(meet).walk((0, 0), at=SKY).look(SKY, 2), "left_queue")
    meeting = at_the_tail(meet).look(SKY, 70)
    assert own(meeting, "left_queue") and not own(meeting, "served")
    assert len(own(meeting, "queued")) == 1 and not meeting.of("pushed_in")
    assert meeting.times("served")[-1] > own(meeting, "left_queue")[0].time


def test_a_user_who_pushes_in_is_noticed_and_one_who_crosses_is_not(meet, write):
    write("own.toml", rule("pushed in", "say Excuse me!"))
    slow = TILL.replace("service = 5", "service = 99")
    meeting = meet('[crowd]\ncount = 8\npersonalities = { "own.toml" = 1 }', slow).look(SKY, 30)
    meeting.walk((3.95, 3), at=SKY).walk((3.95, 7), at=SKY).look(SKY, 3)
    assert not meeting.of("pushed_in")
    meeting.walk((3.95, 5.3), at=SKY).look(SKY, 3)
    [pushed] = meeting.of("pushed_in")
    assert pushed.npc in waiting(meeting.events)[1:3] and meeting.said == ["Excuse me!"]
    assert meeting.gaze_error(name=waiting(meeting.events)[3]) < 2 and not own(meeting, "queued")


def test_a_seller_greets_and_serves_a_user(meet, write):
    write(
        "own.toml",
        rule("customer", "say Yes?") + rule("served", "say There.") + "[habits]\nbuys = 0",
    )
    stall = table("prop", kind="stall", at=[3, 0], facing=180, wait=4)
    meeting = meet('[crowd]\ncount = 4\npersonalities = { "own.toml" = 1 }', stall)
    meeting.walk((1.8, 0), at=SKY).look(SKY, 9)
    assert meeting.said == ["Yes?", "There."]
