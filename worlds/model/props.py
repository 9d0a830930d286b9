"""The things that a world can place, and the room that each takes up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import shapely

from worlds.files.world_file import PropKind

TREES: tuple[PropKind, ...] = ("tree", "birch", "pine", "blossom", "maple")
KINDS_WITH_TEXT: tuple[PropKind, ...] = ("sign", "kiosk", "door")
"""The kinds that have a place for a text."""
KIOSK_SHELVES = 0.7
"""Metres across the shelves that run down a kiosk's middle."""


class Size(NamedTuple):
    """The room that a kind of prop takes up, at a scale of 1."""

    shape: Literal["round", "box", "posts", "none"]
    """Where it meets the ground. People walk between two posts, and nothing stops at "none"."""
    depth: float
    """Metres from front to back."""
    width: float
    height: float
    """Metres up to which it hides what is behind."""
    spread: float
    """Metres from its centre that scattering keeps free of other props."""


SIZES: dict[PropKind, Size] = {
    "tree": Size("round", 0.55, 0.55, 5.0, 2.2),
    "birch": Size("round", 0.35, 0.35, 5.0, 1.5),
    "pine": Size("round", 0.5, 0.5, 6.0, 1.7),
    "blossom": Size("round", 0.4, 0.4, 4.0, 1.8),
    "maple": Size("round", 0.4, 0.4, 4.0, 1.9),
    "bush": Size("round", 1.5, 1.5, 1.1, 0.9),
    "flowers": Size("round", 0.9, 0.9, 0.4, 0.5),
    "rock": Size("round", 1.3, 1.7, 0.7, 0.9),
    "pond": Size("round", 5.8, 8.8, 0.1, 4.4),
    "bench": Size("box", 0.62, 1.8, 0.9, 1.1),
    "lamp": Size("round", 0.22, 0.22, 0.9, 0.4),
    "fountain": Size("round", 5.0, 5.0, 0.6, 2.8),
    "planter": Size("round", 0.8, 0.8, 1.3, 0.6),
    "bin": Size("round", 0.5, 0.5, 0.95, 0.4),
    "bollard": Size("round", 0.2, 0.2, 0.9, 0.3),
    "railing": Size("box", 0.1, 2.0, 0.2, 1.0),
    "stall": Size("box", 1.6, 2.8, 1.1, 1.9),
    "cafe": Size("round", 1.8, 1.8, 0.8, 1.5),
    "bunting": Size("posts", 0.16, 12.0, 0.9, 6.0),
    "tower": Size("box", 6.4, 6.4, 24.0, 4.6),
    "archway": Size("none", 0.4, 4.6, 0.0, 2.4),
    "gate": Size("box", 1.5, 0.3, 1.0, 0.8),
    "departures": Size("posts", 0.36, 9.0, 6.0, 4.6),
    "clock": Size("round", 0.7, 0.7, 1.2, 0.8),
    "sign": Size("posts", 0.12, 3.6, 0.9, 1.9),
    "kiosk": Size("box", 3.0, 4.4, 3.0, 2.9),
    "pillar": Size("round", 0.8, 0.8, 9.0, 0.7),
    "train": Size("box", 24.0, 3.4, 3.1, 12.0),
    "table": Size("box", 0.9, 1.8, 0.75, 1.1),
    "chair": Size("box", 0.48, 0.46, 0.85, 0.4),
    "sofa": Size("box", 0.9, 2.1, 0.85, 1.2),
    "shelf": Size("box", 0.36, 1.6, 1.9, 0.9),
    "rug": Size("none", 2.4, 3.4, 0.0, 2.0),
    "door": Size("none", 0.2, 2.2, 0.0, 1.2),
    "window": Size("none", 0.2, 2.0, 0.0, 1.1),
    "picture": Size("none", 0.1, 1.3, 0.0, 0.7),
    "mirror": Size("none", 0.1, 1.52, 0.0, 0.8),
}


@dataclass(frozen=True)
class Prop:
    kind: PropKind
    position: tuple[float, float]
    heading: float
    scale: float
    text: str = ""


@dataclass(frozen=True)
class Obstacle:
    """An upright prism that nobody walks through."""

    area: shapely.Geometry
    height: float
    name: str | None = None
    """One that has a name can be moved and removed in mid-run."""
    kind: Literal["block", "building", "water", "glass"] = "block"
    """Glass stops hands up to its height, and hides nothing."""


def footprints(props: Iterable[Prop]) -> list[Obstacle]:
    """An obstacle for each of the props that stands in the way."""
    return [_footprint(prop) for prop in props if SIZES[prop.kind].shape != "none"]


def sight_blocks(props: Iterable[Prop]) -> list[Obstacle]:
    """What of the props hides things. A kiosk's seller is seen over its counter."""
    blocks = []
    for prop in props:
        if prop.kind == "kiosk":
            x, y = prop.scale * KIOSK_SHELVES / 2, prop.scale * SIZES["kiosk"].width / 2
            shelves = placed_area(shapely.box(-x, -y, x, y), prop.heading, prop.position)
            whole = _footprint(prop)
            blocks += [Obstacle(whole.area, prop.scale), Obstacle(shelves, whole.height)]
        else:
            blocks += footprints([prop])
    return blocks


@lru_cache(4096)
def _footprint(prop: Prop) -> Obstacle:
    """A prop's obstacle. It is cached: loading, every simulation and every device ask for it."""
    size = SIZES[prop.kind]
    x, y = prop.scale * size.depth / 2, prop.scale * size.width / 2
    if size.shape == "round":
        disc = shapely.Point(0, 0).buffer(1.0, quad_segs=4 if x > 1 else 2)
        shape = shapely.transform(disc, lambda points: points * (x, y))
    elif size.shape == "posts":
        shape = shapely.multipolygons([shapely.box(-x, at - x, x, at + x) for at in (-y, y)])
    else:
        shape = shapely.box(-x, -y, x, y)
    return Obstacle(placed_area(shape, prop.heading, prop.position), prop.scale * size.height)


def placed_area(area: shapely.Geometry, angle: float, at: tuple[float, float]) -> shapely.Geometry:
    """An area turned anticlockwise about its origin, which is then moved to `at`."""
    cos, sin = math.cos(angle), math.sin(angle)
    return shapely.transform(area, lambda points: points @ [[cos, sin], [-sin, cos]] + at)
