"""The things that a world can place, and the room that each takes up."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import shapely

PropKind: TypeAlias = Literal[
    "tree", "birch", "pine", "blossom", "bush", "flowers", "bench", "lamp", "fountain"
]


class Size(NamedTuple):
    depth: float
    """Metres from front to back, where it meets the ground."""
    width: float | None
    """None for a round thing."""
    height: float
    """Metres up to which it hides what is behind."""
    spread: float
    """Metres from its centre that scattering keeps free of other props."""


SIZES: dict[PropKind, Size] = {
    "tree": Size(0.55, None, 5.0, 2.2),
    "birch": Size(0.35, None, 5.0, 1.5),
    "pine": Size(0.5, None, 6.0, 1.7),
    "blossom": Size(0.4, None, 4.0, 1.8),
    "bush": Size(1.5, None, 1.1, 0.9),
    "flowers": Size(0.9, None, 0.4, 0.5),
    "bench": Size(0.62, 1.8, 0.9, 1.1),
    "lamp": Size(0.22, None, 0.9, 0.4),
    "fountain": Size(5.0, None, 0.6, 2.8),
}


@dataclass(frozen=True)
class Prop:
    kind: PropKind
    position: tuple[float, float]
    heading: float
    scale: float


@dataclass(frozen=True)
class Obstacle:
    area: shapely.Geometry
    height: float
    name: str | None = None
    """One that has a name can be moved and removed in mid-run."""


def footprint(prop: Prop) -> Obstacle:
    size = SIZES[prop.kind]
    half_depth = prop.scale * size.depth / 2
    if size.width is None:
        shape = shapely.Point(0, 0).buffer(half_depth, quad_segs=4 if half_depth > 1 else 2)
    else:
        half_width = prop.scale * size.width / 2
        shape = shapely.box(-half_depth, -half_width, half_depth, half_width)
    cos, sin = math.cos(prop.heading), math.sin(prop.heading)
    area = shapely.transform(
        shape, lambda points: points @ [[cos, sin], [-sin, cos]] + prop.position
    )
    return Obstacle(area, prop.scale * size.height)
