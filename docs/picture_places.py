"""Makes the pictures of the shipped worlds and of the props: uv run docs/picture_places.py"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from passerby.render.gl.context import open_window
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.ui.camera import Camera
from passerby.ui.text import font
from worlds import TICK, Pose, Simulation, load_world
from worlds.files.time_of_day import NAMED_HOURS
from worlds.model.props import KINDS_WITH_TEXT, SIZES

DOCS = Path(__file__).parent
VIEWS = {
    "park": ((-20.6, 5.2, 1.65), (0, 3.5, 1.9), 52),
    "plaza": ((-13, -2, 1.65), (0, 1.5, 3.3), 55),
    "station": ((-27, -2.5, 1.65), (0, 0.5, 5.0), 55),
    "lab": ((-3.6, -0.3, 1.6), (3, 0.1, 1.15), 46),
    "audience": ((-3.4, 0.2, 1.65), (3, 0, 0.9), 50),
}
"""From where, toward where, and how many degrees from the bottom of the picture to the top."""
MARKET = (4.5, -11, 1.65), (22, -1, 5.5)
SPACING = 200
"""Metres between props on their lawn, so that each is seen alone."""


def moment(world, eyes, target):
    """A snapshot once the crowd is under way, and a spot near `eyes` with nobody right in front."""
    simulation, forward = Simulation(world), Pose.looking(eyes, target).forward[:2]
    steps = (0, -0.5, 0.5, -1, 1)
    spots = [np.add(eyes, (x, y, 0)) for x in steps for y in steps]

    def room(choice):
        snapshot, spot = choice
        offsets = (snapshot.positions - spot)[:, :2]
        distances = np.hypot(*offsets.T)
        return distances[offsets @ forward > 0.55 * distances - 0.4].min(initial=3.0)

    snapshots = []
    for tick in range(round(24 / TICK)):
        simulation.step({})
        if tick * TICK > 12 and tick % 30 == 0:
            snapshots.append(simulation.snapshot())
    return max(((snapshot, spot) for spot in spots for snapshot in snapshots), key=room)


def photograph(renderer, snapshot, eyes, target, size, degrees):
    """Drawn at twice the size, for clean edges."""
    double = 2 * size[0], 2 * size[1]
    renderer.draw(snapshot, Camera.for_screen(Pose.looking(eyes, target), size, degrees), double)
    return renderer.picture().reduce(2)


def sheet(pictures, columns):
    width, height = next(iter(pictures.values())).size
    whole = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height), "white")
    pen = ImageDraw.Draw(whole)
    for k, (label, picture) in enumerate(pictures.items()):
        x, y = k % columns * width, k // columns * height
        whole.paste(picture.crop((1, 1, width - 1, height - 1)), (x + 1, y + 1))
        box = pen.textbbox((x + 12, y + height - 12), label, font(14, True), "ls")
        pen.rounded_rectangle(np.add(box, (-6, -5, 6, 5)).tolist(), 6, "#20262e")
        pen.text((x + 12, y + height - 12), label, "white", font(14, True), "ls")
    return whole


def world_picture(gl, meshes, name):
    world = load_world(name)
    eyes, target, degrees = VIEWS[name]
    renderer = Renderer(gl, world, meshes)
    return photograph(renderer, *moment(world, eyes, target), target, (1200, 675), degrees)


def times_of_day(gl, meshes):
    plaza, pictures = load_world("plaza"), {}
    snapshot, eyes = moment(plaza, *MARKET)
    for name, hour in NAMED_HOURS.items():
        renderer = Renderer(gl, replace(plaza, hour=hour), meshes)
        pictures[name] = photograph(renderer, snapshot, eyes, MARKET[1], (350, 380), 62)
    return sheet(pictures, 4)


def all_props(gl, meshes):
    lines = ["[ground]\nwall_height = 0"]
    far = SPACING * len(SIZES)
    lines.append(f'area = "POLYGON ((-150 -150, 150 -150, 150 {far}, -150 {far}, -150 -150))"')
    for k, kind in enumerate(SIZES):
        text = "Text" if kind in KINDS_WITH_TEXT else ""
        lines.append(f'[[prop]]\nkind = "{kind}"\nat = [0, {SPACING * k}]\nfacing = 250')
        lines.append(f'text = "{text}"')
    with TemporaryDirectory() as folder:
        Path(folder, "kit.toml").write_text("\n".join(lines), encoding="utf-8")
        world = load_world(Path(folder, "kit.toml"))
    renderer, snapshot, pictures = Renderer(gl, world, meshes), Simulation(world).snapshot(), {}
    for prop in world.props:
        points = meshes[prop.kind][0].vertices["position"]
        middle = (points[:, 2].min() + points[:, 2].max()) / 2
        radius = np.linalg.norm(points - (0, 0, middle), axis=1).max()
        radius += np.abs(meshes[prop.kind][0].vertices["corner"]).max() / 2
        target = np.array([*prop.position, middle])
        eyes = target + 3.9 * radius * np.array([0.1, -0.93, 0.35])
        pictures[prop.kind] = photograph(renderer, snapshot, eyes, target, (168, 180), 32)
    return sheet(pictures, 10)


if __name__ == "__main__":
    (window, gl), meshes = open_window(), prepare_meshes()
    for name in VIEWS:
        world_picture(gl, meshes, name).save(DOCS / f"world_{name}.jpg", quality=86, optimize=True)
        gl.gc()
    times_of_day(gl, meshes).save(DOCS / "times_of_day.jpg", quality=86, optimize=True)
    all_props(gl, meshes).save(DOCS / "kit.jpg", quality=84, optimize=True)
