"""Who has what with them, and how that changes the way that they get about."""

from collections.abc import Mapping

import numpy as np

from npc.body.footprints import BEHIND_PRAM
from npc.body.items import CUP, ITEMS, NOTHING, PHONE, PRAM
from npc.body.looks import Looks
from passerby_base.arrays import Floats, Ints
from worlds.files.people_tables import Item
from worlds.files.world_file import Ware
from worlds.simulation.life.walkers import Walkers

OLD, SHARE_OLD = 0.5, 0.31
"""The age of a look from which people have sticks and no prams, and the share of adults past it."""
DRINK_SECONDS = (90.0, 240.0)


def draw_items(shares: Mapping[Item, float], looks: Looks, rng: np.random.Generator) -> Ints:
    """What each of some newcomers has. Children have nothing."""
    items = np.full(len(looks), NOTHING)
    is_old = looks["age"] > OLD
    suits = {"stick": is_old / SHARE_OLD, "pram": ~is_old / (1 - SHARE_OLD)}
    lots = rng.random(len(looks)) if shares else np.ones(len(looks))
    lots[looks["youth"] > 0] = np.inf
    # The rarer first, since a stick's share among the old may leave them less of the others.
    for name in sorted(shares, key=ITEMS.index, reverse=True):
        share = shares[name] * suits.get(name, 1.0)
        items[(lots >= 0) & (lots < share)] = ITEMS.index(name)
        lots -= share
    return items


def pram_offsets(headings: Floats) -> Floats:
    """From each who pushes a pram to the middle of their disc."""
    return BEHIND_PRAM * np.column_stack([np.cos(headings), np.sin(headings)])


class Carrying:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self._holding = walkers.people.holding
        self._has_prams = False
        self._drinks: dict[int, tuple[float, int]] = {}
        """By row: when a bought drink is finished, and what they had before."""

    def admit(self, rows: list[int], items: Ints) -> None:
        has = items != NOTHING
        self._holding.give(np.array(rows, np.int64)[has], items[has], at_once=True)
        self._has_prams |= PRAM in items
        self.set_paces(np.array(rows, np.int64)[has])

    def buy(self, row: int, ware: Ware) -> None:
        """Put a purchase in someone's hand, if it is free."""
        had = int(self._holding.items[row])
        if ware != "nothing" and had in (NOTHING, PHONE):
            self._give(row, ITEMS.index(ware))
            if ITEMS.index(ware) == CUP:
                walkers = self._walkers
                self._drinks[row] = walkers.time + walkers.rng.uniform(*DRINK_SECONDS), had

    def forget(self, row: int) -> None:
        self._drinks.pop(row, None)
        self._walkers.intents.set_burden(row, 1.0)

    def plan(self) -> None:
        if self._walkers.is_new_second:
            for row, (until, had) in list(self._drinks.items()):
                if until <= self._walkers.time:
                    del self._drinks[row]
                    if self._holding.items[row] in (CUP, NOTHING):  # it may have changed hands
                        self._give(row, had)
        self.set_paces(self._holding.pop_changed())

    def move(self, rows: Ints, positions: Floats) -> None:
        """Set those who push a pram back from their agents, whose discs then cover some of it."""
        if self._has_prams:
            pushing = np.flatnonzero(self._holding.items[rows] == PRAM)
            positions[pushing] -= pram_offsets(self._walkers.people.headings[rows[pushing]])

    def _give(self, row: int, item: int) -> None:
        self._holding.give(np.array([row]), np.array([item]))

    def set_paces(self, rows: Ints) -> None:
        """Have each one's party keep the pace of its slowest."""
        walkers = self._walkers
        for row in rows.tolist():
            party = np.array(walkers.itineraries.party_of(row))
            pace = float(self._holding.paces(party).min())
            for member, fastest in zip(party, self._holding.fastest_paces(party), strict=True):
                walkers.intents.set_burden(member, pace, fastest)
