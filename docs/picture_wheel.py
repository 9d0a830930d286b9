"""Makes the picture of the wheel of gestures: uv run docs/picture_wheel.py"""

from pathlib import Path

from passerby.app.first_minute import GREETER, WORLD, first_minute_changes
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.locomotion import Walker
from passerby.runner.performance import performable
from passerby.ui.camera import Camera
from passerby.ui.wheel import Wheel
from worlds import TICK, InputFrame, Pose, Simulation
from worlds.loading.loader import find_world, load_changed

SIZE = (1280, 720)

if __name__ == "__main__":
    window, gl = open_window()
    world = load_changed(find_world(WORLD), first_minute_changes(WORLD), scripts=False)
    simulation = Simulation(world)
    for _ in range(round(4.6 / TICK)):
        head = Pose.looking(
            Walker(world).eyes, simulation.npc(GREETER["name"]).position + (0, 0, 1.3)
        )
        simulation.step({"me": InputFrame(head)})
    wheel = Wheel(performable(world.gestures.templates).values())
    wheel.move(150, 110)
    renderer = Renderer(gl, world, prepare_meshes())
    camera = Camera.for_screen(head, SIZE)
    renderer.draw(snapshot := simulation.snapshot(), camera, SIZE)
    content = HudContent(menu=wheel.layers(), figure=wheel.figure())
    Hud(renderer, world, "me").draw(snapshot, camera, SIZE, content)
    renderer.picture().save(Path(__file__).with_name("wheel.jpg"), quality=88)
