"""Passers-by slow down to look at a window, a stall or a board."""

import math

import numpy as np

from passerby_base.arrays import Floats, Ints
from worlds.model.spots import Spot
from worlds.simulation.itineraries import STAYING
from worlds.simulation.life.walkers import UNCLAIMED, Walkers

CELL = 1.5
"""Metres. A view catches the eye from its own cell of a grid, and the eight round that."""
CHANCE = 0.2
"""For each second of passing, for someone whose `browses` is 1."""
LOOK_SECONDS = (2.0, 4.0)
PACE = 0.6
AHEAD = math.cos(math.radians(80))


class Browsing:
    def __init__(self, spots: tuple[Spot, ...], walkers: Walkers) -> None:
        self._walkers = walkers
        views = [spot for spot in spots if spot.kind == "view" and spot.weight]
        around = CELL * np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
        stands = np.reshape([spot.stand for spot in views], (-1, 1, 2))
        self._cells, firsts = np.unique(_cells((stands + around).reshape(-1, 2)), return_index=True)
        self._views = [views[first // len(around)] for first in firsts.tolist()]
        self._until: dict[int, float] = {}

    def release(self, row: int) -> None:
        if self._until.pop(row, None):
            self._walkers.intents.set_dawdling(row, 1.0)
            if self._walkers.claims[row] == UNCLAIMED and not self._walkers.resting[row]:
                self._walkers.people.interests.watch(row, math.nan)

    def plan(self) -> None:
        walkers, people = self._walkers, self._walkers.people
        for row in [row for row, until in self._until.items() if until <= walkers.time]:
            self.release(row)
        if not (walkers.is_new_second and self._views):
            return
        strolls = walkers.free & ~walkers.resting & (walkers.claims == UNCLAIMED)
        rows = np.flatnonzero(strolls & (walkers.itineraries.exit == STAYING))
        rows = rows[walkers.rng.random(len(rows)) < CHANCE * people.trait("browses", rows)]
        cells = _cells(walkers.positions[rows])
        found = self._cells.searchsorted(cells).clip(max=len(self._cells) - 1)
        passes = self._cells[found] == cells
        for row, index in zip(rows[passes].tolist(), found[passes].tolist(), strict=True):
            view = self._views[index]
            if view.look_at and row not in self._until and self._can_see(row, view, view.look_at):
                self._until[row] = walkers.time + walkers.rng.uniform(*LOOK_SECONDS)
                people.interests.watch(row, view.look_at)
                walkers.intents.set_dawdling(row, PACE)

    def _can_see(self, row: int, view: Spot, point: tuple[float, ...]) -> bool:
        """Whether a view lies ahead of someone who is in front of it, and has some way to go."""
        walkers = self._walkers
        dx, dy = point[:2] - walkers.positions[row]
        bearing = math.atan2(dy, dx)
        is_ahead = math.cos(bearing - walkers.people.headings[row]) > AHEAD
        goes_on = math.dist(walkers.positions[row], walkers.points[row]) > LOOK_SECONDS[1]
        return is_ahead and goes_on and math.cos(bearing - view.heading) > 0.2


def _cells(points: Floats) -> Ints:
    """A number for each point's cell."""
    columns, rows = np.floor(points / CELL).astype(np.int64).T
    return (columns << 32) + rows
