"""Applies what NPCs intend to the crowd, and keeps the goal of each for when they are done."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from crowd import Crowd
from npc.interface import Intent, PerceivedUser
from npc.people import People
from passerby_base.arrays import Bools, Floats
from worlds.model.placement import USER_RADIUS
from worlds.simulation.population import Population

STRAYED = 0.3
"""Metres from their home beyond which someone walks back."""
PASSING_DISTANCE = 0.65
"""Metres between centres at which anyone passes a user."""
WALK_ON = Intent()
FASTEST_PACE = 3.5
CONVERSATION_GAP = 2.6
"""Metres between a user and an engaged NPC within which others walk round the pair, not between."""


class IntentDriver:
    """Sets the goal and pace of each NPC's agent. It knows NPCs by their rows."""

    def __init__(self, crowd: Crowd, population: Population) -> None:
        self._crowd = crowd
        self._ids = population.ids
        self.goals: dict[int, Floats] = {}
        self.homes: dict[int, Floats] = {}
        """Where those who only stand belong."""
        self._paces, self._spaces = np.ones((2, len(population.ids)))
        self._burdens, self._dawdling = np.ones((2, len(population.ids)))
        """The shares of their pace that what they carry, and what they look at, leave them."""
        self._fastest = np.full(len(population.ids), FASTEST_PACE)
        self._parked: set[int] = set()
        self.holds_ground: Bools = np.zeros(len(population.ids), bool)
        self._is_planted = np.zeros(len(population.ids), bool)
        """Who holds their ground and has nowhere to walk, and so is pinned."""
        self._diversions: dict[int, Intent] = {}
        self._intents: Mapping[int, Intent] = {}
        self.users: Floats = np.zeros((0, 2))
        self._unaware: frozenset[int] = frozenset()
        self._visitors: set[tuple[str, str]] = set()

    def send(self, rows: Sequence[int], goal: Floats) -> None:
        for row in rows:
            self._crowd.set_goal(self._ids[row], None)  # or the same goal again would do nothing
            self.goals[row] = goal
            self._is_planted[row] = False
            self._apply(row)

    def put(self, row: int, point: Floats) -> None:
        """Set someone down at a point, which is then their goal."""
        self._crowd.place(self._ids[row], point)
        self.send([row], point)

    def stop(self, row: int) -> None:
        """Take someone's goal away."""
        self.goals.pop(row, None)
        self._apply(row)

    def divert(self, row: int, goal: Floats | None, pace: float = 1.0) -> None:
        """Have someone go to a point instead of to their goal, or with None no longer."""
        if goal is None:
            del self._diversions[row]
        else:
            self._diversions[row] = Intent(goal=(goal[0], goal[1]), pace=pace)
        self._apply(row)

    def park(self, row: int, *, parked: bool) -> None:
        """Keep someone's agent where it is whatever they intend, while they are off it."""
        (self._parked.add if parked else self._parked.discard)(row)
        self._apply(row)

    def hold_ground(self, row: int, *, holds: bool) -> None:
        """Have someone be pinned whenever they are at rest, or no longer."""
        self.holds_ground[row] = holds
        self._is_planted[row] = holds and row not in self.goals
        self._apply(row)

    def plant(self, resting: Bools) -> None:
        """Pin those who hold their ground as they come to rest, and free those who must walk."""
        for row in np.flatnonzero((self.holds_ground & resting) != self._is_planted).tolist():
            self._is_planted[row] = not self._is_planted[row]
            self._apply(row)

    def walking_off(self) -> list[int]:
        """The rows that are going somewhere else than to their goal."""
        intending = (row for row, intent in self._intents.items() if intent.goal)
        return sorted({*intending, *self._diversions})

    def set_burden(self, row: int, pace: float, fastest: float = math.inf) -> None:
        """Set the pace that what someone carries leaves them, and the most that they can hurry."""
        self._burdens[row] = pace
        self._fastest[row] = min(fastest, FASTEST_PACE)
        self._set_pace(row)

    def set_dawdling(self, row: int, pace: float) -> None:
        self._dawdling[row] = pace
        self._set_pace(row)

    def forget(self, row: int) -> None:
        self.goals.pop(row, None)
        self.homes.pop(row, None)

    def set_traits(self, rows: Sequence[int], paces: Floats, spaces: Floats) -> None:
        self._paces[rows] = paces
        self._spaces[rows] = spaces
        for row in rows:
            self._crowd.set_aloof(self._ids[row], max(self._spaces[row] - PASSING_DISTANCE, 0.0))
            self._set_pace(row)

    def place_users(self, users: Mapping[str, PerceivedUser], people: People) -> None:
        """Make the crowd avoid each user, and the space between one and an NPC who stands near."""
        places = {name: user.eyes[:2] for name, user in users.items()}
        is_avoided = people.settings.social != "ignore"
        discs = {("user", name): (at, USER_RADIUS) for name, at in places.items() if is_avoided}
        for name, at in places.items():
            if (row := people.engaged_with(name)) is not None and people.intents[row].pinned:
                partner = people.positions[row, :2]
                if (gap := math.dist(at, partner)) < CONVERSATION_GAP:
                    discs["between", name] = (at + partner) / 2, gap / 2
        for key in self._visitors - discs.keys():
            self._crowd.remove_visitor(key)
        for key, (position, radius) in discs.items():
            self._crowd.set_visitor(key, position, radius, solid=key[0] == "user")
        self._visitors = set(discs)
        self.users = np.reshape(list(places.values()), (-1, 2))

    def set_intents(self, intents: Mapping[int, Intent]) -> None:
        old = self._intents
        new = [
            row for row, now in intents.items() if now is not old.get(row) and now != old.get(row)
        ]
        self._intents = intents
        for row in sorted([*new, *(old.keys() - intents.keys())]):
            self._apply(row)

    def set_unaware(self, rows: frozenset[int]) -> None:
        if rows is not self._unaware:
            for row in rows ^ self._unaware:
                if self._ids[row] >= 0:
                    self._crowd.set_aware(self._ids[row], row not in rows)
            self._unaware = rows

    def send_home(self, idle: Bools, positions: Floats) -> None:
        """Send back those who left their place to make way, once no user is near it."""
        for row, home in self.homes.items():
            strayed = idle[row] and math.dist(positions[row], home) > STRAYED
            room = max(1.0, self._spaces[row] + 0.3)
            if strayed and all(math.dist(user, home) > room for user in self.users):
                self.send([row], home)

    def _intent(self, row: int) -> Intent:
        return self._intents.get(row) or self._diversions.get(row, WALK_ON)

    def _set_pace(self, row: int) -> None:
        own = self._paces[row] * self._burdens[row] * self._dawdling[row]
        self._crowd.set_pace(self._ids[row], min(self._intent(row).pace * own, self._fastest[row]))

    def _apply(self, row: int) -> None:
        intent = self._intent(row)
        if intent.goal and row in self.homes:  # `send_home` will choose the moment
            self.goals.pop(row, None)
        if intent.goal:
            self._is_planted[row] = False
        agent = self._ids[row]
        is_parked = row in self._parked
        self._crowd.set_goal(agent, intent.goal or self.goals.get(row))
        self._set_pace(row)
        is_pinned = intent.pinned or is_parked or bool(self._is_planted[row])
        self._crowd.pin(agent, is_pinned, passable=is_parked)
