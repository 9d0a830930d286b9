"""How people pass each other: in the open, from behind, and in a squeeze."""

import numpy as np
import pytest
import shapely

from crowd import Crowd, NavMesh
from harness import streets
from tests.support.small_crowds import OPEN, track, walkers


def corridor(width):
    return shapely.box(-1, -width / 2, 60, width / 2)


def behind_slower(width, abreast, speed):
    crowd = Crowd(NavMesh(corridor(width)), seed=1)
    crowd.add((0, 0.05), goal=(59, 0), speed=1.4)
    crowd.group([crowd.add((4, y), goal=(59, 0), speed=speed) for y in abreast])
    return crowd


def squeezes(crowd, seconds):
    """Positions and squeezes, 30 times a second."""
    frames = [(track(crowd, 1 / 30)[0], crowd.squeezes) for _ in range(30 * seconds)]
    return tuple(map(np.array, zip(*frames, strict=True)))


@pytest.mark.parametrize("offset", [0.8, 1.5, 2.0])
def test_nobody_swerves_for_someone_who_was_never_in_the_way(offset):
    frames = track(walkers(OPEN, (1, 5, 11, 5), (11, 5 + offset, 1, 5 + offset)), 9)
    assert np.ptp(frames[:, :, 1], axis=0).max() < 0.03


@pytest.mark.parametrize("offset", [0.0, 0.2, 0.4])
def test_two_in_the_open_pass_as_near_as_real_people_do(offset):
    """In three filmed streets, the closest tenth of passes were under 0.52 to 0.71 m."""
    frames = track(walkers(OPEN, (1, 5, 11, 5), (11, 5 + offset, 1, 5 + offset)), 9)
    assert 0.52 < np.linalg.norm(frames[:, 0] - frames[:, 1], axis=1).min() < 0.71


@pytest.mark.parametrize("name", streets.NAMES)
def test_passes_are_like_those_filmed_in_a_street(outside_data, name):
    real = streets.steady_walkers(outside_data / "open_air" / f"{name}.txt")
    ours, theirs = streets.passes(streets.simulate(real)), streets.passes(real)
    assert ours.count == pytest.approx(theirs.count, rel=0.25)
    assert ours.median == pytest.approx(theirs.median, rel=0.15)
    assert ours.closest_tenth == pytest.approx(theirs.closest_tenth, rel=0.25)


@pytest.mark.parametrize("speed", [0.8, 1.1])
@pytest.mark.parametrize("abreast", [[0], [0.3, -0.3], [0, -0.65, 0.65]], ids=len)
def test_the_slower_are_overtaken_without_slowing_or_parting_them(abreast, speed):
    frames = track(behind_slower(4, abreast, speed), 22)
    assert frames[-1, 0, 0] > frames[-1, 1:, 0].max() + 1
    assert 30 * np.diff(frames[60:, 0, 0]).min() > (1.4 + speed) / 2
    assert np.linalg.norm(frames[:, 1:] - frames[:, :1], axis=2).min() > 0.52


@pytest.mark.parametrize(("width", "abreast"), [(0.9, [0]), (2.0, [0, -0.65, 0.65])])
def test_with_no_room_to_pass_the_faster_stays_behind(width, abreast):
    frames = track(behind_slower(width, abreast, 0.8), 30)
    assert (frames[:, 1:, 0].min(axis=1) - frames[:, 0, 0]).min() > 0.5


@pytest.mark.parametrize("delay", [0, 0.4])
def test_a_queue_moves_up_in_order_and_in_line(delay):
    crowd, frames = Crowd(NavMesh(OPEN)), []
    places = 7 - 0.7 * np.arange(8)
    for x, speed in zip(places, [0.9, 1.6] * 4, strict=True):
        crowd.add((x, 6 + 0.04 * np.sin(9 * x)), speed=speed)
    for _ in range(3):
        places += 0.7
        for agent, x in enumerate(places):
            crowd.set_goal(agent, (x, 6))
            frames.extend(track(crowd, delay))
        frames.extend(track(crowd, 4))
        assert crowd.positions[:, 0] == pytest.approx(places, abs=0.15)
    x, y = np.transpose(frames, (2, 0, 1))
    assert np.diff(x).max() < -0.55 and np.abs(y - 6).max() < 0.1


def test_two_in_a_narrow_corridor_each_draw_back_the_nearer_shoulder_beforehand():
    at, turned = squeezes(walkers(corridor(1.1), (0, 0, 12, 0), (10, 0, 0, 0)), 9)
    level = np.argmax(at[:, 0, 0] > at[:, 1, 0])
    other_on_the_left = np.sign(at[level, 1, 1] - at[level, 0, 1])
    assert (other_on_the_left * turned[level] > 0.4).all()
    assert (other_on_the_left * turned[level - 8] > 0.2).all()
    assert not turned[: level - 30].any() and not turned[level + 30 :].any()


@pytest.mark.parametrize(("width", "least", "most"), [(0.5, 0.8, 1.0), (0.9, 0.0, 0.0)])
def test_only_a_narrow_door_turns_the_shoulders(width, least, most):
    wall = shapely.box(5.9, 0, 6.1, 12) - shapely.box(5, 6 - width / 2, 7, 6 + width / 2)
    _, turned = squeezes(walkers(OPEN - wall, (1, 6, 11, 6)), 9)
    assert least <= np.abs(turned).max() <= most and turned[-1] == 0


@pytest.mark.parametrize(
    "trips",
    [[(1, 6, 11, 6), (11, 6, 1, 6)], [(1, 0.2, 11, 0.2)], [(1, 6, 11, 6), (1, 6.5, 11, 6.5)]],
    ids=["head on in the open", "along one wall", "side by side"],
)
def test_shoulders_stay_square_where_there_is_room(trips):
    assert np.abs(squeezes(walkers(OPEN, *trips), 9)[1]).max() < 0.1


@pytest.mark.parametrize("start", [(-0.3, 1), (-1.5, 0.9), (-0.1, 0.75), (-2, 3), (0.5, 2)])
def test_the_place_beside_someone_who_sits_is_reached_from_any_side(start):
    bench = shapely.box(-0.5, -0.8, 1.3, -0.22)
    crowd = Crowd(NavMesh(shapely.box(-5, -5, 5, 5).difference(bench)))
    crowd.pin(crowd.add((-0.1, 0.07)), passable=True)
    crowd.add(start, goal=(0.76, 0), speed=0.9)
    crowd.step(8)
    assert crowd.arrived[1] and np.hypot(*(crowd.positions[1] - (0.76, 0))) < 0.3
