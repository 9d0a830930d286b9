"""A part is one shell of a person, such as the hair or the top, with what it takes to mesh it."""

from dataclasses import dataclass
from enum import IntEnum, auto

from npc.body.meshes.sdf import Field


class PartMaterial(IntEnum):
    """What a surface is made of. The people shaders know these by name."""

    FACE = auto()
    SKIN = auto()
    HAIR = auto()
    WHISKERS = auto()
    TOP = auto()
    BOTTOM = auto()
    SHOES = auto()
    ACCENT = auto()
    LEATHER = auto()
    FRAMES = auto()
    # A distant figure is one mesh for everyone, and these take after what the NPC wears.
    FOREARM = auto()
    SHIN = auto()
    SKIRTS = auto()
    CROWN = auto()
    MANE = auto()
    BRIM = auto()
    LOAD = auto()


@dataclass(frozen=True, kw_only=True)
class BodyPart:
    field: Field
    material: PartMaterial
    low: tuple[float, float, float]
    high: tuple[float, float, float]
    """The corners of a box round it. If that lies wholly on the left, the part is mirrored."""
    spacing: float
    triangles: tuple[int, ...]
    """How many it gets at each level of detail."""
    bones: tuple[str, ...]
    """The bones that may move it, named without their side."""
    smoothing: float = 0.014
    """Metres over which one bone's hold on the skin gives way to the next's."""
    drapes: bool = False
    """Whether it hangs over both thighs, as a skirt does."""
    cover: Field | None = None
    """What hides some of it, so that no triangles are spent there."""
