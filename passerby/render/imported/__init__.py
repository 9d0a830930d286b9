"""Draws the characters and models that a world brings with it."""

from npc.arrays import Floats
from passerby.render.camera import View
from passerby.render.imported.painter import Painter, Pass
from passerby.render.imported.placements import Placements, place_models
from passerby.render.imported.troupe import Troupe
from passerby.render.programs import Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot, World


class Imported:
    """For a world that brings nothing, it compiles nothing and does nothing."""

    def __init__(self, programs: Programs, world: World, origin: Floats, detail: float) -> None:
        painter = Painter(programs)
        self._groups: list[Placements | Troupe] = [
            Troupe(painter, character, number, origin, detail)
            for number, character in enumerate(world.imports.characters, 1)
        ]
        self._groups += place_models(painter, world, origin, detail)

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        for group in self._groups:
            group.update(snapshot, view, shadows)

    def draw_shadows(self) -> None:
        self._draw(Pass.SHADOW)

    def draw(self) -> None:
        self._draw(Pass.SOLID)

    def draw_blended(self) -> None:
        self._draw(Pass.BLENDED)

    def _draw(self, stage: Pass) -> None:
        for group in self._groups:
            group.draw(stage)
