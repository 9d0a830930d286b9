"""What NPCs may ask about their world: sight, named places and the ways to them."""

from collections.abc import Callable

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Floats
from worlds.model.ground import Ground
from worlds.model.sight import Sight
from worlds.model.world import World


class WorldSurroundings(Sight):
    """A world's `Surroundings`. `ground` gives the ground with the obstacles as they now are."""

    def __init__(self, world: World, ground: Callable[[], Ground]) -> None:
        super().__init__(world)
        self._world = world
        self._current_ground = ground
        self.places = world.crowd_config.places
        self.exits = world.crowd_config.named_exits
        self.vocabulary = world.vocabulary

    def landmark(self, name: str, near: Floats) -> Floats:
        points = self._world.landmarks[name]
        return points[np.hypot(*(points - near).T).argmin()].copy()

    def can_stand(self, point: Floats) -> bool:
        return self._current_ground().contains(point, RADIUS)

    def route(self, start: Floats, goal: Floats) -> Floats | None:
        return self._current_ground().route(start, goal, RADIUS)

    def slide(self, start: Floats, end: Floats) -> Floats:
        ground = self._current_ground()
        return ground.slide(ground.nearest(start, RADIUS), end, RADIUS)

    def spots(self, rng: np.random.Generator, count: int) -> Floats:
        return self._world.wander_mesh.sample(rng, count)
