"""Keeps one user in a shared world, through whatever happens to their connection."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from passerby.net.client.connection import Connection, open_connection, refusal
from passerby.net.client.tasks import first_of, keep_connected
from passerby.net.protocol import messages
from passerby.net.protocol.errors import ConnectionLost
from passerby.net.protocol.input_frames import is_gesturing
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.world_bundle import WorldBundle

REPEATED = 4
"""Frames of a stroke that a datagram has again. Any other frame is made up for by the next."""
MOST_FRAMES, ROOM_FOR_FRAMES = 64, 1_100
"""In one message: a count, and bytes."""
MOST_PARTS = 512
MOST_UPDATES = 100_000
Ordered: TypeAlias = messages.StateUpdate | messages.Joined | messages.Removed | messages.OwnState
Inbox: TypeAlias = asyncio.Queue[Ordered]


class Delivery(NamedTuple):
    """A state update, with its world and with who this user was when it came."""

    update: messages.StateUpdate
    bundle: WorldBundle | None
    """The world, for an update that is whole."""
    number: int
    name: str


class Client:
    """One user's end of a shared world.

    Its methods belong to its loop's thread. Any thread may take from its queues.
    """

    def __init__(
        self, invitation: Invitation, name: str = "", *, spectating: bool = False, udp: bool = True
    ) -> None:
        self._invitation = invitation
        self._udp = udp
        self.name = name
        self.spectating = spectating
        self.deliveries = deque[Delivery]()
        self.parts = deque[messages.SnapshotPart](maxlen=MOST_PARTS)
        self.own_state = messages.OwnState(0)
        self.trouble: str | None = None
        """Why it is trying to rejoin, while it is."""
        self.is_fetching = False
        self.connection: Connection | None = None
        self.watch: Callable[[messages.ToClient], None] = lambda message: None
        """Called with every message as it arrives."""
        self._ticket = b""
        self._events_seen = 0
        self._number = 0
        self._bundle: WorldBundle | None = None
        self._avatar: messages.SetAvatar | None = None
        self._recent = deque[bytes](maxlen=MOST_FRAMES)
        self._count = 0

    async def run(self) -> None:
        """Stay until cancelled, which is to leave. Raises ConnectionLost or Refused."""
        await keep_connected(self._connect_once, self._note_trouble)

    def send_frames(self, world_number: int, frames: Sequence[bytes]) -> None:
        """Send frames, as many of the newest as fit in a datagram each time, so none is split."""
        if self.connection is None or not frames:
            return
        fit = min(ROOM_FOR_FRAMES // (2 + max(map(len, [*frames, *self._recent]))), MOST_FRAMES)
        for start in range(0, len(frames), fit):
            fresh = frames[start : start + fit]
            repeats = self.connection.uses_udp and self._recent and is_gesturing(self._recent[-1])
            self._recent += fresh
            self._count += len(fresh)
            sent = min(len(fresh) + (REPEATED if repeats else 0), fit)
            newest = list(self._recent)[-sent:]
            self.connection.send_unreliable(messages.Input(0, world_number, self._count, newest))

    def send(self, message: messages.ToServer) -> None:
        if self.connection:
            self.connection.send(message)

    def wear(self, avatar: dict[str, Any]) -> None:
        self._avatar = messages.SetAvatar(0, avatar)
        self.send(self._avatar)

    def _note_trouble(self, cause: ConnectionLost | None) -> None:
        self.trouble = str(cause) if cause else None

    async def _connect_once(self, succeed: Callable[[], None]) -> None:
        opening = open_connection(self._invitation, "guest", self._ticket, udp=self._udp)
        async with opening as connection:
            inbox = Inbox(MOST_UPDATES)
            join = messages.Join(0, self.name, self.spectating, self._ticket, self._events_seen)
            connection.send(join)
            listening = connection.listen(lambda message: self._dispatch(message, inbox))
            try:
                await first_of(listening, self._apply_updates(connection, inbox, succeed))
            except asyncio.CancelledError:
                connection.send(messages.Leave(0, for_good=True))
                raise
            finally:
                self.connection = None
                self.is_fetching = False

    def _dispatch(self, message: messages.ToClient, inbox: Inbox) -> None:
        self.watch(message)
        if isinstance(message, messages.SnapshotPart):
            self.parts.append(message)
        elif isinstance(message, Ordered):
            if inbox.full() or len(self.deliveries) > MOST_UPDATES:
                raise ConnectionLost("this machine cannot keep up with the server.")
            inbox.put_nowait(message)

    async def _apply_updates(
        self, connection: Connection, inbox: Inbox, succeed: Callable[[], None]
    ) -> None:
        """Deliver updates in order. Each waits for its world to be fetched."""
        while not isinstance(message := await inbox.get(), messages.Removed):
            if isinstance(message, messages.OwnState):
                self.own_state = message
                continue
            if isinstance(message, messages.Joined):
                self._ticket = message.ticket
                self._number = message.number
                self.name = message.name
                self.connection = connection
                self._count = 0
                self._recent.clear()
                if self._avatar:
                    connection.send(self._avatar)
                succeed()
            update = message.update if isinstance(message, messages.Joined) else message
            if update.manifest:
                self.own_state = messages.OwnState(0)
            known = self._bundle.manifest.number if self._bundle else None
            if update.manifest and update.manifest.number != known:
                self.is_fetching = True
                self._bundle = await WorldBundle.fetched(update.manifest, connection.fetch)
                self.is_fetching = False
            bundle = self._bundle if update.manifest else None
            self.deliveries.append(Delivery(update, bundle, self._number, self.name))
            self._events_seen = update.event_count
        raise refusal(message.code, message.reason)
