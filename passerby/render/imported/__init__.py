"""Draws the characters and models that a world brings with it."""

from npc.arrays import Floats
from passerby.render.camera import View
from passerby.render.imported.painter import Painter, Pass
from passerby.render.imported.placements import place_models
from passerby.render.imported.troupe import Troupe
from passerby.render.programs import Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot, World


class Imported:
    """For a world that brings nothing, it compiles nothing and does nothing."""

    def __init__(self, programs: Programs, world: World, origin: Floats, detail: float) -> None:
        painter = Painter(programs)
        self._troupes = [
            Troupe(painter, character, number, origin, detail)
            for number, character in enumerate(world.imports.characters, 1)
        ]
        self._models = place_models(painter, world, origin, detail)

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        for troupe in self._troupes:
            troupe.update(snapshot, view, shadows)
        for copies in self._models:
            copies.update(view)

    def draw_fixed_shadows(self, volumes: Floats) -> None:
        for copies in self._models:
            copies.draw_shadows(volumes)

    def draw_shadows(self) -> None:
        for troupe in self._troupes:
            troupe.draw(Pass.SHADOW)

    def draw(self) -> None:
        self._draw(Pass.SOLID)

    def draw_blended(self) -> None:
        self._draw(Pass.BLENDED)

    def _draw(self, stage: Pass) -> None:
        for troupe in self._troupes:
            troupe.draw(stage)
        for copies in self._models:
            copies.draw(stage)
