"""When people come in at entrances, and who goes out at exits."""

from collections.abc import Iterator

import numpy as np

from passerby_base.arrays import Bools, Floats, Ints
from worlds.model.crowd_config import CrowdConfig, Entrance
from worlds.model.npc_profiles import ProfileGenerator

ELBOW_ROOM = 0.5
"""Metres that a newcomer needs from everyone."""
FROM_USERS = 1.2
"""The same, from a user."""
TRIES = 6
EXIT_REACH = 0.6
"""Metres from an exit that is a point, within which someone has reached it."""
LONGEST_BACKLOG = 30.0
"""Seconds of arrivals that wait outside a blocked entrance. Any more go elsewhere."""


class SpawnSchedule:
    """Keeps each entrance and each exit to its rate."""

    def __init__(
        self, config: CrowdConfig, profiles: ProfileGenerator, rng: np.random.Generator
    ) -> None:
        self._config = config
        self._profiles = profiles
        self._rng = rng
        self._sizes = [profiles.draw_group_size() for _ in config.entrances]
        self._due = list(map(self._gap, config.entrances, self._sizes))
        self._free_at = [0.0] * len(config.exits)

    def arrivals(self, time: float) -> list[int]:
        """The entrances at which a party is waiting, longest first."""
        waiting = [number for number, due in enumerate(self._due) if due <= time]
        return sorted(waiting, key=self._due.__getitem__)

    def let_in(
        self, number: int, time: float, room: int, people: Floats, users: Floats
    ) -> tuple[int, Floats] | None:
        """The size of the next party and where it stands, if it is due and there is room for it."""
        entrance = self._config.entrances[number]
        size = min(self._sizes[number], self._config.limit)
        if self._due[number] > time or not 0 < size <= room:
            return None
        for spot in entrance.place.sample(self._rng, TRIES):
            if _is_clear(spot, people, ELBOW_ROOM) and _is_clear(spot, users, FROM_USERS):
                self._sizes[number] = self._profiles.draw_group_size()
                since = max(self._due[number], time - LONGEST_BACKLOG)
                self._due[number] = since + self._gap(entrance, self._sizes[number])
                return size, spot
        return None

    def departures(
        self, time: float, since: float, bound_for: Ints, resting: Bools, positions: Floats
    ) -> Iterator[int]:
        """The rows that go out now. Whoever rests short of an exit queues, and goes in turn."""
        for number, exit_ in enumerate(self._config.exits):
            rows = np.flatnonzero(bound_for == number)
            rows = rows[resting[rows] | exit_.place.contains(positions[rows], EXIT_REACH)]
            if not len(rows):
                continue
            away = np.hypot(*(positions[rows] - exit_.place.shape.centroid.coords[0]).T)
            for row in rows[np.argsort(away, kind="stable")].tolist():
                if self._free_at[number] > time:
                    break
                interval = 1 / exit_.rate if exit_.rate else 0
                self._free_at[number] = max(self._free_at[number], since) + interval
                yield row

    def _gap(self, entrance: Entrance, size: int) -> float:
        """Seconds until a party comes: at random, so that people come at the entrance's rate."""
        return self._rng.exponential(size / entrance.rate)


def _is_clear(spot: Floats, others: Floats, by: float) -> bool:
    near = others[np.abs(others[:, 0] - spot[0]) < by]
    return not (np.hypot(*(near - spot).T) < by).any()
