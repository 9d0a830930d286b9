"""Draws the models that a world places, and its ground's scene."""

from collections import defaultdict

import numpy as np

from npc.arrays import Floats
from npc.body.imported.detail import levels_of_detail
from npc.body.imported.model import Model, count_triangles, positions
from passerby.render.camera import View
from passerby.render.culling import distances_from, within
from passerby.render.imported.painter import Painter, Pass
from worlds import World
from worlds.imports import Placement

INSTANCE = np.dtype([("place", "f4", 4), ("scale", "f4")])
BUDGETS = (5000, 1000)
"""Triangles at each level after the first."""
DETAIL_DISTANCES = np.array([10.0, 25.0])
"""In a model's own radii."""
WORTH_SIMPLIFYING = 200_000
"""Triangles. A larger model takes too long, and is seldom placed twice."""


def place_models(
    painter: Painter, world: World, origin: Floats, detail: float
) -> list["Placements"]:
    copies: dict[int, list[Placement]] = defaultdict(list)
    for placement in world.imports.placements:
        copies[id(placement.model)].append(placement)
    found = []
    for same in copies.values():
        feet = world.ground.onto([it.position for it in same])
        feet[:, 2] += [it.lift for it in same]
        turns, scales = np.transpose([(it.turn, it.scale) for it in same])
        found.append(Placements(painter, same[0].model, feet, turns, scales, origin, detail))
    if ground := world.imports.ground:
        unmoved = np.zeros((1, 3)), np.zeros(1), np.ones(1)
        found.append(Placements(painter, ground, *unmoved, origin, detail))
    return found


class Placements:
    """The copies of one model."""

    def __init__(
        self,
        painter: Painter,
        model: Model,
        feet: Floats,
        turns: Floats,
        scales: Floats,
        origin: Floats,
        detail: float,
    ) -> None:
        points = positions(model.pieces)
        x, y, z = middle = (points.min(axis=0) + points.max(axis=0)) / 2
        cos, sin = np.cos(turns), np.sin(turns)
        turned = np.column_stack([cos * x - sin * y, sin * x + cos * y, np.full(len(feet), z)])
        self._centres = feet + scales[:, None] * turned
        self._radii = scales * np.linalg.norm(points - middle, axis=1).max()
        self._instances = np.zeros(len(feet), INSTANCE)
        self._instances["place"] = np.column_stack([self._centres - origin, turns])
        self._instances["scale"] = scales
        repeated = len(feet) > 1 and count_triangles(model.pieces) <= WORTH_SIMPLIFYING
        levels = levels_of_detail(model.pieces, BUDGETS if repeated else ())
        self._painter, self._levels = painter, painter.prepare(levels, INSTANCE, middle)
        self._coarser_at = detail * DETAIL_DISTANCES

    def update(self, view: View) -> None:
        self._seen = within(view.volumes, self._centres, self._radii)
        distances = distances_from(view.pose.position, self._centres)
        self._wanted = self._coarser_at.searchsorted(distances / self._radii.clip(1e-3))

    def draw(self, stage: Pass) -> None:
        self._painter.draw(stage, self._levels, self._wanted, self._seen, self._instances)

    def draw_shadows(self, volumes: Floats) -> None:
        casting, finest = within(volumes, self._centres, self._radii), 0 * self._wanted
        self._painter.draw(Pass.SHADOW, self._levels, finest, casting, self._instances)
