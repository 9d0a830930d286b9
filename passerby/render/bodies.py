"""Draws users' bodies, with the meshes and shaders of the crowd's people."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np

from npc.arrays import Floats
from npc.body.imported.character import Character
from npc.body.parts import Material
from npc.body.skeleton import BONES, HEAD_CENTRE
from npc.body.styles import STYLES
from passerby.avatar.appearance import Appearance, look_of
from passerby.avatar.build import Build
from passerby.avatar.pose import BodyPose
from passerby.render.camera import View
from passerby.render.culling import distances_from, within
from passerby.render.dressing import FAR, LOOKS_UNIT, NEAR, dress
from passerby.render.imported.costume import Costume
from passerby.render.imported.painter import Painter, Pass
from passerby.render.lengthening import HEAD, skinning
from passerby.render.people import FINE, PLAIN, WORN, People
from passerby.render.programs import TEXTURE_UNITS, Programs
from passerby.render.shadows import Shadows

HEAD_SIZE, HEAD_LENGTH, BELLY = 0.2, 0.18, 0.11
"""At the ends of their ranges: two shares of the usual, and metres."""
FAR_AHEAD = np.array([*HEAD_CENTRE + (5.0, 0.0, 0.0), 1.0])
SMILE = 0.2
RADIUS = 2.0
"""Metres from the pelvis, at the skeleton's size, that no raised hand or tall hat goes beyond."""
PAINTERS = (Material.FACE, *WORN.values())
SEEN_FROM_WITHIN = 3
"""The first parts: the one that has the hands, the top and the bottom."""


class Body(NamedTuple):
    appearance: Appearance
    build: Build
    pose: BodyPose
    own: bool = False
    """Whether the picture is taken from its eyes. Its head then shows only in shadow and mirror."""
    character: Character | None = None
    """The model that `appearance.character` names."""
    gaze: Floats | None = None
    """The point in world space that its eyes rest on, or None for straight ahead. An imported
    character's eyes keep still."""


