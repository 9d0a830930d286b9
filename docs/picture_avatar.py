"""Draws the solved body from generated targets: uv run docs/picture_avatar.py"""

import math
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from passerby.avatar.appearance import Appearance
from passerby.avatar.ik.solver import Solver
from passerby.avatar.posed_avatar import PosedAvatar
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from passerby.ui.text import font
from worlds import TICK, Hand, Pose, Simulation, load_world

FLOOR = '[ground]\narea = "POLYGON ((-99 -99, 99 -99, 99 99, -99 99, -99 -99))"\nwall_height = 0'
SIZE, FOOT = (200, 330), 26
REST = ((0, 0, 1.62), 0, 0, (0.0, 0.25, 0.8), -1.2, (0.0, -0.25, 0.8), -1.2)
ENDS = {
    "standing": REST,
    "looking round": ((0, 0, 1.62), -1.0, 0.1, *REST[3:]),
    "waving": ((0, 0, 1.62), 0, 0, *REST[3:5], (0.2, -0.42, 1.65), 1.3),
    "reaching across": ((0.05, 0.05, 1.61), 0.4, 0, *REST[3:5], (0.45, 0.22, 1.35), 0.0),
    "leaning": ((0, 0.2, 1.58), 0, 0, (0.1, 0.45, 0.9), -1.0, (0, -0.15, 0.9), -1.2),
    "crouching": ((0.1, 0, 1.05), 0, -0.2, (0.4, 0.2, 0.75), 0.0, (0.4, -0.2, 0.75), 0.0),
    "picking up": ((0.3, 0, 0.9), 0, -0.9, (0.2, 0.25, 0.5), -0.8, (0.4, -0.1, 0.2), -1.2),
}
"""The eyes with their heading and pitch, and each hand with its pitch."""


def toward(end, share):
    eyes, heading, pitch, left, dip, right, rise = (
        np.add(a, share * np.subtract(b, a)) for a, b in zip(REST, end, strict=True)
    )
    hands = Hand(Pose.facing(left, 0, dip)), Hand(Pose.facing(right, 0, rise))
    return Targets(head=Pose.facing(eyes, heading, pitch), left=hands[0], right=hands[1])


def generated():
    build = Proportions.of(1.62)
    acts = {name: [toward(end, min(k / 70, 1)) for k in range(130)] for name, end in ENDS.items()}
    acts["walking, no hands"] = [
        Targets(head=Pose.facing((1.2 * k * TICK, 0, 1.6), 0)) for k in range(208)
    ]
    kick, hips = Pose.facing((0.45, -0.12, 0.45), 0, 0.7), Pose.facing((-0.08, 0, 0.93), 0)
    acts["with trackers"] = [replace(acts["standing"][0], hips=hips, right_foot=kick)] * 30
    for name, frames in acts.items():
        solver = Solver(build)
        yield name, build, [solver.solve(targets, TICK) for targets in frames][-1]


def strip(gl, moments):
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "floor.toml").write_text(FLOOR)
        world = load_world(file)
    renderer, empty = Renderer(gl, world, prepare_meshes()), Simulation(world).snapshot()
    sheet = Image.new("RGB", (SIZE[0] * len(moments), SIZE[1] + FOOT), (250, 248, 243))
    for k, (name, build, pose) in enumerate(moments):
        middle = np.append(pose.root[:2], 0.95)
        way = Pose(pose.root, pose.rotations[0]).heading - 0.7
        eyes = middle + (4 * math.cos(way), 4 * math.sin(way), 0.5)
        camera = Camera.for_screen(Pose.looking(eyes, middle), SIZE, 32)
        renderer.draw(empty, camera, SIZE, avatars=[PosedAvatar(Appearance(), build, pose)])
        sheet.paste(renderer.picture(), (SIZE[0] * k, 0))
        ImageDraw.Draw(sheet).text(
            (SIZE[0] * (k + 0.5), SIZE[1] + FOOT / 2), name, "#28282c", font(15), "mm"
        )
    return sheet


if __name__ == "__main__":
    window, gl = open_window()
    strip(gl, list(generated())).save(Path(__file__).with_name("avatar.jpg"), quality=85)
