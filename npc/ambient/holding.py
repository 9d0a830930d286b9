"""What each NPC has in hand, and when they take it out or put it away."""

import numpy as np

from npc.blackboard import Blackboard
from passerby_base.arrays import Bools, Ints


class Holding:
    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self.items: Ints = np.zeros(len(board.names), np.int64)
        """What each has with them, in hand or not. For a phone it is PHONE, never CALL."""
        self.is_on_phone: Bools = board.is_on_phone

    def give(self, rows: Ints, items: Ints, *, at_once: bool = False) -> None:
        """Give people an item in place of what they have. With `at_once` they have long had it."""
        self.items[rows] = items

    def paces(self, rows):
        return np.ones(len(rows))

    def pop_changed(self):
        return np.zeros(0, np.int64)

    def forget(self, row: int) -> None:
        self.items[row] = 0

    def step(self, dt: float) -> None:
        self._board.postures.held[:] = self.items
