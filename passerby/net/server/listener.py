"""Listens on one port, lets in those who have a secret, and holds them to the limits."""

import asyncio
import hmac
import ipaddress
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from passerby.net.protocol import limits, messages
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.keys import Keys
from passerby.net.protocol.messages import (
    ENDED,
    REFUSED,
    TRY_AGAIN,
    VERSION,
    decode_to_server,
    encode,
)
from passerby.net.protocol.udp import UdpSocket
from passerby.net.protocol.udp_channel import channel_number
from passerby.net.server.address import Address
from passerby.net.server.peer import Peer

LOG = logging.getLogger("passerby.net")
QUIET = logging.Logger("websockets", logging.CRITICAL)
"""Whatever scans the port would otherwise fill the terminal with tracebacks."""


class MessageHandler(Protocol):
    """The server or the relay, to which a listener hands what its peers send."""

    def has_ticket(self, ticket: bytes) -> bool: ...

    def peer_named(self, name: str) -> Peer | None:
        """The connection of whoever has that name now."""

    def take(self, peer: Peer, message: messages.UserMessage) -> None: ...

    async def fetch(self, asked: messages.Fetch) -> messages.Chunk: ...

    async def run_command(self, command: messages.ConsoleCommand) -> messages.Reply: ...

    def lose(self, peer: Peer) -> None: ...


