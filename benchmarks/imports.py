"""What a crowd of one imported character costs: uv run benchmarks/imports.py FILE"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tomlkit

from passerby.render.gl.context import open_window
from passerby.render.gl.programs import Pass
from passerby.render.mesh_cache import load_meshes
from passerby.render.quality import HIGH_QUALITY
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera, Stereo
from worlds import Pose, Simulation, World, load_world

SIZE, FRAMES = (64, 64), 200


def square(file: Path, count: int) -> World:
    """One person to four square metres."""
    r = round(count**0.5)
    written = {
        "ground": {"area": f"POLYGON (({-r} {-r}, {r} {-r}, {r} {r}, {-r} {r}, {-r} {-r}))"},
        "character": [{"name": "it", "file": str(file.resolve())}],
        "crowd": {"count": count, "characters": {"it": 1}},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "square.toml").write_text(tomlkit.dumps(written), encoding="utf-8")
        return load_world(Path(folder, "square.toml"))


def main(file: Path) -> None:
    (_window, gl), meshes = open_window(), load_meshes()
    eyes = [Pose.looking((0, y, 1.6), (9, y, 1.6)) for y in (0.03, -0.03)]
    view = Stereo(eyes[0], tuple(Camera.for_screen(eye, SIZE, 100) for eye in eyes))
    for count in (100, 1000):
        began = time.process_time()
        world = square(file, count)
        renderer = Renderer(gl, world, meshes, HIGH_QUALITY, eyes=2)
        loading, sim, costs = time.process_time() - began, Simulation(world), []
        renderer.draw(sim.snapshot(), view, SIZE)
        for _ in range(FRAMES):
            sim.step({})
            snapshot, began = sim.snapshot(), time.perf_counter()
            renderer.people.choose(snapshot, view, renderer._shadows, reflected=False)
            costs.append(time.perf_counter() - began)
        with (query := gl.query(primitives=True)):
            renderer.people.draw(Pass.SHADOW)
            renderer.people.draw(Pass.SOLID)
        print(
            f"{count:>5,} people: loaded in {loading:.1f} s; culled and posed in "
            f"{1000 * np.median(costs):.2f} ms a frame; {query.primitives:,} triangles"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
