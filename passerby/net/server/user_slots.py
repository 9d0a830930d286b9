"""Who is in a shared world, under which name, and by which connection."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from time import perf_counter
from typing import Any

from passerby.net.protocol import limits
from passerby.net.protocol.errors import ConnectionLost
from passerby.net.protocol.messages import OwnState
from passerby.net.protocol.names import checked_name, folded
from passerby.net.server.jitter_buffer import JitterBuffer
from passerby.net.server.peer import Peer
from passerby.net.server.replay_bot import ReplayBot
from passerby.runner.options import USER

MOST_KEPT = 1_000
"""Slots of those who have dropped out or been removed."""


@dataclass(eq=False)
class UserSlot:
    """One user's place in a shared world, which outlasts a broken connection."""

    number: int
    name: str
    spectating: bool
    jitter_buffer: JitterBuffer
    ticket: bytes = field(default_factory=lambda: secrets.token_bytes(16), repr=False)
    peer: Peer | None = None
    key: int = 0
    bot: ReplayBot | None = None
    """What plays this user, if no peer does."""
    avatar: dict[str, Any] | None = None
    first_event: int = 0
    """How many events there had been when it was first taken."""
    own_state: OwnState | None = None
    """What it was last sent, since the last whole update."""
    is_removed: bool = False
    times: dict[str, float] = field(default_factory=dict)
    """When it last did each thing that may not be done often."""

    def may(self, action: str, every: float) -> bool:
        """Whether an action is due again, at most once in `every` seconds. If so, note it."""
        if perf_counter() - self.times.get(action, -every) < every:
            return False
        self.times[action] = perf_counter()
        return True


class UserSlots:
    """The slots in use, and those that are kept for users who may come back."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._numbers = count(1)
        self._taken: dict[bytes, UserSlot] = {}
        self._kept: dict[bytes, tuple[UserSlot, float]] = {}
        """Both by their tickets."""
        self.by_peer: dict[Peer, dict[int, UserSlot]] = {}
        """Each connection's, by its own keys."""

    def __iter__(self) -> Iterator[UserSlot]:
        return iter(list(self._taken.values()))

    def __len__(self) -> int:
        return len(self._taken)

    def holder(self, ticket: bytes) -> UserSlot | None:
        """The slot that has that ticket, if it is in use or still kept. Expired ones go."""
        while self._kept:
            oldest, since = next(iter(self._kept.values()))
            if perf_counter() - since < limits.SLOT_KEPT and len(self._kept) <= MOST_KEPT:
                break
            del self._kept[oldest.ticket]
        return self._kept[ticket][0] if ticket in self._kept else self._taken.get(ticket)

    def new(self, name: str, spectating: bool, jitter_buffer: JitterBuffer) -> UserSlot:
        """A slot that is not yet in use. Raises Refused for a bad name."""
        self.holder(b"")  # to drop the expired
        number = next(self._numbers)
        return UserSlot(number, checked_name(name) or f"guest {number}", spectating, jitter_buffer)

    def named(self, name: str) -> UserSlot | None:
        """The slot in use that has that name, however it is typed."""
        return next((slot for slot in self if folded(slot.name) == folded(name)), None)

    def take(self, slot: UserSlot, peer: Peer | None = None, key: int = 0) -> None:
        """Put a slot in use. Raises ConnectionLost if there is no room.

        A name that someone here has gets a number. A kept slot does not hold its name: who asks for
        that is most likely its own user, afresh.
        """
        if len(self) >= self.most:
            raise ConnectionLost(f"the world is full: its limit is {self.most} users.")
        used = {USER, *(folded(other.name) for other in self)}
        names = chain([slot.name], (f"{slot.name} {number}" for number in count(2)))
        slot.name = next(name for name in names if folded(name) not in used)
        self._kept.pop(slot.ticket, None)
        self._taken[slot.ticket] = slot
        slot.peer = peer
        slot.key = key
        if peer:
            self.by_peer.setdefault(peer, {})[key] = slot
            peer.slot_count += 1

    def leave(self, slot: UserSlot, *, keep: bool) -> None:
        del self._taken[slot.ticket]
        if keep:
            self._kept[slot.ticket] = slot, perf_counter()
        if peer := slot.peer:
            slot.peer = None
            peer.slot_count -= 1
            del self.by_peer[peer][slot.key]
            if not self.by_peer[peer]:
                del self.by_peer[peer]
