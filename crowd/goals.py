"""Where agents go next, when nobody tells them."""

from collections.abc import Callable

import numpy as np

from crowd.arrays import Bools, Floats
from crowd.crowd import Crowd

PAUSE_CHANCE = 0.4
PAUSE_SECONDS = (2.0, 9.0)
WORTH_THE_WALK = 4.0
"""Metres. A nearer goal is drawn again, a few times."""
DRAWS = 4


class Wandering:
    """On arrival each wanderer draws a new goal, sometimes after a pause.

    `draw(count)` gives that many random goals. Arrays have a row per agent of the crowd.
    """

    def __init__(
        self, crowd: Crowd, wanders: Bools, draw: Callable[[int], Floats], rng: np.random.Generator
    ) -> None:
        self._crowd, self._draw, self._rng = crowd, draw, rng
        self.wanders = wanders
        self._leaves_at = np.where(wanders, 0.0, np.nan)

    def step(self, time: float, occupied: Bools) -> dict[int, Floats]:
        """New goals, by row, for those who have rested enough and are not otherwise occupied."""
        resting = np.flatnonzero(self._crowd.arrived & self.wanders & ~occupied)
        for row in resting[np.isnan(self._leaves_at[resting])]:
            pauses = self._rng.random() < PAUSE_CHANCE
            self._leaves_at[row] = time + pauses * self._rng.uniform(*PAUSE_SECONDS)
        leaving = resting[self._leaves_at[resting] <= time]
        if not len(leaving):
            return {}
        self._leaves_at[leaving] = np.nan
        choices = self._draw(DRAWS * len(leaving)).reshape(-1, DRAWS, 2)
        away = np.linalg.norm(choices - self._crowd.positions[leaving, None], axis=2)
        chosen = np.minimum(away, WORTH_THE_WALK).argmax(axis=1)
        return dict(zip(leaving.tolist(), choices[np.arange(len(leaving)), chosen], strict=True))
