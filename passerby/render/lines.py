"""Lines in the world, a fixed number of pixels wide: gesture trails, the navmesh, routes."""

import moderngl
import numpy as np

from npc.arrays import Floats
from passerby.render.batches import Batch, quad
from passerby.render.programs import load_program

Colour = tuple[float, float, float, float]
SEGMENT = np.dtype([("start", "f4", 3), ("end", "f4", 3), ("colour", "f4", 4), ("width", "f4")])


class Lines:
    def __init__(self, gl: moderngl.Context, origin: Floats) -> None:
        self._program, self._origin = load_program(gl, "lines", "lines"), origin
        self._batch = Batch(gl, quad(), SEGMENT)

    def draw(self, starts: Floats, ends: Floats, colour: Colour, width: float) -> None:
        segments = np.empty(len(starts), SEGMENT)
        segments["start"], segments["end"] = starts - self._origin, ends - self._origin
        segments["colour"], segments["width"] = colour, width
        self._batch.draw(self._program, segments)
