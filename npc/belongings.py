"""The things that people have with them, in hand or in a pocket."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from npc.body.items import ITEMS, NOTHING, PHONE, PORTABLE
from npc.interface import PersonId
from passerby_base.arrays import Bools, Ints
from passerby_base.spelling import find_name, fold

MOST_THINGS = 32
"""In one person's pockets. One more pushes out the oldest."""


class Theft(NamedTuple):
    victim: int
    thing: str
    thief: PersonId


def item_of(thing: str) -> int:
    """The item that is drawn for a thing that can change hands, or NOTHING."""
    return PORTABLE.get(fold(thing), NOTHING)


class Belongings:
    """A thing is only a name, unless it is one of the items that are drawn."""

    def __init__(self, count: int) -> None:
        self.items: Ints = np.zeros(count, np.int64)
        """The drawn item that each NPC has, in hand or not."""
        self.changed: set[int] = set()
        """The rows whose item has just come or gone. `Holding` shows that, and empties this."""
        self.held_out: dict[int, int] = {}
        """By row, the item to have in hand for this tick, whether or not it is their own."""
        self._pockets: dict[PersonId, list[str]] = {}
        self._unnoticed: list[tuple[float, Theft]] = []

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

    def has_hand_for(self, person: PersonId, item: int) -> bool:
        """Whether an NPC could take an item in hand. A phone makes way for anything else."""
        if person.row is None or item == NOTHING:
            return False
        return self.items[person.row] in (NOTHING, PHONE)

    def add(self, person: PersonId, things: Iterable[str]) -> None:
        """Add to what someone has. A drawn item goes in the hand instead, if that is free."""
        kept = self._pockets.pop(person, [])
        for thing in things:
            if person.row is not None and self.has_hand_for(person, item_of(thing)):
                kept += [ITEMS[PHONE]] if self.items[person.row] == PHONE else []
                self.items[person.row] = item_of(thing)
                self.changed.add(person.row)
            else:
                kept.append(thing)
        if kept:
            self._pockets[person] = kept[-MOST_THINGS:]

    def remove(self, person: PersonId, thing: str) -> None:
        """Take one of a thing from someone, if they have it: from the hand before a pocket."""
        kept = self._pockets.pop(person, [])
        if person.row is not None and self.items[person.row] == item_of(thing) != NOTHING:
            self.items[person.row] = NOTHING
            self.changed.add(person.row)
        elif name := find_name(thing, kept):
            kept.remove(name)
        if kept:
            self._pockets[person] = kept

    def miss_later(self, theft: Theft, time: float) -> None:
        self._unnoticed.append((time, theft))

    def pop_missed(self, time: float) -> list[Theft]:
        """The thefts that their victims notice by now."""
        missed = [theft for due, theft in self._unnoticed if due <= time]
        if missed:
            self._unnoticed = [(due, theft) for due, theft in self._unnoticed if due > time]
        return missed

    def forget(self, person: PersonId) -> None:
        self._pockets.pop(person, None)
        self._unnoticed = [each for each in self._unnoticed if each[1].victim != person.row]
        if person.row is not None:
            self.changed.discard(person.row)
            self.held_out.pop(person.row, None)
