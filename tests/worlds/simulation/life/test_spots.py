"""Seats, rails, views and sellers."""

import numpy as np
import pytest
import shapely

from harness.life_watch import LifeWatch
from npc.body.pose import LEANING
from tests.support.life import YARD, facing_error, film, play, seated, table
from tests.support.meetings import rule
from worlds import (
    TICK,
    ClearCrowd,
    RaiseEvent,
    SendTo,
    SetCrowd,
    SetObstacle,
    Simulation,
    load_world,
)

BENCH = table("prop", kind="bench", at=[3, 0], facing=180)
EXIT = table("exit", name="gate", at=[11, 0])


def sitter(personality="neutral"):
    return table("npc", name="ada", at=[3, 0.3], posture="sit", personality=personality)


def at_eyes(meeting):
    snapshot = meeting.sim.snapshot()
    return snapshot.eyes(snapshot.names.index("ada"))


@pytest.mark.parametrize(
    ("kind", "near", "far"),
    [
        ("bench", 0, 0.5),
        ("chair", 0, 0.2),
        ("sofa", 0, 0.55),
        ("cafe", 0.6, 0.9),
        ("fountain", 2.2, 2.5),
    ],
)
def test_people_sit_on_each_kind_of_seat_in_turn_and_never_jump(simulate, kind, near, far):
    prop = table("prop", kind=kind, at=[0, 0], facing=30, weight=30, wait=[4, 8])
    sim = simulate(YARD, "[crowd]\ncount = 6", prop)
    before, sitters = sim.snapshot(), set()
    assert seated(before)
    for snapshot in film(sim, 60, every=4 * TICK):
        places = seated(snapshot)
        sitters |= places.keys()
        assert all(near <= np.hypot(*place) <= far for place in places.values())
        assert np.abs(snapshot.positions - before.positions).max() < 4 * TICK * 1.9
        before = snapshot
    assert len(sitters) >= 3


def test_a_world_can_add_seats_rails_and_views_to_its_own_scenery(simulate):
    wall = table("obstacle", area="POLYGON ((-4 -0.2, 4 -0.2, 4 0.2, -4 0.2, -4 -0.2))", height=0.5)
    seats = table(
        "spot", kind="seat", at=[-3, 0], to=[3, 0], count=3, facing=90, height=0.5, weight=99
    )
    rail = table("spot", kind="rail", at=[0, -10], facing=90, weight=999)
    view = table("spot", kind="view", at=[12, 0], facing=180, weight=999)
    sim = simulate(YARD, "[crowd]\ncount = 40", wall, seats, rail, view)
    play(sim, 0.2)
    snapshot = sim.snapshot()
    places = np.array(sorted(map(tuple, seated(snapshot).values())))
    assert places == pytest.approx(np.array([(-3, 0), (0, 0), (3, 0)]), abs=0.2)
    [leaning] = snapshot.positions[snapshot.postures.support[:, LEANING] == 1]
    assert leaning[:2] == pytest.approx((0, -9.7), abs=0.25)
    looker = snapshot.names[np.hypot(*(snapshot.positions[:, :2] - (10.9, 0)).T).argmin()]
    assert facing_error(sim, looker, (12, 0)) < 10


def test_habits_and_weights_decide_who_sits(simulate, write):
    write("never.toml", "[habits]\nsits = 0")
    crowd = '[crowd]\ncount = 16\npersonalities = { neutral = 1, "never.toml" = 1 }'
    used = table("prop", kind="bench", at=[-6, 4], to=[6, 4], count=5, weight=20, wait=5)
    sim = simulate(YARD, crowd, used, table("prop", kind="bench", at=[0, -5], weight=0))
    places = {name: at for snapshot in film(sim, 40) for name, at in seated(snapshot).items()}
    assert {sim.npc(name).personality for name in places} == {"neutral"}
    assert min(y for _, y in places.values()) > 0


def test_companions_sit_side_by_side(simulate):
    benches = table("prop", kind="bench", at=[-8, 0], to=[8, 0], count=5, weight=9, wait=9)
    sim = simulate(YARD, "[crowd]\ncount = 8\ngroup_sizes = [0, 1]", benches)
    together = 0
    for snapshot in film(sim, 50):
        places = seated(snapshot)
        for one, other in zip(snapshot.names[::2], snapshot.names[1::2], strict=True):
            if one in places and other in places:
                together += 1
                assert np.hypot(*(places[one] - places[other])) < 0.9
    assert together > 40


def test_everyone_gets_in_and_out_of_tight_rows(simulate):
    rows = [
        table("prop", kind="chair", at=[x, -2.4], to=[x, 2.4], count=9, weight=99, wait=[10, 30])
        for x in (-1, 0, 1)
    ]
    watch = LifeWatch(simulate(YARD, "[crowd]\ncount = 30", *rows))
    watch.run(120)
    assert not watch.faults and watch.counts["sat"] > 70


def test_someone_seated_is_engaged_and_answers_from_their_seat(meet):
    meeting = meet(BENCH, sitter())
    place, eyes = meeting.sim.npc("ada").position, at_eyes(meeting)
    assert meeting.sim.npc("ada").posture == "sit" and 1.05 < eyes[2] < 1.35
    meeting.look(eyes, 3).gesture("wave", at=eyes)
    assert meeting.of("engaged") and "wave" in meeting.clips(1, at=eyes)
    meeting.walk((2.3, 0.8), at=eyes).look(eyes, 3)
    assert meeting.sim.npc("ada").position == pytest.approx(place) and meeting.gaze_error() < 25


