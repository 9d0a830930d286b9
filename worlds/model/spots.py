"""Spots: the places at which one person sits, leans, looks at something or sells."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from worlds.files.world_file import PropKind, SpotKind, Ware

XY: TypeAlias = tuple[float, float]
Seconds: TypeAlias = tuple[float, float]
"""The least and the most."""


@dataclass(frozen=True, kw_only=True)
class Spot:
    """A place for one person, who walks to `entry` with the crowd and steps on to `stand` alone."""

    kind: Literal["seat", "rail", "view", "seller"]
    entry: XY
    stand: XY
    """Where the feet go. Unlike `entry`, it may be within a prop's footprint."""
    heading: float
    height: float
    """Metres from the feet up to a seat or a rail."""
    look_at: tuple[float, float, float] | None
    wait: Seconds
    weight: float


class Fixture(NamedTuple):
    """A seat, rail, view or counter, in the frame of its prop, which faces +x."""

    kind: SpotKind
    x: float
    y: float
    """The middle of its front edge."""
    height: float
    facing: float = 0.0
    """Degrees: the side from which it is used."""
    distance: float = 1.1
    """Metres before a view at which people stand, or behind a counter's edge for its seller."""
    entry: XY | None = None
    """Where the crowd's ground ends, if the user or seller of it stands within the footprint."""
    sells: Ware = "nothing"


WAITS: dict[SpotKind, Seconds] = {
    "seat": (40.0, 140.0),
    "rail": (15.0, 50.0),
    "view": (6.0, 20.0),
    "counter": (7.0, 15.0),
}
"""Seconds for which each is used. Our choices, on the short side so that a visitor sees change."""
HEIGHTS: dict[SpotKind, tuple[float, float, float]] = {
    "seat": (0.15, 0.45, 0.8),
    "rail": (0.85, 1.0, 1.15),
    "view": (0.0, 1.5, 1000.0),
    "counter": (0.0, 1.0, 1000.0),
}
"""Metres: the least that a body can use, the usual, and the most."""


def _around(fixture: Fixture, count: int, first: float = 0.0) -> tuple[Fixture, ...]:
    """Copies of a fixture, turned evenly about the prop's middle from `first` degrees."""

    def turned(degrees: float) -> Fixture:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

        def turn(x: float, y: float) -> XY:
            return cos * x - sin * y, sin * x + cos * y

        x, y = turn(fixture.x, fixture.y)
        entry = fixture.entry and turn(*fixture.entry)
        return fixture._replace(x=x, y=y, facing=fixture.facing + degrees, entry=entry)

    return tuple(turned(first + 360 * k / count) for k in range(count))


def _abreast(fixture: Fixture, *offsets: float) -> tuple[Fixture, ...]:
    return tuple(fixture._replace(y=y) for y in offsets)


def _on_both_sides(fixtures: tuple[Fixture, ...]) -> tuple[Fixture, ...]:
    return tuple(copy for fixture in fixtures for copy in _around(fixture, 2))


FIXTURES: dict[PropKind, tuple[Fixture, ...]] = {
    "bench": _abreast(Fixture("seat", 0.27, 0.0, 0.47), -0.38, 0.38),
    "chair": (Fixture("seat", 0.23, 0.0, 0.475),),
    "sofa": _abreast(Fixture("seat", 0.44, 0.0, 0.47), -0.4, 0.4),
    "cafe": _around(Fixture("seat", -0.54, 0.0, 0.465, entry=(-0.56, 0.98)), 3, 20),
    "fountain": _around(Fixture("seat", 2.5, 0.0, 0.55), 16),
    "railing": _on_both_sides(_abreast(Fixture("rail", 0.0, 0.0, 1.04), -0.45, 0.45)),
    "stall": (
        Fixture("counter", 0.8, 0.0, 1.0, distance=1.85, sells="shopping"),
        *_abreast(Fixture("view", 0.5, 0.0, 1.0, distance=0.7), -1.15, 1.15),
    ),
    "kiosk": (
        Fixture("counter", 1.5, 0.0, 1.05, distance=0.68, entry=(0.72, 2.45), sells="cup"),
        *_abreast(Fixture("view", 0.3, 0.0, 1.7, distance=1.7), -1.5, 1.5),
    ),
    "departures": _on_both_sides(
        _abreast(Fixture("view", 0.2, 0.0, 5.0, distance=7.0), -3, -1, 1, 3)
    ),
    "pond": _on_both_sides(_abreast(Fixture("view", 1.2, 0.0, 0.1, distance=2.2), -0.4, 0.4)),
    "window": _abreast(Fixture("view", 0.0, 0.0, 1.6), -0.4, 0.4),
    "picture": _abreast(Fixture("view", 0.0, 0.0, 1.65, distance=1.5), -0.35, 0.35),
    "shelf": (Fixture("view", 0.18, 0.0, 1.3, distance=0.6),),
}
"""What each kind of prop offers, at a scale of 1. These follow the props' meshes."""
