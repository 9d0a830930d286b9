"""People who stand or sit together take turns to talk."""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from npc.ambient import talkers
from npc.ambient.turn_taking import (
    CIRCLE,
    MOST_MEMBERS,
    NO_VISITOR,
    NOBODY,
    TALKER,
    UNWELCOME,
    WELCOME,
    take_turns,
)
from npc.animation.clip_layers import end_ambient
from npc.blackboard import Blackboard
from npc.noise import noise

FIRST_WORD = (0.3, 1.5)
"""Seconds after they have come together."""


class Conversations:
    """Who is in which circle. `turn_taking` and `talkers` step them."""

    def __init__(self, board: Blackboard) -> None:
        count = len(board.names)
        self._board = board
        self._circles = np.zeros(count // 2, CIRCLE)
        self._talkers = np.zeros(count, TALKER)
        self._slots = np.full(count, NOBODY)
        """Each person's circle."""
        self._free = list(range(count // 2))
        """A heap, so that the circles in use stay at the front."""
        self._used = 0
        """No slot from this one on is in use."""
        self._visitors: dict[int, str] = {}
        self._clips = np.array([board.animator.library.numbers[name] for name in talkers.CLIPS])
        # Compiled now, and not in the step in which two people first meet.
        self._step_circles()
        noise(0, 0)
        if count:
            end_ambient(board.animator.layers, 0)

    def begin(self, rows: Sequence[int]) -> None:
        """Have two to twelve people talk, each in place of any conversation that they are in."""
        members = list(dict.fromkeys(map(int, rows)))
        if not 2 <= len(members) <= MOST_MEMBERS:
            raise ValueError(f"a conversation takes 2 to {MOST_MEMBERS} people, not {len(members)}")
        for row in members:
            self.forget(row)
        board = self._board
        slot = heapq.heappop(self._free)
        self._used = max(self._used, slot + 1)
        self._slots[members] = slot
        board.is_conversing[members] = True
        # The time is mixed in, so that the same people do not have the same conversation twice.
        moment = round(1000 * board.time)
        seeds = [int(2**60 * noise(seed, moment)) for seed in board.seeds[members].tolist()]
        self._circles[slot] = 0
        circle = self._circles[slot]
        circle["size"] = len(members)
        circle["members"][: len(members)] = members
        circle["speaker"] = circle["last_speaker"] = circle["watched"] = NOBODY
        circle["seed"] = seeds[0]
        circle["until"] = board.time + np.interp(noise(seeds[0], 2), (0, 1), FIRST_WORD)
        joined = np.zeros(len(members), TALKER)
        joined["seed"] = board.seeds[members]
        joined["draws"] = seeds
        joined["spoke_at"] = board.time
        joined["laughs_at"] = math.inf
        self._talkers[members] = joined

    def set_visitor(self, row: int, user: str | None, *, welcome: bool = False) -> None:
        """Tell a person's circle that a user has stepped in, or with None has gone."""
        if (slot := int(self._slots[row])) == NOBODY:
            return
        if user is None:
            self._see_off(slot)
        else:
            self._visitors[slot] = user
            self._circles[slot]["visitor"] = WELCOME if welcome else UNWELCOME

    def speaker(self, row: int) -> int | None:
        """The row of whoever is speaking in a person's circle."""
        slot = self._slots[row]
        speaker = NOBODY if slot == NOBODY else int(self._circles[slot]["speaker"])
        return None if speaker == NOBODY else speaker

    def forget(self, row: int) -> None:
        """Take someone out of any conversation. It ends when one person is left."""
        if (slot := int(self._slots[row])) == NOBODY:
            return
        circle = self._circles[slot]
        others = [other for other in circle["members"][: circle["size"]].tolist() if other != row]
        self._release(row)
        if len(others) == 1:
            self._release(others.pop())
            self._see_off(slot)
            heapq.heappush(self._free, slot)
        circle["size"] = len(others)
        circle["members"][: len(others)] = others
        if circle["speaker"] == row:
            circle["speaker"] = NOBODY
            circle["until"] = self._board.time + FIRST_WORD[1]
        if circle["last_speaker"] == row:
            circle["last_speaker"] = NOBODY
        for other in others:
            if self._talkers[other]["looks_at"] == row:
                self._talkers[other]["looks_until"] = 0.0
        while self._used and not self._circles[self._used - 1]["size"]:
            self._used -= 1

    def step(self, dt: float) -> None:
        for slot, name in list(self._visitors.items()):
            if user := self._board.users.get(name):
                self._circles[slot]["visitor_eyes"] = user.eyes
            else:
                self._see_off(slot)
        if self._used:
            self._step_circles()

    def _step_circles(self) -> None:
        board = self._board
        bodies = board.bodies
        time = float(board.time)
        state = self._circles[: self._used], self._talkers
        take_turns(*state, board.is_busy, time)
        where = bodies.positions, bodies.headings, bodies.eye_heights
        gaze = board.gaze.targets, board.gaze.contact
        talkers.aim_eyes(*state, board.traits, board.is_busy, *where, *gaze, time)
        talkers.move_faces(*state, board.is_busy, board.faces.passing, board.faces.is_passing, time)
        hands = board.postures.held, board.postures.support
        clips = board.animator.layers, self._clips, board.animator.library.timings
        talkers.move_bodies(*state, board.traits, board.is_busy, *hands, *clips, time)

    def _release(self, row: int) -> None:
        self._slots[row] = NOBODY
        self._board.is_conversing[row] = False
        end_ambient(self._board.animator.layers, row)

    def _see_off(self, slot: int) -> None:
        self._visitors.pop(slot, None)
        self._circles[slot]["visitor"] = NO_VISITOR
