"""Makes the picture of the overlay's trace: uv run docs/picture_trace.py"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.rehearsal.acting import Acting
from passerby.authoring.rehearsal.names import WorldNames
from passerby.authoring.rehearsal.script import parse_step
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Diagnostics, Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.options import USER
from passerby.runner.trace import read_trace
from passerby.ui.camera import Camera
from worlds import load_world

SIZE = (1280, 720)
STEPS = (
    *("go to 7, 3", "look at otto", "gesture wave", "gesture shrug"),
    *("go to otto", "gesture wave", "wait 1.5"),
)

if __name__ == "__main__":
    window, gl = open_window()
    page = Path(__file__).with_name("rehearsals.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        file = Path(folder, "gate.toml")
        file.write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0], encoding="utf-8")
        world = load_world(file)
    run = NarratedRun(world, 0, print, is_scene=True)
    simulation = run.view.simulation
    for step in STEPS:
        for frame in Acting(run).do(parse_step(step, WorldNames(world))):
            run.step(frame)
    snapshot = simulation.snapshot()
    renderer = Renderer(gl, world, prepare_meshes())
    camera = Camera.for_screen(snapshot.users[USER].frame.head, SIZE)
    renderer.draw(snapshot, camera, SIZE)
    diagnostics = Diagnostics(1 / 60, [], read_trace(simulation, snapshot, USER))
    Hud(renderer, world, USER).draw(snapshot, camera, SIZE, HudContent(diagnostics=diagnostics))
    renderer.picture().save(Path(__file__).with_name("trace.jpg"), quality=88)
