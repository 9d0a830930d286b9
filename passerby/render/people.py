"""Draws the people, instanced and skinned on the GPU.

The nearest are put together from a mesh for each thing that they wear. All the rest are one figure.
So the number of draw calls has a ceiling, however large the crowd.
"""

import moderngl
import numpy as np

from npc.arrays import Floats, Ints
from npc.body.looks import LOOK
from npc.body.parts import Material as Of
from npc.body.pose import NO_CLIP, pose
from npc.body.skeleton import BONES
from npc.body.styles import STYLES
from passerby.render import strides
from passerby.render.batches import Batch, quad
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.dressing import FAR, LOOKS_UNIT, NEAR, dress, people_program
from passerby.render.models import Models
from passerby.render.programs import TEXTURE_UNITS, Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot

FINE, PLAIN, FIGURE = range(3)
REACHES, MOST = np.array([5.0, 24.0, 60.0]), np.array([8, 120, 500])
"""How far each level of detail reaches: in metres, and in people. Beyond, they are specks."""
POSED, POSED_SHADOWS = 200, 20
"""The most who are posed bone by bone, and for their shadow alone. The rest play baked frames."""
MIDDLE, RADIUS = np.array([0.0, 0.0, 0.9]), 1.3
WORN = {"top": Of.TOP, "bottom": Of.BOTTOM} | dict.fromkeys(
    ("hair", "beard", "hat", "glasses", "bag"), Of.HAIR
)
"""With the program that paints each."""


