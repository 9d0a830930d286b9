"""Makes the picture of the Editor and of one's own body: uv run docs/picture_appearance.py"""

from pathlib import Path

from PIL import Image

from passerby.app.menu.avatar_editor import AvatarEditor, mirror_room
from passerby.app.snapshot_source import LocalWorld
from passerby.app.state import AppState
from passerby.avatar.appearance import Appearance
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.render.gl.context import open_window
from passerby.render.overlay.hud import Hud, HudContent
from passerby.render.renderer import Renderer
from passerby.render.warm_up import prepare_meshes
from passerby.runner.locomotion import Walker
from passerby.settings import SavedSettings
from passerby.ui.camera import Camera
from worlds import TICK, Hand, InputFrame, Pose

WIDE, NARROW = (1280, 720), (560, 720)
WORN = Appearance(
    curves=0.9, hair="bob", top="jacket", skin_colour="#8f5c3c", top_colour="#e0a83e", legs=0.6
)

if __name__ == "__main__":
    (window, gl), world = open_window(), mirror_room()
    editor = AvatarEditor(AppState(SavedSettings(None)), "Ann")
    renderer = Renderer(gl, world, prepare_meshes())
    body = editor.state.avatar
    source = LocalWorld(RecordedSimulation(world))
    walker = Walker(world)
    body.wear(WORN)
    body.enter(world, source, renderer)
    sheet = Image.new("RGB", (WIDE[0] + NARROW[0] + 8, WIDE[1]), "white")

    def draw(frame: InputFrame, camera: Camera, size: tuple[int, int]) -> None:
        body.restart()
        for _ in range(90):
            body.update(frame, 0.0, TICK)
        renderer.draw(source.latest, camera, size, avatars=body.avatars)

    camera = editor.camera(walker.head, WIDE)
    draw(InputFrame(walker.head), camera, WIDE)
    panel = HudContent(menu=editor.form.layers(None), menu_across=editor.across)
    Hud(renderer, world, "").draw(source.latest, camera, WIDE, panel)
    sheet.paste(renderer.picture())

    head = Pose.facing(walker.eyes, walker.heading, -1.0)
    left, right = (
        Hand(Pose.facing(walker.hand_at(side, -0.4, 0.27).position, walker.heading + side, 0.3))
        for side in (-0.19, 0.19)
    )
    draw(InputFrame(head, left=left, right=right), Camera.for_screen(head, NARROW, 105), NARROW)
    sheet.paste(renderer.picture(), (WIDE[0] + 8, 0))
    sheet.save(Path(__file__).with_name("appearance.jpg"), quality=82)
