"""A small child and its adult keep together, whichever of them is called away."""

import math

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Bools, Floats, Ints
from worlds.simulation.life.walkers import NONE, UNCLAIMED, Walkers

STRAYS_BEYOND = 2.0
LOST_BEYOND = 4.0
REJOINS_WITHIN = 1.3
KEEPS_WITHIN = 0.8
"""All in metres."""
LOOKS_EVERY = 0.5
"""Seconds."""
HURRY = 1.3
"""The pace of whoever catches up."""


class Children:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self._adults = np.full(len(walkers.claims), NONE)
        """The row of each child's adult."""
        self._following: dict[int, int] = {}
        """Whom each goes after, who has left their own way to do so."""
        self._looked_at = 0.0

    def admit(self, party: list[int]) -> None:
        """Put a party's children in the care of its leader."""
        self._adults[[row for row in party if self._walkers.is_child[row]]] = party[0]

    def free(self, row: int) -> None:
        """Have someone who is sent somewhere go there, though they are a child."""
        self._adults[row] = NONE
        for follower in [one for one, other in self._following.items() if row in (one, other)]:
            del self._following[follower]
            self._walkers.intents.divert(follower, None)

    def forget(self, row: int) -> list[int]:
        """Clear the row of someone who is going. Returns the children left with no adult."""
        walkers = self._walkers
        self.free(row)
        alone = []
        for child in np.flatnonzero(self._adults == row).tolist():
            party = walkers.itineraries.party_of(child)
            adults = [other for other in party if other != row and not walkers.is_child[other]]
            self._adults[child] = adults[0] if adults else NONE
            alone += [] if adults else [child]
        return alone

    def plan(self) -> None:
        walkers = self._walkers
        if walkers.is_new_second or walkers.time >= self._looked_at + LOOKS_EVERY:
            self._looked_at = walkers.time
            if len(children := np.flatnonzero(self._adults != NONE)):
                self._choose_followers(children, self._adults[children])
        walkers.free[list(self._following)] = False

    def _stop_beside(self, children: Ints, adults: Ints, is_astray: Bools) -> None:
        """Where an adult has settled short of a goal, make the place beside them the child's."""
        walkers = self._walkers
        has_settled = is_astray & walkers.resting[adults] & walkers.free[adults]
        has_settled &= (walkers.claims[children] == UNCLAIMED) & walkers.is_new_second
        for child, adult in zip(children[has_settled], adults[has_settled], strict=True):
            walkers.send([int(child)], self._beside(int(child), int(adult)))

    def _beside(self, row: int, other: int) -> Floats:
        """A free place on someone's side of the other, where the other will be in a second."""
        walkers = self._walkers
        here, there = walkers.positions[row], walkers.positions[other]
        share = min(KEEPS_WITHIN / max(math.dist(here, there), 1e-9), 1.0)
        place = there + walkers.people.velocities[other] + (here - there) * share
        return walkers.ground().standing_spot(place, RADIUS)

    def _choose_followers(self, children: Ints, adults: Ints) -> None:
        walkers = self._walkers
        is_following = np.zeros(len(self._adults), bool)
        is_following[list(self._following)] = True
        gaps = walkers.distances(children, walkers.positions[adults])
        is_astray = gaps > np.where(is_following[children], REJOINS_WITHIN, STRAYS_BEYOND)
        self._stop_beside(children, adults, is_astray)
        is_astray &= ~walkers.resting[adults]
        leaders = walkers.itineraries.leaders
        is_parted = leaders[children] != leaders[adults]
        follows = walkers.free[children] & (is_parted | is_astray | ~walkers.free[adults])
        is_left_behind = ~walkers.free[children] | (is_astray & (gaps > LOST_BEYOND))
        fetches = walkers.free[adults] & is_left_behind & ~is_parted
        pairs = zip(
            [*children[follows].tolist(), *adults[fetches].tolist()],
            [*adults[follows].tolist(), *children[fetches].tolist()],
            strict=True,
        )
        following = {}
        for row, other in pairs:
            is_far = math.dist(walkers.positions[row], walkers.positions[other]) > STRAYS_BEYOND
            if is_far or row in self._following or leaders[row] != leaders[other]:
                following[row] = other
                if walkers.is_new_second or row not in self._following:  # a goal costs a route
                    walkers.intents.divert(row, self._beside(row, other), HURRY if is_far else 1.0)
        for row in sorted(self._following.keys() - following.keys()):
            walkers.intents.divert(row, None)
        self._following = following
