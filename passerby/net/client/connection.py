"""A connection to a server or a relay, from the end that was invited."""

import asyncio
import hmac
import ssl
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from time import perf_counter
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, WebSocketException

from passerby import terminal
from passerby.net.protocol import limits, messages
from passerby.net.protocol.errors import ConnectionLost, Ended, Refused
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.keys import fingerprint
from passerby.net.protocol.messages import ENDED, REFUSED, VERSION, decode_to_client, encode
from passerby.net.protocol.names import JOINERS
from passerby.net.protocol.udp import UdpSocket
from passerby.net.protocol.udp_channel import ROOM, UdpChannel

AHEAD = 2 * limits.CHUNK
"""Bytes of files that are asked for at once. More would hold up pings on a slow network."""


class Connection:
    """A WebSocket that has been welcomed, and its UDP channel."""

    def __init__(self, socket: ClientConnection, welcome: messages.Welcome) -> None:
        self.socket = socket
        self.channel = UdpChannel(welcome.channel, welcome.key_to_server, welcome.key_to_client)
        self.udp: UdpSocket | None = None
        self._token = b""
        self._echoed_at = -limits.UDP_LOST_AFTER
        self._handle: Callable[[messages.ToClient], None] = lambda message: None
        self._chunks = deque[asyncio.Future[messages.Chunk]]()
        self._heard_at = perf_counter()

    @property
    def uses_udp(self) -> bool:
        return bool(self._token) and perf_counter() - self._echoed_at < limits.UDP_LOST_AFTER

    def send(self, message: messages.Message) -> None:
        broadcast([self.socket], encode(message))

    def send_unreliable(self, message: messages.Message) -> None:
        """Send by UDP if that gets through, and otherwise by TCP unless that has stalled."""
        content = encode(message)
        if self.udp and self.uses_udp and len(content) <= ROOM:
            self.udp.send(self.channel.seal(content))
        elif perf_counter() - self._heard_at < limits.ABSENT_AFTER:
            broadcast([self.socket], content)

    async def listen(self, handle: Callable[[messages.ToClient], None]) -> None:
        """Hand on each message that comes. It ends only by raising ConnectionLost or Refused."""
        self._handle = handle
        probing = asyncio.create_task(self._probe())
        try:
            while True:
                content = await self.socket.recv()
                self._heard_at = perf_counter()
                message = decode_to_client(content)
                if isinstance(message, messages.Ping):
                    self.send(messages.Pong(message.stamp, self._token if self.uses_udp else b""))
                elif isinstance(message, messages.Chunk):
                    if self._chunks and not (awaited := self._chunks.popleft()).done():
                        awaited.set_result(message)
                elif message:
                    handle(message)
        except ConnectionClosed as closed:
            raise _cause(closed) from None
        finally:
            probing.cancel()

    async def fetch(self, files: list[tuple[bytes, int]]) -> list[bytes]:
        """The contents of files, given their digests and sizes. Call it while `listen` runs."""
        contents = [bytearray() for _ in files]
        asked = deque[tuple[bytearray, int, asyncio.Future[messages.Chunk]]]()
        ahead = 0

        async def take() -> int:
            content, size, awaited = asked.popleft()
            if (chunk := (await awaited).content) is None:
                raise ConnectionLost("the world changed while it was being fetched.")
            content += chunk[:size]
            return size

        for content, (digest, whole) in zip(contents, files, strict=True):
            for offset in range(0, whole, limits.CHUNK):
                while ahead >= AHEAD:
                    ahead -= await take()
                self._chunks.append(asyncio.get_running_loop().create_future())
                asked.append((content, size := min(whole - offset, limits.CHUNK), self._chunks[-1]))
                self.send(messages.Fetch(digest, offset))
                ahead += size
        while asked:
            await take()
        return [bytes(content) for content in contents]

    def take_datagram(self, data: bytes, sender: Any) -> None:
        message = decode_to_client(content) if (content := self.channel.open(data)) else None
        if isinstance(message, messages.Echo):
            self._token = message.token
            self._echoed_at = perf_counter()
        if isinstance(message, messages.Echo | messages.SnapshotPart):
            self._handle(message)

    async def _probe(self) -> None:
        """Keep trying UDP, and end the connection when the server falls silent.

        Silence is counted in turns, not by the clock, which runs on while we are held up.
        """
        heard = self._heard_at
        turns = 0
        while turns * limits.PING_EVERY < limits.LOST_AFTER:
            if self.udp:
                self.udp.send(self.channel.seal(encode(messages.Probe(0))))
            await asyncio.sleep(limits.PING_EVERY)
            turns = turns + 1 if heard == self._heard_at else 0
            heard = self._heard_at
        self.socket.transport.abort()


