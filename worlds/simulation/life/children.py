"""A small child and its adult keep together, whichever of them is called away."""

import math

import numpy as np

from passerby_base.arrays import Ints
from worlds.simulation.life.walkers import NONE, Walkers

STRAYS_BEYOND = 2.0
REJOINS_WITHIN = 1.3
KEEPS_WITHIN = 0.8
"""All in metres."""
HURRY = 1.3
"""The pace of whoever catches up."""


class Children:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self._adults = np.full(len(walkers.claims), NONE)
        """The row of each child's adult."""
        self._following: dict[int, int] = {}
        """Whom each goes after, who has left their own way to do so."""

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
        children = np.flatnonzero(self._adults != NONE)
        if len(children):
            self._choose_followers(children, self._adults[children])
            walkers.free[list(self._following)] = False

    def _choose_followers(self, children: Ints, adults: Ints) -> None:
        walkers = self._walkers
        is_following = np.isin(children, list(self._following))
        gaps = walkers.distances(children, walkers.positions[adults])
        is_astray = gaps > np.where(is_following, REJOINS_WITHIN, STRAYS_BEYOND)
        is_parted = walkers.itineraries.leaders[children] != walkers.itineraries.leaders[adults]
        follows = walkers.free[children] & (is_parted | is_astray | ~walkers.free[adults])
        fetches = walkers.free[adults] & ~walkers.free[children] & ~is_parted
        pairs = zip(
            [*children[follows].tolist(), *adults[fetches].tolist()],
            [*adults[follows].tolist(), *children[fetches].tolist()],
            strict=True,
        )
        following = {}
        for row, other in pairs:
            here, there = walkers.positions[row], walkers.positions[other]
            apart = math.dist(here, there)
            if apart > STRAYS_BEYOND or row in self._following:
                following[row] = other
                if row in self._following and not walkers.is_new_second:  # a goal costs a route
                    continue
                soon = there + walkers.people.velocities[other]
                goal = soon + (here - there) * min(KEEPS_WITHIN / max(apart, 1e-9), 1.0)
                walkers.intents.divert(row, goal, HURRY if apart > STRAYS_BEYOND else 1.0)
        for row in sorted(self._following.keys() - following.keys()):
            walkers.intents.divert(row, None)
        self._following = following
