"""Random crowds among random obstacles. shapely judges who can get where, and who met a wall."""

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist
from shapely import affinity

from crowd import Crowd, NavMesh
from tests.support.small_crowds import track

SIDE = 16


def obstacle(rng):
    """Blocks, hair-thin walls, spikes and stars. Those on whole numbers touch at points."""
    kind, at = rng.integers(4), rng.uniform(0, SIDE, 2)
    if kind == 0:
        return shapely.box(*at.round(), *(at.round() + rng.integers(1, 3, 2)))
    if kind == 1:
        return shapely.LineString([at, at + rng.normal(0, 4, 2)]).buffer(
            10 ** rng.uniform(-5, -1), cap_style="flat"
        )
    if kind == 2:
        return shapely.Polygon(at + rng.normal(0, 1.5, (3, 2)))
    turns = np.linspace(0, 2 * np.pi, 9)[:-1]
    return shapely.Polygon(
        at + rng.uniform(0.2, 1.6, (8, 1)) * np.column_stack([np.cos(turns), np.sin(turns)])
    )


def scene(seed):
    rng = np.random.default_rng(seed)
    area = shapely.box(0, 0, SIDE, SIDE) - shapely.union_all(
        [obstacle(rng) for _ in range(rng.integers(5, 25))]
    )
    area = affinity.translate(area, *(rng.uniform(-5e6, 5e6, 2).round() * rng.integers(2)))
    crowd, radii = Crowd(mesh := NavMesh(area), seed), rng.choice([0.15, 0.2, 0.2, 0.2, 0.28], 25)
    trips = np.array([mesh.sample(rng, 2, radius) for radius in radii])
    for (start, goal), radius in zip(trips, radii, strict=True):
        crowd.add(start, goal, rng.uniform(0.8, 1.8), radius)
    return area, crowd, trips, radii, rng.choice([1 / 144, 1 / 90, 1 / 30, 0.11])


def joined(area, radius, ends):
    parts = shapely.get_parts(area.buffer(-radius))
    return any(shapely.dwithin(part, shapely.points(ends), 0.03).all() for part in parts)


@pytest.mark.parametrize("seed", [*range(20), 287])  # in the last, someone is cornered
def test_everyone_arrives_or_says_why_not_and_no_wall_is_crossed(seed):
    area, crowd, trips, radii, dt = scene(seed)
    frames = np.array([crowd.positions])
    while not crowd.arrived.all():
        assert len(frames) * dt < 240, f"{crowd.ids[~crowd.arrived]} are stuck"
        frames = np.concatenate([frames, track(crowd, 10, dt)])
    for row, (trip, radius) in enumerate(zip(trips, radii, strict=True)):
        line = shapely.LineString(frames[:, row])
        assert area.covers(line) or not line.length
        assert area.boundary.distance(shapely.multipoints(frames[:, row])) > 0.9 * radius
        if joined(area, 1.1 * radius + 0.01, trip):
            assert not crowd.unreachable[row]
            assert np.hypot(*(frames[:, row] - trip[1]).T).min() < 1.5
        elif not joined(area, 0.9 * radius, trip):
            assert crowd.unreachable[row]
    touching = pdist(radii[:, None], lambda a, b: (a + b)[0])
    assert (pdist(frames[-1]) > 0.75 * touching).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("walls", "trip", "seconds"),
    [
        ([(0, 4, 9, 4.05)], [(1, 3.6), (1, 4.5)], 19),
        ([(4, 1, 5, 7.85), (4, 8.15, 5, 16)], [(1, 8), (8, 8)], 17),
        ([(4, 4, 6, 6), (6, 6, 8, 8)], [(5, 7), (7, 5)], 12),
    ],
    ids=["a hairpin", "a slit narrower than the body", "obstacles that touch"],
)
def test_the_long_way_round_is_not_made_longer(walls, trip, seconds, seed):
    def turned(shape):
        return affinity.rotate(shape, 37 * seed, (0, 0))

    area = turned(
        shapely.box(0, 0, SIDE, SIDE) - shapely.union_all(shapely.box(*np.transpose(walls)))
    )
    start, goal = turned(shapely.LineString(trip)).coords
    crowd = Crowd(NavMesh(area), seed)
    crowd.add(start, goal)
    line = shapely.LineString(track(crowd, seconds)[:, 0])
    assert area.buffer(-0.18).covers(line) and line.distance(shapely.Point(goal)) < 0.4


def test_a_busy_square_never_jams():
    area = shapely.box(0, 0, 12, 12) - shapely.box(5.5, 5.5, 6.5, 6.5)
    rng = np.random.default_rng(0)
    crowd, walked = Crowd(mesh := NavMesh(area)), []
    for spot in mesh.sample(rng, 140, 0.2):
        crowd.add(spot)
    for _ in range(60):
        for agent in np.flatnonzero(crowd.arrived):
            crowd.set_goal(agent, mesh.sample(rng, 1, 0.2)[0])
        crowd.step(1)
        walked.append(crowd.positions)
    assert np.ptp(walked[-15:], axis=0).max(axis=1).min() > 0.5
    assert min(pdist(frame).min() for frame in walked[3:]) > 0.3
