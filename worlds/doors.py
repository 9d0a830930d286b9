"""When people come in at entrances, and who goes out at exits."""

from collections.abc import Iterator

import numpy as np

from crowd.arrays import Bools, Floats, Ints
from worlds.cast import Casting
from worlds.life import Entrance, Life

ELBOW_ROOM = 0.5
"""Metres that a newcomer needs from everyone."""
FROM_USERS = 1.2
TRIES = 6
AT_THE_DOOR = 0.6
"""Metres from an exit that is a point, within which someone has reached it."""
LONGEST_BACKLOG = 30.0
"""Seconds of arrivals that wait outside a blocked entrance. Any more go elsewhere."""


class Doors:
    def __init__(self, life: Life, casting: Casting, rng: np.random.Generator) -> None:
        self._life, self._casting, self._rng = life, casting, rng
        self._sizes = [casting.party_size() for _ in life.entrances]
        self._due = [
            self._gap(*next_in) for next_in in zip(life.entrances, self._sizes, strict=True)
        ]
        self._free_at = [0.0] * len(life.exits)

    def arrivals(self, time: float) -> list[int]:
        """The entrances at which a party is waiting, longest first."""
        waiting = [number for number, due in enumerate(self._due) if due <= time]
        return sorted(waiting, key=self._due.__getitem__)

    def let_in(
        self, number: int, time: float, room: int, people: Floats, users: Floats
    ) -> tuple[int, Floats] | None:
        """The size of the next party and where it stands, if it is due and there is room for it."""
        entrance, size = self._life.entrances[number], min(self._sizes[number], self._life.limit)
        if self._due[number] > time or not 0 < size <= room:
            return None
        for spot in entrance.place.spots(self._rng, TRIES):
            if _clear(spot, people, ELBOW_ROOM) and _clear(spot, users, FROM_USERS):
                self._sizes[number] = self._casting.party_size()
                since = max(self._due[number], time - LONGEST_BACKLOG)
                self._due[number] = since + self._gap(entrance, self._sizes[number])
                return size, spot
        return None

    def departures(
        self,
        time: float,
        since: float,
        bound_for: Ints,
        free: Bools,
        resting: Bools,
        positions: Floats,
    ) -> Iterator[int]:
        """Rows that go out now. Whoever rests short of an exit is queueing, and goes in turn."""
        for number, door in enumerate(self._life.exits):
            rows = np.flatnonzero((bound_for == number) & free)
            rows = rows[resting[rows] | door.place.holds(positions[rows], AT_THE_DOOR)]
            away = (
                np.hypot(*(positions[rows] - door.place.shape.centroid.coords[0]).T)
                if len(rows)
                else rows
            )
            for row in rows[np.argsort(away, kind="stable")].tolist():
                if self._free_at[number] > time:
                    break
                self._free_at[number] = max(self._free_at[number], since) + (
                    1 / door.rate if door.rate else 0
                )
                yield row

    def _gap(self, entrance: Entrance, size: int) -> float:
        """Parties come at random moments, so that people come at the entrance's rate."""
        return self._rng.exponential(size / entrance.rate)


def _clear(spot: Floats, others: Floats, by: float) -> bool:
    near = others[np.abs(others[:, 0] - spot[0]) < by]
    return not (np.hypot(*(near - spot).T) < by).any()
