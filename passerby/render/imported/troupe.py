"""Draws everyone whom one imported character plays: instanced, and skinned on the GPU."""

import moderngl
import numpy as np

from npc.arrays import Floats, Floats32, Ints
from npc.body.imported.character import Character
from npc.body.imported.detail import levels_of_detail
from npc.body.imported.humanoid import NAMES
from npc.body.pose import pose
from npc.face import BLINK, BROWS, MOUTH, SMILE
from passerby.render.batches import Batch, quad
from passerby.render.camera import View
from passerby.render.culling import distances_from, within
from passerby.render.imported.painter import Painter, Pass
from passerby.render.programs import TEXTURE_UNITS
from passerby.render.shadows import Shadows
from worlds import Snapshot

INSTANCE = np.dtype([("place", "f4", 4), ("face", "f4", 4), ("row", "f4")])
BUDGETS = (12_000, 3000, 800)
"""Triangles at each level after the first."""
DETAIL_DISTANCES = np.array([3.0, 7.0, 18.0])
"""Metres at which a coarser mesh takes over."""
LEAST_FACE = np.array([-0.5, -0.5, 0.0, 0.0])
"""A smile and raised brows, run a little way backward, make a frown."""
POSE_RATES = np.array([0.0, 0.0, 45.0, 18.0])
"""Times a second that people at each level are posed anew, or 0 for every frame."""


class Troupe:
    def __init__(
        self, painter: Painter, character: Character, number: int, origin: Floats, detail: float
    ) -> None:
        self._painter, self._character, self._number = painter, character, number
        self._origin, self._coarser_at = origin, detail * DETAIL_DISTANCES
        levels = levels_of_detail(character.pieces, BUDGETS)
        self._levels = painter.prepare(levels, INSTANCE, np.zeros(3))
        self._footing = Batch(painter.gl, quad(), INSTANCE)
        self._footing_program = painter.program("footing", "footing")
        self._most = painter.gl.info["GL_MAX_TEXTURE_SIZE"]
        self._bones = self._bone_texture(16)
        self._ids, self._beats = np.zeros((2, 0), np.int64)
        self._matrices = np.zeros((0, len(NAMES), 3, 4), np.float32)

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        """Choose whom to draw and how finely, and pose them."""
        rows, height = (
            np.flatnonzero(snapshot.looks["character"] == self._number),
            self._character.height,
        )
        centres, radii = snapshot.positions[rows] + (0, 0, height / 2), np.full(len(rows), height)
        seen, casting = (within(lens.volumes, centres, radii) for lens in (view, shadows))
        distances, chosen = (
            distances_from(view.pose.position, centres),
            np.flatnonzero(seen | casting),
        )
        if len(chosen) > self._most:
            chosen = np.sort(chosen[distances[chosen].argsort()[: self._most]])
        rows, self._seen, self._casting = rows[chosen], seen[chosen], casting[chosen]
        self._wanted = self._coarser_at.searchsorted(distances[chosen])
        self._instances = np.zeros(len(rows), INSTANCE)
        if not len(rows):
            return
        self._instances["place"][:, :3] = snapshot.positions[rows] - self._origin
        self._instances["place"][:, 3] = snapshot.headings[rows]
        faces = snapshot.postures.faces[rows][:, [SMILE, BROWS, MOUTH, BLINK]]
        self._instances["face"], self._instances["row"] = (
            faces.clip(LEAST_FACE, 1),
            np.arange(len(rows)),
        )
        self._refresh(snapshot, rows)

    def draw(self, stage: Pass) -> None:
        if not len(self._instances):
            return
        if stage is Pass.BLENDED:
            self._footing.draw(self._footing_program, self._instances.compress(self._seen))
        self._bones.use(TEXTURE_UNITS["bones"])
        shadow = stage is Pass.SHADOW
        shown = self._casting if shadow else self._seen
        self._painter.draw(stage, self._levels, self._wanted + shadow, shown, self._instances)

    def _refresh(self, snapshot: Snapshot, rows: Ints) -> None:
        """The far ones keep their pose for a few frames, and take turns at getting a new one."""
        ids, rates = snapshot.ids[rows], POSE_RATES[self._wanted]
        beats = (snapshot.time * rates + ids * 0.618 % 1).astype(np.int64)
        if len(self._ids):
            before = self._ids.searchsorted(ids).clip(max=len(self._ids) - 1)
            due = (self._ids[before] != ids) | (self._beats[before] != beats) | (rates == 0)
            if not np.array_equal(ids, self._ids):
                self._matrices = self._matrices[before]
            self._matrices[due] = self._pose(snapshot, rows[due])
        else:
            self._matrices = self._pose(snapshot, rows)
        self._ids, self._beats = ids, beats
        if len(rows) > self._bones.height:
            self._bones.release()
            self._bones = self._bone_texture(min(2 * len(rows), self._most))
        self._bones.write(self._matrices, (0, 0, self._bones.width, len(rows)))

    def _pose(self, snapshot: Snapshot, rows: Ints) -> Floats32:
        x, y, z = (snapshot.postures.gaze_points[rows] - snapshot.positions[rows]).T
        cos, sin = np.cos(snapshot.headings[rows]), np.sin(snapshot.headings[rows])
        targets = np.column_stack([cos * x + sin * y, cos * y - sin * x, z])
        return self._character.puppet.pose(pose(snapshot.postures, rows, snapshot.clips), targets)

    def _bone_texture(self, rows: int) -> moderngl.Texture:
        texture = self._painter.gl.texture((3 * len(NAMES), rows), 4, dtype="f4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture
