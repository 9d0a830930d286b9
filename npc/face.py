"""Expressions, blinks and the moving mouth."""

import math

import numpy as np
from numba import njit

from npc.arrays import Floats, Ints
from npc.noise import noise

SMILE, BROWS, MOUTH, BLINK = range(4)
EXPRESSIONS = {
    "neutral": (0.45, 0.1, 0.0),
    "smile": (1.0, 0.55, 0.65),
    "surprise": (0.1, 1.2, 0.9),
}
"""How much each one smiles, raises the brows and opens the mouth."""
BLINK_EVERY = 3.5
"""Seconds: 17 blinks a minute, as Bentivoglio and others (1997) counted at rest."""
BLINK_SECONDS = 0.2


class Faces:
    def __init__(self, seeds: Ints) -> None:
        self._seeds = seeds
        self._wanted = np.tile(EXPRESSIONS["neutral"], (len(seeds), 1))
        self.speaks_until = np.zeros(len(seeds))
        self.values = np.column_stack([self._wanted, np.zeros(len(seeds))])
        """A column each for SMILE, BROWS, MOUTH and BLINK."""

    def express(self, row: int, expression: str) -> None:
        self._wanted[row] = EXPRESSIONS[expression]

    def step(self, time: float, dt: float) -> None:
        _move_faces(self._seeds, self._wanted, self.speaks_until, self.values, time, dt)


@njit(cache=True)
def _move_faces(
    seeds: Ints, wanted: Floats, speaks_until: Floats, values: Floats, time: float, dt: float
) -> None:
    slow, quick = 1.0 - math.exp(-dt / 0.2), 1.0 - math.exp(-dt / 0.05)
    for row in range(len(seeds)):
        mouth, pace = wanted[row, MOUTH], slow
        if time < speaks_until[row]:
            mouth, pace = 0.25 + 0.75 * noise(seeds[row] + 1, int(time * 9)), quick
        values[row, SMILE] += slow * (wanted[row, SMILE] - values[row, SMILE])
        values[row, BROWS] += slow * (wanted[row, BROWS] - values[row, BROWS])
        values[row, MOUTH] += pace * (mouth - values[row, MOUTH])
        turn = int(time / BLINK_EVERY)
        begins = turn * BLINK_EVERY + (BLINK_EVERY - BLINK_SECONDS) * noise(seeds[row] + 2, turn)
        values[row, BLINK] = max(1.0 - abs(2 * (time - begins) / BLINK_SECONDS - 1.0), 0.0)
