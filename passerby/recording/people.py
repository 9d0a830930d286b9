"""Who each id of a recording is."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from npc.arrays import Ints
from npc.body.characters import look_of
from npc.body.looks import LOOK, Looks
from npc.body.styles import STYLES
from passerby.recording.format import PeopleRecord
from worlds import Snapshot

STAND_IN = "ada"


class Person(NamedTuple):
    name: str
    personalities: tuple[tuple[float, str], ...]
    """Each that they have had, and from when."""

    def personality(self, time: float) -> str:
        had = [name for since, name in self.personalities if since <= time]
        return had[-1] if had else self.personalities[0][1]


class Register:
    def __init__(self) -> None:
        self.people: dict[int, Person] = {}
        self._looks: dict[int, np.void] = {}
        self._stand_in = look_of(STAND_IN)

    def add(self, time: float, record: PeopleRecord) -> None:
        """Raises ValueError."""
        looks = looks_in(record)
        listed = zip(record.ids, record.names, record.personalities, looks, strict=True)
        for key, name, personality, look in listed:
            before = self.people[key].personalities if key in self.people else ()
            self.people[key], self._looks[key] = Person(name, (*before, (time, personality))), look

    def cast(self, ids: Ints, characters: int) -> tuple[tuple[str, ...], Looks]:
        """Names and looks, in a world with so many imported characters. Some may have been lost."""
        keys = ids.tolist()
        names = (self.people[it].name if it in self.people else f"person {it}" for it in keys)
        looks = np.array([self._looks.get(it, self._stand_in[0]) for it in keys], LOOK)
        looks["character"][looks["character"] > characters] = 0
        return tuple(names), looks


def people_record(snapshot: Snapshot, personalities: Mapping[int, str]) -> PeopleRecord:
    """Given the personality of each row that is wanted."""
    rows = list(personalities)
    looks = snapshot.looks[rows]
    return PeopleRecord(
        ids=snapshot.ids[rows].tolist(),
        names=[snapshot.names[row] for row in rows],
        personalities=list(personalities.values()),
        looks={name: looks[name].tolist() for name in looks.dtype.names or ()},
    )


def looks_in(record: PeopleRecord) -> Looks:
    """Raises ValueError. A feature that was not stored is as the stand-in's."""
    looks = look_of(STAND_IN).repeat(len(record.ids))
    for name in record.looks.keys() & (LOOK.names or ()):
        values = np.array(record.looks[name])
        most = len(STYLES[name]) - 1 if name in STYLES else 2**24 if "colour" in name else 255
        if len(values) != len(looks) or not ((values >= 0) & (values <= most)).all():
            raise ValueError(f"someone's {name} is out of range")
        looks[name] = values
    return looks
