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

    A party's adults are of one kind. Children take the places of companions, and lead a party
    or walk alone only if there are more of them than such places.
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
        self._children = weights / weights.sum() * young
        self._adults = weights / weights.sum() * (1 - young)
        self._has_all_ages = (young > 0) & (young < 1)
        leaders = 1 / np.average(np.arange(1, len(group_sizes) + 1), weights=group_sizes)
        children = self._children.sum() if self._adults.any() else 1.0
        self._young_companions = min(children / (1 - leaders), 1.0) if leaders < 1 else 0.0
        self._young_leaders = max(1 - (1 - children) / leaders, 0.0)

    def draw(self, sizes: Ints, rng: np.random.Generator) -> tuple[Ints, dict[str, Floats]]:
        """For parties of these sizes: each person's kind, and their values, NaN if not given."""
        count = int(sizes.sum())
        odds = np.full(count, self._young_companions)
        odds[np.cumsum(sizes) - sizes] = self._young_leaders
        child = rng.random(count) < odds
        of_adults, of_children = (
            _choose(shares, len(sizes), rng).repeat(sizes)
            for shares in (self._adults, self._children)
        )
        are_kin = self._has_all_ages[of_adults] & self._has_all_ages[of_children]
        kinds = np.where(child & ~are_kin, of_children, of_adults)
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


def _choose(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    if not weights.any():
        return np.zeros(count, np.int64)
    return rng.choice(len(weights), count, p=weights / weights.sum())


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
