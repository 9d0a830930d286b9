"""Serving the head of each queue: at a counter, at a queue of the world's own, and at an exit."""

import math

import numpy as np

from passerby_base.arrays import Bools
from worlds.events import Served, TurnCame
from worlds.model.world import World
from worlds.simulation.life.carrying import Carrying
from worlds.simulation.life.lines import Line, Ticket
from worlds.simulation.life.queueing import Queueing
from worlds.simulation.life.spot_use import SpotUse
from worlds.simulation.life.walkers import NONE, Walkers

AT_HEAD, NEAR_HEAD = 0.35, 1.3
"""Metres from the head that will do: for someone who walks, and who can get no nearer."""
USER_AT_HEAD = 0.8
PAST_USER = 1.8
"""Metres from the head at which someone is served while a user stands in their way."""
PATIENCE, SECONDS_A_METRE = 12.0, 2.0
"""How long a queue waits for whoever's turn it is."""
LET_THROUGH_EARLY = 3.0
"""Seconds before their time at which people set off for an exit, so that it is never idle."""


class Service:
    """Gives each ticket its turn, first come, first served."""

    def __init__(
        self, world: World, walkers: Walkers, queueing: Queueing, spots: SpotUse, carrying: Carrying
    ) -> None:
        self._exits = world.crowd_config.exits
        self._walkers = walkers
        self._queueing = queueing
        self._spots = spots
        self._carrying = carrying
        self._exit_lines = [line for line in queueing.lines if line.queue.exit is not None]
        self.served: set[int] = set()
        """The rows that were served in the latest plan."""

    def seller(self, line: Line) -> int | None:
        """The row of whoever stands behind a counter."""
        row = NONE if line.queue.seller is None else int(self._spots.holders[line.queue.seller])
        return row if row != NONE and self._spots.docking.is_in[row] else None

    def is_open(self, line: Line) -> bool:
        return line.queue.seller is None or self.seller(line) is not None

    def held_back(self) -> Bools:
        """Who may not go out by their exit yet, since it is not their turn."""
        held = self._queueing.line_of != NONE
        for line in self._exit_lines:
            waiting = [row for row in line.passing if self._walkers.free[row]]
            held[waiting[1:]] = True
        return held

    def release(self, row: int) -> None:
        for line in self._exit_lines:
            if row in line.passing:
                line.passing.remove(row)

    def plan(self) -> None:
        self.served.clear()
        for line in self._queueing.lines:
            if not line.tickets:
                continue
            head = line.tickets[0]
            if line.queue.exit is not None and head.rows:
                self._let_through(line, head, line.queue.exit)
            elif line.called is not head:
                self._call(line, head)
            elif self._walkers.time >= line.done_at:
                self._finish(line, head)
            elif line.done_at == math.inf:
                self._await(line, head)

    def _let_through(self, line: Line, head: Ticket, number: int) -> None:
        walkers = self._walkers
        going = sum(walkers.free[row] for row in line.passing)
        if going < LET_THROUGH_EARLY / line.queue.service[0]:
            self._report(line, head)
            self._queueing.dismiss(line, head)
            line.passing += head.rows
            way_out = self._exits[number].place.shape.representative_point()
            walkers.send(head.rows, np.array(way_out.coords[0]))

    def _call(self, line: Line, head: Ticket) -> None:
        walkers = self._walkers
        line.called = head
        line.called_at = walkers.time
        line.due_at = self._due_at(line, head)
        line.done_at = math.inf
        if head.user is not None and self.is_open(line):
            seller = self.seller(line)
            walkers.people.emit(TurnCame, head.user, seller, queue=line.queue.name)
            if seller is not None:
                walkers.people.trigger(seller, head.user, "customer")

    def _await(self, line: Line, head: Ticket) -> None:
        walkers = self._walkers
        within = USER_AT_HEAD
        if head.rows:
            is_stopped = walkers.resting[head.rows[0]] or not walkers.free[head.rows[0]]
            within = NEAR_HEAD if is_stopped and not head.place else AT_HEAD
            if walkers.has_user_near(line.queue.places[:1], NEAR_HEAD)[0]:
                within = PAST_USER
        if self._distance(line, head) < within and self.is_open(line):
            # Stepping up counts toward the service, so that a queue keeps the rate asked of it.
            seconds = walkers.rng.uniform(*line.queue.service)
            line.done_at = max(line.called_at + seconds, walkers.time + seconds / 2)
            if head.rows:
                walkers.people.set_waiting(head.rows[0], waiting=False)
                if (seller := self.seller(line)) is not None:
                    walkers.people.conversations.begin([seller, *head.rows])
        elif walkers.is_detained[head.rows].any():
            line.due_at = self._due_at(line, head)
        elif walkers.time > line.due_at:
            self._queueing.drop(line, head)

    def _finish(self, line: Line, head: Ticket) -> None:
        self._report(line, head)
        self._queueing.dismiss(line, head)
        self.served.update(head.rows)
        for row in head.rows:
            self._walkers.give_up(row)
        if head.rows:
            self._carrying.buy(head.rows[0], line.queue.sells)
        elif head.user is not None and (seller := self.seller(line)) is not None:
            self._walkers.people.trigger(seller, head.user, "served")

    def _report(self, line: Line, head: Ticket) -> None:
        waited = round(self._walkers.time - head.joined, 2)
        for row in head.npcs:
            self._walkers.people.emit(Served, head.user, row, queue=line.queue.name, waited=waited)

    def _due_at(self, line: Line, head: Ticket) -> float:
        return self._walkers.time + PATIENCE + SECONDS_A_METRE * self._distance(line, head)

    def _distance(self, line: Line, head: Ticket) -> float:
        walkers = self._walkers
        at = walkers.positions[head.rows[0]] if head.user is None else walkers.users[head.user]
        return math.dist(at, line.queue.places[0])
