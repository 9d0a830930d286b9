"""Taking pictures, and reading their pixels."""

from dataclasses import replace

import numpy as np

from passerby.render.overlay.hud import Hud
from passerby.render.renderer import Renderer
from passerby.ui.camera import Camera
from worlds import Pose

SIZE = (480, 360)


class Studio:
    def __init__(self, gl, meshes, world):
        self.renderer = Renderer(gl, world, meshes)
        self.hud = Hud(self.renderer, world, "me")

    def shoot(self, snapshot, camera, overlays=None):
        self.renderer.draw(snapshot, camera, SIZE)
        if overlays:
            self.hud.draw(snapshot, camera, SIZE, overlays)
        assert self.renderer.gl.error == "GL_NO_ERROR"
        return np.array(self.renderer.picture(), int)


def view(eyes, target, degrees=55):
    return Camera.for_screen(Pose.looking(eyes, target), SIZE, degrees)


def at(picture, camera, point):
    x, y = camera.on_screen(np.array(point, float), SIZE)
    return picture[int(y), int(x)]


def changed(a, b):
    return np.abs(a - b).max(axis=2) > 25


def posed(snapshot, **arrays):
    return replace(snapshot, postures=snapshot.postures._replace(**arrays))
