"""The characters, clips and models that a world brings with it."""

from dataclasses import dataclass
from pathlib import Path

from npc.body.motion import Motion
from worlds.props import Obstacle
from worlds.world_file import WorldFile


@dataclass(frozen=True, eq=False)
class Imports:
    clips: tuple[Motion, ...] = ()
    names: tuple[str, ...] = ()
    """Of the characters. `looks["character"]` counts them from 1, and is 0 for a generated one."""
    eye_heights: tuple[float, ...] = ()
    shares: tuple[float, ...] = (1.0,)
    """Of the crowd: generated people first, then each character."""
    obstacles: tuple[Obstacle, ...] = ()
    """Where models stand in the way. They are not drawn as blocks."""
    paints_ground: bool = False
    """Whether the ground's scene is among the models, and so needs no plain colours."""


def read_imports(written: WorldFile, folder: Path) -> Imports:
    return Imports()
