"""Lines in the world, a fixed number of pixels wide: gesture trails, the navmesh, routes."""

import numpy as np

from passerby.render.gl.batches import Batch, quad
from passerby.render.gl.programs import Programs
from passerby_base.arrays import Floats

TRAIL_SECONDS = 0.6
"""The time for which a finished stroke lingers."""
Colour = tuple[float, float, float, float]
SEGMENT = np.dtype([("start", "f4", 3), ("end", "f4", 3), ("colour", "f4", 4), ("width", "f4")])


class LineRenderer:
    def __init__(self, programs: Programs, origin: Floats) -> None:
        self._program = programs.load("lines", "lines")
        self._origin = origin
        self._batch = Batch(programs.gl, quad(), SEGMENT)

    def draw(
        self, starts: Floats, ends: Floats, colour: Colour | Floats, width: float | Floats
    ) -> None:
        segments = np.empty(len(starts), SEGMENT)
        segments["start"], segments["end"] = starts - self._origin, ends - self._origin
        segments["colour"], segments["width"] = colour, width
        self._batch.draw(self._program, segments)

    def draw_trail(self, trail: Floats, age: float, width: float) -> None:
        """Draw a stroke in gold, with a dark edge that shows against the sky."""
        if (strength := min(1 - age / TRAIL_SECONDS, 1.0)) > 0:
            self.draw(trail[:-1], trail[1:], (0.35, 0.2, 0.05, 0.5 * strength**2), 1.45 * width)
            self.draw(trail[:-1], trail[1:], (1.0, 0.82, 0.38, strength**2), width)
