"""Writes a recording's file, a block of ticks at a time."""

import io
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import IO, cast

import msgspec
import zstandard
from mcap.writer import CompressionType, Writer

from passerby.codec.events import encode_event
from passerby.codec.people import people_record
from passerby.codec.records import as_builtin, pack
from passerby.files import GrowingFile
from passerby.recording.format import ABOUT, EVENT_SCHEMA, TOPICS, About, nanoseconds
from passerby.recording.inputs import encode_inputs
from passerby.recording.snapshots import SnapshotEncoder
from worlds import Event, InputFrame, Snapshot


@dataclass
class Block:
    """Some ticks of a run, not yet encoded. Everything in it is immutable."""

    first: int
    """The tick that its first input led to."""
    inputs: list[Mapping[str, InputFrame]] = field(default_factory=list)
    commands: list[tuple[int, bytes]] = field(default_factory=list)
    events: list[tuple[int, str, Event]] = field(default_factory=list)
    """With their ticks and topics."""
    snapshots: list[tuple[int, Snapshot, Mapping[int, str]]] = field(default_factory=list)
    """With the personality of each row that is to be introduced."""


class _BlockBuffer:
    """A buffer that hands the system all of a block at once, and holds nothing back for later."""

    def __init__(self, file: io.FileIO) -> None:
        self.file = file
        self._waiting = bytearray()
        self._size = 0

    def write(self, content: bytes) -> None:
        self._waiting += content
        self._size += len(content)

    def tell(self) -> int:
        return self._size

    def flush(self) -> None:
        while self._waiting:
            del self._waiting[: self.file.write(self._waiting)]


class McapWriter:
    """An MCAP file that is being written. Its methods raise OSError."""

    def __init__(
        self, path: Path, about: About, files: Mapping[str, bytes], overwrite: bool
    ) -> None:
        self.output = GrowingFile(path, overwrite=overwrite)
        self._stream = _BlockBuffer(self.output.file)
        # Messages are compressed one by one, so that a reader can pass over those it does not want.
        self._mcap = Writer(cast(IO[bytes], self._stream), sys.maxsize, CompressionType.NONE)
        self._zstd = zstandard.ZstdCompressor(1)
        self._encoder = SnapshotEncoder(about.world.origin)
        self._mcap.start(profile="", library=f"passerby {about.passerby}")
        attachments = {ABOUT: msgspec.json.encode(about, enc_hook=as_builtin), **files}
        for name, content in attachments.items():
            kind = "application/json" if name.endswith(".json") else "application/octet-stream"
            self._mcap.add_attachment(0, 0, name, kind, content)
        schema = self._mcap.register_schema("passerby.Event", "jsonschema", EVENT_SCHEMA)
        self._channels = {
            topic: self._mcap.register_channel(topic, encoding, schema if encoding == "json" else 0)
            for topic, encoding in TOPICS.items()
        }

    def write(self, block: Block) -> None:
        """Write a block in order of time, which other programs count on. The sort is stable."""
        for tick, topic, content in sorted(self._messages(block), key=itemgetter(0)):
            time = nanoseconds(tick)
            self._mcap.add_message(self._channels[topic], time, content, time)
        self._mcap.flush()
        self._stream.flush()

    def finish(self) -> None:
        self._mcap.finish()
        self._stream.flush()

    def _messages(self, block: Block) -> Iterator[tuple[int, str, bytes]]:
        for tick, content in block.commands:
            yield tick, "/commands", content
        if block.inputs:
            yield block.first, "/inputs", pack(encode_inputs(block.inputs), self._zstd)
        for tick, topic, event in block.events:
            yield tick, topic, encode_event(event)
        for tick, snapshot, newcomers in block.snapshots:
            if newcomers:
                yield tick, "/people", msgspec.msgpack.encode(people_record(snapshot, newcomers))
            yield tick, "/snapshots", pack(self._encoder.encode(tick, snapshot), self._zstd)
