"""The heads and outfits that people are put together from."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Head:
    feminine: bool
    hair: Literal["crop", "quiff", "curls", "afro", "bob", "long", "bun", "ponytail"]
    beard: bool = False
    fullness: float = 0.0


@dataclass(frozen=True)
class Outfit:
    feminine: bool
    sleeve: float
    """Metres from the shoulder."""
    hem: float
    """The height at which the top ends."""
    cuff: float = 0.115
    """The height at which the trousers, or the skirt, end."""
    skirt: bool = False
    roll_neck: bool = False
    fullness: float = 0.0


HEADS = (
    Head(False, "quiff"),
    Head(False, "crop", beard=True, fullness=0.8),
    Head(False, "curls", fullness=0.3),
    Head(False, "crop", fullness=0.2),
    Head(True, "bob"),
    Head(True, "afro", fullness=0.4),
    Head(True, "bun", fullness=0.1),
    Head(True, "ponytail"),
    Head(True, "long", fullness=0.3),
)
OUTFITS = (
    Outfit(False, sleeve=0.455, hem=0.87, roll_neck=True),
    Outfit(False, sleeve=0.15, hem=0.87, fullness=0.9),
    Outfit(False, sleeve=0.14, hem=0.88, cuff=0.53, fullness=0.1),
    Outfit(False, sleeve=0.455, hem=0.86, fullness=0.4),
    Outfit(True, sleeve=0.13, hem=0.97, cuff=0.56, skirt=True),
    Outfit(True, sleeve=0.34, hem=0.9, cuff=0.2, fullness=0.5),
    Outfit(True, sleeve=0.455, hem=0.9, fullness=0.1),
)
