"""How high a [[spot]] seat or rail is, by the block or the step that it lies on."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from worlds.files.world_file import SpotTable
from worlds.model.ground import Ground
from worlds.model.props import Obstacle, Prop
from worlds.model.spots import HEIGHTS

FEET_AHEAD = 0.4
"""Metres from a spot to where its user's feet are, roughly."""
TOLERANCE = 0.1
"""Metres by which a written height may differ from what is there, as for a cushion."""


class SpotHeights:
    def __init__(self, blocks: Sequence[Obstacle], ground: Ground, *, has_models: bool) -> None:
        self._blocks = blocks
        self._tree = shapely.STRtree([block.area for block in blocks])
        self._ground = ground
        self._is_all_known = not (ground.is_flat or has_models)
        """Whether the ground shows all that there is to sit on. A model's shape is not known."""

    def of(self, table: SpotTable, frame: Prop) -> tuple[float, str | None]:
        """The height of one of a table's spots, and why that will look wrong, if it will."""
        least, usual, most = HEIGHTS[table.kind]
        found = self._found(frame) if table.kind in ("seat", "rail") else None
        is_usable = found is not None and least <= found <= most
        height = table.height or (found if found and is_usable else usual)
        if found is None or abs(height - found) <= TOLERANCE:
            return height, None
        if is_usable:
            return height, f"what is there is {found:.2f} m above their feet. Leave out height."
        if found > most:
            return height, f"what is there is {found:.2f} m high, too high for a {table.kind}."
        return height, f"there is nothing there to be a {table.kind}. Are its at and facing right?"

    def _found(self, frame: Prop) -> float | None:
        """Metres from the feet up to what is at a spot, if that is known."""
        under = self._tree.query(shapely.Point(frame.position), "intersects")
        if len(under):
            return max(self._blocks[index].height for index in under)
        if not (self._is_all_known and self._ground.contains(frame.position)):
            return None
        ahead = np.array([math.cos(frame.heading), math.sin(frame.heading)])
        feet = frame.position + FEET_AHEAD * ahead
        return self._ground.height(frame.position) - self._ground.height(feet)
