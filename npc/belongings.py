"""The things that people have with them, in hand or in a pocket."""

from collections.abc import Iterable

import numpy as np

from npc.body.items import ITEMS, NOTHING
from npc.interface import PersonId
from passerby_base.arrays import Bools, Ints
from passerby_base.spelling import find_name

MOST_THINGS = 32
"""In one person's pockets. One more pushes out the oldest."""


class Belongings:
    """A thing is only a name, unless it is one of the items that are drawn."""

    def __init__(self, count: int) -> None:
        self.items: Ints = np.zeros(count, np.int64)
        """The drawn item that each NPC has, in hand or not."""
        self._pockets: dict[PersonId, list[str]] = {}

    def of(self, person: PersonId) -> tuple[str, ...]:
        item = NOTHING if person.row is None else self.items[person.row]
        carried = () if item == NOTHING else (ITEMS[item],)
        return *carried, *self._pockets.get(person, ())

    def holders(self, thing: str) -> Bools:
        """Which NPCs have a thing."""
        item = find_name(thing, ITEMS[NOTHING + 1 :])
        has = self.items == (ITEMS.index(item) if item else -1)
        for person, things in self._pockets.items():
            if person.row is not None and find_name(thing, things):
                has[person.row] = True
        return has

    def pocket(self, person: PersonId, things: Iterable[str]) -> None:
        if kept := [*self._pockets.get(person, ()), *things][-MOST_THINGS:]:
            self._pockets[person] = kept

    def forget(self, person: PersonId) -> None:
        self._pockets.pop(person, None)
