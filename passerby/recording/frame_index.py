"""A recording's snapshots and inputs by their ticks, decoded when they are asked for."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from passerby.codec.records import unpack
from passerby.recording.columns import ColumnLayout
from passerby.recording.format import KEY_EVERY, SnapshotRecord
from passerby.recording.inputs import InputBlock, decode_inputs
from passerby.recording.mcap_reader import McapReader
from passerby.recording.snapshots import SnapshotDecoder, StoredSnapshot
from worlds import InputFrame


class FrameIndex:
    def __init__(self, mcap: McapReader, layout: ColumnLayout) -> None:
        self._mcap = mcap
        self._layout = layout
        self._snapshots = sorted(mcap.messages["/snapshots"])
        self._inputs = sorted(mcap.messages["/inputs"])
        self.ticks = [message.tick for message in self._snapshots]
        self._input_ticks = [message.tick for message in self._inputs]
        self._decoder = SnapshotDecoder(layout)
        self._decoded = -1
        self._frames = lru_cache(4)(self._decode_frames)

    def all_snapshots(self) -> Iterator[StoredSnapshot]:
        """The snapshots that can be read."""
        decoder = SnapshotDecoder(self._layout)
        for number in range(len(self._snapshots)):
            with suppress(ValueError):
                yield self._decode(decoder, number)

    def snapshot(self, number: int) -> StoredSnapshot | None:
        """The snapshot of that number, if it can be read.

        Going on from the last one asked for is cheap. Any other is found from a key one.
        """
        key = bisect_right(self.ticks, self.ticks[number] // KEY_EVERY * KEY_EVERY - 1)
        for k in range(self._decoded + 1 if key <= self._decoded <= number else key, number + 1):
            with suppress(ValueError):
                self._decode(self._decoder, k)
        last, self._decoded = self._decoder.last, number
        return last if last and last.tick == self.ticks[number] else None

    def blocks(self) -> Iterator[tuple[int, InputBlock]]:
        """The blocks of input that can be read, each with its first tick."""
        for message in self._inputs:
            with suppress(ValueError):
                yield message.tick, unpack(self._mcap.read(message), InputBlock)

    def frames(self, tick: int) -> dict[str, InputFrame] | None:
        """The input that led to a tick. None if it was lost."""
        number = bisect_right(self._input_ticks, tick) - 1
        frames = self._frames(number) if number >= 0 else []
        offset = tick - self._input_ticks[number] if frames else 0
        return frames[offset] if offset < len(frames) else None

    def _decode(self, decoder: SnapshotDecoder, number: int) -> StoredSnapshot:
        message = self._snapshots[number]
        return decoder.decode(message.tick, unpack(self._mcap.read(message), SnapshotRecord))

    def _decode_frames(self, number: int) -> list[dict[str, InputFrame]]:
        try:
            return decode_inputs(unpack(self._mcap.read(self._inputs[number]), InputBlock))
        except ValueError:
            return []
