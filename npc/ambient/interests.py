"""What people face and keep an eye on, such as a board, a shop window or a speaker."""

import math

import numpy as np
from numpy.typing import ArrayLike

from npc.blackboard import Blackboard
from npc.noise import noise
from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.jit import njit

FACES_BELOW = 0.6
"""Metres a second. Anyone faster faces the way that they walk."""
SPELL = (1.8, 3.2)
"""Seconds for which a look rests on one point."""
ATTENTIVE = 0.85
"""The share of those spells that are spent on the thing, and not on looking about."""
ROAMS = 0.12
"""Radians by which the eyes roam over it."""
ON_STAGE = 3.5
"""Metres from what an audience watches, within which a user is watched instead."""


class Interests:
    """Each NPC's heading and point of interest, which give way to all that they react to."""

    def __init__(self, board: Blackboard) -> None:
        count = len(board.names)
        self._board = board
        self._headings = np.full(count, np.nan)
        self._points = np.full((count, 3), np.nan)
        self._is_audience = np.zeros(count, bool)

    def face(self, rows: int | Ints, headings: ArrayLike) -> None:
        """Have people turn to these headings while they stand or shuffle. NaN ends that."""
        self._headings[rows] = headings

    def watch(self, rows: int | Ints, points: ArrayLike, *, as_audience: bool = False) -> None:
        """Have people look at points for most of the time. NaN ends that."""
        self._points[rows] = points
        self._is_audience[rows] = as_audience

    def forget(self, row: int) -> None:
        self._headings[row] = self._points[row] = np.nan

    def step(self, dt: float) -> None:
        board = self._board
        bodies = board.bodies
        users = board.users.values() if board.settings.looks else ()
        stage = np.array([user.eyes for user in users], float).reshape(-1, 3)
        _face(self._headings, bodies.velocities, board.is_busy, board.animator.facing)
        where = self._points, self._is_audience, stage, bodies.positions
        _watch(*where, board.seeds, board.gaze.targets, board.time)


@njit(cache=True)
def _face(headings: Floats, velocities: Floats, is_busy: Bools, facing: Floats) -> None:
    for row in range(len(headings)):
        if math.isnan(headings[row]) or is_busy[row]:
            continue
        if velocities[row, 0] ** 2 + velocities[row, 1] ** 2 < FACES_BELOW**2:
            facing[row] = headings[row]


@njit(cache=True)
def _watch(
    points: Floats,
    is_audience: Bools,
    users: Floats,
    positions: Floats,
    seeds: Ints,
    targets: Floats,
    time: float,
) -> None:
    for row in range(len(seeds)):
        if math.isnan(points[row, 0]) or not math.isnan(targets[row, 0]):
            continue
        seed = seeds[row]
        spell = int(time / (SPELL[0] + (SPELL[1] - SPELL[0]) * noise(seed, 5)) + noise(seed, 6))
        if noise(seed + 7, spell) > ATTENTIVE:
            continue
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        roams = ROAMS
        for user in range(len(users) if is_audience[row] else 0):
            if math.hypot(users[user, 0] - x, users[user, 1] - y) < ON_STAGE:
                x, y, z = users[user, 0], users[user, 1], users[user, 2]
                roams = 0.0
                break
        aside = roams * (2 * noise(seed + 8, spell) - 1)
        targets[row, 0] = x - aside * (y - positions[row, 1])
        targets[row, 1] = y + aside * (x - positions[row, 0])
        targets[row, 2] = z
