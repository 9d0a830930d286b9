"""Lays the pose for what is in hand over the rest of a body's."""

from typing import TYPE_CHECKING

from npc.body.blending import ClipFrames
from passerby_base.arrays import Floats
from passerby_base.jit import njit

if TYPE_CHECKING:
    from npc.body.pose import Postures


@njit(cache=True)
def hold_item(
    postures: "Postures", row: int, build: int, frames: ClipFrames, on_top: bool, rotations: Floats
) -> None:
    """Pose the arms for an item: once under the upper-body clips, and once `on_top` of them."""
