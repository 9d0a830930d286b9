"""A rigged humanoid from elsewhere, standing on our skeleton."""

from dataclasses import dataclass

import numpy as np

from worlds.assets.model import VERTEX, Submesh
from worlds.assets.retargeting.retargeter import Retargeter

MORPHS = ("smile", "brows", "mouth", "blink")
SKINNED = np.dtype(
    [*VERTEX.descr, ("joints", "u1", 4), ("weights", "f4", 4), *((key, "f4", 3) for key in MORPHS)]
)
"""A character's vertex. Each morph's field says how far that moves it."""


@dataclass(frozen=True, eq=False)
class Character:
    """An imported person's meshes, and what poses them."""

    submeshes: tuple[Submesh, ...]
    """Its meshes: in metres, at the origin and facing +x, in the pose that it was modelled in."""
    retargeter: Retargeter
    height: float
    eye_height: float
    modelled_height: float
    """Its height in the file's units."""
    bones: dict[str, str]
    """Its own name for each of our bones that it has."""
    how: str
    """What its bones were matched by, such as "their names"."""
    held: tuple[str, ...]
    """The things in its hands, whether or not they are shown."""
