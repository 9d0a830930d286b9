"""A UDP socket that never waits and never queues."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from passerby.net.protocol.limits import LARGEST_DATAGRAM

MOST_AT_ONCE = 256
BUFFER = 1_000_000
"""Bytes. The usual 64 KB of Windows would overflow during one slow tick."""


class UdpSocket:
    """A socket in the running loop, which hands each datagram to `take`.

    asyncio's own reads one datagram in each turn of its loop, and a busy server has few.
    """

    def __init__(
        self, family: int, take: Callable[[bytes, Any], None], *, at: Any = None, to: Any = None
    ) -> None:
        """Listen `at` an address, or talk `to` one. Raises OSError."""
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._take = take
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER)
            if at:
                self._socket.bind(at)
            else:
                self._socket.connect(to)
        except OSError:
            self._socket.close()
            raise
        asyncio.get_running_loop().add_reader(self._socket, self._read)

    def send(self, datagram: bytes, to: Any = None) -> None:
        with suppress(OSError):  # it is lost, as any may be
            if to:
                self._socket.sendto(datagram, to)
            else:
                self._socket.send(datagram)

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._socket)
        self._socket.close()

    def _read(self) -> None:
        for _ in range(MOST_AT_ONCE):
            try:
                received = self._socket.recvfrom(LARGEST_DATAGRAM + 1)
            except BlockingIOError:
                return
            except OSError:  # too large, or word that an earlier one was turned away
                continue
            self._take(*received)
