import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist

from crowd import Crowd, CrowdError, NavMesh
from crowd.goals import Wandering

OPEN = shapely.box(0, 0, 12, 12)
DOOR = OPEN - shapely.box(5.9, 0, 6.1, 5.6) - shapely.box(5.9, 6.4, 6.1, 12)


def walkers(area, *trips, **more):
    crowd = Crowd(NavMesh(area), seed=1, **more)
    for trip in trips:
        crowd.add(trip[:2], goal=trip[2:] or None)
    return crowd


def track(crowd, seconds, dt=1 / 30):
    frames = []
    for _ in range(round(seconds / dt)):
        crowd.step(dt)
        frames.append(crowd.positions)
    return np.array(frames)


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
    assert frames[-1] == pytest.approx(np.array(trips)[:, 2:], abs=0.8)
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
    assert track(crowd, 10)[-1, 0] == pytest.approx((5.8, 3), abs=0.25)
    assert crowd.arrived.all()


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


def test_wanderers_draw_new_goals_and_sometimes_pause():
    crowd, rng, mesh = walkers(OPEN, (6, 6)), np.random.default_rng(0), NavMesh(OPEN)
    wandering = Wandering(crowd, np.array([True]), lambda n: mesh.sample(rng, n, 0.5), rng)
    rests, resting = [], 0.0
    for tick in range(3000):
        resting += 0.1 * crowd.arrived[0]
        for row, goal in wandering.step(tick / 10, np.array([False])).items():
            crowd.set_goal(row, goal)
            rests.append(resting)
            resting = 0.0
        crowd.step(0.1)
    assert len(rests) > 20
    assert 0.15 < np.mean(np.array(rests) > 1.5) < 0.7
