"""A terrace 0.9 m high, with stairs straight ahead and perhaps a ramp to one side."""

import numpy as np
import pytest
import shapely
from shapely import affinity

from crowd import Crowd, NavMesh
from crowd.navmesh.height_field import HeightField
from tests.support.small_crowds import track

CELL = 0.08
AREA = shapely.box(0, 0, 24, 12)
STAIRS = shapely.box(10, 0, 11.5, 9)
PRAM = 0.35


def field(height_at, degrees=0):
    """Heights over AREA, which is turned about the origin."""
    x, y = np.meshgrid(*[np.arange(-26, 26, CELL) + CELL / 2] * 2)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    floor = height_at(cos * x + sin * y, cos * y - sin * x).astype(np.float32)
    return HeightField((-26, -26), CELL, floor, floor, floor)


def terrace(gradient):
    def height_at(x, y):
        stairs = 0.15 * np.clip(np.ceil((x - 10) / 0.3), 0, 6)
        return np.where(y > 9, np.clip(0.45 + gradient * (x - 11), 0, 0.9), stairs)

    return height_at


def with_pram(height_at, goal=(20, 3)):
    crowd = Crowd(NavMesh(AREA), height_field=field(height_at))
    crowd.set_step_free(crowd.add((2, 3), goal, radius=PRAM))
    return crowd


def test_a_pram_takes_the_ramp_while_a_walker_takes_the_stairs():
    crowd = with_pram(terrace(0.1))
    crowd.add((2, 5), goal=(20, 5))
    frames = track(crowd, 30)
    assert frames[-1] == pytest.approx(np.array([(20, 3), (20, 5)]), abs=0.2)
    assert STAIRS.distance(shapely.LineString(frames[:, 0])) > 0.9 * PRAM
    assert STAIRS.intersects(shapely.LineString(frames[:, 1]))
    assert not crowd.unreachable.any()


def test_with_too_steep_a_ramp_it_waits_below_until_it_may_climb():
    crowd = with_pram(terrace(0.16))
    assert track(crowd, 15)[:, 0, 0].max() < 10
    assert crowd.arrived[0] and crowd.unreachable[0] and crowd.positions[0, 0] > 9
    crowd.set_step_free(0, False)
    assert track(crowd, 15)[-1, 0] == pytest.approx((20, 3), abs=0.2)


@pytest.mark.parametrize("degrees", [0, 20, 45])
@pytest.mark.parametrize(
    ("height_at", "passes"),
    [
        (lambda x, y: 0.04 * (x > 12), True),
        (lambda x, y: 0.08 * (x > 12), False),
        (lambda x, y: 0.11 * x, True),
        (lambda x, y: 0.14 * x.clip(10, 14), False),
        (lambda x, y: 0.05 * np.floor(x.clip(10, 14) / 0.3), False),
    ],
    ids=["a threshold", "a kerb", "a hill", "a bank", "shallow stairs"],
)
def test_what_wheels_can_cross_whichever_way_it_faces(height_at, passes, degrees):
    area, trip = (
        affinity.rotate(shape, degrees, (0, 0))
        for shape in (AREA, shapely.LineString([(2, 6), (22, 6)]))
    )
    mesh = Crowd(NavMesh(area), height_field=field(height_at, degrees)).step_free_mesh
    assert any(part.covers(trip.boundary) for part in shapely.get_parts(mesh.area)) == passes


def test_nobody_shoves_a_pram_onto_the_stairs():
    crowd = with_pram(terrace(0.1), goal=(9.4, 3))
    crowd.step(8)
    for x in np.linspace(8, 10.5, 200):
        crowd.set_visitor("me", (x, crowd.positions[0, 1]), radius=0.6)
        crowd.step(1 / 90)
        assert crowd.positions[0, 0] < 10 - 0.9 * PRAM


def test_whoever_is_on_the_stairs_is_put_beside_them():
    crowd = Crowd(NavMesh(AREA), height_field=field(terrace(0.1)))
    crowd.set_step_free(crowd.add((10.4, 3), goal=(2, 3)))
    assert 9.5 < crowd.positions[0, 0] < 9.8
    assert track(crowd, 9)[-1, 0] == pytest.approx((2, 3), abs=0.2)


@pytest.mark.parametrize("goal", [(0.2, 0.2), (5, 0.2), (9.7, 0.2)])
def test_a_goal_too_near_a_wall_for_a_pram_is_not_unreachable(goal):
    crowd = with_pram(terrace(0.1), goal)
    assert track(crowd, 12)[-1, 0] == pytest.approx(goal, abs=0.4)
    assert crowd.arrived[0] and not crowd.unreachable[0]


@pytest.mark.parametrize("beforehand", [True, False])
def test_an_obstacle_closes_the_ramp_until_it_is_removed(beforehand):
    crowd = Crowd(NavMesh(AREA), height_field=field(terrace(0.1)))
    if not beforehand:
        crowd.prepare(PRAM, step_free=True)
    crowd.set_obstacle("barrier", shapely.box(11, 8.5, 11.3, 12))
    crowd.set_step_free(crowd.add((2, 3), (20, 3), radius=PRAM))
    assert track(crowd, 20)[:, 0, 0].max() < 11 and crowd.unreachable[0]
    assert not crowd.step_free_mesh.contains((11.15, 10.5))
    crowd.remove_obstacle("barrier")
    assert track(crowd, 25)[-1, 0] == pytest.approx((20, 3), abs=0.2)


def test_once_prepared_the_first_pram_builds_no_mesh(monkeypatch):
    crowd = Crowd(NavMesh(AREA), height_field=field(terrace(0.1)))
    crowd.prepare(PRAM, step_free=True)
    monkeypatch.delattr("crowd.navmesh.mesh.triangulate")
    crowd.set_step_free(crowd.add((2, 3), (6, 3), radius=PRAM))
    assert track(crowd, 6)[-1, 0] == pytest.approx((6, 3), abs=0.2)


@pytest.mark.parametrize("heights", [None, field(lambda x, y: 0.02 * x)], ids=["flat", "gentle"])
def test_ground_without_steps_is_step_free_as_it_is(heights):
    crowd = Crowd(NavMesh(AREA), height_field=heights)
    assert crowd.step_free_mesh is crowd.mesh
