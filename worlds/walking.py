"""Applies what NPCs intend to the crowd, and sends them on their own way in between."""

import math
from collections.abc import Mapping

import numpy as np

from crowd import Crowd
from crowd.arrays import Bools, Floats
from crowd.goals import Wandering
from npc.contract import Intent
from worlds.cast import Cast
from worlds.world import USER_RADIUS, World

STRAYED = 0.3
CONVERSATION_GAP = 2.6
"""Metres between a user and an engaged NPC within which others walk round the pair, not between."""


class Walking:
    """An NPC's row is its id in the crowd."""

    def __init__(self, world: World, cast: Cast, rng: np.random.Generator) -> None:
        self.crowd = Crowd(world.mesh, seed=int(rng.integers(2**32)), paths=world.paths)
        self._world, self._rng, self._homes = world, rng, cast.positions
        self._goals: dict[int, Floats] = {}
        self._intents: Mapping[int, Intent] = {}
        self._visitors: set[tuple[str, str]] = set()
        for position, speed in zip(cast.positions, cast.speeds.tolist(), strict=True):
            self.crowd.add(position, speed=speed)
        wanders = np.arange(len(cast.names)) >= len(world.npcs)
        self._wandering = Wandering(self.crowd, wanders, self._draw_goals, rng)
        self._stands = ~wanders
        self._users: list[Floats] = []
        self._next_tidying = 0.0
        for row, npc in enumerate(world.npcs):
            if npc.goal:
                self.send(row, np.array(npc.goal))

    def send(self, row: int, goal: Floats) -> None:
        self._wandering.wanders[row] = self._stands[row] = False
        self._set_own_goal(row, goal)

    def place_users(self, users: Mapping[str, Floats], partners: Mapping[str, Floats]) -> None:
        """Make the crowd avoid each user, and the space between one and a near partner."""
        discs = {("user", name): (at, USER_RADIUS) for name, at in users.items()}
        for name, partner in partners.items():
            gap = math.dist(users[name], partner)
            if gap < CONVERSATION_GAP:
                discs["between", name] = (users[name] + partner) / 2, gap / 2
        for key in self._visitors - discs.keys():
            self.crowd.remove_visitor(key)
        for key, (position, radius) in discs.items():
            self.crowd.set_visitor(key, position, radius, solid=key[0] == "user")
        self._visitors, self._users = set(discs), list(users.values())

    def step(self, intents: Mapping[int, Intent], time: float, dt: float) -> None:
        for row in sorted({*self._intents, *intents}):
            if intents.get(row) != self._intents.get(row):
                self._apply(row, intents.get(row, Intent()))
        self._intents = intents
        occupied = np.zeros(len(self._homes), bool)
        occupied[list(intents)] = True
        for row, goal in self._wandering.step(time, occupied).items():
            self._set_own_goal(row, goal)
        if time >= self._next_tidying:
            self._next_tidying = time + 1.0
            self._send_standers_home(occupied)
        self.crowd.step(dt)

    def _send_standers_home(self, occupied: Bools) -> None:
        """Those who made way for someone take their place again, once no user is on it."""
        strayed = np.hypot(*(self.crowd.positions - self._homes).T) > STRAYED
        for row in np.flatnonzero(strayed & self._stands & self.crowd.arrived & ~occupied).tolist():
            if all(math.dist(user, self._homes[row]) > 1.0 for user in self._users):
                self.crowd.set_goal(row, None)  # or the same goal as before would change nothing
                self._set_own_goal(row, self._homes[row])

    def _apply(self, row: int, intent: Intent) -> None:
        if intent.goal:  # someone who was only standing will want their place back
            self._goals.setdefault(row, self._homes[row])
        self.crowd.set_goal(row, intent.goal or self._goals.get(row))
        self.crowd.set_pace(row, intent.pace)
        self.crowd.pin(row, intent.pinned)

    def _set_own_goal(self, row: int, goal: Floats) -> None:
        self._goals[row] = goal
        self._apply(row, self._intents.get(row, Intent()))

    def _draw_goals(self, count: int) -> Floats:
        if self._world.goals:
            return self._rng.choice(self._world.goals, count)
        return self._world.haunts.sample(self._rng, count)
