"""Cuts a VRPN stream or log into records. The two differ in their headers and padding."""

import re
import struct
from typing import TypeAlias

from worlds import WorldError

GREETING = b"vrpn: ver. 07.38  0\0\0\0\0\0"
"""Its last digit asks the far end to keep no log."""
HEADER, LONGEST = 24, 64_000
"""Bytes. The longest message is as long as the library's own buffer."""
WIRE, LOG = struct.Struct(">IIIii4x"), struct.Struct(">iiIII4x")
SENDER_DESCRIPTION, TYPE_DESCRIPTION = -1, -2
Record: TypeAlias = tuple[int, int, float, bytes, int]
"""Type, sender, seconds on the sender's clock, body, and offset. A suit sends 50,000 a second, and
a named tuple would double their cost."""


class Framer:
    """Takes bytes as they come, and gives whole records."""

    def __init__(self, *, log: bool = False) -> None:
        self._log = log
        self._unread = b""
        self._offset = 0
        self.version: str | None = None
        self.fault: str | None = None
        """A wrong length, if one came. Nothing then shows where the next record begins."""

    @property
    def unfinished(self) -> int | None:
        """The offset of a record that has begun and not ended."""
        return self._offset if self._unread else None

    def feed(self, chunk: bytes) -> list[Record]:
        """The records that are now whole. Raises WorldError for what is not VRPN at all."""
        data = self._unread + chunk
        start = 0
        if self.version is None and len(data) >= len(GREETING):
            self.version = _version(data[: len(GREETING)], self._log)
            start = len(GREETING)
        records: list[Record] = []
        log = self._log
        end = len(data)
        offset = self._offset
        unpack = (LOG if log else WIRE).unpack_from
        while start + HEADER <= end:
            if log:
                kind, sender, seconds, micros, size = unpack(data, start)
                size = padded = size + HEADER
            else:
                size, seconds, micros, sender, kind = unpack(data, start)
                padded = size + 7 & ~7
            if not HEADER <= size <= LONGEST:
                self.fault = (
                    f"at byte {offset + start:,}, a message claims {size:,} bytes, "
                    f"and one has from {HEADER} to {LONGEST:,}."
                )
                end = start + HEADER
                break
            if start + padded > end:
                break
            body = data[start + HEADER : start + size]
            records.append((kind, sender, seconds + 1e-6 * micros, body, offset + start))
            start += padded
        self._unread = data[start:end]
        self._offset = offset + start
        return records


def frame_message(kind: int, sender: int, body: bytes = b"", seconds: float = 0.0) -> bytes:
    """A message for the wire."""
    header = WIRE.pack(HEADER + len(body), int(seconds), int(seconds % 1 * 1e6), sender, kind)
    return header + body + bytes(-len(body) % 8)


def description_body(name: str) -> bytes:
    """The body that gives a device or a type its number."""
    text = name.encode() + b"\0"
    return struct.pack(">I", len(text)) + text


def _version(greeting: bytes, log: bool) -> str:
    found = re.match(rb"vrpn: ver\. (\d\d)\.(\d\d)", greeting)
    if not found:
        mend = "Name a log that VRPN wrote." if log else "Is that the right port?"
        raise WorldError(f'it does not begin with "vrpn: ver.", so it is not VRPN. {mend}')
    version = f"{found[1].decode()}.{found[2].decode()}"
    if not (4 if log else 7) <= int(found[1]) <= 7:
        raise WorldError(f"it is VRPN {version}, which Passerby cannot read. Use version 07.")
    return version
