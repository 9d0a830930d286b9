"""Goals, entrances, exits, companions and moving obstacles, from world files."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from tests.support.meetings import SQUARE, npc
from worlds import TICK, SetObstacle, WorldError
from worlds.interpolation import between

HALL = '[ground]\narea = "POLYGON ((0 0, 20 0, 20 8, 0 8, 0 0))"\n[user]\nat = [10, 7.5]'
DOOR = "POLYGON ((9.9 0, 10.1 0, 10.1 8, 9.9 8, 9.9 0))"


def end(table, x, more=""):
    return f'[[{table}]]\narea = "POLYGON (({x} 0, {x + 1} 0, {x + 1} 8, {x} 8, {x} 0))"\n{more}'


def run(sim, seconds, every=1.0):
    events, snapshots = [], []
    for _ in range(round(seconds / every)):
        events += [event for _ in range(round(every / TICK)) for event in sim.step({})]
        snapshots.append(sim.snapshot())
    return events, snapshots


def test_goals_are_drawn_by_weight_and_waited_at(simulate):
    goals = end("goal", 0, "weight = 9\nwait = [20, 25]"), end("goal", 19, "wait = 20")
    sim = simulate(HALL.replace("20", "21"), "[crowd]\ncount = 40\nspeed = 2", *goals)
    x = np.array([it.positions[:, 0] for it in run(sim, 60)[1]])
    still = np.abs(np.diff(x, axis=0)) < 0.1
    first_stop = x[1 + still[1:].argmax(axis=0), range(40)]
    assert (first_stop < 3).sum() > 2 * (np.abs(first_stop - 19.5) < 2).sum() > 0
    assert np.median(still.sum(axis=0)) >= 19


def test_speeds_are_spread_as_asked(simulate):
    sim = simulate(
        SQUARE.replace("20", "300"), "[crowd]\ncount = 300\nspeed = 1.5\nspeed_spread = 0.25"
    )
    *_, before, after = run(sim, 4)[1]
    speeds = np.linalg.norm(after.positions - before.positions, axis=1)
    assert (speeds.mean(), speeds.std()) == pytest.approx((1.5, 0.25), abs=0.05)


def test_people_come_and_go_at_the_rates_asked(simulate):
    tables = end("entrance", 0, "per_minute = 60"), end("exit", 19, 'name = "east"'), end("exit", 0)
    events, snapshots = run(simulate(HALL, "[crowd]\ngroup_sizes = [2, 1]", *tables), 150)
    entered, left = ([e for e in events if e.kind == kind] for kind in ("entered", "left"))
    assert len(entered) == pytest.approx(150, abs=45)  # three standard deviations
    assert len({e.npc for e in entered}) == len(entered) == len(left) + len(snapshots[-1].ids)
    assert {e.detail["exit"] for e in left} == {"east"} and len(snapshots[-1].ids) < 35
    named = {pair for it in snapshots for pair in zip(it.ids.tolist(), it.names, strict=True)}
    assert len(named) == len(dict(named))
    assert all((np.diff(it.ids) > 0).all() and len(it.looks) == len(it.ids) for it in snapshots)
    earlier, later = snapshots[-2:]
    halfway, stayer = between(earlier, later, 0.5), np.intersect1d(earlier.ids, later.ids)[0]
    ends = [it.positions[it.row(stayer)] for it in (earlier, later)]
    assert halfway.positions[halfway.row(stayer)] == pytest.approx(np.mean(ends, axis=0))


def test_a_slow_exit_has_a_queue_and_a_full_world_lets_nobody_in(simulate):
    tables = end("entrance", 0, "per_minute = 600"), "[[exit]]\nat = [15, 4]\nper_minute = 30"
    events, snapshots = run(simulate(HALL, "[crowd]\nlimit = 40", *tables), 50)
    assert np.diff([e.time for e in events if e.kind == "left"])[2:] == pytest.approx(2, abs=0.15)
    assert max(len(it.ids) for it in snapshots) == 40


def test_everyone_makes_for_the_nearest_exit_after_their_visits(simulate):
    crowd = '[crowd]\ncount = 12\nexit = "nearest"\nvisits = 1'
    sim = simulate(HALL, crowd, end("goal", 4, "wait = 1"), end("exit", 0), end("exit", 19))
    events, snapshots = run(sim, 35)
    assert Counter(e.detail["exit"] for e in events) == {"exit 1": 12}
    assert not len(snapshots[-1].ids)


def test_whoever_is_engaged_does_not_vanish(meet):
    meeting = meet(
        "[crowd]\nlimit = 1",
        "[[entrance]]\nat = [7.5, 0]\nper_minute = 600",
        "[[exit]]\nat = [2.5, 0]",
    )
    meeting.look((9, 0, 1.5), 12)
    assert meeting.of("engaged") and not meeting.of("left")
    assert meeting.look((0, 9, 1.5), 9).of("left")[0].npc == meeting.of("engaged")[0].npc


def test_parties_walk_and_pause_together(simulate):
    snapshots = run(simulate(SQUARE, "[crowd]\ncount = 30\ngroup_sizes = [0, 0, 1]"), 120)[1]
    apart = np.array(
        [squareform(pdist(it.positions))[range(0, 30, 3), range(2, 30, 3)] for it in snapshots]
    )
    assert np.median(apart) < 1.0 and apart.max() < 5
    speeds = np.linalg.norm(np.diff([it.positions for it in snapshots], axis=0), axis=2)
    assert speeds.mean() > 0.6 and (speeds[:, 0::3] < 0.05).any()
    assert np.corrcoef(speeds[:, 0::3].ravel(), speeds[:, 1::3].ravel())[0, 1] > 0.8


def test_a_named_obstacle_is_a_door(simulate):
    door = f'[[obstacle]]\narea = "{DOOR}"\nname = "door"'
    sim = simulate(HALL.replace("[10, 7.5]", "[2, 7]"), door, npc(at=(5, 4), goal=(15, 4)))
    [event], snapshots = run(sim, 8)
    assert (event.kind, event.npc, event.detail) == ("unreachable", "ada", {"goal": [15, 4]})
    assert 9 < sim.npc("ada").position[0] < 9.9 and not snapshots[0].mesh.contains((10, 4))
    with pytest.raises(WorldError, match="SetObstacle: not readable as WKT"):
        sim.step({}, [SetObstacle("door", None), SetObstacle("crate", "square")])
    assert len(sim.snapshot().obstacles) == 1
    sim.step({}, [SetObstacle("door", None)])
    after = run(sim, 8)[1][-1]
    assert after.positions[0] == pytest.approx((15, 4, 0), abs=0.3)
    assert after.obstacles == () and after.mesh.contains((10, 4))


def test_a_dropped_obstacle_hides_whoever_is_behind_it(meet):
    meeting = meet(npc())
    meeting.sim.step({}, [SetObstacle("screen", "POLYGON ((1 -2, 2 -2, 2 2, 1 2, 1 -2))", 2.5)])
    assert meeting.look("ada", 2).state.ruled_out == "hidden"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("[[goal]]\nweight = 2", 'goal 1: give it either "at"'),
        ("[[goal]]\nat = [1, 1]\nwait = [9, 2]", r"wait: put the lesser first, as in \[2, 9\]"),
        ("[[goal]]\nat = [1, 1]\nwait = [1, 2, 3]", "wait: expected a number, or the least"),
        (end("exit", 40), "exit 1: area: nobody fits"),
        (
            end("exit", 0, 'name = "west"') + "\n" + end("entrance", 9, 'exits = ["wets"]'),
            'mean "west"',
        ),
        (end("entrance", 0, "per_minute = 0"), "entrance 1, per_minute"),
        ("[crowd]\ngroup_sizes = [0]", "give one a weight above 0"),
        ("[crowd]\nvisits = 1.5", "whole numbers"),
    ],
)
def test_faults_are_named(simulate, table, cause):
    with pytest.raises(WorldError, match=rf"w\.toml: .*{cause}"):
        simulate(HALL, table)
