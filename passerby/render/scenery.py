"""Draws the terrain, the props, and obstacles where they now are."""

from collections.abc import Sequence

import moderngl
import numpy as np

from npc.arrays import Floats, Ints
from passerby.render.batches import Batch
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.models import Models
from passerby.render.programs import Programs
from passerby.render.shadows import Shadows
from passerby.render.terrain import build_obstacle, build_terrain
from worlds import World
from worlds.props import Obstacle

INSTANCE = np.dtype([("place", "f4", 3), ("heading", "f4"), ("scale", "f4"), ("tint", "f4")])
NEAR_DETAIL = 9.0
"""Within this many of its own radii, a prop is drawn in full detail."""


class Scenery:
    def __init__(
        self, programs: Programs, world: World, models: Models, origin: Floats, detail: float
    ) -> None:
        self._gl = gl = programs.gl
        self._world = world
        self._obstacles: Sequence[Obstacle] = ()
        self._movable: dict[Obstacle, Batch] = {}
        self._programs = {
            "grass": programs.load("scenery", "ground", "GRASS"),
            "paving": programs.load("scenery", "ground"),
            "solid": programs.load("scenery", "scenery"),
        }
        self._shadow_program = programs.load("scenery", "shadow", "SHADOW")
        terrain = build_terrain(world)
        self._terrain = {name: Batch(gl, mesh, INSTANCE) for name, mesh in terrain.items()}
        self._in_place = np.array([((0, 0, 0), 0, 1, 0)], INSTANCE)

        props, kinds = world.props, sorted({prop.kind for prop in world.props})
        self._batches = [Batch(gl, mesh, INSTANCE) for kind in kinds for mesh in models[kind]]
        numbers = np.array([kinds.index(prop.kind) for prop in props], np.int64)
        self._far_keys = 2 * numbers + 1
        self._centres = world.ground.onto([prop.position for prop in props])
        self._instances = np.zeros(len(props), INSTANCE)
        self._instances["place"] = self._centres - origin
        self._instances["heading"] = [prop.heading for prop in props]
        self._instances["scale"] = [prop.scale for prop in props]
        self._instances["tint"] = np.random.default_rng(0).uniform(-1, 1, len(props))
        extents = [np.abs(models[kind][0].vertices["position"]).max(axis=0) for kind in kinds]
        sizes = np.reshape(extents, (-1, 3))[numbers] * self._instances["scale"][:, None]
        self._centres[:, 2] += sizes[:, 2] / 2
        self._radii = np.hypot(sizes[:, :2].max(axis=1), sizes[:, 2] / 2)
        self._near = detail * NEAR_DETAIL * self._radii.clip(1.1, 2.5)

    def update(self, obstacles: Sequence[Obstacle]) -> None:
        if obstacles is not self._obstacles:
            self._obstacles, before, self._movable = obstacles, self._movable, {}
            for obstacle in (it for it in obstacles if it.name is not None):
                self._movable[obstacle] = before.get(obstacle) or Batch(
                    self._gl, build_obstacle(self._world, obstacle), INSTANCE
                )
            del before
            self._gl.gc()

    def draw_shadows(self, shadows: Shadows) -> None:
        for batch in filter(None, (self._terrain.get("solid"), *self._movable.values())):
            batch.draw(self._shadow_program, self._in_place)
        self._draw_props(self._shadow_program, shadows.volumes, self._far_keys)

    def draw(self, view: View) -> None:
        near = distances_from(view.pose.position, self._centres) < self._near
        self._draw_props(self._programs["solid"], view.volumes, self._far_keys - near)
        for batch in self._movable.values():
            batch.draw(self._programs["solid"], self._in_place)
        for name, batch in self._terrain.items():
            batch.draw(self._programs[name], self._in_place)

    def _draw_props(self, program: moderngl.Program, volumes: Floats, keys: Ints) -> None:
        shown = within(volumes, self._centres, self._radii)
        for key, instances in grouped(keys, shown, self._instances):
            self._batches[key].draw(program, instances)
