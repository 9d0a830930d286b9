"""What a hand meets of a prop, where that is not its footprint up to the height in `SIZES`."""

from typing import NamedTuple

from worlds.files.world_file import PropKind
from worlds.model.props import SIZES


class Collider(NamedTuple):
    """An upright box or cylinder. Metres, from the ground under the prop's middle."""

    round: bool
    ahead: float
    left: float
    depth: float
    width: float
    low: float
    high: float


def _box(depth: float, width: float, low: float, high: float, ahead: float = 0.0) -> Collider:
    return Collider(False, ahead, 0.0, depth, width, low, high)


def _post(width: float, low: float, high: float, left: float = 0.0) -> Collider:
    return Collider(True, 0.0, left, width, width, low, high)


COLLIDERS: dict[PropKind, tuple[Collider, ...]] = {
    "table": (_box(0.9, 1.8, 0.71, 0.75), _post(0.28, 0.75, 0.84)),
    "chair": (_box(0.44, 0.44, 0.425, 0.475), _box(0.05, 0.42, 0.6, 0.85, -0.21)),
    "sofa": (_box(0.9, 2.1, 0, 0.48), _box(0.3, 2.1, 0.48, 0.85, -0.3)),
    "bench": (_box(0.5, 1.8, 0.43, 0.47, 0.03), _box(0.07, 1.8, 0.52, 0.88, -0.25)),
    "cafe": (_post(0.64, 0.7, 0.74), _post(0.05, 0, 2.85)),
    "stall": (_box(1.6, 2.8, 0, 1.0),),
    "kiosk": (_box(3.0, 4.4, 0, 1.05), _box(0.7, 4.2, 1.05, 3.0)),
    "lamp": (_post(0.16, 0, 0.85), _post(0.08, 0.85, 3.0)),
    "clock": (_post(0.46, 0, 1.15), _post(0.2, 1.15, 3.7)),
    "railing": (_box(0.09, 2.0, 0, 1.04),),
    "bunting": (_post(0.1, 0, 4.7, -6), _post(0.1, 0, 4.7, 6)),
    "sign": (_post(0.09, 0, 3.5, -1.8), _post(0.09, 0, 3.5, 1.8)),
    "pond": (),
}


def colliders_of(kind: PropKind) -> tuple[Collider, ...] | None:
    """A prop's colliders, or None if its footprint is neither a box nor a disc."""
    if kind in COLLIDERS:
        return COLLIDERS[kind]
    shape, depth, width, height, _ = SIZES[kind]
    if shape == "box":
        return (_box(depth, width, 0.0, height),)
    if shape == "round" and depth == width:
        return (_post(width, 0.0, height),)
    return () if shape == "none" else None
