"""Places to go, and where agents go next when nobody tells them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from crowd.navmesh.mesh import NavMesh
from passerby_base.arrays import Bools, Floats

MIN_WALK = 4.0
"""Metres. A nearer goal is drawn again, a few times."""
DRAWS = 4
PAUSE_CHANCE = 0.4
PAUSE_SECONDS = (2.0, 9.0)
"""At a goal that has no waiting time of its own."""


@dataclass(frozen=True)
class Place:
    """A point, or an area in which a person's centre may lie."""

    where: tuple[float, float] | NavMesh

    @property
    def shape(self) -> shapely.Geometry:
        return self.where.area if isinstance(self.where, NavMesh) else shapely.Point(self.where)

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        if isinstance(self.where, NavMesh):
            return self.where.sample(rng, count)
        return np.tile(self.where, (count, 1))

    def contains(self, points: Floats, reach: float) -> Bools:
        """Which of the points lie in the area, or within `reach` of the point."""
        if isinstance(self.where, NavMesh):
            return shapely.intersects_xy(self.where.area, *points.T)
        return np.hypot(*(points - self.where).T) < reach


@dataclass(frozen=True)
class Goal:
    """A place that agents go to, and how often it is drawn."""

    place: Place
    weight: float = 1.0
    wait: tuple[float, float] | None = None
    """The least and most seconds spent there."""
    look_at: tuple[float, float, float] | None = None
    """What those who wait there face."""


class GoalSampler:
    """Draws goals at random, by their weights."""

    def __init__(self, goals: Sequence[Goal], rng: np.random.Generator) -> None:
        self._goals, self._rng = goals, rng
        self._cumulative = np.cumsum([goal.weight for goal in goals])

    def draw(self, positions: Floats) -> tuple[list[Goal], Floats, Floats]:
        """From each position: a goal, a spot in it worth walking to, and seconds to wait there."""
        count = len(positions)
        draws = self._rng.uniform(0, self._cumulative[-1], DRAWS * count)
        drawn = self._cumulative.searchsorted(draws, "right")
        spots = np.empty((len(drawn), 2))
        for number in np.unique(drawn).tolist():
            there = drawn == number
            spots[there] = self._goals[number].place.sample(self._rng, int(there.sum()))
        away = np.linalg.norm(spots.reshape(count, DRAWS, 2) - positions[:, None], axis=2)
        chosen = DRAWS * np.arange(count) + np.minimum(away, MIN_WALK).argmax(axis=1)
        goals = [self._goals[number] for number in drawn[chosen].tolist()]
        return goals, spots[chosen], np.array([self._wait(goal) for goal in goals])

    def _wait(self, goal: Goal) -> float:
        if goal.wait:
            return self._rng.uniform(*goal.wait)
        return self._rng.uniform(*PAUSE_SECONDS) * (self._rng.random() < PAUSE_CHANCE)
