"""What people go back to after an errand: a place of their own, or the way that they were on."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from passerby_base.arrays import Floats
from worlds.simulation.itineraries import Party
from worlds.simulation.life.pastimes import Pastimes
from worlds.simulation.life.walkers import NONE, Walkers


class OwnPlace(NamedTuple):
    point: Floats
    heading: float
    spot: int = NONE
    """The number of the spot that it is, if it is one."""


class Routines:
    """Takes people out of their routine, gives them a new place, and puts them back."""

    def __init__(
        self,
        walkers: Walkers,
        pastimes: Pastimes,
        release: Callable[[int], None],
        leave_party: Callable[[int], None],
    ) -> None:
        """`release` frees a row from its pastime, its party, its itinerary and its home."""
        self._walkers = walkers
        self._pastimes = pastimes
        self._spots = pastimes.spots
        self._release = release
        self._leave_party = leave_party
        self._places: dict[int, OwnPlace] = {}
        self._ways: dict[int, Party | Floats] = {}
        """The rest of each one's itinerary, or their goal. A place comes before it."""
        self._away: set[int] = set()
        """Who has been taken out, and has yet to go back."""

    def place_of(self, row: int) -> OwnPlace | None:
        self._note(row)
        return self._places.get(row)

    def suspend(self, row: int) -> None:
        """Have someone stop whatever they are at. They go back to it once they are free."""
        self._note(row)
        self._away.add(row)
        self._pastimes.children.free(row)
        self._release(row)
        self._walkers.intents.stop(row)

    def settle(self, row: int, point: Floats, heading: float) -> None:
        """Make a point someone's own place."""
        self.suspend(row)
        self._set_place(row, OwnPlace(point, heading))
        self._resume(row)

    def keep_spot(self, row: int) -> None:
        """Make the spot that someone holds their own place."""
        self._note(row)
        self._away.discard(row)
        self._pastimes.children.free(row)
        self._leave_party(row)
        self._spots.keep(row)
        self._set_place(row, self._spot_place(row))

    def give_up_place(self, row: int) -> None:
        """Have someone go on their way, if they have one."""
        self._note(row)
        if row in self._ways:
            if row not in self._away:
                self.suspend(row)
            self._set_place(row, None)

    def get_up(self, row: int) -> None:
        """Have someone give up their seat: one of the crowd goes on, and anyone else stays."""
        walkers, docking = self._walkers, self._spots.docking
        self._note(row)
        if row in self._ways and not walkers.people.named[row]:
            self.give_up_place(row)
        else:
            heading = float(walkers.people.headings[row])
            self.settle(row, docking.footing(row), heading)

    def plan(self) -> None:
        """Put back those who are free again."""
        walkers = self._walkers
        for row in sorted(self._away):
            if walkers.free[row] and not walkers.has_errand[row]:
                self._resume(row)
        if walkers.is_new_second:
            keepers = self._spots.keepers[self._spots.keepers != NONE]
            for row in keepers[self._spots.spot_of[keepers] == NONE].tolist():
                if row not in self._away:  # an obstacle is on the spot, or in the way
                    self.get_up(row)

    def forget(self, row: int) -> None:
        self._set_place(row, None)
        self._ways.pop(row, None)
        self._away.discard(row)

    def _note(self, row: int) -> None:
        """Remember what someone's routine is, unless that is known."""
        if row in self._away or row in self._places:
            return
        walkers = self._walkers
        if party := walkers.itineraries.remainder(row):
            self._ways[row] = party
        elif self._spots.spot_of[row] != NONE:
            self._set_place(row, self._spot_place(row))
        elif (home := walkers.intents.homes.get(row)) is not None:
            self._set_place(row, OwnPlace(home, float(walkers.people.resting_headings[row])))
        elif (goal := walkers.intents.goals.get(row)) is not None:
            self._ways[row] = goal

    def _spot_place(self, row: int) -> OwnPlace:
        number = int(self._spots.spot_of[row])
        return OwnPlace(self._spots.entries[number], math.nan, number)

    def _set_place(self, row: int, place: OwnPlace | None) -> None:
        """A spot is kept for its owner while they are away."""
        if (old := self._places.pop(row, None)) and old.spot != NONE:
            self._spots.keepers[old.spot] = NONE
        if place:
            self._places[row] = place
            if place.spot != NONE:
                self._spots.keepers[place.spot] = row

    def _resume(self, row: int) -> None:
        walkers = self._walkers
        self._away.discard(row)
        place = self._places.get(row)
        if place and place.spot == NONE:
            walkers.intents.homes[row] = place.point
            walkers.people.roster.set_resting_heading(row, place.heading)
        elif place:
            if self._spots.are_free(np.array([place.spot]), row)[0]:
                self._spots.reserve([row], [place.spot])
                self._spots.keep(row)
        elif isinstance(way := self._ways.pop(row, None), Party):
            walkers.itineraries.resume(way)
            walkers.walks_next[row] = True
        elif way is not None:
            walkers.send([row], way)
