"""Serves a remote site over one connection to the server."""

import asyncio
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from passerby.net.client.connection import Connection, open_connection
from passerby.net.client.tasks import keep_connected
from passerby.net.protocol import messages
from passerby.net.protocol.errors import ConnectionLost, Refused
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.keys import Keys
from passerby.net.protocol.messages import ENDED, REFUSED, TRY_AGAIN, encode
from passerby.net.protocol.names import folded
from passerby.net.protocol.world_bundle import WorldBundle
from passerby.net.server.address import Address
from passerby.net.server.listener import Listener
from passerby.net.server.peer import Peer

CUT_OFF = "the relay has lost its connection to the server."


class _Route(NamedTuple):
    peer: Peer
    key: int
    """The peer's own. The server knows the slot by another, which is the relay's."""


class Relay:
    """A listener for clients, which passes their messages on to a server and back."""

    def __init__(
        self, server: Invitation, keys: Keys, address: Address, tell: Callable[[str], None] = print
    ) -> None:
        self._server = server
        self._udp = address.udp
        self._tell = tell
        self.listener = Listener(self, keys, address)
        self.connected = asyncio.Event()
        self._connection: Connection | None = None
        self._routes: dict[int, _Route] = {}
        self._keys: dict[Peer, int] = {}
        self._joined: dict[Peer, str] = {}
        """With their names, folded."""
        self._numbers = count()
        self._bundle: tuple[int, asyncio.Task[WorldBundle]] | None = None

    async def run(self) -> None:
        """Relay while the listener is open. It ends only by raising ConnectionLost or Refused."""
        try:
            await keep_connected(self._serve, self._note_trouble)
        except (ConnectionLost, Refused) as cause:
            for peer in self.listener.peers.values():
                peer.close(ENDED if isinstance(cause, Refused) else TRY_AGAIN, str(cause))
            raise

    def has_ticket(self, ticket: bytes) -> bool:
        return False

    def peer_named(self, name: str) -> Peer | None:
        return next((peer for peer, own in self._joined.items() if own == folded(name)), None)

    def take(self, peer: Peer, message: messages.UserMessage) -> None:
        """Pass a message on, under the key that the relay gave its peer, whichever it came with."""
        if self._connection is None:
            peer.close(TRY_AGAIN, CUT_OFF)
        elif isinstance(message, messages.Join) and peer.hello.role != "guest":
            peer.close(REFUSED, "a relay serves guests alone. Use the server's own invitation.")
        elif isinstance(message, messages.Join):
            if peer not in self._keys:
                key = self._keys[peer] = next(self._numbers)
                self._routes[key] = _Route(peer, message.key)
                self._connection.send(replace(message, key=key))
        elif isinstance(message, messages.Leave):
            self._release(peer, for_good=message.for_good)
        elif peer in self._joined:
            rekeyed = replace(message, key=self._keys[peer])
            if isinstance(message, messages.Input):
                self._connection.send_unreliable(rekeyed)
            else:
                self._connection.send(rekeyed)

    async def fetch(self, asked: messages.Fetch) -> messages.Chunk:
        """A chunk from the relay's copy, so that the world crosses once however many ask."""
        if self._bundle:
            await asyncio.wait([task := self._bundle[1]])
            if not (task.cancelled() or task.exception()):
                return task.result().chunk(asked)
        return messages.Chunk(None)

    async def run_command(self, command: messages.ConsoleCommand) -> messages.Reply:
        return messages.Reply(False, "a relay takes no commands.")

    def lose(self, peer: Peer) -> None:
        self._release(peer, for_good=False)

    def _release(self, peer: Peer, *, for_good: bool) -> None:
        self._joined.pop(peer, None)
        if (key := self._keys.pop(peer, None)) is not None:
            del self._routes[key]
            if self._connection:
                self._connection.send(messages.Leave(key, for_good))

    def _note_trouble(self, cause: ConnectionLost | None) -> None:
        self._tell(f"Trying again, because {cause}" if cause else "Linked to the server.")

    async def _serve(self, succeed: Callable[[], None]) -> None:
        async with open_connection(self._server, "relay", udp=self._udp) as connection:
            self._connection = connection
            succeed()
            self.connected.set()
            try:
                await connection.listen(lambda message: self._pass_to_clients(connection, message))
            except ConnectionLost:
                for peer in self.listener.peers.values():
                    peer.close(TRY_AGAIN, CUT_OFF)
                raise
            finally:
                self._connection = None
                self._routes = {}
                self._keys = {}
                self._joined = {}
                if self._bundle and self._bundle[1].cancel():
                    self._bundle = None

    def _pass_to_clients(self, connection: Connection, message: messages.ToClient) -> None:
        match message:
            case messages.SnapshotPart():
                content = encode(message)
                for peer in self._joined:
                    peer.send_unreliable(content)
            case messages.StateUpdate():
                self._prefetch(connection, message.manifest)
                content = encode(message)
                for peer in self._joined:
                    peer.send(content)
            case messages.OwnState() if message.key in self._routes:
                peer, own_key = self._routes[message.key]
                peer.send(encode(replace(message, key=own_key)))
            case messages.Joined() | messages.Removed() if message.key in self._routes:
                peer, own_key = self._routes[message.key]
                peer.send(encode(replace(message, key=own_key)))
                if isinstance(message, messages.Joined):
                    self._joined[peer] = folded(message.name)
                    self._prefetch(connection, message.update.manifest)
                else:
                    peer.close(REFUSED if message.code == REFUSED else TRY_AGAIN, message.reason)

    def _prefetch(self, connection: Connection, manifest: messages.WorldManifest | None) -> None:
        if manifest and not (self._bundle and self._bundle[0] == manifest.number):
            fetching = asyncio.create_task(WorldBundle.fetched(manifest, connection.fetch))
            fetching.add_done_callback(self._forget_failure)
            self._bundle = manifest.number, fetching

    def _forget_failure(self, task: asyncio.Task[WorldBundle]) -> None:
        if not task.cancelled() and task.exception() and self._bundle and self._bundle[1] is task:
            self._bundle = None
