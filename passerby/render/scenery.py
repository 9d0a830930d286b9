"""Draws the terrain, the props, and obstacles where they now are.

Whatever a world has few of is merged into one mesh. The rest is instanced, culled, and drawn
coarsely from afar.
"""

import math
from collections import Counter
from collections.abc import Sequence

import moderngl
import numpy as np

from npc.arrays import Floats, Ints
from npc.body.meshes import Mesh
from passerby.render.batches import Batch, Records
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.kit import particulars
from passerby.render.kit.paint import Finish, group, linear, only, placed
from passerby.render.kit.sprays import paint_sprays
from passerby.render.models import Models
from passerby.render.programs import TEXTURE_UNITS, Programs
from passerby.render.quality import Quality
from passerby.render.terrain import build_obstacle, build_terrain
from worlds import World
from worlds.props import SIZES, Obstacle, Prop

INSTANCE = np.dtype(
    [("place", "f4", 3), ("heading", "f4"), ("scale", "f4"), ("tint", "f4"), ("dye", "f4", 3)]
)
IN_PLACE = np.array([((0, 0, 0), 0, 1, 0, 1)], INSTANCE).tobytes()
NEAR_DETAIL = 9.0
"""Within this many of its own radii, a prop is drawn in full detail."""
MOST_MERGED = 9000
"""Triangles in all the copies of a kind. With more, it is worth draw calls of its own."""
DYES = (0xC8483C, 0x2E8480, 0xE6A830, 0x3C68A8, 0x5C9448)
MATT, GLASSY, FOLIAGE = range(3)
FINISHES = (
    (Finish.PLAIN, Finish.DYED, Finish.COURSED, Finish.GLOWING, Finish.LANTERN),
    (Finish.WATER, Finish.GLASS, Finish.OUTLOOK),
    (Finish.FOLIAGE,),
)
"""Each group has a program of its own, since software runs every branch of a shader."""
SOFT_EDGES = (0x809E, 0x809F)
"""GL_SAMPLE_ALPHA_TO_COVERAGE and GL_SAMPLE_ALPHA_TO_ONE, which smooth the edges of leaves."""
Shown = list[tuple[list[Batch | None], bytes]]
"""A batch for each group of finishes that a model has, and where its copies stand."""


