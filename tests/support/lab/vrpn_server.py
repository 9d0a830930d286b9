"""A VRPN server on loopback, and logs. They share no code with the product's reader."""

import socket
import struct
import threading
import time
from contextlib import suppress

from tests.support.commandline import passerby

GREETING = b"vrpn: ver. 07.35  0".ljust(24, b"\0")
POSE, CHANGE, CHANNELS = "vrpn_Tracker Pos_Quat", "vrpn_Button Change", "vrpn_Analog Channel"
PONG = "vrpn_Base pong_message"


def pose(device, sensor, at, xyzw=(0, 0, 0, 1)):
    return device, POSE, struct.pack(">ii7d", sensor, 0, *at, *xyzw)


def button(device, number, down):
    return device, CHANGE, struct.pack(">ii", number, down)


def channels(device, *values):
    return device, CHANNELS, struct.pack(f">{len(values) + 1}d", len(values), *values)


class Writer:
    """It names each device and type as it first uses it."""

    def __init__(self, log=False):
        self.log, self.numbers = log, {-1: {}, -2: {}}

    def write(self, messages, seconds=0.0):
        data = b""
        for device, kind, body in messages:
            for how, name in ((-1, device), (-2, kind)):
                if name not in (known := self.numbers[how]):
                    known[name], text = 3 + len(known), name.encode() + b"\0"
                    data += self.record(how, known[name], struct.pack(">I", len(text)) + text, 0)
            data += self.record(self.numbers[-2][kind], self.numbers[-1][device], body, seconds)
        return data

    def record(self, kind, sender, body, seconds):
        stamp = divmod(round(1e6 * (1_700_000_000 + seconds)), 10**6)
        if self.log:
            return struct.pack(">iiIIII", kind, sender, *stamp, len(body), 0) + body
        header = struct.pack(">IIIiiI", 24 + len(body), *stamp, sender, kind, 0)
        return header + body + b"\xaa" * (-len(body) % 8)


def log_of(moments):
    """From pairs of seconds and messages."""
    writer = Writer(log=True)
    return GREETING + b"".join(writer.write(messages, seconds) for seconds, messages in moments)


class VrpnServer:
    """For one client at a time. It sends whatever `streamed` holds, 200 times a second."""

    def __init__(self, greeting=GREETING):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.005)
        self.port, self._greeting = self._listener.getsockname()[1], greeting
        self.streamed, self.heard, self.connections, self.pongs = [], b"", 0, True
        self._client, self._lock, self._closed = None, threading.RLock(), False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def send(self, *messages):
        with self._lock:
            self.send_bytes(self._writer.write(messages))

    def send_bytes(self, data):
        with self._lock, suppress(OSError):
            self._client.sendall(data)

    def hang_up(self):
        with self._lock:
            if self._client:
                self._client.close()
                self._client = None

    def close(self):
        self._closed = True
        self._thread.join()
        self.hang_up()
        self._listener.close()

    def _serve(self):
        while not self._closed:
            with suppress(TimeoutError):
                self._admit(self._listener.accept()[0])
            with self._lock:
                if self._client:
                    self.send(*self.streamed)
                    self._listen()

    def _admit(self, client):
        with self._lock:
            self.hang_up()
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._client, self._writer = client, Writer()
            self.send_bytes(self._greeting)
            self.connections += 1

    def _listen(self):
        self._client.setblocking(False)
        with suppress(OSError):
            self.heard += (more := self._client.recv(2**16))
            if self.pongs and more and b"ping_message" in self.heard:
                self.send((next(iter(self._writer.numbers[-1])), PONG, b""))
        self._client.settimeout(5)


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.002)
    return found


def monitored(file, words):
    """On a busy machine, `passerby gear` may need longer before it has those words to show."""
    for seconds in (0.2, 1, 10):
        code, said = passerby("gear", file, "--seconds", seconds)
        if words in said:
            break
    return code, said
