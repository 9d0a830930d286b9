"""Makes the README's animation with the product itself: uv run docs/picture_meeting.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from passerby.ui.feedback import Feedback
from worlds import TICK, Hand, InputFrame, Pose, Simulation, load_world
from worlds.loading.loader import find_world

SIZE, TICKS_A_FRAME, SECONDS = (768, 432), 6, 9.2
EYES, AHEAD = np.array([-10.5, -0.4, 1.58]), np.array([-7.0, 0.2, 0.9])
ADA = """
[[npc]]
name = "ada"
at = [-3.6, 2.9]
facing = 210
goal = [-13, -0.2]
personality = "friendly"
"""
LOOKS_AT_HER, WAVES = 3.7, 5.3


def user(time, gaze):
    """Their generated wave lasts a second."""
    head, t = Pose.looking(EYES, gaze), time - WAVES
    offset = np.array(
        [0.5, -0.22 + 0.09 * np.sin(15 * t), -0.07 + 0.015 * np.cos(30 * t) - 0.04 * t]
    )
    return InputFrame(
        head, right=Hand(Pose(EYES + offset @ head.axes), True) if 0 < t < 1 else None
    )


def meeting(gl):
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "park.toml").write_text(find_world("park").read_text() + ADA)
        world = load_world(file)
    renderer = Renderer(gl, world, prepare_meshes())
    hud, simulation = Hud(renderer, world, "me"), Simulation(world, seed=2)
    feedback, gaze, turning = Feedback(), AHEAD, np.zeros(3)
    while simulation.time < SECONDS:
        events = []
        for _ in range(TICKS_A_FRAME):
            her = simulation.npc("ada").position + (0, 0, 1.4)
            if simulation.time > LOOKS_AT_HER:
                turning += TICK * (30 * (her - gaze) - 11 * turning)
                gaze = gaze + TICK * turning
            events += simulation.step({"me": (frame := user(simulation.time, gaze))})
        if simulation.time < LOOKS_AT_HER - 0.3:
            continue
        snapshot, camera = simulation.snapshot(), Camera.for_screen(frame.head, SIZE, 42)
        feedback = feedback.after(snapshot, events, "me")
        renderer.draw(snapshot, camera, SIZE)
        hud.draw(snapshot, camera, SIZE, HudContent(feedback))
        yield renderer.picture()


if __name__ == "__main__":
    window, gl = open_window()
    first, *rest = meeting(gl)
    timing = {"duration": round(1000 * TICKS_A_FRAME * TICK), "loop": 0}
    file = Path(__file__).with_name("meeting.webp")
    first.save(file, save_all=True, append_images=rest, quality=55, method=4, **timing)
