"""The shape and materials of a world's ground, before anything stands on it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import shapely

from passerby_base.arrays import Floats

if TYPE_CHECKING:  # it brings scipy.ndimage, which a flat world need not wait for
    from crowd.navmesh.height_field import HeightField


@dataclass(frozen=True, eq=False)
class Terrain:
    """What a world's [ground] table describes. Ask `Ground` about heights and where to walk."""

    area: shapely.Geometry
    surface: str
    wall: str
    """What its outline is made of."""
    wall_height: float
    paths: shapely.Geometry
    """The paved part, which may be empty."""
    scene: Floats | None = None
    """(n, 3, 3): the triangles that it was baked from."""
    height_field: "HeightField | None" = None
    """The scene's heights. None is flat, at a height of 0."""
    left_out: tuple[str, ...] = ()
    """The scene's floors that lie over or under it."""
    roof: str = "none"
