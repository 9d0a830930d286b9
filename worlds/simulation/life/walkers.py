"""The crowd as its pastimes see it and move it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from npc.interface import PerceivedUser
from npc.people import People
from passerby_base.arrays import Bools, Floats, Ints
from worlds.model.ground import Ground
from worlds.simulation.intents import IntentDriver
from worlds.simulation.itineraries import Itineraries

UNCLAIMED, UNDER_WAY, SETTLED = range(3)
"""How someone's itinerary counts their wait: while they rest, not yet, or even as they shuffle."""
NONE = -1
STANDS_BELOW = 0.35
"""Metres a second at which a user counts as standing."""


class Walkers:
    """What all pastimes share. Arrays have a row for each row of the population."""

    def __init__(
        self,
        people: People,
        intents: IntentDriver,
        itineraries: Itineraries,
        ground: Callable[[], Ground],
        rng: np.random.Generator,
    ) -> None:
        count = len(people.headings)
        self.people = people
        self.intents = intents
        self.itineraries = itineraries
        self.ground = ground
        """Gives the ground with the obstacles where they now are."""
        self.rng = rng
        self.positions = people.positions[:, :2]
        self.time = 0.0
        self.is_new_second = False
        """Whether it is time for what is looked at only once a second."""
        self.free = np.zeros(count, bool)
        """Who is present, and not taken up with a user or an event."""
        self.resting = np.zeros(count, bool)
        self.blocked = np.zeros(count, bool)
        self.is_step_free = np.zeros(count, bool)
        """Who keeps off stairs, for their own sake or a companion's."""
        self.is_child = np.zeros(count, bool)
        self.has_errand = np.zeros(count, bool)
        self.is_detained = np.zeros(count, bool)
        """Whom a user keeps from an errand. A queue keeps their place."""
        self.walks_next = np.zeros(count, bool)
        """Who is back from an errand, and walks somewhere before they sit or queue again."""
        self.claims = np.full(count, UNCLAIMED, np.int8)
        self.points = np.zeros((count, 2))
        """Where each was last sent."""
        self.users: dict[str, Floats] = {}
        """Where the users are whom the crowd heeds."""
        self.standing_users: set[str] = set()

    def follow_users(self, users: Mapping[str, PerceivedUser], elapsed: float) -> None:
        before = self.users
        is_heeded = self.people.settings.social != "ignore"
        self.users = {name: user.eyes[:2] for name, user in users.items() if is_heeded}
        self.standing_users = {
            name
            for name, at in self.users.items()
            if name in before and np.hypot(*(at - before[name])) < STANDS_BELOW * elapsed
        }

    def send(self, rows: Sequence[int], point: Floats) -> None:
        self.intents.send(rows, point)
        for row in rows:
            self.points[row] = point
            self.resting[row] = self.blocked[row] = False

    def put(self, row: int, point: Floats, heading: float, body: Floats | None = None) -> None:
        """Have someone start at a point, with their body there or beside it."""
        self.intents.put(row, point)
        self.points[row] = point
        feet = self.ground().onto(point if body is None else body)
        self.people.roster.put([row], feet, np.array([heading]))

    def distances(self, rows: Ints, points: Floats) -> Floats:
        offsets = self.positions[rows] - points
        return np.hypot(offsets[:, 0], offsets[:, 1])

    def send_back(self, rows: Ints, beyond: float) -> None:
        """Once a second, send back those who were nudged off their points, if no user is there."""
        if not self.is_new_second:
            return
        rows = rows[self.resting[rows] & self.free[rows]]
        for row in rows[self.distances(rows, self.points[rows]) > beyond].tolist():
            if not self.has_user_near(self.points[row][None], 0.7)[0]:
                self.send([row], self.points[row].copy())

    def has_user_near(self, points: Floats, within: float) -> Bools:
        near = np.zeros(len(points), bool)
        for at in self.users.values():
            near |= np.hypot(*(points - at).T) < within
        return near

    def release(self, row: int) -> None:
        """End what a pastime has someone face, watch and talk about."""
        self.claims[row] = UNCLAIMED
        self.people.interests.forget(row)
        self.people.conversations.forget(row)
        self.people.set_waiting(row, waiting=False)

    def give_up(self, row: int) -> None:
        """Have someone stop where they are, and their party go on as soon as it can."""
        self.release(row)
        self.intents.stop(row)
        self.itineraries.set_wait(row, 0.0)
