"""What the shipped worlds cost, and how the station flows: uv run benchmarks/places.py MEASURE

scenery   Draw calls, triangles and processor time in stereo, with nobody there. Mesa's software
          renderer is told to drop what it is given, which leaves the processor's side.
low       Frames of 1280 x 720 at `--quality low`, with the crowd, from the user's start.
gates     A quarter of an hour in the station, a line a minute.
"""

import argparse
import os
import time
from collections import deque
from dataclasses import replace

import moderngl
import numpy as np

from passerby.devices.vr.poses import compose
from passerby.render.gl.context import open_window
from passerby.render.quality import LOW_QUALITY
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.world_choice import SHIPPED_WORLDS
from passerby.ui.camera import Camera, Stereo
from worlds import TICK, Pose, Simulation, load_world

EYES = [(0.032, (-1.38, 0.84, -1.43, 0.97)), (-0.032, (-0.84, 1.38, -1.43, 0.97))]
GATE_LINE, NEAR_GATES = 13.0, 3.0
LAST_GATE = 20.0
"""Metres to either side. Beyond it are railings, on which people lean."""


def stereo(spot, heading):
    head = Pose.facing((*spot, 1.6), heading)
    return Stereo(head, tuple(Camera(compose(head, Pose((0, y, 0))), t) for y, t in EYES))


def scenery():
    os.environ["GALLIUM_NOOP"] = "true"
    (_window, gl), meshes, rng = open_window(), prepare_meshes(), np.random.default_rng(0)
    render, calls = moderngl.VertexArray.render, []

    def counted(array):
        calls.append(array.vertices // 3 * array.instances)
        render(array)

    moderngl.VertexArray.render = counted
    for name in SHIPPED_WORLDS:
        world, frames = replace(load_world(name), count=0, npcs=()), []
        renderer, snapshot = Renderer(gl, world, meshes, eyes=2), Simulation(world).snapshot()
        for spot in (world.start, *world.mesh.sample(rng, 500)):
            calls.clear()
            renderer.draw(snapshot, view := stereo(spot, rng.uniform(0, 7)), (64, 64))
            drawn, began = (len(calls), sum(calls)), time.perf_counter()
            renderer._scenery.draw(view)
            frames.append((*drawn, time.perf_counter() - began))
        first, most, usual = frames[0], np.max(frames[1:], axis=0), np.median(frames, axis=0)
        print(
            f"{name:<8} at most {most[0]:.0f} calls and {most[1]:,.0f} triangles; the first frame, "
            f"with the shadows, {first[0]} and {first[1]:,}; median {1e3 * usual[2]:.2f} ms"
        )


def low(size=(1280, 720), frames=8):
    (_window, gl), meshes = open_window(), prepare_meshes()
    for name in SHIPPED_WORLDS:
        world, costs = load_world(name), []
        renderer = Renderer(gl, world, meshes, LOW_QUALITY)
        camera = Camera.for_screen(Pose.facing((*world.start, 1.6), world.start_heading), size)
        for peopled in (replace(world, count=0, npcs=()), world):
            snapshot, clock = Simulation(peopled).snapshot(), []
            for _ in range(frames + 1):
                renderer.draw(snapshot, camera, size)
                gl.finish()
                clock.append(time.process_time())
            costs.append(1e3 * np.median(np.diff(clock)))
        print(f"{name:<8} {costs[0]:.0f} ms of processor time empty, {costs[1]:.0f} with people")


def moved(before, now):
    """Where those in both snapshots were, and are."""
    _, then, rows = np.intersect1d(before.ids, now.ids, return_indices=True)
    return before.positions[then], now.positions[rows]


def gates():
    simulation = Simulation(load_world("station"))
    seen = deque([simulation.snapshot()], maxlen=11)
    for minute in range(1, 16):
        inward, outward, held, speeds = 0, 0, 0, []
        for _ in range(60):
            for _ in range(round(1 / TICK)):
                simulation.step({})
            seen.append(simulation.snapshot())
            old, new = moved(seen[-2], seen[-1])
            crossed = np.diff(np.greater([old[:, 0], new[:, 0]], GATE_LINE).astype(int), axis=0)
            inward, outward = inward + (crossed > 0).sum(), outward + (crossed < 0).sum()
            speeds += [*np.linalg.norm(new - old, axis=1)[abs(new[:, 0] - GATE_LINE) < NEAR_GATES]]
            old, new = moved(seen[0], seen[-1])
            still = (np.linalg.norm(new - old, axis=1) < 1) & (len(seen) == seen.maxlen)
            at_gates = (abs(new[:, 0] - GATE_LINE) < NEAR_GATES) & (abs(new[:, 1]) < LAST_GATE)
            held = max(held, (still & at_gates).sum())
        print(
            f"minute {minute:2}: {len(seen[-1].ids):,} people; {inward} in and {outward} out, "
            f"at {np.mean(speeds):.2f} m/s; {held} held up for 10 s"
        )


if __name__ == "__main__":
    measures = {"scenery": scenery, "low": low, "gates": gates}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    measures[parser.parse_args().measure]()
