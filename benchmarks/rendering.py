"""The renderer's processor time in stereo: uv run --group peers benchmarks/rendering.py

A head turns full circle amid 5,000 people, and then looks across all of them from a corner. The
peer is RVO2's bare step for as many, in turns with it. Mesa's software renderer is told to drop
what it is given, which leaves the processor's side. Draw calls and triangles are counted as they
go to OpenGL: both eyes and the shadows, summed.

With --gpu the frames are drawn at 2064 x 2208 an eye, and timed until the GPU has finished.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from passerby.devices.vr.poses import compose
from passerby.render.gl.context import open_window
from passerby.render.mesh_cache import load_meshes
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera, Stereo
from worlds import Pose, Simulation, load_world

COUNT, DENSITY = 5000, 0.5
EYES = [(0.032, (-1.38, 0.84, -1.43, 0.97)), (-0.032, (-0.84, 1.38, -1.43, 0.97))]
EYE_SIZE = 2064, 2208


class Tally:
    """Stands between moderngl's vertex arrays and their `render`."""

    def __init__(self):
        import moderngl

        self.calls = self.triangles = 0
        render = moderngl.VertexArray.render

        def counted(array, mode=None, vertices=-1, first=0, instances=-1):
            self.calls += 1
            corners = array.vertices if vertices < 0 else vertices
            self.triangles += corners // 3 * (array.instances if instances < 0 else instances)
            render(array, mode, vertices, first, instances)

        moderngl.VertexArray.render = counted


def open_square():
    side = (COUNT / DENSITY) ** 0.5
    with tempfile.TemporaryDirectory() as folder:
        area = f"POLYGON ((0 0, {side} 0, {side} {side}, 0 {side}, 0 0))"
        (file := Path(folder) / "square.toml").write_text(f'[ground]\narea = "{area}"')
        return load_world(file, count=COUNT)


def heads(world, corner, frames):
    x, y = np.array(world.mesh.area.bounds[:2]) + 1 if corner else world.start
    for turn in np.linspace(0, 2 * np.pi, frames, endpoint=False):
        yield Pose.facing((x, y, 1.65), np.pi / 4 if corner else turn)


def in_stereo(head):
    return Stereo(head, tuple(Camera(compose(head, Pose((0, y, 0))), fov) for y, fov in EYES))


def measure(gl, meshes, tally, world, corner, args, peer):
    renderer = Renderer(gl, world, meshes, eyes=2)
    simulation, rows = Simulation(world), []
    for _ in range(180):
        simulation.step({})
    for frame, head in enumerate(heads(world, corner, 180)):
        simulation.step({})
        view = in_stereo(head)
        snapshot, tally.calls, tally.triangles = simulation.snapshot(), 0, 0
        began = time.perf_counter()
        renderer.draw(snapshot, view, EYE_SIZE)
        renderer.resolved()
        if args.gpu:
            gl.finish()
        drawn = time.perf_counter()
        if is_turn := peer and frame % 6 == 0:
            peer()
        stepping = time.perf_counter() - drawn if is_turn else np.nan
        rows.append((drawn - began, stepping, tally.calls, tally.triangles))
    seconds, stepping, calls, triangles = np.array(rows[3:]).T
    share = f", {np.median(seconds) / np.nanmedian(stepping):.0%} of RVO2's step" if peer else ""
    print(
        f"{world.name:<8}{len(snapshot.ids):>5} people{', from a corner' if corner else '':<15}"
        f"{1e3 * np.median(seconds):7.2f} ms{share}; at most {calls.max():.0f} draw calls "
        f"and {triangles.max() / 1e6:.2f} million triangles"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true")
    args, peer, square = parser.parse_args(), None, open_square()
    if not args.gpu:
        from crowd_speed import rvo2

        os.environ["GALLIUM_NOOP"], peer = "true", rvo2(square.mesh.area, COUNT)
    window, gl = open_window()
    meshes, tally = load_meshes(), Tally()
    print(gl.info["GL_RENDERER"])
    for world, corner in (
        (square, False),
        (square, True),
        (load_world("park", count=2000), False),
    ):
        measure(gl, meshes, tally, world, corner, args, peer)
    for name in ("lab", "park", "plaza", "station", "audience"):
        measure(gl, meshes, tally, load_world(name), False, args, None)
