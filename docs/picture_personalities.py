"""Makes the filmstrip of the shipped personalities: uv run docs/picture_personalities.py"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from passerby.ui.text import font
from worlds import Hand, InputFrame, Pose, Simulation, load_world
from worlds.loading.loader import find_world

CAST = {
    "neutral": "kofi",
    "friendly": "ada",
    "shy": "mei",
    "rude": "hugo",
    "busy": "omar",
    "curious": "priya",
    "playful": "felix",
    "guide": "rosa",
}
MOMENTS, WAVES = (2.0, 4.6, 6.4, 8.2, 10.0), (2.4, 3.4)
SIZE, MARGIN, HEAD, FOOT = (300, 230), 96, 30, 26
EYES = np.array([-11.5, -0.4, 1.6])
INK, PAPER = (40, 40, 44), (250, 248, 243)


def world_with(personality):
    person = (
        f'[[npc]]\nname = "ada"\ncharacter = "{CAST[personality]}"\npersonality = "{personality}"\n'
        "at = [-7.2, 0.1]\nfacing = 187\ngoal = [-21, 1.5]"
    )
    with TemporaryDirectory() as folder:
        text = find_world("park").read_text(encoding="utf-8")
        (file := Path(folder) / "park.toml").write_text(f"{text}\n{person}", encoding="utf-8")
        return load_world(file, count=0)


def encounter(world):
    """The user holds their eye throughout, and waves once."""
    simulation = Simulation(world)
    for moment in MOMENTS:
        while simulation.time < moment:
            head, t = (
                Pose.looking(EYES, simulation.npc("ada").position + (0, 0, 1.4)),
                simulation.time,
            )
            offset = np.array([0.45, -0.25 + 0.12 * math.sin(15 * t), -0.2])
            hand = Hand(Pose(EYES + offset @ head.axes), WAVES[0] < t < WAVES[1])
            simulation.step({"me": InputFrame(head, right=hand if hand.gesturing else None)})
        yield simulation.snapshot()


def filmstrip(gl):
    width, height = SIZE[0] + 4, SIZE[1] + FOOT
    sheet = Image.new("RGB", (MARGIN + width * len(MOMENTS), HEAD + height * len(CAST)), PAPER)
    pen, renderer = ImageDraw.Draw(sheet), Renderer(gl, world_with("neutral"), prepare_meshes())
    for column, moment in enumerate(MOMENTS):
        title = f"{moment:g} s" + (", looked at", ", waved at", "", "", "")[column]
        pen.text((MARGIN + width * (column + 0.5), HEAD / 2), title, INK, font(15), "mm")
    for row, personality in enumerate(CAST):
        top = HEAD + height * row
        pen.text((10, top + SIZE[1] / 2), personality, INK, font(17), "lm")
        for column, snapshot in enumerate(encounter(world_with(personality))):
            apart = math.dist(snapshot.positions[0, :2], EYES[:2])
            aim = snapshot.positions[0] + (0, 0, max(1.6 - 0.17 * apart, 1.0))
            renderer.draw(
                snapshot,
                Camera.for_screen(Pose.looking(EYES, aim), SIZE, max(30, 60 - 12 * apart)),
                SIZE,
            )
            sheet.paste(renderer.picture(), (MARGIN + width * column, top))
            words = "".join(f"“{line}”" for line in snapshot.captions.values())
            middle = MARGIN + width * (column + 0.5), top + SIZE[1] + FOOT / 2 - 2
            pen.text(middle, words, INK, font(14), "mm")
    return sheet


if __name__ == "__main__":
    window, gl = open_window()
    filmstrip(gl).save(Path(__file__).with_name("personalities.jpg"), quality=68)
