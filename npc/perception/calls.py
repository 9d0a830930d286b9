"""A user calls out, and those who hear it turn."""

import numpy as np

from npc.blackboard import Blackboard
from npc.events import Called
from npc.perception.glances import LOOK, STOP, Glances
from npc.perception.senses import losses, near
from passerby_base.spelling import fold

HEARD_FROM = 55.0
"""Decibels at the ear that stand out from a crowd's murmur. A loud call of 75 carries 10 m."""
BY_CURIOSITY, BY_CHANCE = 12.0, 2.0
"""Decibels between the most and the least curious, and by which anyone may be off."""
OWN_NAME = 8.0
"""People pick out their own name where they miss other words (Moray 1959). The figure is ours."""
FARTHEST = 100.0
"""Metres."""
MOST_ANSWERS = 3
CALL_GAP = 0.5
"""Seconds between one user's calls. Any sooner is the same call."""
FACING = 0.5
"""The cosine within which someone need only look."""


class Calls:
    def __init__(self, board: Blackboard, glances: Glances) -> None:
        self._board = board
        self._glances = glances
        self._called: dict[str, float] = {}
        """When each user last did."""

    def step(self) -> None:
        time = self._board.time
        self._called = {name: at for name, at in self._called.items() if time < at + CALL_GAP}
        for name, user in self._board.users.items():
            if user.call and not user.paused and name not in self._called:
                self._called[name] = time
                self._call(name, *user.call)

    def _call(self, user: str, loudness: float, name: str | None) -> None:
        board = self._board
        eyes = board.users[user].eyes
        keenest = HEARD_FROM - BY_CURIOSITY / 2 - BY_CHANCE - OWN_NAME * bool(name)
        found = near(board, eyes, min(10 ** ((loudness - keenest) / 20), FARTHEST))
        found = found.where(found.distances.argsort(kind="stable"))
        wanted = fold(name or "")
        is_named = [bool(name) and fold(board.names[row]) == wanted for row in found.rows]
        meant = np.array(is_named, bool)
        needs = HEARD_FROM - BY_CURIOSITY * (board.traits["curiosity"][found.rows] - 0.5)
        needs += board.rng.uniform(-BY_CHANCE, BY_CHANCE, len(needs)) - OWN_NAME * meant
        heard = (loudness - losses(board, found, eyes) >= needs) & board.settings.looks
        found = found.where(heard)
        meant = meant[heard]
        called = int(found.rows[meant][0]) if meant.any() else None
        board.emit(Called, user, called, loudness=loudness, name=name, heard=len(found.rows))
        # Someone else's name is no reason to stop.
        stops = meant if called is not None else found.facing < FACING
        seconds = board.rng.uniform(2.5, 3.5, len(stops)) + 2.0 * meant
        for level, chosen, share in ((STOP, stops, 1.0), (LOOK, ~stops, 0.5)):
            self._glances.attract(
                found.rows[chosen], ("user", user), eyes, level, share * seconds[chosen]
            )
        if called is not None:
            board.trigger(called, user, "called", "by name")
            return
        keen = [row for row in found.rows.tolist() if "called" in board.personalities[row].kinds]
        for row in keen[:MOST_ANSWERS]:
            board.trigger(row, user, "called")
