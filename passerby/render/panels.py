"""Draws panels. The GPU fills in their shapes, so they stay sharp and are cheap to change."""

from weakref import WeakKeyDictionary

import numpy as np

from npc.arrays import Floats
from passerby.panels.placement import InWorld, OnScreen
from passerby.panels.shapes import Kind, Panel
from passerby.render.atlas import Atlas, AtlasFull
from passerby.render.batches import Batch, Records, quad
from passerby.render.programs import TEXTURE_UNITS, Programs

SHAPE = np.dtype(
    [("kind", "f4"), ("box", "f4", 4), ("ink", "f4", 4), ("amount", "f4"), ("texels", "f4", 4)]
)


class Panels:
    def __init__(self, programs: Programs, origin: Floats) -> None:
        self._program, self._origin = programs.load("panel", "panel"), origin
        self._batch, self._atlas = Batch(programs.gl, quad(), SHAPE), Atlas(programs.gl)
        self._records: WeakKeyDictionary[Panel, Records] = WeakKeyDictionary()

    def draw(self, panel: Panel, place: OnScreen | InWorld, opacity: float = 1.0) -> None:
        records = self.prepare(panel)
        if isinstance(place, OnScreen):
            left, top, scale = place
            placement = np.array([[left, top, 0], [scale, 0, 0], [0, scale, 0]])
        else:
            placement = place.corner_and_axes(panel)
            placement[0] -= self._origin
        self._program["placement"].write(placement.astype("f4"))
        self._program["on_screen"].value = isinstance(place, OnScreen)
        self._program["opacity"].value = opacity
        self._atlas.texture.use(TEXTURE_UNITS["lettering"])
        self._batch.draw(self._program, records)

    def prepare(self, panel: Panel) -> Records:
        """Paint whatever of its text is new. That takes about half a millisecond a line."""
        if panel not in self._records:
            try:
                self._records[panel] = self._describe(panel)
            except AtlasFull:
                self._atlas.empty()
                self._records = WeakKeyDictionary({panel: self._describe(panel)})
        return self._records[panel]

    def _describe(self, panel: Panel) -> Records:
        records = [
            (kind, box, ink, amount, self._atlas.find(text, bold) if text else (0, 0, 0, 0))
            for kind, box, ink, amount, text, bold in panel.shapes
            if text or kind != Kind.TEXT
        ]
        return np.array(records, SHAPE)
