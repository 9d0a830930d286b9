"""Seats the users of a server, and takes what they send."""

from collections.abc import Callable
from typing import Any

from passerby.avatar import notes
from passerby.net.errors import Lost, Refused
from passerby.net.ghost import Ghost
from passerby.net.inbox import Inbox
from passerby.net.limits import SHOUT_EVERY
from passerby.net.messages import (
    REFUSED,
    TRY_AGAIN,
    Input,
    Leave,
    Push,
    Seated,
    Seatwise,
    Shout,
    Sit,
    Unseated,
    Wear,
    encode,
)
from passerby.net.peer import Peer
from passerby.net.reporter import Reporter
from passerby.net.seats import Seat, Seats
from passerby.net.venue import Venue
from worlds import Call, InputFrame

REMOVED = "the operator has removed you."


class Reception:
    def __init__(self, venue: Venue, most_users: int, tell: Callable[[str], None]) -> None:
        self.seats, self.reporter, self._tell = Seats(most_users), Reporter(), tell
        self.enter(venue)

    def enter(self, venue: Venue) -> None:
        self.venue = venue
        for seat in self.seats:
            seat.inbox = Inbox(venue.world.origin)
            if seat.ghost:
                self._part(seat, "has ended, with the world", keep=False)
        self.announce(encode(self.reporter.begin(venue.cargo.scene, venue.latest)))

    def announce(self, content: bytes) -> None:
        for peer in self.seats.of:
            peer.send(content)

    def sit(self, peer: Peer, asked: Sit, *, invited: bool) -> None:
        try:
            seat, heard = self._seat_for(peer, asked, invited)
        except (Lost, Refused) as cause:
            code = REFUSED if isinstance(cause, Refused) else TRY_AGAIN
            peer.send(encode(Unseated(asked.key, code, str(cause))))
        else:
            news = self.reporter.whole(heard)
            peer.send(encode(Seated(asked.key, seat.number, seat.name, seat.ticket, news)))

    def take(self, peer: Peer, message: Seatwise) -> None:
        if (seat := self.seats.of.get(peer, {}).get(message.key)) is None:
            return
        if isinstance(message, Input) and message.scene == self.venue.scene:
            seat.inbox.put(message.count, message.frames)
        elif isinstance(message, Leave):
            going = "has left" if message.for_good else "has dropped out"
            self._part(seat, going, keep=not message.for_good)
        elif isinstance(message, Shout) and seat.may("shout", SHOUT_EVERY):
            seat.inbox.call = Call(message.loudness, message.name)
        elif isinstance(message, Wear):
            seat.worn = _tidied(message.worn) or seat.worn
        elif isinstance(message, Push) and seat.inbox.last and not seat.spectating:
            self.venue.push(seat.name, seat.inbox.last.eyes, message)

    def lose(self, peer: Peer, words: str) -> None:
        for seat in list(self.seats.of.get(peer, {}).values()):
            self._part(seat, words, keep=True)

    def play(self, ghost: Ghost) -> Seat:
        """Raises Lost if there is no room."""
        seat = self.seats.new("replay", False, Inbox(self.venue.world.origin))
        seat.ghost, seat.worn = ghost, _tidied(ghost.worn)
        self.seats.take(seat)
        self._tell(f"{seat.name} has joined, from {ghost.file.name}.")
        return seat

    def remove(self, seat: Seat) -> None:
        seat.is_removed = True
        self._unseat(seat, REMOVED)
        self._part(seat, "was removed", keep=not seat.ghost)

    def frames(self) -> dict[str, InputFrame]:
        """Once for each tick."""
        frames = {}
        for seat in self.seats:
            if seat.ghost and not seat.ghost.feed(seat.inbox):
                self._part(seat, "has ended", keep=False)
            elif (frame := seat.inbox.take()) and not seat.spectating:
                frames[seat.name] = frame
        return frames

    def _seat_for(self, peer: Peer, asked: Sit, invited: bool) -> tuple[Seat, int]:
        """With how many events it has heard."""
        own, seat = self.seats.of.get(peer, {}), self.seats.holder(asked.ticket)
        if asked.key in own or (own and peer.hello.role != "relay"):
            raise Refused("this link has its seat already.")
        if seat and seat.is_removed:
            raise Refused(REMOVED)
        if not (seat or invited):
            raise Refused("the invitation no longer holds. Ask for another.")
        inbox, told = Inbox(self.venue.world.origin), self.reporter.told
        if seat is None:
            seat = self.seats.new(asked.name, asked.spectating, inbox)
            self.seats.take(seat, peer, asked.key)
            seat.first_event = told
            self._tell(f"{seat.name} {'is watching' if seat.spectating else 'has joined'}.")
            return seat, told
        if seat.peer:  # by a link that is dead, though that has yet to show here
            self._unseat(seat, "you have joined again, by another link.")
            self.seats.leave(seat, keep=True)
        self.seats.take(seat, peer, asked.key)
        seat.inbox = inbox
        self._tell(f"{seat.name} is back.")
        return seat, max(asked.heard, seat.first_event)

    def _unseat(self, seat: Seat, reason: str) -> None:
        if peer := seat.peer:
            peer.send(encode(Unseated(seat.key, REFUSED, reason)))
            if peer.hello.role != "relay":
                peer.close(REFUSED, reason)

    def _part(self, seat: Seat, words: str, *, keep: bool) -> None:
        self.seats.leave(seat, keep=keep)
        if seat.ghost:
            seat.ghost.close()
        self._tell(f"{seat.name} {words}.")


def _tidied(worn: Any) -> dict[str, Any] | None:
    """Only what this version knows, and has checked, is passed on."""
    return found.detail() if (found := notes.worn_in(worn)) else None
