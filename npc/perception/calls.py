"""A user calls out, and those who hear it turn."""

import math

import numpy as np

from npc.behaviour.rules.triggers import Trigger
from npc.blackboard import Blackboard
from npc.events import Called
from npc.labels import label_of
from npc.perception.glances import LOOK, STOP, Glances
from npc.perception.senses import eyes_of, losses, near
from passerby_base.arrays import Ints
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
LOOKED_AT = math.cos(math.radians(12))
"""The cosine within which a caller is looking at someone."""
CALLED = Trigger("called")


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
        meant = np.array([self._answers_to(row, name) for row in found.rows.tolist()], bool)
        needs = HEARD_FROM - BY_CURIOSITY * (board.traits["curiosity"][found.rows] - 0.5)
        needs += board.rng.uniform(-BY_CHANCE, BY_CHANCE, len(needs)) - OWN_NAME * meant
        heard = (loudness - losses(board, found, eyes) >= needs) & board.settings.looks
        found = found.where(heard)
        called = self._likeliest(user, found.rows[meant[heard]])
        meant = found.rows == called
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
        keen = [row for row in found.rows.tolist() if board.personalities[row].has_rule_for(CALLED)]
        board.trigger_each(keen[:MOST_ANSWERS], user, CALLED)

    def _answers_to(self, row: int, called: str | None) -> bool:
        """Whether a name is someone's own: the unique one, or the one on their label."""
        if not called:
            return False
        name = self._board.names[row]
        label = label_of(name, is_named=bool(self._board.named[row]))
        return fold(called) in (fold(name), fold(label))

    def _likeliest(self, user: str, namesakes: Ints) -> int | None:
        """Whichever of some people, the nearest first, the user looks at. Or else the nearest."""
        if not len(namesakes):
            return None
        caller = self._board.users[user]
        ways = eyes_of(self._board, namesakes) - caller.eyes
        gaze = caller.forward if caller.gaze is None else caller.gaze
        cosines = ways @ gaze / np.maximum(np.linalg.norm(ways, axis=1), 1e-9)
        return int(namesakes[cosines.argmax() if cosines.max() > LOOKED_AT else 0])
