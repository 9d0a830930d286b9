"""What a party does next, in a place that has more to offer than goals to walk to."""

import math
from typing import Literal, NamedTuple

import numpy as np

from npc.body.items import LUGGAGE, NOTHING, PHONE, PRAM, STICK, WHEELCHAIR
from passerby_base.arrays import Floats, Ints
from worlds.model.world import World
from worlds.simulation.life.queueing import Queueing
from worlds.simulation.life.service import Service
from worlds.simulation.life.spot_use import SpotUse
from worlds.simulation.life.walkers import NONE, Walkers


class Offer(NamedTuple):
    """A kind of thing to do."""

    habit: str
    appeal: float
    """How often it is chosen, against all the goals together."""
    not_with: tuple[int, ...]
    """The items that rule it out."""


OFFERS = {
    "seat": Offer("sits", 0.14, (LUGGAGE, PRAM, WHEELCHAIR)),
    "rail": Offer("leans", 0.06, (LUGGAGE, STICK, PRAM, WHEELCHAIR)),
    "view": Offer("browses", 0.15, (PRAM,)),
    "counter": Offer("buys", 0.2, (PRAM,)),
}
"""Our choices, which have about a quarter of a park's people seated."""
USUAL_VISIT = 25.0
"""Seconds that walking to a goal takes, with the pause there."""
NEARBY, TOO_FAR = 10.0, 60.0
"""Metres at which a spot has half its appeal, and none."""
MOST_COMPARED = 64
SHORTLIST = 3
"""How many spots a party looks at, for one with room for all and no stranger beside it."""
FROM_USERS = 0.9
"""Metres. Nobody makes for a spot that a user is at."""
MOST_SELLERS = 0.25
"""As a share of the crowd."""
CLOSING_TIME = (120.0, 240.0)
"""Seconds for which sellers stay, in a world that empties."""


class Choice(NamedTuple):
    kind: Literal["spots", "queue"]
    numbers: list[int]
    """A spot for each of the party, or one queue."""
    wait: float = 0.0


