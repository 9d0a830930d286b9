"""Draws everything that stands still: the terrain and the props."""

import moderngl
import numpy as np

from npc.arrays import Floats, Ints
from passerby.render.batches import Batch
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.models import Models
from passerby.render.programs import Programs
from passerby.render.shadows import Shadows
from passerby.render.terrain import build_terrain
from worlds import World

INSTANCE = np.dtype([("place", "f4", 3), ("heading", "f4"), ("scale", "f4"), ("tint", "f4")])
NEAR_DETAIL = 9.0
"""Within this many of its own radii, a prop is drawn in full detail."""


class Scenery:
    def __init__(
        self, programs: Programs, world: World, models: Models, origin: Floats, detail: float
    ) -> None:
        gl = programs.gl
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
        self._centres = np.reshape([(*prop.position, 0.0) for prop in props], (-1, 3))
        self._instances = np.zeros(len(props), INSTANCE)
        self._instances["place"] = self._centres - origin
        self._instances["heading"] = [prop.heading for prop in props]
        self._instances["scale"] = [prop.scale for prop in props]
        self._instances["tint"] = np.random.default_rng(0).uniform(-1, 1, len(props))
        extents = [np.abs(models[kind][0].vertices["position"]).max(axis=0) for kind in kinds]
        sizes = np.reshape(extents, (-1, 3))[numbers] * self._instances["scale"][:, None]
        self._centres[:, 2] = sizes[:, 2] / 2
        self._radii = np.hypot(sizes[:, :2].max(axis=1), sizes[:, 2] / 2)
        self._near = detail * NEAR_DETAIL * self._radii.clip(1.1, 2.5)

    def draw_shadows(self, shadows: Shadows) -> None:
        if "solid" in self._terrain:
            self._terrain["solid"].draw(self._shadow_program, self._in_place)
        self._draw_props(self._shadow_program, shadows.volumes, self._far_keys)

    def draw(self, view: View) -> None:
        near = distances_from(view.pose.position, self._centres) < self._near
        self._draw_props(self._programs["solid"], view.volumes, self._far_keys - near)
        for name, batch in self._terrain.items():
            batch.draw(self._programs[name], self._in_place)

    def _draw_props(self, program: moderngl.Program, volumes: Floats, keys: Ints) -> None:
        shown = within(volumes, self._centres, self._radii)
        for key, instances in grouped(keys, shown, self._instances):
            self._batches[key].draw(program, instances)
