"""Makes the filmstrips of a handshake and a high five: uv run python -m docs.picture_greetings"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from docs.picture_people import FLOOR, labelled, tiled
from harness.greeter import Greeter
from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar import Avatar
from passerby.avatar.ik.solver import Solver
from passerby.avatar.posed_avatar import PosedAvatar
from passerby.avatar.proportions import Proportions
from passerby.avatar.tracking import Tracker
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from worlds import TICK, Pose, Simulation, load_world

NPC = '[[npc]]\nname = "{}"\nat = [2.4, 0]\nfacing = 180\npersonality = "friendly"'
SIZE = (288, 340)
MOMENTS = {"handshake": (-0.9, -0.4, 0.0, 0.5), "high_five": (-0.8, -0.2, 0.0, 0.25)}
"""Seconds from the meeting of the palms."""
CLOSE_UP = {"handshake": 0.4, "high_five": 0.0}


def greeted(world, user):
    """Each tick's snapshot and avatar, and the tick at which the hands met."""
    simulation, film, met = Simulation(world), [], None
    build = Proportions.of(user.height)
    avatar = Avatar(Tracker(), Solver(build))
    while met is None or len(film) < met + 1 / TICK:
        assert simulation.time < 15, "the hands never met"
        frame = user.frame(simulation.time, simulation.snapshot().eyes(0))
        if met is not None and user.greeting == "handshake":  # the user's fingers close too
            closed = 0.5 * min((len(film) - met) * TICK / 0.15, 1.0)
            frame = replace(frame, right=replace(frame.right, trigger=closed, grip=closed))
        if any(event.kind == "hands_met" for event in simulation.step({"me": frame})):
            met = len(film)
            user.pumps_from = simulation.time + 0.2
        avatar.update(frame, 0.0, TICK)
        film.append((simulation.snapshot(), PosedAvatar(Appearance(), build, avatar.pose)))
    return film, met


def strip(gl, meshes, greeting, height, name):
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "floor.toml").write_text(f"{FLOOR}\n{NPC.format(name)}")
        world = load_world(file)
    user = Greeter(greeting, height, begins=1.5, pump=0.03 * (greeting == "handshake"))
    film, met = greeted(world, user)
    renderer = Renderer(gl, world, meshes)

    def shot(seconds, eyes, target, degrees):
        snapshot, avatar = film[met + round(seconds / TICK)]
        camera = Camera.for_screen(Pose.looking(eyes, target), SIZE, degrees)
        renderer.draw(snapshot, camera, SIZE, avatars=[avatar])
        return renderer.picture()

    for seconds in MOMENTS[greeting]:
        picture = shot(seconds, (0.9, -4.6, 1.4), (0.8, 0, 1.05), 33)
        yield labelled(picture, f"{seconds:+.2f} s" if seconds else "the palms meet")
    palm = user.hand(film[met][0].time, "right").pose.position
    picture = shot(CLOSE_UP[greeting], palm + np.array([0.0, -1.2, 0.4]), palm, 26)
    yield labelled(picture, f"user's eyes at {height} m")


if __name__ == "__main__":
    window, gl = open_window()
    meshes = prepare_meshes()
    for greeting in MOMENTS:
        pairs = ((1.2, "kofi"), (1.85, "ada"))
        shots = [shot for pair in pairs for shot in strip(gl, meshes, greeting, *pair)]
        tiled(shots, 5).save(Path(__file__).with_name(f"{greeting}.jpg"), quality=86)