class Scenery:
    def __init__(
        self, programs: Programs, world: World, models: Models, origin: Floats, quality: Quality
    ) -> None:
        self._gl = gl = programs.gl
        self._world, detail = world, quality.detail
        self._obstacles: Sequence[Obstacle] = ()
        self._movable: dict[Obstacle, Batch] = {}
        self._programs = (
            programs.load("scenery", "scenery"),
            programs.load("scenery", "glassy"),
            programs.load("foliage", "foliage"),
        )
        self._moving_shadow_program = programs.load("scenery", "shadow", "SHADOW")
        self._shadow_programs = (
            *[programs.load("scenery", "shadow", "SHADOW", "FIXED")] * 2,
            programs.load("foliage", "foliage", "SHADOW", "FIXED"),
        )
        sprays = paint_sprays()
        self._sprays = gl.texture_array(sprays.shape[2::-1], 2, sprays)
        self._sprays.build_mipmaps()
        self._sprays.filter = quality.filter
        terrain = build_terrain(world, detail)
        self._floors = [
            (programs.load("scenery", "ground", surface.upper()), Batch(gl, mesh, INSTANCE))
            for surface, mesh in terrain.floors.items()
        ]

        props, instances = world.props, _describe(world, origin)
        counts = Counter(prop.kind for prop in props)
        kinds = [it for it, n in counts.items() if n * len(models[it][0].triangles) > MOST_MERGED]
        many = np.array([prop.kind in kinds for prop in props], bool)
        merged, hung = terrain.standing, list[Mesh]()
        for prop, instance, instanced in zip(props, instances, many, strict=True):
            own = particulars(prop.kind, prop.text, world.hour)
            own += [] if instanced else models[prop.kind][:1]
            stands = SIZES[prop.kind].shape != "none"
            (merged if stands else hung).extend(_stood(mesh, instance) for mesh in own)
        # A room's walls cast no shadow, so that of a picture would lie loose on the floor.
        self._merged, self._shadowless = self._split(group(merged)), self._split(group(hung))
        self._instances = instances[many]
        self._instance([it for it in props if it.kind in kinds], kinds, models, origin, detail)

    def update(self, obstacles: Sequence[Obstacle]) -> None:
        if obstacles is not self._obstacles:
            self._obstacles, before, self._movable = obstacles, self._movable, {}
            for obstacle in (it for it in obstacles if it.name is not None):
                self._movable[obstacle] = before.get(obstacle) or Batch(
                    self._gl, build_obstacle(self._world, obstacle), INSTANCE
                )

    def draw_fixed_shadows(self, volumes: Floats) -> None:
        self._sprays.use(TEXTURE_UNITS["sprays"])
        shown = self._choose(volumes, self._near_keys)
        for stuff in (MATT, GLASSY, FOLIAGE):
            self._draw(shown, stuff, self._shadow_programs)

    def draw_shadows(self) -> None:
        for batch in self._movable.values():
            batch.draw(self._moving_shadow_program, IN_PLACE)

    def draw(self, view: View) -> None:
        far = distances_from(view.pose.position, self._centres) > self._near
        shown = self._choose(view.volumes, self._near_keys + far)
        shown.append((self._shadowless, IN_PLACE))
        self._sprays.use(TEXTURE_UNITS["sprays"])
        for batch in self._movable.values():
            batch.draw(self._programs[MATT], IN_PLACE)
        self._draw(shown, MATT, self._programs)
        self._draw(shown, GLASSY, self._programs)
        for switch in SOFT_EDGES:
            self._gl.enable_direct(switch)
        self._draw(shown, FOLIAGE, self._programs)
        for switch in SOFT_EDGES:
            self._gl.disable_direct(switch)
        for program, batch in self._floors:
            batch.draw(program, IN_PLACE)

    def _draw(self, shown: Shown, stuff: int, programs: Sequence[moderngl.Program]) -> None:
        for batches, instances in shown:
            if batch := batches[stuff]:
                batch.draw(programs[stuff], instances)

    def _choose(self, volumes: Floats, keys: Ints) -> Shown:
        groups = grouped(keys, within(volumes, self._centres, self._radii), self._instances)
        return [*((self._batches[key], it) for key, it in groups), (self._merged, IN_PLACE)]

    def _split(self, mesh: Mesh) -> list[Batch | None]:
        parts = (only(mesh, finishes) for finishes in FINISHES)
        return [Batch(self._gl, it, INSTANCE) if len(it.triangles) else None for it in parts]

    def _instance(
        self, props: list[Prop], kinds: Sequence[str], models: Models, origin: Floats, detail: float
    ) -> None:
        numbers = np.array([kinds.index(prop.kind) for prop in props], np.int64)
        levels = np.array([len(models[kind]) for kind in kinds], np.int64)
        self._batches = [self._split(mesh) for kind in kinds for mesh in models[kind]]
        self._near_keys = (np.cumsum(levels) - levels)[numbers]
        extents = [_extent(models[kind][-1]) for kind in kinds]
        sizes = np.reshape(extents, (-1, 2))[numbers] * self._instances["scale"][:, None]
        self._centres = origin + self._instances["place"] + np.outer(sizes[:, 1] / 2, (0, 0, 1))
        self._radii = np.hypot(sizes[:, 0], sizes[:, 1] / 2)
        near = detail * NEAR_DETAIL * self._radii.clip(1.1, 2.8)
        self._near = np.where(levels[numbers] > 1, near, np.inf)


def _describe(world: World, origin: Floats) -> Records:
    """No two plants are quite the same green, and the props of a kind take the dyes in turn."""
    props, rng, seen = world.props, np.random.default_rng(0), Counter[str]()
    instances = np.zeros(len(props), INSTANCE)
    instances["place"] = world.ground.onto([prop.position for prop in props]) - origin
    instances["heading"] = [prop.heading for prop in props]
    instances["scale"] = [prop.scale for prop in props]
    instances["tint"] = rng.uniform(-1, 1, len(props))
    dyes = [linear(dye) for dye in DYES]
    for row, prop in enumerate(props):
        instances["dye"][row] = dyes[seen[prop.kind] % len(dyes)]
        seen[prop.kind] += 1
    return instances


def _stood(mesh: Mesh, instance: np.void) -> Mesh:
    """What the vertex shader would make of it."""
    place = instance["place"]
    copy = placed(mesh, place, math.degrees(instance["heading"]), instance["scale"])
    copy.vertices["footing"] += place[2]
    copy.vertices["colour"][copy.vertices["finish"] == Finish.DYED] *= instance["dye"]
    return copy


def _extent(mesh: Mesh) -> Floats:
    """How far it reaches out, and up."""
    x, y, z = mesh.vertices["position"].T
    return np.array([np.hypot(x, y).max(), z.max()]) + np.abs(mesh.vertices["corner"]).max()
