"""Draws the people, instanced and skinned on the GPU.

The nearest are put together from a mesh for each thing that they wear. All the rest are one figure.
So the number of draw calls has a ceiling, however large the crowd.
"""

import moderngl
import numpy as np

from npc.arrays import Bools, Floats, Ints
from npc.body.pose import NO_CLIP, pose
from npc.body.skeleton import BONES
from npc.body.styles import STYLES
from passerby.render import strides
from passerby.render.batches import Batch, Records, quad
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.dressing import INSTANCE, NAMES, dress
from passerby.render.models import Models
from passerby.render.programs import TEXTURE_UNITS, Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot

FIGURE, SPECK = 2, 3
"""The levels of detail after the two that are put together."""
REACHES, MOST = np.array([5.0, 24.0, 60.0]), np.array([8, 100, 450])
"""How far each level of detail but the last reaches: in metres, and in people."""
SHARP_SHADOWS = 60
POSED = 160
"""The most who are posed bone by bone. The rest play baked frames."""
MIDDLE, RADIUS = np.array([0.0, 0.0, 0.9]), 1.3
WORN = ("hair", "top", "bottom", "beard", "hat", "glasses", "bag")


class People:
    def __init__(self, programs: Programs, models: Models, origin: Floats, detail: float) -> None:
        gl, self._origin = programs.gl, origin
        self._reaches, self._most = detail * REACHES, np.rint(detail * MOST).astype(int)
        self._program = programs.load("people", "people", *NAMES)
        self._figure_program = programs.load("people", "people", "FIGURE", *NAMES)
        self._shadow_program = programs.load("people", "shadow", "SHADOW", "FIGURE", *NAMES)
        self._footing_program = programs.load("footing", "footing")
        self._footing = Batch(gl, quad(), INSTANCE)
        names = ["head", "figure", *(it for kind in WORN for it in STYLES[kind] if it in models)]
        self._batches = {it: [Batch(gl, mesh, INSTANCE) for mesh in models[it]] for it in names}
        self._dressed_from: Records | None = None
        baked, _ = strides.bake()
        self._first_posed = len(baked)
        self._bones = gl.texture((3 * len(BONES), len(baked) + POSED), 4, dtype="f4")
        self._bones.filter = moderngl.NEAREST, moderngl.NEAREST
        self._bones.write(baked, (0, 0, self._bones.width, len(baked)))

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        """Choose whom to draw and how finely, and pose them."""
        centres, radii = snapshot.positions + MIDDLE, np.full(len(snapshot.ids), RADIUS)
        seen, casting = (within(lens.volumes, centres, radii) for lens in (view, shadows))
        distances = distances_from(view.pose.position, centres)
        rows = (seen | casting).nonzero()[0]
        rows = rows[distances[rows].argsort()]  # nearest first, which also spares hidden pixels
        generated, self._standing = snapshot.looks["character"][rows] == 0, seen[rows]
        self._seen, self._casting = self._standing & generated, casting[rows] & generated
        by_rank = self._most.searchsorted(self._seen.cumsum())
        self._levels = np.maximum(self._reaches.searchsorted(distances[rows]), by_rank)
        near = self._seen & (self._levels < FIGURE)
        self._near, self._looks = near.nonzero()[0], snapshot.looks.take(rows[near])
        self._instances = self._describe(snapshot, rows, self._pose(snapshot, rows, near))

    def draw_shadows(self) -> None:
        is_blunt = self._casting.cumsum() > SHARP_SHADOWS * self._most[0] / MOST[0]
        self._draw_figures(self._shadow_program, self._casting, 2 * is_blunt)

    def draw(self) -> None:
        self._bones.use(TEXTURE_UNITS["bones"])
        near, levels = self._instances.take(self._near), self._levels[self._near]
        everyone = np.ones(len(near), np.bool_)
        for level, instances in grouped(levels, everyone, near):
            self._batches["head"][level].draw(self._program, instances)
        for kind in WORN:
            # Small things have one level of detail.
            has_levels = len(self._batches[STYLES[kind][-1]]) > 1
            keys = 2 * self._looks[kind] + has_levels * levels
            for key, instances in grouped(keys, everyone, near):
                if batches := self._batches.get(STYLES[kind][key // 2]):
                    batches[key % 2].draw(self._program, instances)
        far = self._seen & (self._levels >= FIGURE)
        self._draw_figures(self._figure_program, far, np.maximum(self._levels - 1, 0))

    def draw_footings(self) -> None:
        """A soft patch under each, without which people in the shade seem to float."""
        shown = self._standing & (self._levels < SPECK)
        self._footing.draw(self._footing_program, self._instances.compress(shown))

    def _draw_figures(self, program: moderngl.Program, shown: Bools, levels: Ints) -> None:
        self._bones.use(TEXTURE_UNITS["bones"])
        for level, instances in grouped(levels, shown, self._instances):
            self._batches["figure"][level].draw(program, instances)

    def _pose(self, snapshot: Snapshot, rows: Ints, near: Bools) -> Ints:
        """Upload the poses of the nearest, and return everyone's row of the bone texture."""
        postures = snapshot.postures
        bone_rows = strides.nearest_frames(postures, rows)
        signalling = postures.clips[rows, 0] + postures.clips[rows, 1] > 2 * NO_CLIP
        posed = (near | signalling | (self._casting.cumsum() <= 20)).nonzero()[0][:POSED]
        if len(posed):
            area = (0, self._first_posed, self._bones.width, len(posed))
            self._bones.write(pose(postures, rows[posed], snapshot.clips), area)
        bone_rows[posed] = self._first_posed + np.arange(len(posed))
        return bone_rows

    def _describe(self, snapshot: Snapshot, rows: Ints, bone_rows: Ints) -> Records:
        if snapshot.looks is not self._dressed_from:
            self._dressed_from, self._dressed = snapshot.looks, dress(snapshot.looks)
        instances, near = self._dressed.take(rows), self._near
        instances["place"][:, :3] = snapshot.positions.take(rows, axis=0) - self._origin
        instances["place"][:, 3] = snapshot.headings[rows]
        instances["gaze_and_pose"][:, 3] = bone_rows
        faces = snapshot.postures.faces[rows[near]]
        instances["gaze_and_pose"][near, :3] = (
            snapshot.postures.gaze_points[rows[near]] - self._origin
        )
        instances["face"][near], instances["mood"][near, :3] = faces[:, :4], faces[:, 4:]
        return instances
