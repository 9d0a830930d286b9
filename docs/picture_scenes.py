"""Makes the picture of the example scenes: uv run docs/picture_scenes.py"""

from pathlib import Path

from PIL import Image

from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.rehearsal.acting import Acting
from passerby.authoring.rehearsal.names import WorldNames
from passerby.authoring.rehearsal.script import parse_step
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.options import USER
from passerby.ui.camera import Camera
from worlds import load_world

SCENES = Path(__file__).parents[1] / "examples/scenes"
WIDE, SMALL = (1280, 640), (640, 400)
SHOTS = {
    "seller": ((0, 0), WIDE, ("look at Rosa", "wait 3.2")),
    "friends": ((0, 640), SMALL, ("go to 8, 5.2", "wait 11.5")),
    "guard": ((640, 640), SMALL, ("go to 8.3, 8.4", "gesture salute at Osric", "wait 1.2")),
    "child": ((0, 1040), SMALL, ("look at Pip", "go to 9, 5.5", "look at Pip")),
    "pickpocket": ((640, 1040), SMALL, ("arrive at 9, 5", "wait 7.5")),
}
"""Where each goes in the picture, its size, and what the visitor does until then."""

if __name__ == "__main__":
    window, gl = open_window()
    meshes = prepare_meshes()
    sheet = Image.new("RGB", (1280, 1440))
    for name, (corner, size, steps) in SHOTS.items():
        world = load_world(SCENES / f"{name}.toml")
        run = NarratedRun(world, 0, print, is_scene=True)
        for step in steps:
            for frame in Acting(run).do(parse_step(step, WorldNames(world))):
                run.step(frame)
        snapshot = run.view.simulation.snapshot()
        drawn = (1280, 1280 * size[1] // size[0])
        renderer = Renderer(gl, world, meshes)
        camera = Camera.for_screen(snapshot.users[USER].frame.head, drawn)
        renderer.draw(snapshot, camera, drawn)
        Hud(renderer, world, USER).draw(snapshot, camera, drawn, HudContent())
        sheet.paste(renderer.picture().resize(size, Image.Resampling.LANCZOS), corner)
    sheet.save(Path(__file__).with_name("scenes.jpg"), quality=86)
