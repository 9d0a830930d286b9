"""Draws the people: a head and an outfit each, instanced, and skinned on the GPU."""

import moderngl
import numpy as np

from npc.arrays import Bools, Floats, Floats32, Ints
from npc.body.pose import NO_CLIP, at_rest, pose
from npc.body.skeleton import BONES
from npc.body.styles import HEADS, OUTFITS
from passerby.render.batches import Batch, Records, quad
from passerby.render.camera import View
from passerby.render.culling import distances_from, grouped, within
from passerby.render.models import Models
from passerby.render.programs import TEXTURE_UNITS, Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot

INSTANCE = np.dtype(
    [
        ("place", "f4", 4),  # x, y, z and heading
        ("build", "f4", 4),  # scale, row of the bone texture, pattern, and 1 if feminine
        ("gaze_point", "f4", 3),
        ("face", "f4", 4),
        ("own_colours", "u4", 3),
        ("worn_colours", "u4", 3),
    ]
)
DETAIL_DISTANCES = np.array([6.0, 16.0])
"""Metres at which a coarser mesh takes over."""
POSED = 200
"""The most who are posed bone by bone. Those far off, or only shadows, play baked frames."""
BAKED_FRAMES = 48
BAKED_WEIGHTS = np.linspace(0, 1, 4)
"""Of the walk against the idle."""
MIDDLE, RADIUS = np.array([0.0, 0.0, 0.9]), 1.3


class People:
    def __init__(self, programs: Programs, models: Models, origin: Floats, detail: float) -> None:
        gl, self._origin, self._coarser_at = programs.gl, origin, detail * DETAIL_DISTANCES
        self._program = programs.load("people", "people")
        self._shadow_program = programs.load("people", "shadow", "SHADOW")
        self._footing_program = programs.load("footing", "footing")
        self._footing = Batch(gl, quad(), INSTANCE)
        self._batches = {
            part: [Batch(gl, mesh, INSTANCE) for k in range(count) for mesh in models[f"{part}{k}"]]
            for part, count in (("head", len(HEADS)), ("outfit", len(OUTFITS)))
        }
        self._dressed_from: Records | None = None
        baked = _bake()
        self._first_posed = len(baked)
        self._bones = gl.texture((3 * len(BONES), len(baked) + POSED), 4, dtype="f4")
        self._bones.filter = moderngl.NEAREST, moderngl.NEAREST
        self._bones.write(baked, (0, 0, self._bones.width, len(baked)))

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        """Choose whom to draw and how finely, and pose them."""
        centres, radii = snapshot.positions + MIDDLE, np.full(len(snapshot.ids), RADIUS)
        seen, casting = (within(lens.volumes, centres, radii) for lens in (view, shadows))
        rows = ((seen | casting) & (snapshot.looks["character"] == 0)).nonzero()[0]
        distances = distances_from(view.pose.position, centres)[rows]
        self._seen, self._casting = seen[rows], casting[rows]
        self._levels = self._coarser_at.searchsorted(distances)
        self._keys = {
            part: np.multiply(snapshot.looks[part][rows], len(DETAIL_DISTANCES) + 1, dtype=np.int64)
            for part in self._batches
        }
        self._instances = self._describe(snapshot, rows, self._pose(snapshot, rows, distances))

    def draw_shadows(self) -> None:
        self._draw(self._shadow_program, self._casting, np.minimum(self._levels + 1, 2))

    def draw(self) -> None:
        self._draw(self._program, self._seen, self._levels)

    def draw_footings(self) -> None:
        """A soft patch under each, without which people in the shade seem to float."""
        self._footing.draw(self._footing_program, self._instances.compress(self._seen))

    def _draw(self, program: moderngl.Program, shown: Bools, levels: Ints) -> None:
        self._bones.use(TEXTURE_UNITS["bones"])
        for part, batches in self._batches.items():
            for key, instances in grouped(self._keys[part] + levels, shown, self._instances):
                batches[key].draw(program, instances)

    def _pose(self, snapshot: Snapshot, rows: Ints, distances: Floats) -> Ints:
        """Upload the poses of the nearest, and return everyone's row of the bone texture."""
        postures = snapshot.postures
        weight = np.rint(postures.walking[rows] * (len(BAKED_WEIGHTS) - 1)).astype(np.int64)
        phase = postures.cycles[rows, np.minimum(weight, 1)] % 1.0
        bone_rows = weight * BAKED_FRAMES + (phase * BAKED_FRAMES).astype(np.int64) % BAKED_FRAMES
        signalling = (postures.clips[rows] != NO_CLIP).any(axis=1)
        wanted = np.flatnonzero(signalling | (self._levels < 1 + self._seen))
        posed = wanted[np.where(signalling, 0.0, distances)[wanted].argsort()[:POSED]]
        if len(posed):
            area = (0, self._first_posed, self._bones.width, len(posed))
            self._bones.write(pose(postures, rows[posed]), area)
        bone_rows[posed] = self._first_posed + np.arange(len(posed))
        return bone_rows

    def _describe(self, snapshot: Snapshot, rows: Ints, bone_rows: Ints) -> Records:
        if snapshot.looks is not self._dressed_from:
            self._dressed_from, self._dressed = snapshot.looks, _dress(snapshot.looks)
        instances = self._dressed.take(rows)
        instances["place"][:, :3] = snapshot.positions[rows] - self._origin
        instances["place"][:, 3] = snapshot.headings[rows]
        instances["build"][:, 1] = bone_rows
        instances["gaze_point"] = snapshot.postures.gaze_points[rows] - self._origin
        instances["face"] = snapshot.postures.faces[rows]
        return instances


def _dress(looks: Records) -> Records:
    """Everyone's instance, with only what never changes filled in."""
    instances, feminine = (
        np.zeros(len(looks), INSTANCE),
        np.array([head.feminine for head in HEADS]),
    )
    build = looks["scale"], np.zeros(len(looks)), looks["pattern"], feminine[looks["head"]]
    instances["build"] = np.transpose(build)
    instances["own_colours"] = np.transpose([looks["skin"], looks["hair"], looks["eyes"]])
    instances["worn_colours"] = np.transpose([looks["top"], looks["bottom"], looks["shoes"]])
    return instances


def _bake() -> Floats32:
    """Frames of the idle, then of the walk at each weight."""
    count = len(BAKED_WEIGHTS) * BAKED_FRAMES
    postures = at_rest(count)
    postures.cycles[:] = (np.arange(count) % BAKED_FRAMES / BAKED_FRAMES)[:, None]
    postures.walking[:] = BAKED_WEIGHTS.repeat(BAKED_FRAMES)
    return pose(postures, np.arange(count))
