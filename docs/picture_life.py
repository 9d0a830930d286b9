"""Makes the filmstrips of a queue and a conversation: uv run python -m docs.picture_life"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from docs.picture_places import DOCS, photograph, sheet
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from worlds import TICK, InputFrame, Pose, Simulation, load_world

YARD = """
[ground]
area = "POLYGON ((-12 -12, 12 -12, 12 12, -12 12, -12 -12))"
wall = "hedge"
[user]
at = [10, -10]
"""
KIOSK = """
[[prop]]
kind = "kiosk"
at = [-4, 0]
text = "Coffee"
weight = 50
[crowd]
count = 9
carrying = { phone = 0.3, luggage = 0.15 }
"""
FRIENDS = """
[[goal]]
at = [0, 0]
wait = 999
[crowd]
count = 3
group_sizes = [0, 0, 1]
personalities = { friendly = 1 }
"""


def yard_with(tables):
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "yard.toml").write_text(YARD + tables)
        return load_world(file)


def run(simulation, seconds, frames=None):
    return [event for _ in range(round(seconds / TICK)) for event in simulation.step(frames or {})]


def queue(gl, meshes):
    world = yard_with(KIOSK)
    simulation, renderer = Simulation(world), Renderer(gl, world, meshes)
    run(simulation, 40)
    while not any(event.kind == "served" for event in run(simulation, TICK)):
        pass
    pictures = {}
    for k in range(6):
        view = (0.6, -6.5, 1.7), (-1.3, 0, 1.05), (480, 250), 30
        pictures[f"{0.7 * k:.1f} s"] = photograph(renderer, simulation.snapshot(), *view)
        run(simulation, 0.7)
    return sheet(pictures, 3)


def conversation(gl, meshes):
    world = yard_with(FRIENDS)
    simulation, renderer = Simulation(world, seed=2), Renderer(gl, world, meshes)
    run(simulation, 25)
    places = simulation.snapshot().positions
    middle = places.mean(axis=0) + (0, 0, 1.25)
    between = places[:2].mean(axis=0) - places.mean(axis=0)
    between /= np.linalg.norm(between)
    pictures = {}
    for k in range(4):
        eyes = middle + 3.2 * between + (0, 0, 0.4)
        pictures[f"{3 * k} s"] = photograph(
            renderer, simulation.snapshot(), eyes, middle, (480, 300), 27
        )
        run(simulation, 3)
    eyes = middle + 1.2 * between + (0, 0, 0.4)
    for label, seconds in (("You step in", 0.5), ("They make room", 4)):
        run(simulation, seconds, {"you": InputFrame(Pose.looking(eyes, middle))})
        pictures[label] = photograph(renderer, simulation.snapshot(), eyes, middle, (480, 300), 72)
    return sheet(pictures, 3)


if __name__ == "__main__":
    (window, gl), meshes = open_window(), prepare_meshes()
    queue(gl, meshes).save(DOCS / "queue.jpg", quality=86, optimize=True)
    conversation(gl, meshes).save(DOCS / "conversation.jpg", quality=86, optimize=True)