class People:
    def __init__(self, programs: Programs, models: Models, origin: Floats, detail: float) -> None:
        gl, self._origin = programs.gl, origin
        self._reaches, self._most = detail * REACHES, np.rint(detail * MOST).astype(int)
        self._painters = {it: people_program(programs, it) for it in {*WORN.values(), Of.FACE}}
        self._figure_program = people_program(programs, None)
        self._shadow_program = people_program(programs, None, "SHADOW")
        self._part_shadow_program = people_program(programs, Of.HAIR, "SHADOW")
        self._footing_program = programs.load("footing", "footing")
        self._footing = Batch(gl, quad(), FAR)
        self._figures = [Batch(gl, mesh, FAR) for mesh in models["figure"]]
        names = ["head", *(it for kind in WORN for it in STYLES[kind] if it in models)]
        self._batches = {it: [Batch(gl, mesh, NEAR) for mesh in models[it]] for it in names}
        self._cast = np.zeros(0, LOOK)
        self._dressed, self._generated = dress(gl, self._cast), np.zeros(0, np.bool_)
        baked, _ = strides.bake()
        self._first_posed = len(baked)
        self._bones = gl.texture((3 * len(BONES), len(baked) + POSED), 4, dtype="f4")
        self._bones.filter = moderngl.NEAREST, moderngl.NEAREST
        self._bones.write(baked, (0, 0, self._bones.width, len(baked)))

    @property
    def finest(self) -> tuple[float, int]:
        """How far the finest level of detail reaches: in metres, and in people."""
        return float(self._reaches[FINE]), int(self._most[FINE])

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        """Choose whom to draw and how finely, and pose them."""
        centres, radii = snapshot.positions + MIDDLE, np.full(len(snapshot.ids), RADIUS)
        if snapshot.looks is not self._cast:
            self._cast, self._dressed = snapshot.looks, dress(self._bones.ctx, snapshot.looks)
            self._generated = snapshot.looks["character"] == 0
        distances = distances_from(view.pose.position, centres)

        def nearest_first(lens: View | Shadows, count: int) -> Ints:
            """Only the first `count` are in order."""
            rows = (within(lens.volumes, centres, radii) & self._generated).nonzero()[0]
            if len(rows) > count:
                rows = rows[distances[rows].argpartition(count)]
            rows[:count] = rows[distances[rows[:count]].argsort()]
            return rows

        _, plain, far = self._most
        seen, casting = nearest_first(view, far), nearest_first(shadows, plain // 2)
        reached = distances[seen[:far]].searchsorted(self._reaches)
        self._ends = np.minimum(reached, self._most).tolist()
        near = seen[: self._ends[PLAIN]]
        bone_rows = self._pose(snapshot, seen, np.concatenate([near, casting[:POSED_SHADOWS]]))
        self._place(snapshot, bone_rows, seen, casting, near)

    def draw_shadows(self) -> None:
        self._bind()
        rounded, _, speck = self._figures
        rounded.draw(self._shadow_program, self._casting[: self._most[PLAIN] // 2].tobytes())
        speck.draw(self._shadow_program, self._casting[self._most[PLAIN] // 2 :].tobytes())

    def draw(self) -> None:
        self._bind()
        near, (fine, plain, far) = self._near, self._ends
        for batch, instances in zip(self._batches["head"], (near[:fine], near[fine:]), strict=True):
            batch.draw(self._painters[Of.FACE], instances)
        levels, everyone = (np.arange(plain) >= fine).astype(np.int64), np.ones(plain, np.bool_)
        for kind, painter in WORN.items():
            has_levels = len(self._batches[STYLES[kind][-1]]) > 1  # small things have only one
            keys = 2 * self._looks[kind] + has_levels * levels
            for key, wearers in grouped(keys, everyone, near):
                if batches := self._batches.get(STYLES[kind][key // 2]):
                    batches[key % 2].draw(self._painters[painter], wearers)
        _, figure, speck = self._figures
        figure.draw(self._figure_program, self._seen[plain:far].tobytes())
        speck.draw(self._figure_program, self._seen[far:].tobytes())

    def draw_part(self, name: str, painter: Of | None, level: int, instances: bytes) -> None:
        """For users' bodies, with their own bones and looks bound. No painter draws its shadow."""
        if batches := self._batches.get(name):
            program = self._painters[painter] if painter else self._part_shadow_program
            batches[min(level, len(batches) - 1)].draw(program, instances)

    def draw_figure_shadows(self, instances: bytes) -> None:
        """For users' bodies too."""
        self._figures[0].draw(self._shadow_program, instances)

    def draw_footings(self) -> None:
        """A soft patch under each, without which people in the shade seem to float."""
        self._footing.draw(self._footing_program, self._seen[: self._ends[FIGURE]].tobytes())

    def _bind(self) -> None:
        self._bones.use(TEXTURE_UNITS["bones"])
        self._dressed.use(LOOKS_UNIT)

    def _pose(self, snapshot: Snapshot, seen: Ints, near: Ints) -> Ints:
        """Upload the poses of the near and the signalling. Returns everyone's row of bones."""
        postures = snapshot.postures
        bone_rows = strides.nearest_frames(postures)
        signalling = postures.clips[:, 0] + postures.clips[:, 1] > 2 * NO_CLIP
        wanted = dict.fromkeys([*near.tolist(), *seen[signalling[seen]][:POSED].tolist()])
        posed = np.array(list(wanted)[:POSED], np.int64)
        if len(posed):
            area = (0, self._first_posed, self._bones.width, len(posed))
            self._bones.write(pose(postures, posed, snapshot.clips), area)
        bone_rows[posed] = self._first_posed + np.arange(len(posed))
        return bone_rows

    def _place(
        self, snapshot: Snapshot, bone_rows: Ints, seen: Ints, casting: Ints, near: Ints
    ) -> None:
        """Make the instances. The far ones are plain floats, which numpy gathers fastest."""
        everyone = np.empty((len(bone_rows), 6), np.float32)
        for axis, origin in enumerate(self._origin):
            everyone[:, axis] = snapshot.positions[:, axis] - origin
        everyone[:, 3], everyone[:, 4] = snapshot.headings, bone_rows
        everyone[:, 5] = np.arange(len(everyone))
        self._seen, self._casting = everyone.take(seen, axis=0), everyone.take(casting, axis=0)
        gazes, faces = snapshot.postures.gaze_points[near], snapshot.postures.faces[near]
        columns = self._seen[: len(near)], gazes - self._origin, faces
        self._near = np.concatenate(columns, axis=1, dtype=np.float32).view(NEAR)[:, 0]
        self._looks = snapshot.looks.take(near)
