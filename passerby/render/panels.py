"""Pictures laid over the view: cards, labels and the dwell ring."""

from collections.abc import Callable, Hashable

import moderngl
import numpy as np
from PIL import Image

from passerby.render.batches import Batch, quad
from passerby.render.programs import TEXTURE_UNITS, load_program

PANEL = np.dtype([("box", "f4", 4), ("amount", "f4")])
KEPT = 64
"""How many painted panels stay on the GPU."""


class Panels:
    """Places are in pixels from the top left."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._batch = gl, Batch(gl, quad(), PANEL)
        self._picture = load_program(gl, "panel", "panel")
        self._ring = load_program(gl, "panel", "ring")
        self._textures: dict[Hashable, moderngl.Texture] = {}

    def texture(self, paint: Callable[..., Image.Image], *content: Hashable) -> moderngl.Texture:
        """What `paint(*content)` returns, painted only the first time."""
        texture = self._textures.pop((paint, content), None)
        if texture is None:
            image = paint(*content).convert("RGBa")
            texture = self._gl.texture(image.size, 4, image.tobytes())
            texture.repeat_x = texture.repeat_y = False
        self._textures[paint, content] = texture
        if len(self._textures) > KEPT:
            self._textures.pop(next(iter(self._textures))).release()
        return texture

    def draw(self, texture: moderngl.Texture, left: float, top: float, opacity: float = 1) -> None:
        texture.use(TEXTURE_UNITS["picture"])
        box = (round(left), round(top), *texture.size)
        self._batch.draw(self._picture, np.array([(box, opacity)], PANEL))

    def draw_ring(self, x: float, y: float, radius: float, filled: float) -> None:
        box = (x - radius, y - radius, 2 * radius, 2 * radius)
        self._batch.draw(self._ring, np.array([(box, filled)], PANEL))
