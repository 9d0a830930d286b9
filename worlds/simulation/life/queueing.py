"""Coming to a queue, joining it and shuffling forward."""

import math
from collections.abc import Sequence

import numpy as np

from crowd.crowd import RADIUS
from passerby_base.arrays import Floats, Ints
from worlds.events import LeftQueue, Queued
from worlds.model.queues import Queue
from worlds.simulation.life.lines import Line, Ticket
from worlds.simulation.life.walkers import NONE, UNDER_WAY, Walkers

JOINS_WITHIN = 2.0
"""Metres from the tail."""
ROOM_EACH = 0.4
"""Metres. Those for whom the line has no place wait within this times the root of their number."""
ABREAST = 0.55
"""Metres between companions, who share one place."""
STRAYED = 0.25
WALKED_OFF = 2.5
KEPT_WITHIN = 8.0
"""All in metres from someone's place. The last is for one whom a user keeps from an errand."""
PATIENCE, SECONDS_A_METRE = 40.0, 2.5
"""How long someone tries to get to a queue."""


class Queueing:
    """The lines of all a world's queues, and the NPCs who are in them or on their way."""

    def __init__(self, queues: Sequence[Queue], walkers: Walkers) -> None:
        count = len(walkers.claims)
        self._walkers = walkers
        self.lines = [Line(queue) for queue in queues]
        self.line_of = np.full(count, NONE)
        self._is_coming = np.zeros(count, bool)
        """Which leaders' parties are."""
        self._gives_up_at = np.zeros(count)
        self._tickets: dict[int, Ticket] = {}

    def approach(self, rows: list[int], number: int) -> None:
        walkers, line = self._walkers, self.lines[number]
        self._enrol(rows, number)
        self._is_coming[rows[0]] = True
        line.coming += 1
        walk = math.dist(walkers.positions[rows[0]], line.tail)
        is_needed = line.queue.exit is not None
        patience = math.inf if is_needed else PATIENCE + SECONDS_A_METRE * walk
        self._gives_up_at[rows[0]] = walkers.time + patience
        walkers.send(rows, line.tail)

    def has_ticket(self, row: int) -> bool:
        return row in self._tickets

    def has_room_at_start(self, number: int) -> bool:
        """Whether one more may start in a queue. Half of it is left for those who come."""
        line = self.lines[number]
        return line.next_place < len(line.queue.places) / 2

    def place(self, rows: list[int], number: int) -> None:
        """Have a party start in a queue."""
        line = self.lines[number]
        self._enrol(rows, number)
        ticket = self.join(line, Ticket(self._walkers.time, list(rows)))
        for row in rows:
            self._walkers.put(row, self._walkers.points[row].copy(), line.heading_at(ticket.place))

    def join(self, line: Line, ticket: Ticket) -> Ticket:
        people = self._walkers.people
        ticket.place = line.next_place
        for row in ticket.npcs:
            people.emit(Queued, ticket.user, row, queue=line.queue.name, ahead=len(line.tickets))
        line.tickets.append(ticket)
        line.close_up(self._walkers.time)
        for row in ticket.rows:
            self._tickets[row] = ticket
            people.set_waiting(row, waiting=True)
            people.set_placed(row, placed=True)
        if len(ticket.rows) > 1:
            people.conversations.begin(ticket.rows)
        self._take_place(line, ticket)
        return ticket

    def dismiss(self, line: Line, ticket: Ticket) -> None:
        """Take a ticket out of its line, served or not."""
        line.remove(ticket, self._walkers.time)
        for row in ticket.rows:
            self._forget(row)

    def drop(self, line: Line, ticket: Ticket) -> None:
        """Take a ticket out unserved. Those who need an exit come to the tail again."""
        walkers = self._walkers
        self.dismiss(line, ticket)
        for row in ticket.npcs:
            walkers.people.emit(LeftQueue, ticket.user, row, queue=line.queue.name)
        if line.queue.exit is not None and ticket.rows:
            self.approach(ticket.rows, self.lines.index(line))
        else:
            for row in ticket.rows:
                walkers.give_up(row)

    def release(self, row: int) -> None:
        """Take someone out of any queue. Their companions keep the place."""
        if self.line_of[row] == NONE:
            return
        walkers, line = self._walkers, self.lines[self.line_of[row]]
        if ticket := self._tickets.get(row):
            walkers.people.emit(LeftQueue, None, row, queue=line.queue.name)
            ticket.rows.remove(row)
            if not ticket.rows:
                line.remove(ticket, walkers.time)
        elif self._is_coming[row]:
            self._is_coming[row] = False
            party = walkers.itineraries.party_of(row)
            rest = [other for other in party if other != row and self.line_of[other] != NONE]
            self._is_coming[rest[:1]] = True
            self._gives_up_at[rest[:1]] = self._gives_up_at[row]
            line.coming -= not rest
        self._forget(row)

    def plan(self) -> None:
        walkers = self._walkers
        for row in walkers.intents.walking_off():
            ticket = self._tickets.get(row)
            reach = KEPT_WITHIN if walkers.is_detained[row] else WALKED_OFF
            if ticket and math.dist(walkers.positions[row], walkers.points[row]) > reach:
                self.drop(self.lines[self.line_of[row]], ticket)
        self._draw_near(np.flatnonzero(self._is_coming & walkers.free))
        for line in self.lines:
            for ticket in line.step_up(walkers.time) if line.moves_at <= walkers.time else ():
                self._take_place(line, ticket)
        if walkers.is_new_second:
            placed = [row for row, ticket in self._tickets.items() if self._has_place(row, ticket)]
            walkers.send_back(np.array(placed, np.int64), STRAYED)

    def _enrol(self, rows: list[int], number: int) -> None:
        self.line_of[rows] = number
        if self.lines[number].queue.exit is None:  # else the itinerary must see a closed way
            self._walkers.claims[rows] = UNDER_WAY

    def _forget(self, row: int) -> None:
        self.line_of[row] = NONE
        self._tickets.pop(row, None)
        self._walkers.release(row)
        self._walkers.people.set_placed(row, placed=False)

    def _has_place(self, row: int, ticket: Ticket) -> bool:
        return ticket.place < len(self.lines[self.line_of[row]].queue.places)

    def _draw_near(self, leaders: Ints) -> None:
        """Have those who come follow the tail as it moves, and join when they get to it."""
        if not len(leaders):
            return
        walkers = self._walkers
        numbers = self.line_of[leaders]
        tails = np.array([line.tail for line in self.lines])[numbers]
        unplaced = np.array([line.next_place - len(line.queue.places) for line in self.lines])
        reaches = JOINS_WITHIN + ROOM_EACH * np.sqrt(unplaced.clip(0))[numbers]
        away = walkers.distances(leaders, tails)
        # From afar a stale tail is near enough, and every new goal costs a route.
        is_stale = np.hypot(*(walkers.points[leaders] - tails).T) > 0.5 + 0.25 * away
        is_late = walkers.blocked[leaders] | (self._gives_up_at[leaders] < walkers.time)
        due = np.flatnonzero((away < reaches) | is_stale | is_late | walkers.resting[leaders])
        for k in due[away[due].argsort(kind="stable")].tolist():
            row = int(leaders[k])
            line, party = self.lines[numbers[k]], list(walkers.itineraries.party_of(row))
            has_come = walkers.resting[row] and not (is_stale[k] or walkers.blocked[row])
            if has_come or (away[k] < reaches[k] and self._can_reach(row, line.tail)):
                self._is_coming[row] = False
                line.coming -= 1
                self.join(line, Ticket(walkers.time, party))
            elif is_late[k] and line.queue.exit is None:
                for member in party:
                    self.release(member)
                    walkers.give_up(member)
            elif is_stale[k]:
                walkers.send(party, line.tail)

    def _can_reach(self, row: int, point: Floats) -> bool:
        """Whether there is a straight way, and no wall between."""
        ground = self._walkers.ground()
        return math.dist(ground.slide(self._walkers.positions[row], point, RADIUS), point) < 0.3

    def _take_place(self, line: Line, ticket: Ticket) -> None:
        walkers, places = self._walkers, line.queue.places
        heading = line.heading_at(ticket.place)
        left = np.array([-math.sin(heading), math.cos(heading)])
        for k, row in enumerate(ticket.rows):
            if ticket.place >= len(places):
                point = walkers.positions[row].copy()
            else:
                point = places[ticket.place]
                if k:
                    aside = ABREAST * ((k + 1) // 2) * (-1) ** k
                    point = walkers.ground().slide(point, point + aside * left, RADIUS)
            walkers.send([row], point)
            walkers.people.interests.face(row, heading)
