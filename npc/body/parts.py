"""A part is one shell of a person, such as the hair or the top, with what it takes to mesh it."""

from dataclasses import dataclass
from enum import IntEnum

from npc.body.fields import Field


class Material(IntEnum):
    """The people shader knows these by number."""

    FACE = 0
    SKIN = 1
    TOP = 2
    BOTTOM = 3
    SHOES = 4
    HAIR = 5


@dataclass(frozen=True, kw_only=True)
class Part:
    field: Field
    material: Material
    low: tuple[float, float, float]
    high: tuple[float, float, float]
    """The corners of a box round it. If that lies wholly on the left, the part is mirrored."""
    spacing: float
    triangles: int
    """How many it gets at the finest level of detail."""
    bones: tuple[str, ...]
    """The bones that may move it, named without their side."""
    softness: float = 0.014
    """Metres over which one bone's hold on the skin gives way to the next's."""
    cover: Field | None = None
    """What hides some of it, so that no triangles are spent there."""
