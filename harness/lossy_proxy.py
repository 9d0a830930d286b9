"""A proxy on loopback that makes one connection slow, lossy or dead, and counts what crosses it."""

import asyncio
import random
import socket
from collections import deque
from contextlib import suppress
from dataclasses import replace

from passerby.net.protocol.udp import UdpSocket

HERE = "127.0.0.1"
SEGMENT, LEAST_TIMEOUT = 1448, 0.2
"""Bytes in a TCP segment, and the seconds beyond a round trip before Linux sends one again."""
UDP_HEADERS, TCP_HEADERS = 28, 52


class Proxy:
    """Loss is each way's. TCP loses nothing, so there a lost segment holds up all behind it."""

    def __init__(self, invitation, seed=0):
        self._server, self._dice = invitation, random.Random(seed)
        self.round_trip = self.loss = 0.0
        self.passes_udp, self.is_down = True, False
        self.bytes = {"up": 0, "down": 0}
        self.watch = lambda way, datagram: None
        self._pipes, self._senders, self._stalled = set(), {}, False

    async def open(self):
        """Returns the invitation that leads through it."""
        self._loop = asyncio.get_running_loop()
        while True:
            self._listener = await self._loop.create_server(lambda: _Pipe(self, "up"), HERE, 0)
            port = self._listener.sockets[0].getsockname()[1]
            with suppress(OSError):
                self._udp = UdpSocket(socket.AF_INET, self._from_client, at=(HERE, port))
                return replace(self._server, port=port)
            self._listener.close()

    def stall(self, stalled=True):
        """As when a client hangs: nothing is read from the server, and nothing said to it."""
        self._stalled = stalled
        for pipe in self._pipes:
            (pipe.transport.pause_reading if stalled else pipe.transport.resume_reading)()

    def cut(self):
        for pipe in list(self._pipes):
            pipe.transport.abort()

    def close(self):
        self.cut()
        self._listener.close()
        for udp in (self._udp, *self._senders.values()):
            udp.close()

    def _from_client(self, datagram, client):
        if client not in self._senders:
            self._senders[client] = UdpSocket(
                socket.AF_INET,
                lambda reply, _: self._carry("down", self._udp, reply, client),
                to=(HERE, self._server.port),
            )
        self._carry("up", self._senders[client], datagram, None)

    def _carry(self, way, udp, datagram, to):
        self.bytes[way] += len(datagram) + UDP_HEADERS
        self.watch(way, datagram)
        if self._stalled or self.is_down or not self.passes_udp or self._dice.random() < self.loss:
            return
        if self.round_trip:
            self._loop.call_later(self.round_trip / 2, udp.send, datagram, to)
        else:
            udp.send(datagram, to)


class _Pipe(asyncio.Protocol):
    """One end of a TCP connection. What it receives goes to the other."""

    def __init__(self, proxy, way, other=None):
        self._proxy, self._way, self._other = proxy, way, other
        self._waiting, self._timer = deque(), None

    def connection_made(self, transport):
        self.transport = transport
        self._proxy._pipes.add(self)
        if self._proxy.is_down:
            transport.abort()
        elif self._other is None:
            self._connecting = asyncio.ensure_future(self._connect())

    def data_received(self, data):
        proxy, segments = self._proxy, -(-len(data) // SEGMENT)
        proxy.bytes[self._way] += len(data) + segments * TCP_HEADERS
        due = proxy._loop.time() + proxy.round_trip / 2
        if any(proxy._dice.random() < proxy.loss for _ in range(segments)):
            due += proxy.round_trip + LEAST_TIMEOUT
        self._waiting.append((due, data))
        self._flush()

    def connection_lost(self, error):
        self._proxy._pipes.discard(self)
        self._waiting.append((self._proxy._loop.time() + self._proxy.round_trip / 2, None))
        self._flush()

    async def _connect(self):
        proxy = self._proxy
        try:
            _, self._other = await proxy._loop.create_connection(
                lambda: _Pipe(proxy, "down", self), HERE, proxy._server.port
            )
        except OSError:
            self.transport.abort()
        self._flush()

    def _flush(self):
        if self._timer:
            self._timer.cancel()
        while self._waiting and self._other:
            if self._waiting[0][0] > self._proxy._loop.time():
                self._timer = self._proxy._loop.call_at(self._waiting[0][0], self._flush)
                return
            if (data := self._waiting.popleft()[1]) is None:
                self._other.transport.close()
            elif not self._other.transport.is_closing():
                self._other.transport.write(data)
