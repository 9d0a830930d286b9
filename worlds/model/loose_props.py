"""Balls and boxes that a physical body can push. They stop no walker and hide nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import shapely

from passerby_base.rotations import Quaternion
from passerby_base.vectors import Vector
from worlds.errors import WorldError
from worlds.files.world_file import LooseKind, LooseTable
from worlds.model.ground import Ground
from worlds.model.prop_colliders import colliders_of
from worlds.model.props import Obstacle, Prop, footprints

DENSITY = 120.0
"""Kilograms to the cubic metre of the cube round it, unless it is given a mass: a light parcel."""
HIGHEST_TOP = 2.0
"""Metres. What is taller is a wall, and nothing is put on it unasked."""


@dataclass(frozen=True)
class LooseProp:
    kind: LooseKind
    size: float
    """Metres across."""
    mass: float
    position: Vector
    """Where its middle is."""
    rotation: Quaternion


def place_loose_props(
    tables: Sequence[LooseTable], ground: Ground, blocks: Sequence[Obstacle], props: Sequence[Prop]
) -> tuple[LooseProp, ...]:
    """The props, each on the highest thing at its spot, which may be an earlier one."""
    placed: list[LooseProp] = []
    for number, table in enumerate(tables, 1):
        x, y = table.at
        floor = ground.height(table.at)
        if not ground.terrain.area.intersects(shapely.Point(x, y)):
            raise WorldError(f"loose {number}, at: ({x:g}, {y:g}) is off the ground. Move it on.")
        under = [prop for prop in placed if math.dist(prop.position[:2], table.at) < prop.size / 2]
        height = table.height
        if height is None:
            height = max(_tops(x, y, blocks, props), default=0.0)
            if height > HIGHEST_TOP:
                raise WorldError(
                    f"loose {number}, at: something {height:g} m high stands there. "
                    f"Move it, or put it on top with height = {height:g}."
                )
            height = max([height, *(other.position[2] + other.size / 2 - floor for other in under)])
        mass = table.mass or DENSITY * table.size**3
        position = (x, y, floor + height + table.size / 2)
        half = math.radians(table.facing) / 2
        rotation = math.cos(half), 0.0, 0.0, math.sin(half)
        placed.append(LooseProp(table.kind, table.size, mass, position, rotation))
    return tuple(placed)


def _tops(
    x: float, y: float, obstacles: Sequence[Obstacle], props: Sequence[Prop]
) -> Iterator[float]:
    """The height of everything that stands at a point."""
    blocks = list(obstacles)
    for prop in props:
        colliders = colliders_of(prop.kind)
        cos, sin = math.cos(prop.heading), math.sin(prop.heading)
        east, north = (x - prop.position[0]) / prop.scale, (y - prop.position[1]) / prop.scale
        if colliders is None:
            blocks += footprints([prop])
        for collider in colliders or ():
            ahead = (cos * east + sin * north - collider.ahead) / collider.depth
            left = (cos * north - sin * east - collider.left) / collider.width
            if (math.hypot(ahead, left) if collider.round else max(abs(ahead), abs(left))) <= 0.5:
                yield prop.scale * collider.high
    yield from (block.height for block in blocks if block.area.intersects(shapely.Point(x, y)))
