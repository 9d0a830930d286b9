"""Draws the models that a world places, and its ground's scene."""

from collections import defaultdict

import numpy as np

from passerby.render.gl.culling import distances_from, grouped, within
from passerby.render.gl.programs import Pass
from passerby.render.textured_meshes import TexturedMeshes
from passerby.ui.camera import View
from passerby_base.arrays import Bools, Floats, Ints
from worlds import World
from worlds.assets.lod import levels_of_detail
from worlds.assets.model import Model, count_triangles, positions
from worlds.model.imports import Placement

INSTANCE = np.dtype([("place", "f4", 4), ("scale", "f4")])
BUDGETS = (5000, 1000)
"""Triangles at each level after the first."""
DETAIL_DISTANCES = np.array([10.0, 25.0])
"""In a model's own radii."""
WORTH_SIMPLIFYING = 200_000
"""Triangles. A larger model takes too long, and is seldom placed twice."""


def place_models(
    textured: TexturedMeshes, world: World, origin: Floats, detail: float
) -> list["ImportedModels"]:
    """The copies of each model. For a world that brings none, nothing is compiled."""
    copies: dict[int, list[Placement]] = defaultdict(list)
    for placement in world.imports.placements:
        copies[id(placement.model)].append(placement)
    found = []
    for same in copies.values():
        places = np.array([(0, 0, copy.lift, copy.turn, copy.scale) for copy in same], float)
        places[:, :3] += world.ground.onto([copy.position for copy in same])
        found.append((same[0].model, places))
    if ground := world.imports.ground:
        found.append((ground, np.array([(0.0, 0, 0, 0, 1)])))
    return [ImportedModels(textured, model, places, origin, detail) for model, places in found]


class ImportedModels:
    """The copies of one model. Each of `places` is x, y, z, a turn and a scale."""

    def __init__(
        self, textured: TexturedMeshes, model: Model, places: Floats, origin: Floats, detail: float
    ) -> None:
        feet, turns, scales = places[:, :3], places[:, 3], places[:, 4]
        points = positions(model.submeshes)
        x, y, z = middle = (points.min(axis=0) + points.max(axis=0)) / 2
        cos, sin = np.cos(turns), np.sin(turns)
        turned = np.column_stack([cos * x - sin * y, sin * x + cos * y, np.full(len(feet), z)])
        self._centres = feet + scales[:, None] * turned
        self._radii = scales * np.linalg.norm(points - middle, axis=1).max()
        self._instances = np.zeros(len(feet), INSTANCE)
        self._instances["place"] = np.column_stack([self._centres - origin, turns])
        self._instances["scale"] = scales
        repeated = len(feet) > 1 and count_triangles(model.submeshes) <= WORTH_SIMPLIFYING
        levels = levels_of_detail(model.submeshes, BUDGETS if repeated else ())
        self._textured = textured
        self._levels = textured.prepare(levels, INSTANCE, middle)
        self._coarser_at = detail * DETAIL_DISTANCES[: len(self._levels) - 1]

    def update(self, view: View) -> None:
        self._seen = within(view.volumes, self._centres, self._radii)
        distances = distances_from(view.pose.position, self._centres)
        self._wanted = self._coarser_at.searchsorted(distances / self._radii.clip(1e-3))

    def draw(self, render_pass: Pass) -> None:
        if self._levels[0][render_pass]:
            self._draw(render_pass, self._wanted, self._seen)

    def draw_shadows(self, volumes: Floats) -> None:
        self._draw(Pass.SHADOW, 0 * self._wanted, within(volumes, self._centres, self._radii))

    def _draw(self, render_pass: Pass, levels: Ints, shown: Bools) -> None:
        """Draw the far ones first, as blending needs."""
        for level, instances in reversed(list(grouped(levels, shown, self._instances))):
            self._textured.draw(render_pass, self._levels[level], instances)