class Listener:
    def __init__(self, handler: MessageHandler, keys: Keys, address: Address) -> None:
        self._handler = handler
        self.keys = keys
        self.address = address
        self.peers: dict[int, Peer] = {}
        """By their channels' numbers."""
        self.has_udp = False
        self._udp: dict[str, UdpSocket] = {}
        """By the address of this machine's that each is bound to."""
        self._waiting: dict[ServerConnection, None] = {}

    def invitation(self, secret: bytes) -> Invitation:
        return Invitation(self.address.public_host, self.port, secret, self.keys.fingerprint)

    def accepts_secret(self, hello: messages.Hello) -> bool:
        """Whether a hello's secret is good, and still so."""
        wanted = [self.keys.operator_secret]
        if hello.role != "operator":
            wanted.append(self.keys.guest_secret)
        return any(hmac.compare_digest(hello.secret, secret) for secret in wanted)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        sock = self.address.listen()
        self.listens_at, self.port = sock.getsockname()[:2]
        server = await serve(
            self._serve_connection,
            sock=sock,
            ssl=self.keys.context(),
            origins=[None],  # no web page has any business here
            compression=None,
            server_header=None,
            open_timeout=limits.HELLO_WITHIN,
            close_timeout=1.0,
            ping_interval=None,
            max_size=limits.LARGEST_TO_SERVER,
            logger=QUIET,
        )
        self._family = sock.family
        self.has_udp = self.address.udp and self._udp_at(sock.getsockname()) is not None
        if ipaddress.ip_address(self.listens_at).is_unspecified:
            self._close_udp()  # that only showed whether the port is free
        pinging = asyncio.create_task(self._ping_peers())
        try:
            yield
        finally:
            pinging.cancel()
            for peer in self.peers.values():
                peer.close(ENDED, "the server has stopped.")
            server.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(server.wait_closed(), 2.0)
            self._close_udp()

    def _udp_at(self, address: Any) -> UdpSocket | None:
        """The socket for one of the addresses that clients come by, if it is to be had.

        One on 0.0.0.0 would answer from whichever address the system prefers, and a client who had
        asked at another, or their firewall, would drop the answer.
        """
        with suppress(OSError):  # TCP is enough
            if address[0] not in self._udp:
                self._udp[address[0]] = UdpSocket(self._family, self._take_datagram, at=address)
        return self._udp.get(address[0])

    def _close_udp(self) -> None:
        while self._udp:
            self._udp.popitem()[1].close()

    def _take_datagram(self, data: bytes, sender: Any) -> None:
        peer = self.peers.get(channel_number(data) or 0)
        if peer and not peer.is_closing and (content := peer.channel.open(data)):
            message = decode_to_server(content) if peer.within_rate() else None
            if isinstance(message, messages.Input):
                self._handler.take(peer, message)
            elif isinstance(message, messages.Probe):
                peer.echo(message, sender)

    async def _serve_connection(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed, TimeoutError):
            hello = await self._read_hello(connection)
            if refusal := self._refusal(hello):
                await connection.close(*refusal)
                return
            assert hello
            while (channel := secrets.randbits(32)) in (0, *self.peers):
                pass
            udp = self._udp_at(connection.local_address) if self.has_udp else None
            peer = self.peers[channel] = Peer(connection, hello, channel, udp)
            fetches = asyncio.Queue[messages.Fetch](limits.MOST_FILES)
            fetching = asyncio.create_task(self._serve_fetches(peer, fetches))
            try:
                await self._listen(peer, fetches)
            except ConnectionClosed:
                pass
            except Exception:  # a fault of ours, which must cost no more than this connection
                LOG.exception("A connection from %s has failed.", peer.host)
            finally:
                fetching.cancel()
                del self.peers[channel]
                self._handler.lose(peer)

    async def _read_hello(self, connection: ServerConnection) -> messages.Hello | None:
        """The first message, if it is a hello.

        When too many wait, the longest waiting goes, so that silent ones cannot keep others out.
        """
        self._waiting[connection] = None
        if len(self._waiting) > limits.MOST_WAITING:
            del self._waiting[oldest := next(iter(self._waiting))]
            oldest.transport.abort()
        try:
            content = await asyncio.wait_for(connection.recv(), limits.HELLO_WITHIN)
        finally:
            self._waiting.pop(connection, None)
        first = decode_to_server(content)
        return first if isinstance(first, messages.Hello) else None

    def _refusal(self, hello: messages.Hello | None) -> tuple[int, str] | None:
        if hello is None:
            return REFUSED, f"this is a Passerby server, of protocol {VERSION}. Say hello first."
        if hello.version != VERSION:
            return REFUSED, f"the server speaks protocol {VERSION}. Use the same Passerby as it."
        is_returning = hello.role == "guest" and self._handler.has_ticket(hello.ticket)
        if not (self.accepts_secret(hello) or is_returning):
            if hello.role == "operator":
                return REFUSED, "that is not the operator's invitation, which the server prints."
            return REFUSED, "the invitation's secret is wrong, or no longer holds. Ask for another."
        if len(self.peers) >= limits.MOST_CONNECTIONS and hello.role != "operator":
            return TRY_AGAIN, f"the server has {limits.MOST_CONNECTIONS} connections, its limit."
        return None

    async def _listen(self, peer: Peer, fetches: asyncio.Queue[messages.Fetch]) -> None:
        async for content in peer.socket:
            message = decode_to_server(content)
            cost = limits.JOIN_COST if isinstance(message, messages.Join) else 1
            if isinstance(message, messages.Fetch) and not fetches.full():
                fetches.put_nowait(message)  # its own pace is its limit
            elif not peer.within_rate(cost):
                peer.close(TRY_AGAIN, f"that is over {limits.RATE:g} messages a second.")
            elif isinstance(message, messages.Pong):
                peer.take_pong(message)
            elif isinstance(message, messages.Probe):
                peer.echo(message)
            elif isinstance(message, messages.ConsoleCommand):
                self._start_command(peer, message)
            elif isinstance(message, messages.UserMessage) and not peer.is_closing:
                if isinstance(message, messages.Join) and not message.ticket:
                    await self._free_name(message.name, peer)
                self._handler.take(peer, message)
            await asyncio.sleep(0)  # a backlog would otherwise be read through in one go

    async def _free_name(self, name: str, wanted_by: Peer) -> None:
        """Drop a name's holder if they no longer answer.

        Someone whose machine has died is often back before their old connection has timed out.
        """
        holder = self._handler.peer_named(name)
        if holder is None or holder is wanted_by:
            return
        answered, _ = await asyncio.wait([holder.time_ping()], timeout=limits.ABSENT_AFTER)
        if not answered:
            holder.is_closing = True
            holder.socket.transport.abort()
            self._handler.lose(holder)

    async def _serve_fetches(self, peer: Peer, fetches: asyncio.Queue[messages.Fetch]) -> None:
        """Send files. It is apart from `_listen`, which must read pongs however long one takes."""
        with suppress(ConnectionClosed):
            while True:
                await peer.socket.send(encode(await self._handler.fetch(await fetches.get())))
                await asyncio.sleep(0)

    def _start_command(self, peer: Peer, command: messages.ConsoleCommand) -> None:
        async def run() -> None:
            peer.send(encode(await self._handler.run_command(command)))

        if peer.hello.role != "operator":
            peer.close(REFUSED, "only an operator gives commands.")
        elif peer.running_command and not peer.running_command.done():
            busy = messages.Reply(False, "the command before this one is still under way.")
            peer.send(encode(busy))
        else:
            peer.running_command = asyncio.create_task(run())

    async def _ping_peers(self) -> None:
        while True:
            for peer in list(self.peers.values()):
                if peer.silence > limits.LOST_AFTER:
                    peer.socket.transport.abort()
                else:
                    peer.ping()
            await asyncio.sleep(limits.PING_EVERY)
