"""Makes the picture of sitting in these docs: uv run python -m docs.picture_sitting"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from docs.picture_people import DOCS, FLOOR, stacked, tiled
from harness.sitters import Sitters
from npc.animation.support import SEAT_GAP, SECONDS
from npc.body.characters import CHARACTERS, look_of
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from worlds import Pose, Simulation, load_world

BENCH_EDGE, BENCH_TOP = 0.27, 0.47


class Scene:
    """A floor with props on it, all facing +x."""

    def __init__(self, gl, props, floor=FLOOR):
        tables = (f'\n[[prop]]\nkind = "{kind}"\nat = [{x}, {y}]' for kind, x, y in props)
        with TemporaryDirectory() as folder:
            (file := Path(folder) / "floor.toml").write_text(floor + "".join(tables))
            self.world = world = load_world(file)
        self._renderer = Renderer(gl, world, prepare_meshes())
        self._empty = Simulation(world).snapshot()

    def shoot(self, sitters, eyes, target, degrees, size):
        sitters.postures.gaze_points[:] = sitters.bodies.positions + (8.0, 0.0, 1.2)
        camera = Camera.for_screen(Pose.looking(eyes, target), size, degrees)
        self._renderer.draw(replace(self._empty, **sitters.fields()), camera, size)
        return self._renderer.picture()


def down_and_up(gl):
    scene = Scene(gl, [("bench", 0, 0)])
    shots = []
    for name, sits in (("omar", True), ("priya", False)):
        sitters = Sitters(look_of(name), [(BENCH_EDGE + SEAT_GAP, -0.35)])
        sitters.support.sit(sitters.rows, np.array([BENCH_TOP]), at_once=not sits)
        if not sits:
            sitters.support.stand(sitters.rows)
        for _ in range(8):
            shots.append(scene.shoot(sitters, (0.9, -4.5, 1.3), (0.2, 0, 0.92), 27, (180, 280)))
            sitters.wait(SECONDS / 7)
    return tiled(shots, 8)


def builds(gl):
    scene = Scene(gl, [("bench", 0, y) for y in (-2.85, -0.95, 0.95, 2.85)])
    spots = [(BENCH_EDGE + SEAT_GAP, 1.9 * (k // 2) - 3.22 + 0.74 * (k % 2)) for k in range(8)]
    sitters = Sitters(np.concatenate([look_of(name) for name in CHARACTERS]), spots)
    sitters.support.sit(sitters.rows, np.full(8, BENCH_TOP), at_once=True)
    halves = [
        scene.shoot(sitters, (3.6, y - 1.5, 1.45), (0.1, y - 0.1, 0.72), 30, (720, 380))
        for y in (-1.9, 1.9)
    ]
    return tiled(halves, 2)


if __name__ == "__main__":
    window, gl = open_window()
    stacked(down_and_up(gl), builds(gl)).save(DOCS / "sitting.jpg", quality=86)
