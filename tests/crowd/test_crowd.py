import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist

from crowd import Crowd, CrowdError, NavMesh
from crowd.agents import AGENT
from tests.support.small_crowds import DOOR, OPEN, track, walkers


def test_a_lone_walker_takes_the_time_that_rimea_expects():
    crowd = Crowd(NavMesh(shapely.box(0, 0, 42, 2)))
    crowd.add((0.5, 1), goal=(41.5, 1), speed=1.33)
    assert 26 <= (track(crowd, 40)[:, 0, 0] < 40.5).sum() / 30 <= 34
    assert crowd.arrived.all()


def test_walkers_head_on_swerve_long_before_they_meet():
    frames = track(walkers(OPEN, (1, 6, 11, 6), (11, 6, 1, 6)), 12)
    gaps = np.linalg.norm(frames[:, 0] - frames[:, 1], axis=1)
    two_metres_apart = frames[np.argmax(gaps < 2)]
    assert abs(two_metres_apart[0, 1] - two_metres_apart[1, 1]) > 0.15
    assert gaps.min() > 0.4
    assert frames[-1] == pytest.approx(np.array([(11, 6), (1, 6)]), abs=0.3)


@pytest.mark.parametrize("dt", [1 / 240, 1 / 90, 0.5])
def test_two_groups_get_through_one_door(dt):
    trips = [(x, y, 12 - x, y) for x in (2, 10) for y in (4, 5, 6, 7, 8)]
    crowd = walkers(DOOR, *trips)
    frames = track(crowd, 50, dt)
    assert crowd.arrived.all()
    assert frames[-1] == pytest.approx(np.array(trips)[:, 2:], abs=1.0)  # nudged by latecomers
    assert shapely.contains_xy(DOOR.buffer(-0.18), *frames.reshape(-1, 2).T).all()
    assert min(pdist(frame).min() for frame in frames) > 0.3


def test_a_pinned_agent_is_not_pushed_and_later_walks_on():
    crowd = walkers(OPEN, (6, 6, 6, 11), *[(x, 6, 11, 6 + x) for x in (1, 2, 3)])
    crowd.pin(0)
    assert np.abs(track(crowd, 10)[:, 0] - (6, 6)).max() == 0
    crowd.pin(0, False)
    assert track(crowd, 8)[-1, 0] == pytest.approx((6, 11), abs=0.3)


@pytest.mark.parametrize("area", [OPEN, shapely.box(0, 5.6, 12, 12)], ids=["open", "by a wall"])
def test_a_pinned_agent_gets_a_wide_berth(area):
    crowd = walkers(area, (6, 6), (1, 5.95, 11, 5.95))
    crowd.pin(0)
    assert np.linalg.norm(track(crowd, 11)[:, 1] - (6, 6), axis=1).min() > 0.6
    assert crowd.arrived.all()


@pytest.mark.parametrize("at", [(6, 6), (5.2, 6), (6.8, 6.3)])
def test_people_talking_by_a_door_are_not_circled_for_ever(at):
    crowd = walkers(DOOR, (2, 2, 10, 2))
    crowd.set_visitor("pair", at, radius=1.3, solid=False)
    assert track(crowd, 30)[-1, 0] == pytest.approx((10, 2), abs=0.3)


def test_a_visitor_is_avoided_until_it_is_removed():
    crowd = walkers(OPEN, (1, 6, 11, 6))
    crowd.set_visitor("me", (6, 6))
    assert np.linalg.norm(track(crowd, 12)[:, 0] - (6, 6), axis=1).min() > 0.55
    crowd.remove_visitor("me")
    crowd.set_goal(0, (1, 6))
    assert np.linalg.norm(track(crowd, 12)[:, 0] - (6, 6), axis=1).min() < 0.15


def test_nobody_is_felt_through_a_wall():
    crowd = walkers(OPEN - shapely.box(6, 1, 6.02, 11), (5.79, 6))
    crowd.set_visitor("me", (6.1, 6), radius=0.5)
    assert track(crowd, 1)[-1, 0] == pytest.approx((5.79, 6))


