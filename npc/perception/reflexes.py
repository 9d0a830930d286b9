"""All that the crowd notices of its own accord, in the order that it is asked."""

from collections.abc import Collection

import numpy as np

from npc.blackboard import Blackboard
from npc.interface import SeenGesture
from npc.perception.bystanders import Bystanders
from npc.perception.calls import Calls
from npc.perception.contact import Contact
from npc.perception.event_reactions import EventReaction
from npc.perception.glances import LOOK, STOP, Glances
from npc.world_event import Attraction, WorldEvent

LOOK_EVERY = 18
"""Ticks between looks round, which is about the time that eyes take to react."""
MOST_WORLD_EVENTS = 32
"""At once. One more ends the oldest."""


class Reflexes:
    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self.glances = Glances(board)
        self._calls = Calls(board, self.glances)
        self._contact = Contact(board, self.glances)
        self._bystanders = Bystanders(board, self.glances)
        self.event_reactions: list[EventReaction] = []
        self.unaware: frozenset[int] = frozenset()
        """Those who will not make way for a user."""
        self._present: set[str] = set()
        self._ticks = 0

    def forget(self, row: int) -> None:
        self.glances.forget(row)
        self.unaware = self.unaware - {row}
        for reaction in self.event_reactions:
            reaction.forget(row)

    def step(self, busy: Collection[int], dt: float) -> None:
        """Sense touches, calls, world events and users. `busy` rows are dealing with a user."""
        users = self._board.users
        self._ticks += 1
        for name in sorted(self._present - users.keys()):
            self.glances.end(("user", name))
        self._present = set(users)
        self._contact.step(dt)
        self._calls.step()
        # On different ticks, so that neither adds to the other's cost.
        self._step_world_events(busy, spreads=self._ticks % LOOK_EVERY == 0)
        if self._ticks % LOOK_EVERY == LOOK_EVERY // 2:
            self._bystanders.look_at_users()
            # Someone who steps in for a handshake must not steer round the user.
            board = self._board
            greeting = {row for row, last in board.greeters.items() if board.time < last.time + 0.1}
            self.unaware = self._contact.backs_turned() | greeting
        self.glances.move({("user", name): user.eyes for name, user in users.items()})

    def begin_world_event(
        self, world_event: WorldEvent, attraction: Attraction, busy: Collection[int]
    ) -> None:
        reaction = EventReaction(self._board, self.glances, world_event, attraction)
        self.event_reactions.append(reaction)
        reaction.begin(busy)
        if len(self.event_reactions) > MOST_WORLD_EVENTS:
            self.glances.end(self.event_reactions.pop(0))

    def see_gesture(
        self, user: str, gesture: SeenGesture, reached: Collection[int], engaged: Collection[int]
    ) -> None:
        """Let people see a gesture. Nobody looks round at a nod."""
        excluded = [*reached, *engaged]
        if gesture.pointed:
            self._bystanders.follow_point(user, gesture.pointed, reached)
        elif not gesture.is_incidental:
            self._bystanders.overhear(self._board.users[user].eyes, excluded)
        if gesture.name == "wave":
            self._bystanders.mistake_wave(user, excluded)

    def hear_speech(self, excluded: Collection[int]) -> None:
        """Have people look round at those who speak, and at whoever addresses them."""
        addressed, self._board.addressed = self._board.addressed, []
        for row, eyes, seconds, stops in addressed:
            level = STOP if stops and not self._board.is_placed[row] else LOOK
            self.glances.attract(np.array([row]), None, eyes, level, seconds)
        spoken, self._board.speakers = self._board.speakers, []
        for row in spoken:
            self._bystanders.overhear(self._board.bodies.eyes(row), [row, *excluded])

    def _step_world_events(self, busy: Collection[int], spreads: bool) -> None:
        """Advance each, and end those that are over. Looks spread only if `spreads`."""
        for reaction in self.event_reactions:
            reaction.step(busy, spreads)
        for reaction in list(self.event_reactions):
            if self._board.time >= reaction.world_event.ends:
                self.event_reactions.remove(reaction)
                self.glances.end(reaction)