def test_someone_seated_gets_up_to_come_and_goes_back_afterwards(meet, write):
    write("own.toml", rule("gesture wave", "approach"))
    meeting = meet(BENCH, sitter("own.toml"))
    place, eyes = meeting.sim.npc("ada").position, at_eyes(meeting)
    meeting.eyes[0] = -1.5
    meeting.look(eyes, 3).gesture("wave", at=eyes).look("ada", 7)
    assert meeting.sim.npc("ada").posture == "stand" and meeting.distance() < 1.6
    meeting.look((-9, 0, 1.6), 14)
    assert meeting.sim.npc("ada").posture == "sit"
    assert meeting.sim.npc("ada").position == pytest.approx(place, abs=0.02)


def test_nobody_takes_a_named_sitters_seat_until_they_are_sent_away(simulate):
    chair = table("prop", kind="chair", at=[3, 0], weight=999, wait=99)
    sim = simulate(YARD, "[crowd]\ncount = 8", chair, sitter())
    assert all(seated(snapshot).keys() == {"ada"} for snapshot in film(sim, 15))
    play(sim, 40, [SendTo("ada", (-8, 5))])
    assert sim.npc("ada").position[:2] == pytest.approx((-8, 5), abs=0.5)
    assert len(seated(sim.snapshot()).keys() - {"ada"}) == 1


def test_sitters_look_at_a_performer_from_their_seats(simulate):
    benches = table(
        "prop", kind="bench", at=[4, -4], to=[4, 4], count=4, facing=180, weight=1e6, wait=1e6
    )
    sim = simulate(YARD, "[crowd]\ncount = 14", benches)
    sitters = seated(sim.snapshot()).keys()
    events = play(sim, 15, [RaiseEvent("performer", (0, 0))])
    assert len(sitters) == 8 and seated(sim.snapshot()).keys() == sitters
    assert sitters & {event.npc for event in events if event.kind == "looked"}


def test_seats_and_counters_are_taken_again_after_the_crowd_is_replaced(simulate):
    props = BENCH + "\nweight = 50", table("prop", kind="stall", at=[-5, 3], weight=50)
    sim = simulate(YARD, "[crowd]\ncount = 12", *props)
    play(sim, 1, [ClearCrowd()])
    events = play(sim, 90, [SetCrowd(12)])
    assert seated(sim.snapshot()) and any(event.kind == "served" for event in events)


def test_seats_under_an_obstacle_are_left_until_it_goes(simulate):
    sim = simulate(YARD, "[crowd]\ncount = 8", table("prop", kind="bench", at=[0, 0], weight=50))
    crate = "POLYGON ((-0.4 -1, 0.2 -1, 0.2 1, -0.4 1, -0.4 -1))"
    assert seated(sim.snapshot())
    play(sim, 3, [SetObstacle("crate", crate, 2.0)])
    assert not any(seated(snapshot) for snapshot in film(sim, 30))
    play(sim, 40, [SetObstacle("crate", None)])
    assert seated(sim.snapshot())


def test_a_world_that_empties_still_does_with_seats_and_stalls(simulate):
    stall = table("prop", kind="stall", at=[-5, 3])
    sim = simulate(YARD, "[crowd]\ncount = 12\nvisits = 1", BENCH, stall, EXIT)
    play(sim, 280)
    assert not len(sim.snapshot().ids)


def test_a_kiosks_seller_stands_inside_and_can_be_engaged(meet):
    meeting = meet(
        "[crowd]\ncount = 4", table("prop", kind="kiosk", at=[4, 0], facing=180, weight=1e-9)
    )
    snapshot = meeting.sim.snapshot()
    [row] = np.flatnonzero(
        shapely.contains_xy(shapely.box(2.5, -2.2, 4, 2.2), *snapshot.positions[:, :2].T)
    )
    meeting.look(snapshot.eyes(row), 6)
    assert [event.npc for event in meeting.of("engaged")] == [snapshot.names[row]]


def test_passers_by_slow_down_and_look_at_a_window(simulate, write):
    def walk(browses):
        write("own.toml", f"[habits]\nbrowses = {browses}")
        crowd = '[crowd]\ncount = 1\nspeed_spread = 0\npersonalities = { "own.toml" = 1 }'
        window = table("spot", kind="view", at=[0, 10], facing=270, weight=1e-9)
        ends = (table("goal", at=[x, 8.7], wait=0) for x in (-10, 10))
        snapshots = list(film(simulate(YARD, crowd, window, *ends), 90))
        places = np.array([snapshot.positions[0, :2] for snapshot in snapshots])
        gazes = np.array([snapshot.postures.gaze_points[0, :2] for snapshot in snapshots])
        passing = np.hypot(*(places - (0, 8.7)).T)[1:] < 1.5
        looks = np.hypot(*(gazes - (0, 10)).T) < 0.05
        return 2 * np.hypot(*np.diff(places, axis=0).T)[passing].min(), looks.any()

    assert walk(0) == (pytest.approx(1.2, abs=0.05), False)
    assert walk(5) == (pytest.approx(0.72, abs=0.08), True)


def test_the_audience_stays_seated_and_watches_the_speaker():
    from tests.support.meetings import Meeting

    meeting = Meeting("audience")
    meeting.eyes[:2] = -3, 1
    meeting.look((-9, 1, 1.6), 20)
    names = seated(meeting.sim.snapshot())
    assert len(names) == 40
    assert np.mean([meeting.gaze_error(name=name) < 5 for name in names]) > 0.55


@pytest.mark.parametrize("name", ["park", "plaza", "station"])
def test_a_shipped_world_opens_in_use_and_repeats_exactly(name):
    world = load_world(name)
    runs = [Simulation(world, seed=5) for _ in range(2)]
    assert len(seated(runs[0].snapshot())) >= 8
    assert play(runs[0], 4) == play(runs[1], 4)
    assert (runs[0].snapshot().positions == runs[1].snapshot().positions).all()
