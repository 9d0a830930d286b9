"""What the report's maps are made of, gathered a frame at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
import shapely

from passerby.analysis.frames import FRAME_RATE, Frame
from passerby.analysis.user_walks import Walk, looking_at
from passerby.recording import Recording
from passerby_base.arrays import Floats

Bounds = tuple[float, float, float, float]
MOST_PATHS, MOST_PATH_FRAMES = 150, 4000
"""More would only fill the page with ink."""
AROUND = 4.0
"""Metres to each side of a user that the plot of personal space covers."""
AROUND_CELL = 0.2
LEAST_FLOOR = 0.125
"""Square metres: what one person stands on. A sliver of a cell would give any density at all."""


class Grid(NamedTuple):
    """Square cells, each with a total."""

    corner: Floats
    cell: float
    totals: Floats
    """By row from the bottom, and then by column."""

    @classmethod
    def over(cls, bounds: Bounds) -> Self:
        """An empty grid with cells of a round size, up to about 100 along the longer side."""
        low, high = np.reshape(bounds, (2, 2))
        sizes = (step * 10.0**power for power in range(12) for step in (0.5, 1, 2))
        cell = next(size for size in sizes if size * 100 >= (high - low).max())
        corner = np.floor(low / cell) * cell
        return cls(corner, cell, np.zeros(((high - corner) // cell).astype(int)[::-1] + 1))

    @property
    def edges(self) -> tuple[Floats, Floats]:
        x, y = self.corner
        rows, columns = self.totals.shape
        return x + self.cell * np.arange(columns + 1), y + self.cell * np.arange(rows + 1)

    def cells(self, points: Floats) -> Floats:
        """The flat index of each point's cell, or -1 outside."""
        column, row = np.floor((points - self.corner) / self.cell).T
        rows, columns = self.totals.shape
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return np.where(inside, row * columns + column, -1)

    def add(self, cells: Floats, amount: float) -> None:
        np.add.at(self.totals.reshape(-1), cells[cells >= 0].astype(int), amount)


class Traces:
    """Where NPCs stood, on the site and around each user. Totals are seconds, added over NPCs."""

    def __init__(self, recording: Recording, bounds: Bounds) -> None:
        self.occupancy = Grid.over(bounds)
        self.seconds = 0.0
        side = round(2 * AROUND / AROUND_CELL)
        corner = np.full(2, -AROUND)
        self.around = {
            user: Grid(corner, AROUND_CELL, np.zeros((side, side))) for user in recording.users
        }
        """In each user's own frame: x to their right and y ahead."""
        self._watchers: dict[str, list[Floats]] = defaultdict(list)
        self.watching: dict[str, Counter[int]] = defaultdict(Counter)
        """For each user, the frames in which each id looked at them."""
        self.paths = Paths(recording)

    def gather(self, frame: Frame, walks: Mapping[str, Walk]) -> None:
        where = frame.positions[:, :2]
        k = frame.number
        self.occupancy.add(self.occupancy.cells(where), 1 / FRAME_RATE)
        self.seconds += 1 / FRAME_RATE
        self.paths.gather(frame, walks)
        for user, walk in walks.items():
            if not np.isnan(heading := walk.headings[k]):
                cos, sin = math.cos(heading), math.sin(heading)
                grid = self.around[user]
                own = (where - walk.heads[k, :2]) @ [[sin, cos], [-cos, sin]]
                grid.add(grid.cells(own), 1 / FRAME_RATE)
                if walk.watchers[k]:
                    looking = looking_at(frame, walk.heads[k])
                    self._watchers[user].append(where[looking])
                    self.watching[user].update(frame.ids[looking].tolist())

    def density(self, floor: shapely.Geometry | None = None) -> Grid:
        """NPCs to a square metre of floor, averaged over the frames that could be read."""
        grid = self.occupancy
        areas = np.full(grid.totals.shape, grid.cell**2)
        if floor is not None:
            rows, columns = np.nonzero(grid.totals)
            x, y = grid.edges
            cells = shapely.box(x[columns], y[rows], x[columns + 1], y[rows + 1])
            shapely.prepare(floor)
            cut = ~shapely.covers(floor, cells)
            own = [shapely.clip_by_rect(floor, *cell.bounds).area for cell in cells[cut]]
            areas[rows[cut], columns[cut]] = np.maximum(own, LEAST_FLOOR)
        return grid._replace(totals=grid.totals / (areas * (self.seconds or 1.0)))

    def watchers(self, user: str) -> Floats:
        """(n, 2): where someone stood, for each frame in which they looked at the user."""
        return np.vstack([np.zeros((0, 2)), *self._watchers[user]])


class Paths:
    """The paths of a sample of the NPCs, spread evenly over their ids."""

    def __init__(self, recording: Recording) -> None:
        ids = np.array(sorted(recording.people), np.int64)
        self._ids = ids[np.linspace(0, len(ids) - 1, min(len(ids), MOST_PATHS)).round().astype(int)]
        self._every = max(5, math.ceil(recording.duration * FRAME_RATE / MOST_PATH_FRAMES))
        self._rows: list[Floats] = [np.zeros((0, 5))]

    def gather(self, frame: Frame, walks: Mapping[str, Walk]) -> None:
        if frame.number % self._every == 0:
            kept = np.isin(frame.ids, self._ids)
            numbers = np.full(kept.sum(), frame.number)
            self._rows.append(np.column_stack([frame.ids[kept], numbers, frame.positions[kept]]))

    @property
    def people(self) -> int:
        return len(self._ids)

    def lines(self) -> list[Floats]:
        """(n, 3) each. A path is broken where the recording is."""
        rows = np.vstack(self._rows)
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        breaks = (np.diff(rows[:, :2], axis=0) != (0, self._every)).any(axis=1)
        return [line for line in np.split(rows[:, 2:], np.flatnonzero(breaks) + 1) if len(line) > 1]


def stretches(walk: Walk) -> list[Floats]:
    """(n, 4) each: the head and the time. They break where the user teleported or was away."""
    frames = np.flatnonzero(walk.present)
    parts = np.split(frames, np.flatnonzero(np.isnan(walk.displacements[frames])))
    return [np.column_stack([walk.heads[part], part / FRAME_RATE]) for part in parts if len(part)]


def bounds_of(points: Floats, margin: float) -> Bounds:
    left, bottom = points.min(axis=0) - margin
    right, top = points.max(axis=0) + margin
    return left, bottom, right, top
