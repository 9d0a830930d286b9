"""A rigged humanoid from elsewhere, standing on our skeleton."""

from dataclasses import dataclass

import numpy as np

from npc.body.imported.model import VERTEX, Piece
from npc.body.imported.puppet import Puppet

MORPHS = ("smile", "brows", "mouth", "blink")
SKINNED = np.dtype(
    [
        *VERTEX.descr,
        ("joints", "u1", 4),
        ("weights", "f4", 4),
        *((name, "f4", 3) for name in MORPHS),  # how far each moves the vertex
    ]
)


@dataclass(frozen=True, eq=False)
class Character:
    pieces: tuple[Piece, ...]
    """In metres, on the ground at the origin and facing +x, in the pose it was modelled in."""
    puppet: Puppet
    height: float
    eye_height: float
    modelled_height: float
    """In the file's units."""
    bones: dict[str, str]
    """Its name for each of ours that it has."""
    how: str
    """What they were known by."""
    held: tuple[str, ...]
    """The things in its hands, whether or not they are shown."""