def test_an_unreachable_goal_is_approached_as_near_as_can_be():
    crowd = walkers(OPEN - shapely.box(6, 0, 7, 12), (1, 6, 10, 3))
    crowd.add((1, 1), goal=(5.99, 1))
    assert track(crowd, 10)[-1, 0] == pytest.approx((5.8, 3), abs=0.25)
    assert (crowd.arrived.tolist(), crowd.unreachable.tolist()) == ([True, True], [True, False])


def test_many_settle_round_one_goal():
    crowd = walkers(OPEN, *[(x, y, 9, 6) for x in (1, 2, 3) for y in (4, 5, 6, 7)])
    frames = track(crowd, 30)
    assert crowd.arrived.all()
    assert np.abs(frames[-1] - frames[-30]).max() < 0.02
    assert np.linalg.norm(frames[-1] - (9, 6), axis=1).max() < 2


def test_a_route_with_many_corners_is_walked_to_its_end():
    teeth = [
        shapely.box(x, 1.2 * (x % 4 == 0), x + 0.2, 1.8 + 1.2 * (x % 4 == 0))
        for x in range(2, 30, 2)
    ]
    crowd = walkers(shapely.box(0, 0, 31, 3) - shapely.union_all(teeth), (1, 1, 30, 1))
    assert track(crowd, 70)[-1, 0] == pytest.approx((30, 1), abs=0.3)


def test_nobody_turns_early_into_the_nook_beside_a_door_frame():
    frame = shapely.box(0, 5.95, 5, 6.05) | shapely.box(4.93, 5.6, 5, 6.4)
    area = OPEN - frame - shapely.box(6, 5.95, 12, 6.05)
    for x in np.linspace(1, 4.6, 12):
        crowd = Crowd(NavMesh(area), seed=round(10 * x))
        crowd.add((x, 6.3), goal=(x, 5))
        assert track(crowd, 15)[-1, 0] == pytest.approx((x, 5), abs=0.3)


def test_one_backs_out_of_a_passage_too_narrow_for_two():
    area = OPEN - shapely.box(3, 0, 9, 5.69) - shapely.box(3, 6.31, 9, 12)
    crowd = walkers(area, (1, 6, 11, 4), (11, 6, 1, 8))
    assert track(crowd, 35)[-1] == pytest.approx(np.array([(11, 4), (1, 8)]), abs=0.3)


def test_journeys_keep_to_paths_but_may_leave_them():
    bend = shapely.LineString([(2, 2), (10, 2), (10, 10)]).buffer(1)
    crowd = walkers(OPEN, (2, 2, 10, 10), paths=NavMesh(bend))
    assert shapely.contains_xy(bend, *track(crowd, 18)[:, 0].T).all()
    crowd.set_goal(0, (2, 10))
    assert track(crowd, 10)[-1, 0] == pytest.approx((2, 10), abs=0.3)


def test_a_record_fills_whole_cache_lines():
    assert AGENT.itemsize % 64 == 0


def test_two_added_on_one_spot_part():
    assert pdist(track(walkers(OPEN, (6, 6), (6, 6)), 2)[-1])[0] > 0.35


def test_rows_keep_their_order_and_ids_are_never_reused():
    crowd = walkers(OPEN, *[(1 + k / 2, 1) for k in range(20)])
    crowd.step(0.1)
    crowd.remove(1)
    crowd.step(0.1)
    assert crowd.add((6, 6)) == 20
    assert crowd.ids.tolist() == [0, *range(2, 21)]
    assert crowd.positions[1] == pytest.approx((2, 1))
    with pytest.raises(CrowdError, match="no agent 1"):
        crowd.set_goal(1, (3, 3))


@pytest.mark.parametrize(
    "arguments",
    [
        {"position": (6, 2)},
        {"position": (float("nan"), 1)},
        {"position": (1, 1, 1)},
        {"position": (1, 1), "goal": "home"},
        {"position": (1, 1), "speed": -1},
        {"position": (1, 1), "radius": 0},
    ],
)
def test_a_refused_agent_leaves_no_trace(arguments):
    crowd = walkers(DOOR)
    with pytest.raises(CrowdError):
        crowd.add(**arguments)
    assert len(crowd.ids) == 0


