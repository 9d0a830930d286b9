"""What the first stage hands the second: where the tracked parts of a body are, in world space."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from worlds import Hand, Pose


@dataclass(frozen=True, kw_only=True)
class Targets:
    head: Pose
    """Between the eyes."""
    left: Hand | None = None
    right: Hand | None = None
    """One that is None or not tracked relaxes."""
    hips: Pose | None = None
    """The pelvis's joint. Unrotated, it is upright and faces +x."""
    left_foot: Pose | None = None
    right_foot: Pose | None = None
    """The ankle's joint. Unrotated, the sole is flat and the toes point along +x."""
    bones: Mapping[str, Pose] = field(default_factory=dict)
    """Any others that a suit tracks, by name. Unrotated, each is as the skeleton rests."""
    floor: float = 0.0
    """The height of the ground underfoot."""
    facing: float | None = None
    """The body's heading, where a device knows it and no tracker shows it."""
    jumped: bool = False
    """The user has teleported or snap-turned, so the body starts afresh where they now are."""
