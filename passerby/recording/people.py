"""Who each id of a recording is."""

from typing import NamedTuple

import numpy as np

from npc.body.characters import look_of
from npc.body.looks import LOOK, Looks
from passerby.codec.people import DEFAULT_LOOK, drop_unknown_characters, looks_in
from passerby.codec.records import PeopleRecord
from passerby_base.arrays import Ints
from worlds import World


class Person(NamedTuple):
    """One NPC of a recording."""

    name: str
    personalities: tuple[tuple[float, str], ...]
    """Each that they have had, and from when."""

    def personality(self, time: float) -> str:
        had = [name for since, name in self.personalities if since <= time]
        return had[-1] if had else self.personalities[0][1]


class PeopleRegister:
    """Gathers a recording's `/people` messages."""

    def __init__(self) -> None:
        self.people: dict[int, Person] = {}
        self._looks: dict[int, np.void] = {}
        self._last: tuple[Ints, tuple[str, ...], Looks] | None = None

    def add(self, time: float, record: PeopleRecord) -> None:
        """Note who has come or changed, at that time. Raises ValueError."""
        listed = zip(record.ids, record.names, record.personalities, looks_in(record), strict=True)
        for npc_id, name, personality, look in listed:
            before = self.people[npc_id].personalities if npc_id in self.people else ()
            self.people[npc_id] = Person(name, (*before, (time, personality)))
            self._looks[npc_id] = look

    def names_and_looks(self, ids: Ints, world: World) -> tuple[tuple[str, ...], Looks]:
        """Who these NPCs are, with defaults for any whose record was lost.

        The same ids give the same objects, so that a renderer prepares its meshes only once.
        """
        if not (self._last and np.array_equal(ids, self._last[0])):
            keys, default = ids.tolist(), look_of(DEFAULT_LOOK)[0]
            names = (
                self.people[key].name if key in self.people else f"person {key}" for key in keys
            )
            looks = np.array([self._looks.get(key, default) for key in keys], LOOK)
            drop_unknown_characters(looks, world)
            self._last = ids, tuple(names), looks
        return self._last[1:]
