"""People filmed in the street, and agents who are sent on the same walks.

The files have a row for each person in every tenth video frame: frame, person, x and y.
"""

from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from crowd import Crowd, NavMesh

NAMES = ("crowds_zara02", "students003", "biwi_hotel")
SAMPLE = 0.4
"""Seconds between two positions."""
RUN_UP = 4
"""Samples in which an agent gets up to speed, before its person comes into view."""
LOST_TIME = 0.55
"""Seconds that starting from rest costs it."""
NEAR = 2.0
"""Metres within which two who meet count as passing."""


class Walk(NamedTuple):
    first: int
    """The number of its first sample."""
    points: np.ndarray

    @property
    def end(self):
        return self.first + len(self.points)


class Passes(NamedTuple):
    """Of people who go opposite ways. Distances are between centres."""

    count: int
    median: float
    closest_tenth: float


def steady_walkers(file: Path) -> list[Walk]:
    """Those who walk over 4 m, nearly straight, and never dawdle: their goals can be told."""
    rows, walks = np.loadtxt(file), []
    for person in np.unique(rows[:, 1]):
        own = rows[rows[:, 1] == person]
        points = own[:, 2:4]
        steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
        span = np.linalg.norm(points[-1] - points[0])
        if span > 4 and steps.sum() < 1.08 * span and np.percentile(steps, 10) > 0.5 * SAMPLE:
            walks.append(Walk(round((own[0, 0] - rows[:, 0].min()) / 10), points))
    return walks


def simulate(walks: list[Walk], seed: int = 1) -> list[Walk]:
    """Each enters where, when and as fast as its person did, and heads for where they left."""
    everywhere = shapely.multipoints(np.vstack([walk.points for walk in walks]))
    crowd = Crowd(NavMesh(everywhere.envelope.buffer(20, join_style="mitre")), seed)
    walked = [Walk(walk.first, np.zeros_like(walk.points)) for walk in walks]
    walk_of = {}
    for sample in range(-RUN_UP, max(walk.end for walk in walks)):
        for real, ours in zip(walks, walked, strict=True):
            if real.first - RUN_UP == sample:
                walk_of[_send(crowd, real.points)] = ours
        for agent, position in zip(crowd.ids, crowd.positions, strict=True):
            walk = walk_of[agent]
            if sample >= walk.first:
                walk.points[sample - walk.first] = position
            if sample == walk.end - 1:
                crowd.remove(agent)
        crowd.step(SAMPLE)
    return walked


def _send(crowd, points):
    way = (points[-1] - points[0]) / np.linalg.norm(points[-1] - points[0])
    speed = np.linalg.norm(np.diff(points, axis=0), axis=1).mean() / SAMPLE
    start = points[0] - way * speed * (RUN_UP * SAMPLE - LOST_TIME)
    return crowd.add(start, points[-1] + 3 * way, speed)


def passes(walks: list[Walk]) -> Passes:
    distances = []
    for pair in combinations(walks, 2):
        first, end = max(walk.first for walk in pair), min(walk.end for walk in pair)
        if end - first < 2:
            continue
        a, b = (walk.points[first - walk.first : end - walk.first] for walk in pair)
        way_a, way_b = a[-1] - a[0], b[-1] - b[0]
        opposed = way_a @ way_b < -0.5 * np.linalg.norm(way_a) * np.linalg.norm(way_b)
        apart = b - a
        if opposed and apart[0] @ (way_a - way_b) > 0 > apart[-1] @ (way_a - way_b):
            distances.append(shapely.LineString(apart).distance(shapely.Point(0, 0)))
    near = [distance for distance in distances if distance < NEAR]
    return Passes(len(near), *np.percentile(near, (50, 10)).tolist())


def path_error(walks: list[Walk], real: list[Walk]) -> float:
    """The mean metres between a walk and its person's, at the same moments."""
    pairs = zip(walks, real, strict=True)
    return float(np.mean([np.linalg.norm(a.points - b.points, axis=1).mean() for a, b in pairs]))


def straightened(walks: list[Walk]) -> list[Walk]:
    return [Walk(first, np.linspace(at[0], at[-1], len(at))) for first, at in walks]