class Chooser:
    """Chooses by what is free and near, and by the habits of each party's leader."""

    def __init__(
        self, world: World, walkers: Walkers, spots: SpotUse, queueing: Queueing, service: Service
    ) -> None:
        self._walkers = walkers
        self._spots = spots
        self._lines = queueing.lines
        self._service = service
        config = world.crowd_config
        self._empties = bool(config.exits) and not config.entrances
        self._weights = np.array([spot.weight for spot in world.spots])
        kinds = np.array([spot.kind for spot in world.spots], str)
        self._numbers = {
            kind: np.flatnonzero(
                (kinds == ("seller" if kind == "counter" else kind)) & (self._weights > 0)
            )
            for kind in OFFERS
        }
        self._offered = [kind for kind, numbers in self._numbers.items() if len(numbers)]
        self._appeals = np.array([self._appeal(kind) for kind in self._offered])
        self._stays = np.array([self._usual_stay(world, kind) for kind in self._offered])
        self._counters = {queue.seller: k for k, queue in enumerate(world.queues)}
        self._drawn = [
            k for k, queue in enumerate(world.queues) if queue.weight and queue.seller is None
        ]
        self._goals = sum(goal.weight for goal in config.goals)
        self._last_queue = np.full(len(walkers.claims), NONE)

    @property
    def has_offers(self) -> bool:
        return bool(self._offered or self._drawn)

    def choose(self, party: list[int], *, at_start: bool = False) -> Choice | None:
        """Something to do, or None for a goal. At the start, by the time that each takes."""
        choice = self._sell(party, at_start) or self._use(party, at_start) or self._queue(party)
        is_queue = choice is not None and choice.kind == "queue"
        self._last_queue[party] = choice.numbers[0] if choice and is_queue else NONE
        return choice

    def _appeal(self, kind: str) -> float:
        return OFFERS[kind].appeal * float(self._weights[self._numbers[kind]].mean())

    def _usual_stay(self, world: World, kind: str) -> float:
        if kind == "counter":
            return USUAL_VISIT
        return float(np.mean([world.spots[number].wait for number in self._numbers[kind]]))

    def _sell(self, party: list[int], at_start: bool) -> Choice | None:
        """A counter that has no seller, for someone alone whose hands are free."""
        walkers, numbers = self._walkers, self._numbers["counter"]
        row = party[0]
        if len(party) > 1 or walkers.people.holding.items[row] not in (NOTHING, PHONE):
            return None
        vacant = numbers[self._spots.are_free(numbers)]
        most = (
            MOST_SELLERS * np.count_nonzero(walkers.itineraries.leaders != NONE)
            if len(vacant)
            else 0
        )
        if len(numbers) - len(vacant) + 1 > most or walkers.is_child[row]:
            return None
        away = np.hypot(*(self._spots.entries[vacant] - walkers.positions[row]).T)
        if away.min() > TOO_FAR and not at_start:
            return None
        wait = walkers.rng.uniform(*CLOSING_TIME) if self._empties else math.inf
        return Choice("spots", [int(vacant[away.argmin()])], wait)

    def _use(self, party: list[int], at_start: bool) -> Choice | None:
        walkers, people = self._walkers, self._walkers.people
        items = set(people.holding.items[party].tolist())
        likings = [
            people.trait(OFFERS[kind].habit, party[:1])[0] * items.isdisjoint(OFFERS[kind].not_with)
            for kind in self._offered
        ]
        odds = self._appeals * likings * (self._stays / USUAL_VISIT if at_start else 1.0)
        index = _draw(np.append(odds, 1.0), walkers.rng)
        kind = self._offered[index] if index < len(odds) else None
        if kind is None or (kind == "rail" and walkers.is_child[party].any()):
            return None
        numbers = self._numbers[kind]
        if kind == "counter":
            return self._buy(party, numbers[~self._spots.are_free(numbers)], at_start)
        return self._take_spots(party, numbers[self._spots.are_free(numbers)], at_start)

    def _take_spots(self, party: list[int], free: Ints, at_start: bool) -> Choice | None:
        walkers, spots = self._walkers, self._spots
        free, odds = self._compare(party[0], free, at_start)
        odds[walkers.has_user_near(spots.entries[free], FROM_USERS)] = 0.0
        found = None
        for _ in range(min(SHORTLIST, np.count_nonzero(odds))):
            index = _draw(odds, walkers.rng)
            odds[index] = 0.0
            beside = spots.beside(int(free[index]))
            usable = beside[spots.are_free(beside) & (self._weights[beside] > 0)]
            if len(usable) >= len(party) - 1:
                found = [int(free[index]), *usable[: len(party) - 1].tolist()]
                if len(usable) == len(beside):
                    break
        if found is None:
            return None
        return Choice("spots", found, walkers.rng.uniform(*spots.spots[found[0]].wait))

    def _buy(self, party: list[int], staffed: Ints, at_start: bool) -> Choice | None:
        staffed, odds = self._compare(party[0], staffed, at_start)
        numbers = [self._counters[seller] for seller in staffed.tolist()]
        for index, number in enumerate(numbers):
            line = self._lines[number]
            room = 1 - (len(line.tickets) + line.coming) / len(line.queue.places)
            is_new = number != self._last_queue[party[0]]
            odds[index] *= max(room, 0.0) * (is_new and self._service.is_open(line))
        return Choice("queue", [numbers[_draw(odds, self._walkers.rng)]]) if odds.any() else None

    def _queue(self, party: list[int]) -> Choice | None:
        """One of the world's own queues, which are drawn like goals, but not twice running."""
        numbers = [number for number in self._drawn if number != self._last_queue[party[0]]]
        if not numbers:
            return None
        lines = [self._lines[number] for number in numbers]
        has_room = [len(line.tickets) + line.coming < len(line.queue.places) for line in lines]
        odds = np.array([line.queue.weight for line in lines])
        if self._goals or any(has_room):  # else there is nothing for it but to wait
            odds *= has_room
        index = _draw(np.append(odds, self._goals), self._walkers.rng)
        return Choice("queue", [numbers[index]]) if index < len(numbers) else None

    def _compare(self, row: int, numbers: Ints, at_start: bool) -> tuple[Ints, Floats]:
        """Some of the spots, with the odds of each. At the start anyone may be anywhere."""
        if len(numbers) > MOST_COMPARED:
            numbers = np.unique(self._walkers.rng.choice(numbers, MOST_COMPARED))
        away = np.hypot(*(self._spots.entries[numbers] - self._walkers.positions[row]).T)
        nearness = 1.0 if at_start else (away < TOO_FAR) / (1 + (away / NEARBY) ** 2)
        return numbers, self._weights[numbers] * nearness


def _draw(odds: Floats, rng: np.random.Generator) -> int:
    bounds = odds.cumsum()
    return int(bounds.searchsorted(rng.random() * bounds[-1], "right"))
