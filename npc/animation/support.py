"""Sitting down and getting up, and leaning on a rail."""

import numpy as np

from npc.body.pose import HEIGHT, LEANING, SITTING, Postures
from npc.interface import NpcBodies
from passerby_base.arrays import Bools, Floats, Ints

SEAT_GAP = 0.14
"""Metres in front of a seat's edge at which someone stands to sit down."""
RAIL_GAP = 0.42
"""Metres from a rail at which someone stands to lean on it."""
SECONDS = 1.3


class Support:
    """How far each NPC's weight is on a seat or a rail. Meanwhile their feet and heading stay."""

    def __init__(self, bodies: NpcBodies, postures: Postures, scales: Floats) -> None:
        self._bodies = bodies
        self._values = postures.support
        self._wanted = np.zeros((len(scales), 2))
        self.is_supported: Bools = np.zeros(len(scales), bool)
        """Who is not yet, or not yet again, standing freely. They must not be moved."""

    def sit(self, rows: Ints, heights: Floats, *, at_once: bool = False) -> None:
        """Have people sit back onto seats that are so many metres above their feet."""
        self._begin(rows, SITTING, heights, at_once)

    def lean(self, rows: Ints, heights: Floats, *, at_once: bool = False) -> None:
        """Have people lean forward on rails that are so many metres above their feet."""
        self._begin(rows, LEANING, heights, at_once)

    def stand(self, rows: Ints) -> None:
        self._wanted[rows] = 0.0

    def is_seated(self, rows: int | Ints) -> Bools:
        return self._values[rows, SITTING] > 0.5

    def forget(self, row: int) -> None:
        self._wanted[row] = self._values[row] = 0.0
        self.is_supported[row] = False

    def step(self, dt: float) -> None:
        now = self._values[:, :HEIGHT]
        now += (self._wanted - now).clip(-dt / SECONDS, dt / SECONDS)
        self.is_supported[:] = (now + self._wanted).any(axis=1)

    def _begin(self, rows: Ints, kind: int, heights: Floats, at_once: bool) -> None:
        self._wanted[rows, kind] = 1.0
        self._values[rows, HEIGHT] = heights
        self.is_supported[rows] = True
        if at_once:
            self._values[rows, kind] = 1.0
