"""Who is in one queue, in which order, and where each is to stand."""

import math
from dataclasses import dataclass, field

from passerby_base.arrays import Floats
from worlds.model.queues import Queue

FIRST_MOVES_AFTER, NEXT_MOVES_AFTER = 0.3, 0.3
"""Seconds. Each waits for the one before to move, so the step forward runs down the line."""
LONGEST_DELAY = 3.0


@dataclass(eq=False)
class Ticket:
    """One party's turn, or one user's."""

    joined: float
    rows: list[int] = field(default_factory=list)
    user: str | None = None
    place: int = 0
    """Where it stands or is going. Beyond the last place, it waits where it joined."""
    moves_at: float = math.inf
    """When it will step up."""


class Line:
    """A queue as it now is."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.tickets: list[Ticket] = []
        self.coming = 0
        """How many parties are on their way to it."""
        self.moves_at = math.inf
        """When the next of its tickets steps up."""
        self.called: Ticket | None = None
        """Whose turn it is."""
        self.called_at = 0.0
        self.due_at = math.inf
        """When they lose their turn, if they have not come to the head."""
        self.done_at = math.inf
        """When they will have been served, once they have."""
        self.passing: list[int] = []
        """At an exit, the rows that have been let through and have yet to go out, in order."""

    @property
    def next_place(self) -> int:
        return self.tickets[-1].place + 1 if self.tickets else 0

    @property
    def tail(self) -> Floats:
        """Where the next to come will stand, or near."""
        return self.queue.places[min(self.next_place, len(self.queue.places) - 1)]

    def heading_at(self, place: int) -> float:
        places = self.queue.places
        place = min(place, len(places) - 1)
        dx, dy = places[place - 1] - places[place]
        return math.atan2(dy, dx) if place else self.queue.facing

    def remove(self, ticket: Ticket, time: float) -> None:
        self.tickets.remove(ticket)
        self.close_up(time)

    def close_up(self, time: float) -> None:
        """Have everyone step up soon, as far as there is room."""
        for index, ticket in enumerate(self.tickets):
            delay = min(FIRST_MOVES_AFTER + NEXT_MOVES_AFTER * index, LONGEST_DELAY)
            ticket.moves_at = min(ticket.moves_at, time + delay)
        self.moves_at = min(self.moves_at, time + FIRST_MOVES_AFTER)

    def step_up(self, time: float) -> list[Ticket]:
        """Give new places to the parties whose moment has come. Returns those that have to move."""
        moved = []
        place = 0
        for ticket in self.tickets:
            if ticket.moves_at <= time:
                ticket.moves_at = math.inf
                if ticket.rows and ticket.place != place:
                    ticket.place = place
                    moved.append(ticket)
            # Those behind follow where it is about to stand. A user moves when they please.
            is_about_to = ticket.rows and ticket.moves_at < math.inf
            place = 1 + (place if is_about_to else max(ticket.place, place))
        self.moves_at = min((ticket.moves_at for ticket in self.tickets), default=math.inf)
        return [ticket for ticket in moved if ticket.place < len(self.queue.places)]
