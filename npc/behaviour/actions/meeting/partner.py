"""One of the two people whose hands are to meet."""

import math

import numpy as np

from npc.behaviour.actions.greetings.stance import Stance, distances_for, footprint_of
from npc.behaviour.controller import NpcController
from npc.blackboard import Blackboard
from npc.body.footprints import ON_FOOT
from npc.body.reach import FURTHEST
from npc.interface import PersonId, Side
from passerby_base.arrays import Floats

WALKS_ABOVE = 0.3
"""Metres a second."""
USER_REACH = 0.5
"""Metres from a user's eyes at which their hand is expected."""


class Partner:
    """A user or an NPC, and how much of them the meeting may move."""

    def __init__(self, board: Blackboard, person: PersonId, side: Side = "right") -> None:
        self.board = board
        self.person = person
        self.row = person.row
        self.side = side
        self.grip = 0.0
        self.reaches = False
        """Whether they hold out a hand. A user's is their own affair."""
        self.is_willing = not person.is_user
        """Whether they can be counted on to turn and step in, once they are asked to."""
        self.controller: NpcController | None = None
        self.stance: Stance | None = None

    def control(self, controller: NpcController | None) -> None:
        """Move their feet by a controller whose subject is the other, or with None no longer."""
        if controller is not self.controller:
            if self.controller:
                self.controller.intent = self.controller.facing = None
            self.controller = controller
            self.stance = controller and Stance(controller)

    @property
    def eyes(self) -> Floats:
        return self.board.directory.eyes(self.person)

    @property
    def position(self) -> Floats:
        return self.eyes[:2]

    @property
    def velocity(self) -> Floats:
        return np.zeros(2) if self.row is None else self.board.bodies.velocities[self.row]

    @property
    def is_walking(self) -> bool:
        return math.hypot(*self.velocity) > WALKS_ABOVE

    @property
    def heading(self) -> float:
        if self.row is not None:
            return float(self.board.bodies.headings[self.row])
        x, y, _ = self.board.users[self.person.name].forward
        return math.atan2(y, x)

    @property
    def is_supported(self) -> bool:
        """Whether they are on a seat or at a rail, and so cannot turn."""
        return self.row is not None and bool(self.board.support.is_supported[self.row])

    @property
    def is_placed(self) -> bool:
        """Whether they have a place that they would rather not leave."""
        board, row = self.board, self.row
        return row is not None and bool(board.is_placed[row] or board.holds_ground[row])

    @property
    def can_lean(self) -> bool:
        return self.row is not None and not self.board.reaching.drop(self.row)

    @property
    def bulk(self) -> float:
        """Metres that a pram or a wheelchair adds to their radius."""
        footprint = ON_FOOT if self.row is None else footprint_of(self.board, self.row)
        return footprint.radius - ON_FOOT.radius

    def reach(self, height: float) -> tuple[float, float]:
        """Metres from their axis at which they meet a hand with ease, and at full stretch."""
        if self.row is None:
            return USER_REACH, USER_REACH
        _, best, most = distances_for(self.board, self.row, height)
        return best, most

    def leaning_reach(self, height: float) -> float:
        if self.row is None or not self.can_lean:
            return self.reach(height)[1]
        return FURTHEST * self.board.reaching.scale(self.row)

    def nearest(self, point: Floats, *, leaning: bool) -> Floats:
        """The nearest to a point that an NPC's palm gets."""
        assert self.row is not None
        return self.board.reaching.nearest(self.row, self.side, point, leaning=leaning)
