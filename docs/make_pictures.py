"""Makes the pictures in these docs with the product itself: uv run docs/make_pictures.py"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from passerby.app.menu.solo_menu import SoloMenu
from passerby.app.state import SoloState
from passerby.devices.vr.poses import compose
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.overlay.vr_overlay import VrOverlay, VrOverlayRenderer
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.locomotion import Walker
from passerby.runner.performance import upright_hand
from passerby.runner.visitor import Visitor
from passerby.runner.world_choice import WorldChoice
from passerby.settings import SavedSettings
from passerby.ui.camera import Camera, Stereo
from worlds import Hand, InputFrame, Pose, Simulation, load_world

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
    head, meshes = stroke[-1].head, prepare_meshes()
    eyes = [Camera(compose(head, Pose((0, y, 0))), (-1, 1, -1.08, 0.7)) for y in (0.032, -0.032)]
    renderer, view = Renderer(gl, world, meshes, eyes=2), Stereo(head, tuple(eyes))
    renderer.draw(snapshot, view, size)
    overlay = VrOverlay(right=stroke[-1].right, trails=snapshot.users["me"].trails)
    VrOverlayRenderer(renderer, meshes, "me").draw(snapshot, view, size, overlay)
    return renderer.picture()


def recorder(gl, size=(1100, 680)):
    """Three generated takes of a heart, and a fourth that went wrong."""
    park, rng = WorldChoice("park"), np.random.default_rng(1)
    world = park.load()
    menu, head = SoloMenu(SoloState(SavedSettings(None), park, world)), Walker(world).head
    menu.record("heart")
    for share in (1, 1, 0.45, 1):
        t = np.linspace(0, share * 2 * np.pi, 130)
        up = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
        heart = np.column_stack([0 * t, -16 * np.sin(t) ** 3, up]) / 90
        heart = heart @ (np.eye(3) + rng.normal(0, 0.08, (3, 3))) @ head.axes + head.position
        hands = [*(Hand(upright_hand(point, head.heading, "right"), True) for point in heart), None]
        menu.recorder.watch([InputFrame(head, right=hand) for hand in hands])
    menu.recorder.watch([InputFrame(head)] * 105)
    renderer, camera = Renderer(gl, world, prepare_meshes()), Camera.for_screen(head, size)
    renderer.draw(snapshot := Simulation(world).snapshot(), camera, size)
    overlays = HudContent(menu=menu.form.layers(None), figure=menu.recorder.figure())
    Hud(renderer, world, "me").draw(snapshot, camera, size, overlays)
    return renderer.picture()


def passerby(*arguments):
    subprocess.run([sys.executable, "-m", "passerby", *arguments], check=True)


if __name__ == "__main__":
    home, (window, gl) = TemporaryDirectory(), open_window()
    os.environ["PASSERBY_HOME"] = home.name
    recorder(gl).save(DOCS / "recorder.jpg", quality=90)
    both_eyes(gl).save(DOCS / "vr.jpg", quality=88)
    passerby("gestures", "list", "--picture", DOCS / "gestures.png", "--overwrite")
