"""Draws the characters and models that a world brings with it."""

from npc.arrays import Floats
from passerby.render.camera import View
from passerby.render.programs import Programs
from passerby.render.shadows import Shadows
from worlds import Snapshot, World


class Imported:
    def __init__(self, programs: Programs, world: World, origin: Floats, detail: float) -> None:
        pass

    def update(self, snapshot: Snapshot, view: View, shadows: Shadows) -> None:
        pass

    def draw_shadows(self) -> None:
        pass

    def draw(self) -> None:
        pass

    def draw_blended(self) -> None:
        pass
