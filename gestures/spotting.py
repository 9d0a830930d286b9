"""Picks what may be a wave out of a hand's endless movement, with no button to mark it."""

from collections import deque

import numpy as np

from passerby_base.arrays import Floats

MIN_HEIGHT = -0.4
"""Metres above the eyes. Arms that swing in walking, and most talking hands, stay under this."""
MIN_WIDTH = 0.08
"""Metres from side to side. Scratching and rubbing span less."""
SWINGS = 4
MIN_SECONDS, MAX_SECONDS = 0.1, 0.8
"""Seconds for one swing."""
EVENNESS = 2.0
"""The longest swing over the shortest, in time and in width. A wave is regular."""


class Spotter:
    """Watches one hand. Points are from the eyes: x right, y up, z toward the performer."""

    def __init__(self) -> None:
        self._path: deque[tuple[float, float, float, float]] = deque()
        self._turns: deque[tuple[float, float]] = deque(maxlen=SWINGS + 1)
        """When and where the hand last changed direction."""
        self._furthest = (0.0, 0.0)
        self._direction = 0
        self._resting = False

    def step(self, time: float, x: float, y: float, z: float) -> Floats | None:
        """The last few swings, each time that another is completed."""
        if y < MIN_HEIGHT or not self._path:
            self._path.clear()
            self._turns.clear()
            self._furthest, self._direction, self._resting = (time, x), 0, False
        self._path.append((time, x, y, z))
        while time - self._path[0][0] > (SWINGS + 1) * MAX_SECONDS:
            self._path.popleft()
        if self._turns and time - self._turns[-1][0] > 2 * MAX_SECONDS:
            self._resting = False
        moved = x - self._furthest[1]
        if moved * self._direction > 0:
            self._furthest = time, x
        elif abs(moved) > MIN_WIDTH:
            self._turns.append(self._furthest)
            self._furthest = (time, x)
            self._direction = 1 if moved > 0 else -1
            return None if self._resting else self._swings()
        return None

    def rest(self) -> None:
        """Ignore the rest of this wave, so that it counts once."""
        self._resting = True

    def _swings(self) -> Floats | None:
        if len(self._turns) <= SWINGS:
            return None
        seconds, widths = np.abs(np.diff(self._turns, axis=0)).T
        even = all(sizes.max() <= EVENNESS * sizes.min() for sizes in (seconds, widths))
        if not (even and seconds.min() >= MIN_SECONDS and seconds.max() <= MAX_SECONDS):
            return None
        path = np.array(self._path)
        return path[(path[:, 0] >= self._turns[0][0]) & (path[:, 0] <= self._turns[-1][0]), 1:]