class Bodies:
    """Each has two rows of bones: as others see it, and as its owner does.

    Those who wear the same part at the same level of detail share a draw call.
    """

    def __init__(self, programs: Programs, people: People, origin: Floats) -> None:
        self._gl, self._people, self._origin = programs.gl, people, origin
        self._painter = Painter(programs)
        self._costumes: dict[Character, Costume] = {}
        self._bodies: Sequence[Body] = ()
        self._worn: list[tuple[Appearance, float]] = []
        self._seen: list[int] = []
        self._casting: list[int] = []
        self._bones = self._bone_texture(2)

    def prepare(self, character: Character) -> Costume:
        """Ahead of the first frame that shows it, which would otherwise stall."""
        if character not in self._costumes:
            self._costumes[character] = Costume(self._painter, character)
        return self._costumes[character]

    def update(self, bodies: Sequence[Body]) -> None:
        """Once a frame, and then `choose` for each view."""
        self._bodies, self._seen, self._casting = bodies, [], []
        if not bodies:
            return
        if (worn := [(it.appearance, it.build.scale) for it in bodies]) != self._worn:
            self._dress(worn)
        for row, body in enumerate(bodies):
            self._roots[row] = body.pose.root
            self._matrices[row, 0] = skinning(body.build, body.pose)
            if body.own:
                self._matrices[row, 1] = skinning(body.build, body.pose, from_within=True)
        self._bones.write(self._matrices, (0, 0, self._bones.width, 2 * len(bodies)))
        gazes = self._roots + self._scales * (self._matrices[:, 0, HEAD] @ FAR_AHEAD)
        for row, body in enumerate(bodies):
            if body.gaze is not None:
                gazes[row] = body.gaze
        self._instances["place"][..., :3] = self._roots - self._origin
        self._instances["gaze_point"] = gazes - self._origin

    def choose(self, view: View, shadows: Shadows) -> None:
        """Whom to draw and how finely. One's own body is always drawn in full."""
        if not self._bodies:
            return
        self._seen, self._casting = (
            within(lens.volumes, self._roots, self._radii).nonzero()[0].tolist()
            for lens in (view, shadows)
        )
        distances = distances_from(view.pose.position, self._roots).tolist()
        reach, most = self._people.finest
        near = sorted((distances[row], row) for row in self._seen if distances[row] < reach)
        self._fine = {row for _, row in near[:most]}
        self._fine.update(row for row, body in enumerate(self._bodies) if body.own)

    def draw(self, stage: Pass, *, reflected: bool = False, only_own: bool = False) -> None:
        generated = []
        for row in self._casting if stage is Pass.SHADOW else self._seen:
            body = self._bodies[row]
            if only_own and not body.own:
                continue
            inside = int(body.own and not reflected and stage is not Pass.SHADOW)
            if body.character:
                matrices = body.build.scale * self._matrices[row, inside]
                place = self._instances["place"][0, row]
                self.prepare(body.character).draw(stage, matrices, place)
            else:
                generated.append((row, inside))
        if generated and stage is not Pass.BLENDED:
            self._bones.use(TEXTURE_UNITS["bones"])
            self._dressed.use(LOOKS_UNIT)
            if stage is Pass.SHADOW:
                self._draw_shadows([row for row, _ in generated])
            else:
                self._draw_generated(generated)

    def _draw_generated(self, chosen: list[tuple[int, int]]) -> None:
        wearers = defaultdict[tuple[int, str, int], list[bytes]](list)
        for row, inside in chosen:
            instance, parts = self._instances[inside, row].tobytes(), self._parts[row]
            level = FINE if row in self._fine else PLAIN
            for slot, name in enumerate(parts[:SEEN_FROM_WITHIN] if inside else parts):
                wearers[slot, name, PLAIN if inside and name == "head" else level].append(instance)
        self._gl.enable(moderngl.CULL_FACE)
        for (slot, name, level), instances in sorted(wearers.items()):
            self._people.draw_part(name, PAINTERS[slot], level, b"".join(instances))
        self._gl.disable(moderngl.CULL_FACE)

    def _draw_shadows(self, rows: list[int]) -> None:
        """The finely drawn cast those of their own parts, and the rest that of the one figure."""
        wearers, figures = defaultdict[str, list[bytes]](list), []
        for row in rows:
            instance = self._instances[0, row].tobytes()
            if row in self._fine:
                for name in self._parts[row]:
                    wearers[name].append(instance)
            else:
                figures.append(instance[: FAR.itemsize])
        for name, instances in wearers.items():
            self._people.draw_part(name, None, PLAIN, b"".join(instances))
        self._people.draw_figure_shadows(b"".join(figures))

    def _dress(self, worn: list[tuple[Appearance, float]]) -> None:
        """Make all that lasts until someone comes, goes or changes."""
        count, looks = len(worn), np.concatenate([look_of(it) for it, _ in worn])
        looks["scale"] = scales = np.array([scale for _, scale in worn])
        shares = np.array([(it.head_size, it.head_length, it.belly) for it, _ in worn])
        proportions = (shares - (0.5, 0.5, 0.0)) * (2 * HEAD_SIZE, 2 * HEAD_LENGTH, BELLY)
        self._worn, self._dressed = worn, dress(self._gl, looks, proportions)
        self._parts = [("head", *(STYLES[kind][it[kind]] for kind in WORN)) for it in looks]
        self._scales, self._radii = scales[:, None], RADIUS * scales
        self._roots = np.zeros((count, 3))
        self._matrices = np.zeros((count, 2, len(BONES), 3, 4), np.float32)
        self._instances = np.zeros((2, count), NEAR)
        self._instances["face"][..., 0] = SMILE
        self._instances["rows"][..., 0] = np.arange(2 * count).reshape(count, 2).T
        self._instances["rows"][..., 1] = np.arange(count)
        if 2 * count > self._bones.height:
            self._bones = self._bone_texture(4 * count)

    def _bone_texture(self, rows: int) -> moderngl.Texture:
        texture = self._gl.texture((3 * len(BONES), rows), 4, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture
