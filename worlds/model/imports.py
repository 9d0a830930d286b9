"""The characters, clips and models that a world brings with it."""

from dataclasses import dataclass
from typing import NamedTuple

from npc.body.imported_clip import ImportedClip
from worlds.assets.character import Character
from worlds.assets.model import Model
from worlds.model.props import Obstacle

GENERATED = "generated"
"""What `[crowd] characters` calls our own people."""


class Placement(NamedTuple):
    """Where one [[model]] table puts its model."""

    model: Model
    """With z up, in the file's units. Placements of one file share it."""
    position: tuple[float, float]
    turn: float
    """Radians anticlockwise."""
    scale: float
    lift: float
    """Metres above the ground at its position."""


@dataclass(frozen=True, eq=False)
class Imports:
    """What a world's [[character]], [[clip]] and [[model]] tables were read into."""

    clips: tuple[ImportedClip, ...] = ()
    names: tuple[str, ...] = ()
    """The characters' names. `looks["character"]` counts from 1, and is 0 for a generated one."""
    characters: tuple[Character, ...] = ()
    shares: tuple[float, ...] = (1.0,)
    """Each one's share of the crowd: generated people first, then each character."""
    placements: tuple[Placement, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    """Where models stand in the way. They are not drawn as blocks."""
    ground: Model | None = None
    """The ground's scene in world space, if its file gives it colours."""
    warnings: tuple[str, ...] = ()
    """What was left out of the files, and which keys could not apply to them."""
