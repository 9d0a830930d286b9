"""Makes the picture of hands that meet between NPCs: uv run python -m docs.picture_handovers"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from docs.picture_people import FLOOR, labelled, tiled
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from worlds import TICK, Pose, Simulation, load_world

SIZE = (360, 340)
NPCS = """
[[npc]]
name = "ada"
at = [0, 0]
facing = 0
personality = "friendly"
{}
[[npc]]
name = "ben"
at = [2.1, 0]
facing = 180
personality = "ben.toml"
{}
"""
PROP = '[[prop]]\nkind = "{}"\nat = [{}, 0]\nfacing = {}\n'
SCENES = (
    ("give key to ada", 'carrying = "cup"', "", -0.1),
    ("give stick to ada", "", "", -0.1),
    ("give shopping to ada", "", PROP.format("stall", 1.05, 180), 0.05),
    ("give phone to ada", 'posture = "sit"', PROP.format("chair", 0, 0), 0.3),
    ("give luggage to ada", "", "", 0.1),
    ("take purse from ada", 'has = ["purse"]\ngoal = [-9, 0]', "", 0.1),
    ("shake hands with ada", 'carrying = "wheelchair"', "", 0.5),
    ("high five ada", 'character = "felix"', "", 0.0),
)
"""Ben's step, ada's keys, any props, and seconds from the meeting of the hands."""


def shot(gl, meshes, step, keys, props, seconds):
    with TemporaryDirectory() as folder:
        Path(folder, "ben.toml").write_text(f'[[rule]]\non = "start"\ndo = ["{step}"]')
        (file := Path(folder) / "floor.toml").write_text(FLOOR + NPCS.format(keys, props))
        world = load_world(file)
    simulation, film, met = Simulation(world), [], None
    while met is None or len(film) < met + 1 / TICK:
        assert simulation.time < 15, "the hands never met"
        if any(event.kind in ("handed", "hands_met") for event in simulation.step({})):
            met = len(film)
        film.append(simulation.snapshot())
    snapshot = film[met + round(seconds / TICK)]
    middle = snapshot.positions.mean(axis=0) + (0, 0, 0.95)
    x, y, _ = snapshot.positions[1] - snapshot.positions[0]
    eyes = middle + 4.2 * np.array([y, -x, 0]) / np.hypot(x, y) + (0, 0, 0.7)
    renderer = Renderer(gl, world, meshes)
    renderer.draw(snapshot, Camera.for_screen(Pose.looking(eyes, middle), SIZE, 32), SIZE)
    return labelled(renderer.picture(), step)


if __name__ == "__main__":
    window, gl = open_window()
    meshes = prepare_meshes()
    shots = [shot(gl, meshes, *scene) for scene in SCENES]
    tiled(shots, 4).save(Path(__file__).with_name("handovers.jpg"), quality=86)