def test_walkers_are_not_felt_through_a_far_hair_thin_wall():
    area, trip = OPEN - shapely.box(6, 0, 6.0001, 12), (1, 6, 4.4, 6)
    alone, faced = walkers(area, trip), walkers(area, trip, (11, 6, 6.3, 6))
    np.testing.assert_array_equal(track(alone, 6)[:, 0], track(faced, 6)[:, 0])


@pytest.mark.parametrize("wobble", [0, 0.05])
def test_a_goal_may_be_set_on_every_step(wobble):
    crowd = walkers(DOOR, (2, 2))
    for tick in range(1200):
        crowd.set_goal(0, (10, 2 + wobble * np.sin(tick)))
        crowd.step(1 / 90)
    assert crowd.positions[0] == pytest.approx((10, 2), abs=0.25)


def test_people_standing_in_a_corridor_make_room():
    area = OPEN - shapely.box(3, 0, 9, 5.4) - shapely.box(3, 6.6, 9, 12)
    crowd = walkers(area, (1, 6, 11, 6), *[(x, y) for x in (5, 5.5) for y in (5.65, 6, 6.35)])
    assert track(crowd, 30)[-1, 0] == pytest.approx((11, 6), abs=0.3)


def test_two_hundred_settle_round_one_goal():
    crowd = walkers(
        shapely.box(0, 0, 40, 20), *[(1 + x, 1 + y, 30, 10) for x in range(12) for y in range(17)]
    )
    frames = track(crowd, 100, 0.5)
    assert crowd.arrived.all() and np.abs(frames[-1] - frames[-4]).max() < 0.05
    away = np.linalg.norm(frames[-1] - (30, 10), axis=1)
    assert (
        np.median(away) < 4.5 and away.max() < 12
    )  # the group trails off toward where they came from


def test_a_dense_corridor_is_slow_however_people_are_lined_up():
    """At 2.1 a square metre, people at Jülich walked at 0.65 m/s."""
    crowd, rng = Crowd(NavMesh(shapely.box(-1, 0, 150, 1.8))), np.random.default_rng(0)
    for x in np.arange(0, 60, 1 / (1.8 * 2.1)):
        crowd.add((x, y := rng.uniform(0.25, 1.55)), (149, y), rng.normal(1.38, 0.12))
    before, after = track(crowd, 14, 2)[-2:, :, 0]
    assert (after - before)[np.abs(after - 32) < 8].mean() / 2 == pytest.approx(0.65, rel=0.25)


def test_walkers_spread_over_a_wide_bend_and_turn_smoothly():
    area, passed = shapely.box(0, 0, 30, 30) - shapely.box(0, 8, 22, 30), []
    for seed in range(20):
        crowd = Crowd(NavMesh(area), seed)
        crowd.add((2, 4), goal=(26, 28))
        line = track(crowd, 36, 0.25)[:, 0]
        passed.append(np.hypot(*(line - (22, 8)).T).min())
        assert np.hypot(*np.diff(line[8:120], axis=0).T).min() / 0.25 > 1.0
    assert min(passed) > 0.3 and np.ptp(passed) > 1.5


def two_doors(second, width=0.8):
    wall = shapely.box(14.9, 0, 15.1, 20) - shapely.box(14, 10 - width / 2, 16, 10 + width / 2)
    return shapely.box(0, 0, 30, 20) - (wall - shapely.box(14, 2, 16, 3.5) if second else wall)


def test_a_jam_sends_the_back_of_the_queue_another_way():
    seconds = []
    for second in (False, True):
        crowd, round_about = (
            walkers(
                two_doors(second, 0.55),
                *[(4 + x, 6 + 0.8 * y, 28, 10) for x in range(9) for y in range(11)],
            ),
            set(),
        )
        for tick in range(400):
            crowd.step(0.5)
            x, y = crowd.positions.T
            round_about |= set(crowd.ids[(np.abs(x - 15) < 0.6) & (y < 5)])
            for agent in crowd.ids[x > 17]:
                crowd.remove(agent)
            if not len(crowd.ids):
                seconds.append(tick / 2)
                break
    assert 20 < len(round_about) < 80 and seconds[1] < 0.75 * seconds[0]


