"""Makes the pictures of the shipped worlds and of the kit: uv run docs/picture_places.py"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from passerby.app.startup import prepare_models
from passerby.panels.lettering import font
from passerby.render.camera import Camera
from passerby.render.context import open_window
from passerby.render.renderer import Renderer
from worlds import TICK, InputFrame, Pose, Simulation, load_world
from worlds.hours import NAMED
from worlds.props import LETTERED, SIZES

DOCS = Path(__file__).parent
VIEWS = {
    "park": ((-20.6, 5.2, 1.65), (0, 3.5, 1.9)),
    "plaza": ((-13, -2, 1.65), (0, 1.5, 3.0)),
    "station": ((-27, -2.5, 1.65), (0, 0.5, 5.0)),
    "lab": ((-3.6, -0.3, 1.6), (3, 0.2, 1.25)),
}
EVENING_VIEW = (2, -10.5, 1.65), (22, -1, 4.5)
SPACING = 200
"""Metres between props on the kit's lawn, so that each is seen alone."""


def moment(world, eyes, target):
    """Once the crowd is under way, and nobody is right in front of the camera."""
    simulation, head = Simulation(world), Pose.looking(eyes, target)
    looking_down = InputFrame(Pose.looking(eyes, np.add(eyes, (0.1, 0, -1))))
    best, most = None, 0.0
    for tick in range(round(20 / TICK) if world.count else 90):
        simulation.step({"me": looking_down})
        if tick % 30 == 29 and (tick * TICK > 8 or not world.count):
            snapshot = simulation.snapshot()
            offsets = (snapshot.positions - eyes)[:, :2]
            distances = np.hypot(*offsets.T)
            room = distances[offsets @ head.forward[:2] > 0.6 * distances].min(initial=5.0)
            if room > most:
                best, most = snapshot, room
    return best


def photograph(renderer, snapshot, eyes, target, size, degrees=55):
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


def world_picture(gl, models, name):
    world = load_world(name)
    snapshot = moment(world, *VIEWS[name])
    return photograph(Renderer(gl, world, models), snapshot, *VIEWS[name], (1200, 675))


def times_of_day(gl, models):
    plaza, pictures = load_world("plaza"), {}
    snapshot = moment(plaza, *EVENING_VIEW)
    for name, hour in NAMED.items():
        renderer = Renderer(gl, replace(plaza, hour=hour), models)
        pictures[name] = photograph(renderer, snapshot, *EVENING_VIEW, (350, 380), 62)
    return sheet(pictures, 4)


def kit(gl, models):
    lines = ["[ground]\nwall_height = 0"]
    far = SPACING * len(SIZES)
    lines.append(f'area = "POLYGON ((-150 -150, 150 -150, 150 {far}, -150 {far}, -150 -150))"')
    for k, kind in enumerate(SIZES):
        text = "Text" * (kind in LETTERED)
        lines.append(f'[[prop]]\nkind = "{kind}"\nat = [0, {SPACING * k}]\nfacing = 250')
        lines.append(f'text = "{text}"')
    with TemporaryDirectory() as folder:
        Path(folder, "kit.toml").write_text("\n".join(lines), encoding="utf-8")
        world = load_world(Path(folder, "kit.toml"))
    renderer, snapshot, pictures = Renderer(gl, world, models), Simulation(world).snapshot(), {}
    for prop in world.props:
        points = models[prop.kind][0].vertices["position"]
        middle = (points[:, 2].min() + points[:, 2].max()) / 2
        radius = np.linalg.norm(points - (0, 0, middle), axis=1).max()
        radius += np.abs(models[prop.kind][0].vertices["corner"]).max() / 2
        target = np.array([*prop.position, middle])
        eyes = target + 3.9 * radius * np.array([0.1, -0.93, 0.35])
        pictures[prop.kind] = photograph(renderer, snapshot, eyes, target, (168, 180), 32)
    return sheet(pictures, 9)


if __name__ == "__main__":
    (window, gl), models = open_window(), prepare_models()
    for name in VIEWS:
        world_picture(gl, models, name).save(DOCS / f"world_{name}.jpg", quality=86, optimize=True)
        gl.gc()
    times_of_day(gl, models).save(DOCS / "times_of_day.jpg", quality=86, optimize=True)
    kit(gl, models).save(DOCS / "kit.jpg", quality=84, optimize=True)
