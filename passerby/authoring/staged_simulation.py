"""A simulation for `passerby try`, which stands in for the seats and queues that a field lacks."""

import numpy as np

from worlds import Simulation

SEAT_HEIGHT = 0.45
"""Metres."""


class StagedSimulation(Simulation):
    """Lets things happen to an NPC with no cause in the world. No recording could repeat them."""

    def seat(self, name: str) -> None:
        """Have someone be sitting where they are."""
        rows = np.array([self._population.row(name)])
        self._people.support.sit(rows, np.array([SEAT_HEIGHT]), at_once=True)

    def trigger(self, name: str, user: str, kind: str) -> None:
        """Have a trigger come to someone in the next step, from a user who is in that step."""
        self._people.trigger(self._population.row(name), user, kind)