def test_a_door_that_someone_blocks_is_given_up():
    crowd = walkers(two_doors(True), (15, 10), (10, 10, 20, 10))
    crowd.pin(0)
    assert track(crowd, 50, 0.5)[-1, 1] == pytest.approx((20, 10), abs=0.3)


def test_companions_walk_abreast_file_through_a_door_and_wait_for_each_other():
    crowd = Crowd(NavMesh(two_doors(False)))
    party = [crowd.add((1, 9 + k), (29, 10), speed) for k, speed in enumerate((1.3, 1.1, 1.2))]
    crowd.group(party)
    frames = track(crowd, 9, 0.5)
    assert np.ptp(frames[-1, :, 0]) < 0.9 and 0.9 < np.ptp(frames[-1, :, 1]) < 1.8
    crowd.pin(party[1])
    assert pdist(track(crowd, 10, 0.5)[-1]).max() < 3.5
    crowd.pin(party[1], False)
    assert max(pdist(frame).max() for frame in track(crowd, 30, 0.5)) < 4
    assert crowd.arrived.all() and np.hypot(*(crowd.positions - (29, 10)).T).max() < 1.2
    crowd.remove(party[0])
    crowd.set_goal(party[1], (20, 3))
    assert track(crowd, 15, 0.5)[-1, 0] == pytest.approx((20, 3), abs=0.3)


def test_routes_follow_a_door_that_closes_and_opens():
    crowd, near = walkers(two_doors(True), (5, 10, 25, 10)), shapely.box(14.8, 9, 15.2, 11)
    crowd.step(3)
    crowd.set_obstacle("near", near)
    crowd.step(0.2)
    assert crowd.route(0)[:, 1].min() < 4 and not crowd.mesh.contains((15, 10))
    crowd.set_obstacle("far", "POLYGON ((14.8 1, 15.2 1, 15.2 4, 14.8 4, 14.8 1))")
    assert track(crowd, 12)[:, 0, 0].max() < 14.9
    assert crowd.arrived[0] and crowd.unreachable[0]
    crowd.remove_obstacle("near")
    assert track(crowd, 14)[-1, 0] == pytest.approx((25, 10), abs=0.3)
    assert not crowd.unreachable[0]


def test_a_crate_puts_whom_it_lands_on_beside_it_and_never_beyond_a_wall():
    crowd = walkers(OPEN - shapely.box(6, 0, 6.02, 11), (5.7, 6), (4.5, 5))
    crowd.set_obstacle("crate", crate := shapely.box(4, 4, 6.01, 8))
    frames = track(crowd, 1)
    assert frames[..., 0].max() < 6 and crate.distance(shapely.multipoints(frames[-1])) > 0.19


def test_an_obstacle_that_moves_on_every_step_sweeps_people_before_it():
    crowd = walkers(OPEN, *[(4, y) for y in (5, 6, 7)], (11, 6, 1, 6))
    for x in np.linspace(1, 9, 900):
        crowd.set_obstacle("plough", plough := shapely.box(x, 4, x + 0.05, 8))
        crowd.step(1 / 90)
        assert plough.distance(shapely.multipoints(crowd.positions)) > 0.15
    assert (crowd.positions[:3, 0] > 9).all()
    assert track(crowd, 15)[-1, 3] == pytest.approx((1, 6), abs=0.3)


def test_an_obstacle_may_cover_everything():
    crowd = walkers(OPEN, (2, 2, 10, 10))
    crowd.set_obstacle("flood", shapely.box(-1e4, -1e4, 1e4, 1e4))
    crowd.step(1)
    crowd.remove_obstacle("flood")
    assert track(crowd, 12)[-1, 0] == pytest.approx((10, 10), abs=0.3)
