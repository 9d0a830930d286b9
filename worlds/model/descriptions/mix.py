"""The kinds of people that a crowd is made of, and the drawing of its parties from them."""

from collections.abc import Sequence

import numpy as np

from passerby_base.arrays import Bools, Floats, Ints
from worlds.errors import WorldError, located
from worlds.files.description_tables import MixTable
from worlds.model.descriptions.description import Description, read_description
from worlds.model.descriptions.growth import GROWN_UP


class CrowdMix:
    """The [[crowd.mix]] tables. Each has its weight's share of the people, on average.

    A party is of one kind, except that a kind with only children joins the others. Children take
    the places of companions, and lead or walk alone only if they outnumber such places.
    """

    def __init__(self, tables: Sequence[MixTable], group_sizes: Sequence[float]) -> None:
        self.kinds: list[Description] = []
        for number, table in enumerate(tables, 1):
            with located(f"mix {number}"):
                self.kinds.append(read_description(table))
        weights = np.array([table.weight for table in tables])
        if not weights.any():
            raise WorldError("mix: give one a weight above 0.")
        young = np.array([_share_of_children(kind) for kind in self.kinds])
        self._of_guests = np.where(young == 1, weights, 0.0)
        self._of_hosts = weights - self._of_guests
        guests = self._of_guests.sum() / weights.sum()
        mean_size = np.average(np.arange(1, len(group_sizes) + 1), weights=group_sizes)
        companions = 1 - 1 / mean_size
        self._guest_odds = _odds(guests, companions)
        places_left = (companions - guests) / (1 - guests) if companions > guests else 0.0
        self._child_odds = np.array([_odds(share, places_left) for share in young])

    def draw(self, sizes: Ints, rng: np.random.Generator) -> tuple[Ints, dict[str, Floats]]:
        """For parties of these sizes: each person's kind, and their values, NaN if not given."""
        count = int(sizes.sum())
        parties = np.arange(len(sizes)).repeat(sizes)
        places = (np.diff(parties, prepend=-1) == 0).astype(int)  # 0 for a leader
        is_guest = _even_lots(np.ones(count, int), rng) < np.take(self._guest_odds, places)
        guests = np.bincount(parties[is_guest], minlength=len(sizes))
        of_guests = _choose(self._of_guests, guests, rng)
        of_hosts = _choose(self._of_hosts, sizes - guests, rng)
        kinds = np.where(is_guest, of_guests[parties], of_hosts[parties])
        child = rng.random(count) < self._child_odds[kinds, places]
        given: dict[str, Floats] = {}
        for number in np.unique(kinds).tolist():
            rows = np.flatnonzero(kinds == number)
            for key, values in _sample(self.kinds[number], child[rows], rng).items():
                given.setdefault(key, np.full(count, np.nan))[rows] = values
        return kinds, given


def _share_of_children(kind: Description) -> float:
    youngest, oldest = kind.ranges.get("age", (GROWN_UP, GROWN_UP))
    if youngest < GROWN_UP < oldest:
        return (GROWN_UP - youngest) / (oldest - youngest)
    return float(youngest < GROWN_UP)


def _odds(children: float, companions: float) -> tuple[float, float]:
    """The odds that a leader and a companion are children, given each one's share of people."""
    if children > companions:
        return (children - companions) / (1 - companions), 1.0
    return 0.0, children / companions if children else 0.0


def _even_lots(sizes: Ints, rng: np.random.Generator) -> Floats:
    """Numbers from 0 to 1 for some parties, spread evenly over their people.

    Independent ones would often give a small crowd twice a kind's share, or none of it.
    """
    order = rng.permutation(len(sizes))
    lots = np.empty(len(sizes))
    lots[order] = np.cumsum(sizes[order]) - (1 - rng.random(len(sizes))) * sizes[order]
    return lots / max(sizes.sum(), 1)


def _choose(weights: Floats, sizes: Ints, rng: np.random.Generator) -> Ints:
    """A kind for each party. With no weights it does not matter, since nobody needs one."""
    ends = np.cumsum(weights)
    return np.searchsorted(ends[:-1], ends[-1] * _even_lots(sizes, rng), side="right")


def _sample(kind: Description, child: Bools, rng: np.random.Generator) -> dict[str, Floats]:
    young = _share_of_children(kind)
    drawn = rng.random(len(child))
    ages = np.where(child, young * drawn, young + (1 - young) * drawn)

    def lots(key: str) -> Floats:
        # Among children, the older are the taller.
        if key == "age" or (key == "height" and young):
            return ages
        return rng.random(len(child))

    return kind.sample(lots)
