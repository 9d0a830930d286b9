"""One admitted connection, as a server or a relay has it. Nothing here waits for the other end."""

import asyncio
import secrets
from time import perf_counter
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast

from passerby.net.protocol import limits
from passerby.net.protocol.messages import VERSION, Echo, Hello, Ping, Pong, Probe, Welcome, encode
from passerby.net.protocol.udp import UdpSocket
from passerby.net.protocol.udp_channel import KEY_BYTES, ROOM, UdpChannel

MOST_ADDRESSES = 8
MOST_UNSENT = 2 * limits.LARGEST_TO_CLIENT
LONGEST_REASON = 123
"""Bytes, in a close frame."""


class Peer:
    def __init__(
        self, socket: ServerConnection, hello: Hello, channel: int, udp: UdpSocket | None
    ) -> None:
        self.socket = socket
        self.hello = hello
        self._udp = udp
        key_to_server = secrets.token_bytes(KEY_BYTES)
        key_to_client = secrets.token_bytes(KEY_BYTES)
        self.channel = UdpChannel(channel, key_to_client, key_to_server)
        self.host = str(socket.remote_address[0])
        self.round_trip: float | None = None
        self.slot_count = 0
        self.is_closing = False
        self.running_command: asyncio.Task[None] | None = None
        self._pings: dict[int, float] = {}
        self._awaited: dict[int, asyncio.Future[float]] = {}
        self._tokens: dict[Any, bytes] = {}
        self._address: Any = None
        self._allowance = limits.BURST
        self._allowed_at = perf_counter()
        self._unconfirmed = 0
        """Bytes sent since the last answer to a ping."""
        self.send(encode(Welcome(VERSION, channel, key_to_server, key_to_client)))

    @property
    def uses_udp(self) -> bool:
        return self._address is not None

    @property
    def silence(self) -> float:
        """Seconds for which a ping has gone unanswered."""
        return perf_counter() - next(iter(self._pings.values())) if self._pings else 0.0

    @property
    def is_responsive(self) -> bool:
        return self.silence < limits.CONGESTED_AFTER

    def send(self, content: bytes) -> None:
        """Send by TCP. It arrives, in order, or the connection is lost."""
        self._unconfirmed += len(content)
        if self._unconfirmed > MOST_UNSENT:
            self.socket.transport.abort()
        broadcast([self.socket], content)

    def send_unreliable(self, content: bytes) -> None:
        """Send what a newer message makes up for: by UDP, or else by TCP unless that is behind."""
        if self._udp and self._address and len(content) <= ROOM:
            self._udp.send(self.channel.seal(content), self._address)
        elif self.is_responsive:
            self.send(content)

    def ping(self) -> int:
        """Send a ping. Its stamp cannot be guessed, so only a peer that reads can answer."""
        self._pings[stamp := secrets.randbits(32)] = perf_counter()
        self.send(encode(Ping(stamp)))
        return stamp

    def time_ping(self) -> asyncio.Future[float]:
        """Seconds until it answers a ping."""
        future = self._awaited[self.ping()] = asyncio.get_running_loop().create_future()
        return future

    def take_pong(self, pong: Pong) -> None:
        if (sent := self._pings.pop(pong.stamp, None)) is None:
            return
        took = perf_counter() - sent
        usual = self.round_trip
        self.round_trip = took if usual is None else usual + (took - usual) / 4
        self._unconfirmed = 0
        confirmed = (address for address, token in self._tokens.items() if token == pong.token)
        self._address = next(confirmed, None)
        if (future := self._awaited.pop(pong.stamp, None)) and not future.done():
            future.set_result(took)

    def echo(self, probe: Probe, address: Any = None) -> None:
        """Answer a probe, with a token for the address that it came from.

        Parts go only to an address whose token has come back, and so never to a forged one.
        """
        if address is None or self._udp is None:
            self.send(encode(Echo(probe.stamp, b"")))
            return
        token = self._tokens[address] = self._tokens.pop(address, b"") or secrets.token_bytes(8)
        if len(self._tokens) > MOST_ADDRESSES:
            del self._tokens[next(iter(self._tokens))]
        self._udp.send(self.channel.seal(encode(Echo(probe.stamp, token))), address)

    def within_rate(self, cost: int = 1) -> bool:
        """Count a message against the rate limit, and return whether it is allowed."""
        now = perf_counter()
        users = max(self.slot_count + (self.hello.role == "relay"), 1)
        earned = self._allowance + (now - self._allowed_at) * limits.RATE * users
        self._allowance = min(earned, limits.BURST * users)
        self._allowed_at = now
        if self._allowance < cost:
            return False
        self._allowance -= cost
        return True

    def close(self, code: int, reason: str) -> None:
        if not self.is_closing:
            self.is_closing = True
            self._closing = asyncio.ensure_future(self.socket.close(code, shortened(reason)))


def shortened(reason: str) -> str:
    return reason.encode(errors="replace")[:LONGEST_REASON].decode(errors="ignore")
