"""A client of a VRPN server, over TCP. It reads without pause: one that lags stalls it for all."""

import math
import socket
import struct
import sys
import time
from collections.abc import Sequence

from passerby.devices.lab.vrpn import framing
from passerby.devices.lab.vrpn.framing import Framer, Record, description_body, frame_message
from passerby.devices.lab.vrpn.messages import PING, PONG, Other
from passerby.devices.lab.vrpn.source import ANNOUNCE_WITHIN, SLICE, Source
from worlds import WorldError

CHUNK, MOST_BYTES = 2**20, 32e6
"""Bytes at one read, and in a second. 56 sensors at 960 Hz send 4.7 million."""
READ_EVERY = 0.002
"""Seconds between reads. Each takes the interpreter from the frame, so fewer are better."""
POLL, PING_AFTER, TIMEOUT = 0.1, 1.0, 4.0
"""Seconds of silence: before a read returns, before a ping, and before giving up."""
LONGEST_BACKLOG, MOST_PINGED = 0.5, 8
NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
"""Closes with a reset. Otherwise a server that has stopped cannot have its port for a minute."""


class VrpnClient(Source):
    def __init__(self, address: tuple[str, int], wanted: Sequence[str] = ()) -> None:
        super().__init__(f"The VRPN server at {address}", wanted)
        self._address = address
        self._answers_pings = False
        self._named = 0
        """How many devices we have given numbers of our own, in order to ping them."""

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                with socket.create_connection(self._address, TIMEOUT) as connection:
                    self._drain(connection)
            except WorldError as error:
                self._report(f"{error} Trying again.")
            except OSError as error:
                self._report_failure(error)
            self.connected = False
            self.readings.disconnect(time.perf_counter())
            self._wait_to_retry()

    def _drain(self, connection: socket.socket) -> None:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGER)
        connection.settimeout(POLL)
        connection.sendall(framing.GREETING)
        self._reset_decoder()
        framer = Framer()
        self._answers_pings = False
        self._named = 0
        heard = pinged = looked = time.perf_counter()
        next_device_check = heard + ANNOUNCE_WITHIN
        while not self._closing.is_set():
            data = _receive(connection)
            now = time.perf_counter()
            if data:
                self._spread(framer.feed(data), max(looked, now - LONGEST_BACKLOG), now)
                heard = now
            looked = now
            if framer.fault:
                raise WorldError(framer.fault)
            if framer.version and not self.connected:
                self.connected = True
                self._report(None)
            if now - heard > TIMEOUT and (self._answers_pings or not framer.version):
                raise TimeoutError("it does not answer")
            if self.connected and now - max(heard, pinged) > PING_AFTER:
                self._ping(connection)
                pinged = now
            if self.connected and now > next_device_check:
                self._report(self._missing_device())
                next_device_check = now + ANNOUNCE_WITHIN
            time.sleep(max(READ_EVERY, len(data) / MOST_BYTES))

    def _spread(self, records: list[Record], since: float, now: float) -> None:
        """Space the records evenly since the last read, which a slow frame may have delayed."""
        count = min(max(math.floor((now - since) / SLICE), 1), len(records))
        for k in range(count):
            batch = records[k * len(records) // count : (k + 1) * len(records) // count]
            messages = self._ingest(batch, since + (now - since) * (k + 1) / count)
            self._answers_pings |= any(
                isinstance(message, Other) and message.kind == PONG for message in messages
            )

    def _ping(self, connection: socket.socket) -> None:
        """Ask for a sign of life. Buttons can be silent for hours, and so can a pulled cable."""
        asked = []
        if not self._named:
            asked.append(frame_message(framing.TYPE_DESCRIPTION, 0, description_body(PING)))
        for number, device in enumerate(self.devices[:MOST_PINGED]):
            if number == self._named:
                name = description_body(device)
                asked.append(frame_message(framing.SENDER_DESCRIPTION, number, name))
                self._named += 1
            asked.append(frame_message(0, number, b"", time.time()))
        connection.sendall(b"".join(asked))


def _receive(connection: socket.socket) -> bytes:
    try:
        if data := connection.recv(CHUNK):
            return data
    except TimeoutError:
        return b""
    raise ConnectionError("it hung up")