@asynccontextmanager
async def open_connection(
    invitation: Invitation, role: messages.Role, ticket: bytes = b"", *, udp: bool = True
) -> AsyncIterator[Connection]:
    """Connect and say hello. Raises ConnectionLost or Refused."""
    async with await _connected(invitation) as socket:
        try:
            await socket.send(encode(messages.Hello(VERSION, role, invitation.secret, ticket)))
            welcome = decode_to_client(await asyncio.wait_for(socket.recv(), limits.LOST_AFTER))
        except ConnectionClosed as closed:
            raise _cause(closed) from None
        except TimeoutError:
            raise ConnectionLost(f"{invitation.address} does not answer.") from None
        if not (isinstance(welcome, messages.Welcome) and welcome.version == VERSION):
            raise Refused(f"the server does not speak protocol {VERSION}. Use the same Passerby.")
        connection = Connection(socket, welcome)
        family = socket.transport.get_extra_info("socket").family
        if udp:
            with suppress(OSError):  # TCP is enough
                to = socket.remote_address
                connection.udp = UdpSocket(family, connection.take_datagram, to=to)
        try:
            yield connection
        finally:
            if connection.udp:
                connection.udp.close()


class _ConnectDirectly(connect):
    """Follows no redirect, which would come before the fingerprint's check and lead anywhere."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


async def _connected(invitation: Invitation) -> ClientConnection:
    """A socket to the server that has the invitation's fingerprint.

    The fingerprint takes the place of an authority, and is checked before any secret is sent.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    try:
        socket = await _ConnectDirectly(
            f"wss://{invitation.address}/",
            ssl=context,
            proxy=None,
            compression=None,
            user_agent_header=None,
            open_timeout=limits.LOST_AFTER,
            close_timeout=1.0,
            ping_interval=None,
            max_size=limits.LARGEST_TO_CLIENT,
        )
    except (OSError, ValueError, EOFError, WebSocketException) as error:
        cause = _describe_failure(error)
        raise ConnectionLost(f"{invitation.address} cannot be reached: {cause}.") from None
    certificate = socket.transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
    if not hmac.compare_digest(fingerprint(certificate or b""), invitation.fingerprint):
        await socket.close()
        raise Refused(
            f"{invitation.address} is not the server that made this invitation. If that has been "
            "started anew, ask for its new one. If not, something in between is listening in."
        )
    return socket


def _describe_failure(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, ConnectionRefusedError) or "Connect call failed" in str(error):
        return "nothing is listening there"
    if isinstance(error, ssl.SSLError | WebSocketException | EOFError | ConnectionError):
        return "what answers there is no Passerby server"
    return str(getattr(error, "strerror", None) or error)


def refusal(code: int, reason: str) -> ConnectionLost | Refused:
    """The error that a close code stands for."""
    kinds: dict[int, type[Refused]] = {ENDED: Ended, REFUSED: Refused}
    return kinds.get(code, ConnectionLost)(printable(reason) or "the connection has broken.")


def printable(text: str) -> str:
    """Text that is safe to print. Another machine's must not steer this one's terminal."""
    return terminal.printable(text, keep=f"\n{JOINERS}")


def _cause(closed: ConnectionClosed) -> ConnectionLost | Refused:
    return refusal(closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else refusal(0, "")
