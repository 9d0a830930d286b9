"""Makes the pictures in these docs with the product itself: uv run docs/make_pictures.py"""

import subprocess
import sys
from pathlib import Path

from passerby.app.startup import prepare_models
from passerby.devices.visitor import Visitor
from passerby.devices.vr.poses import compose
from passerby.render.camera import Camera, Stereo
from passerby.render.context import open_window
from passerby.render.guides import GuideRenderer, Guides
from passerby.render.renderer import Renderer
from worlds import Pose, Simulation, load_world

DOCS = Path(__file__).parent


def both_eyes(gl, size=(720, 640)):
    """The scripted visitor's first gesture, just before it ends."""
    world = load_world("park")
    simulation, visitor, events, stroke = Simulation(world), Visitor(world, "me"), [], []
    while not any(event.kind == "gesture" for event in events):
        visitor.observe(snapshot := simulation.snapshot(), events)
        frame = visitor.frame()
        if frame.right and frame.right.gesturing:
            stroke.append(frame)
        events = simulation.step({"me": frame})
    head, models = stroke[-1].head, prepare_models()
    eyes = [Camera(compose(head, Pose((0, y, 0))), (-1, 1, -1.08, 0.7)) for y in (0.032, -0.032)]
    renderer, view = Renderer(gl, world, models, eyes=2), Stereo(head, tuple(eyes))
    renderer.draw(snapshot, view, size)
    guides = Guides(right=stroke[-1].right, trails=snapshot.users["me"].trails)
    GuideRenderer(renderer, models, "me").draw(snapshot, view, size, guides)
    return renderer.picture()


if __name__ == "__main__":
    window, gl = open_window()
    both_eyes(gl).save(DOCS / "vr.jpg", quality=88)
    walk = ["--seconds", "12", "--screenshot", DOCS / "park.jpg"]
    subprocess.run([sys.executable, "-m", "passerby", *walk], check=True)
