"""Where someone with a stick, a pram or a wheelchair can get to."""

import numpy as np
import shapely

from crowd import Crowd
from npc.body.footprints import WIDE_RADIUS
from passerby_base.arrays import Bools, Floats
from worlds.model.placement import connected_ground
from worlds.model.world import World

STEP_FREE_ITEMS = ("stick", "pram", "wheelchair")
WITHIN = 0.3
"""Metres from where their middle can be, at which a place counts as reached."""


class StepFreeGround:
    """The largest piece of ground that has no stairs and is wide enough. Empty if none need it."""

    def __init__(self, world: World, crowd: Crowd) -> None:
        shares = world.crowd_config.carrying
        items = {*(item for item in shares if shares[item]), *(npc.carrying for npc in world.npcs)}
        self._area: shapely.Geometry = shapely.Polygon()
        if not items.isdisjoint(STEP_FREE_ITEMS):
            crowd.prepare(step_free=True)
            crowd.prepare(WIDE_RADIUS, step_free=True)
            self._area = connected_ground(crowd.step_free_mesh, WIDE_RADIUS)
        exits = world.crowd_config.exits
        self.exits = {
            k for k, way in enumerate(exits) if self._area.dwithin(way.place.shape, WITHIN)
        }
        """The numbers of those that can be reached."""

    def reaches(self, points: Floats) -> Bools:
        return shapely.dwithin(self._area, shapely.points(points), WITHIN)

    def nearest(self, point: Floats) -> Floats:
        if self._area.is_empty:
            return point
        return np.array(shapely.shortest_line(self._area, shapely.Point(point)).coords[0])
