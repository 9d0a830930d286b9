"""Discs that are moved from outside the crowd."""

import math
from collections.abc import Hashable

import numpy as np

from crowd.agents import AGENT
from crowd.compiled import kernel
from crowd.geometry import length
from passerby_base.arrays import Floats, Records

TELEPORT_SPEED = 10.0
"""Metres a second above which a visitor has jumped rather than run."""


class Visitors:
    """A record for each visitor, like an agent's, so that steering reads both alike."""

    def __init__(self) -> None:
        self.records: Records = np.zeros(0, AGENT)
        self._discs: dict[Hashable, tuple[float, float, float, bool]] = {}
        """Where the visitors will be in the next step, in the order of their records."""

    def place(self, name: Hashable, x: float, y: float, radius: float, *, solid: bool) -> None:
        if name not in self._discs:
            self.records = np.concatenate([self.records, np.zeros(1, AGENT)], dtype=AGENT)
            self.records[-1]["x"], self.records[-1]["y"] = x, y
        self._discs[name] = x, y, radius, solid

    def remove(self, name: Hashable) -> None:
        if name in self._discs:
            self.records = np.delete(self.records, list(self._discs).index(name))
            del self._discs[name]

    def step(self, dt: float) -> None:
        if self._discs:
            _move(self.records, np.array([*self._discs.values()]), dt)


@kernel
def _move(visitors: Records, discs: Floats, dt: float) -> None:
    """Move each visitor to its (x, y, radius, solid), and estimate its velocity from that."""
    smoothing = 1.0 - math.exp(-dt / 0.15)
    for k, visitor in enumerate(visitors):
        x, y, radius, solid = discs[k]
        vx, vy = (x - visitor.x) / dt, (y - visitor.y) / dt
        if length(vx, vy) <= TELEPORT_SPEED:
            visitor.vx += smoothing * (vx - visitor.vx)
            visitor.vy += smoothing * (vy - visitor.vy)
        visitor.x, visitor.y = x, y
        visitor.radius = radius
        visitor.solid = solid != 0.0
