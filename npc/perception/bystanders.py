"""Those whom the user is not dealing with: they glance in passing, stare, and overhear."""

import math
from collections.abc import Collection

import numpy as np

from npc.behaviour.rules.triggers import Trigger
from npc.blackboard import Blackboard
from npc.interface import Pointed
from npc.perception.glances import GLANCE, LOOK, Glances
from npc.perception.senses import can_see, near
from passerby_base.arrays import Floats, Ints

PASSING, STARING, OVERHEARING, SEES_POINTING = 5.0, 10.0, 6.0, 8.0
"""Metres within which each happens."""
GLANCE_SECONDS = 0.4, 1.0
GLANCE_GAP = 8.0, 16.0
"""The ranges, in seconds, of a glance and of the time before the next."""
POINT_SECONDS = 1.5, 2.5
"""The range of a look at what is pointed at."""
WAVE_CONE = math.radians(25)
"""How far off the way the user faces someone may be, and still think that a wave was for them."""
CURIOSITY_ON_PHONE = 0.3
"""The share of their curiosity that those on a phone keep. Our choice."""


class Bystanders:
    def __init__(self, board: Blackboard, glances: Glances) -> None:
        self._board = board
        self._glances = glances
        self._may_glance_at = np.zeros(len(board.names))

    def look_at_users(self) -> None:
        """Have some who pass a user glance, and starers stare. Call it a few times a second."""
        board = self._board
        rng = board.rng
        for name, user in board.users.items() if board.settings.looks else ():
            found = near(board, user.eyes, STARING if board.settings.starers else PASSING)
            # Each person's lot is fixed, so raising the share only adds to those who stare.
            stares = board.seeds[found.rows] // 1000 % 10_000 < 10_000 * board.settings.starers
            passing = (found.distances < PASSING) & (found.facing > 0.5) & board.settings.bystanders
            rows = found.rows[passing & ~stares & (self._may_glance_at[found.rows] <= board.time)]
            if len(rows):
                self._may_glance_at[rows] = board.time + rng.uniform(*GLANCE_GAP, len(rows))
                rows = rows[rng.random(len(rows)) < self._curiosity(rows)]
                rows = rows[can_see(board, rows, user.eyes)]
                seconds = rng.uniform(*GLANCE_SECONDS, len(rows))
                self._glances.attract(rows, ("user", name), user.eyes, GLANCE, seconds)
            if len(rows := found.rows[stares]):
                rows = rows[can_see(board, rows, user.eyes)]
                self._glances.attract(rows, ("user", name), user.eyes, GLANCE, 0.6, at_once=True)

    def overhear(self, point: Floats, excluded: Collection[int]) -> None:
        """Have some look round at a point where someone has gestured or spoken."""
        board = self._board
        rng = board.rng
        if board.settings.looks and board.settings.bystanders:
            found = near(board, point, OVERHEARING)
            rows = found.rows[(found.facing > -0.3) & ~np.isin(found.rows, list(excluded))]
            rows = rows[rng.random(len(rows)) < 1.2 * self._curiosity(rows)]
            rows = rows[can_see(board, rows, point)]
            self._glances.attract(rows, None, point, LOOK, rng.uniform(0.8, 2.0, len(rows)))

    def follow_point(self, name: str, pointed: Pointed, reached: Collection[int]) -> None:
        """Have those whom a user's pointing reached look along it, and most who see it too."""
        board = self._board
        if not board.settings.looks:
            return
        eyes = board.users[name].eyes
        found = near(board, eyes, SEES_POINTING if board.settings.bystanders else 0.0)
        rows = found.rows[found.facing > 0.0]
        rows = rows[board.rng.random(len(rows)) < 0.5 + board.traits["curiosity"][rows]]
        rows = np.union1d(rows[can_see(board, rows, eyes)], list(reached)).astype(np.int64)
        is_meant = np.array([board.names[row] == pointed.name for row in rows], bool)
        is_meant &= pointed.kind == "person"
        seconds = board.rng.uniform(*POINT_SECONDS, len(rows))
        point = np.array(pointed.position)
        self._glances.attract(rows[~is_meant], None, point, LOOK, seconds[~is_meant])
        self._glances.attract(rows[is_meant], ("user", name), eyes, LOOK, seconds[is_meant])
        for row in reached:
            board.follow_point(row, pointed, POINT_SECONDS[0])

    def mistake_wave(self, name: str, excluded: Collection[int]) -> None:
        """Have at most one bystander think that a user's wave was for them."""
        board = self._board
        user = board.users[name]
        found = near(board, user.eyes, board.settings.engage_range)
        dx, dy = (board.bodies.positions[found.rows, :2] - user.eyes[:2]).T
        off = np.cos(np.arctan2(dy, dx) - math.atan2(user.forward[1], user.forward[0]))
        found = found.where((off > math.cos(WAVE_CONE)) & (found.facing > 0.3))
        rows = found.rows[found.distances.argsort(kind="stable")]
        rows = rows[board.is_approachable(rows)]
        rows = rows[~np.isin(rows, list(excluded)) & can_see(board, rows, user.eyes)]
        takers = rows[board.rng.random(len(rows)) < board.traits["takes_waves"][rows]]
        board.trigger_each(takers[:1].tolist(), name, Trigger("gesture", "wave"))

    def _curiosity(self, rows: Ints) -> Floats:
        shares = np.where(self._board.is_on_phone[rows], CURIOSITY_ON_PHONE, 1.0)
        return shares * self._board.traits["curiosity"][rows]
