"""Every NPC's fields as whole numbers, and those as small differences from the last snapshot's."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from passerby.recording.format import Column
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit
from worlds import Snapshot
from worlds.snapshot_fields import STORED, NpcField, npc_arrays

Bytes: TypeAlias = NDArray[np.uint8]
_COLUMN_OF = {
    field.name: Column(
        stored.column or field.name,
        tuple(np.full(field.shape, stored.unit, float).ravel().tolist()),
        stored.steady,
    )
    for field, stored in STORED.items()
}
COLUMNS = tuple(_COLUMN_OF.values())
"""Those that this version writes."""
JUMP = 1000
"""A change this large is no rate to go on at."""
LONGEST = 10
"""Bytes that one number can take."""
NO_RATE = -1


class ColumnLayout:
    """Where each field lies among an NPC's numbers, in a file that lists these columns."""

    def __init__(self, columns: Sequence[Column], origin: tuple[float, float]) -> None:
        self.origin = np.array([*origin, 0.0])
        self.units = np.array([unit for column in columns for unit in column.units])
        self.is_steady = np.array([column.steady for column in columns for _ in column.units])
        found, start = {}, 0
        for column in columns:
            found[column.name] = slice(start, start + len(column.units))
            start += len(column.units)
        self.spans = {
            name: found[own.name] for name, own in _COLUMN_OF.items() if own.name in found
        }
        """By the field's name. A column that this version does not know is passed over."""

    def read(self, values: Floats, field: NpcField) -> Floats:
        """(n, size): one field's numbers, with its defaults for any that the file lacks."""
        stored = values[:, self.spans.get(field.name, slice(0))][:, : field.size]
        if stored.shape[1] == field.size:
            return stored
        defaults = field.defaults(len(values)).reshape(len(values), field.size)
        return np.hstack([stored, defaults[:, stored.shape[1] :]])


class DeltaCoder:
    """The last snapshot's numbers. A writer and a reader each keep one, and they stay alike."""

    def __init__(self, layout: ColumnLayout) -> None:
        self._layout = layout
        self._size = size = len(layout.units)
        self.ids: Ints = np.zeros(0, np.int64)
        self._state = np.zeros((size + layout.is_steady.sum(), 0))
        """Whole numbers, and then the rates of the steady ones."""
        self._rate_rows = np.where(layout.is_steady, size - 1 + layout.is_steady.cumsum(), NO_RATE)
        self._values = np.empty((size, 0))
        self._content = np.empty(0, np.uint8)

    def set_ids(self, ids: Ints, *, afresh: bool) -> None:
        """Say which NPCs the next snapshot has. Newcomers start from 0, and so do all `afresh`."""
        if afresh or not np.array_equal(ids, self.ids):
            state = np.zeros((len(self._state), len(ids)))
            if not afresh:
                _, then, now = np.intersect1d(self.ids, ids, True, True)
                state[:, now] = self._state[:, then]
            self.ids = ids
            self._state = state

    def encode(self, snapshot: Snapshot) -> bytes:
        layout, arrays, count = self._layout, npc_arrays(snapshot), len(snapshot.ids)
        if self._values.shape[1] != count:
            # Kept, since fresh memory of this size costs more than the arithmetic does.
            self._values = np.empty((self._size, count))
            self._content = np.empty(LONGEST * self._size * count, np.uint8)
        for name, span in layout.spans.items():
            values = self._values[span]
            if name == "gaze_points":
                _write_gazes(snapshot.positions, snapshot.eye_heights, arrays[name], values)
            else:
                _transpose(arrays[name].reshape(count, len(values)), values)
        self._values[layout.spans["positions"]] -= layout.origin[:, None]
        size = _encode(self._values, 1 / layout.units, self._rate_rows, self._state, self._content)
        return self._content[:size].tobytes()

    def decode(self, content: bytes) -> Floats:
        """Each NPC's numbers, a row each. Raises ValueError."""
        if not _decode(np.frombuffer(content, np.uint8).copy(), self._rate_rows, self._state):
            raise ValueError("a snapshot's numbers are not as many as its people")
        return np.ascontiguousarray(self._state[: self._size].T) * self._layout.units


def gaze_offsets(gazes: Floats) -> Floats:
    """(n, 3): from the eyes to what they rest on, given stored headings, pitches and distances."""
    heading, pitch, distance = gazes.T
    direction = np.cos(pitch) * np.cos(heading), np.cos(pitch) * np.sin(heading), np.sin(pitch)
    return distance[:, None] * np.column_stack(direction)


@njit(cache=True, nogil=True)
def _write_gazes(
    positions: Floats, eye_heights: Floats, gaze_points: Floats, values: Floats
) -> None:
    for row in range(len(positions)):
        here, seen = positions[row], gaze_points[row]
        dx, dy, dz = seen[0] - here[0], seen[1] - here[1], seen[2] - here[2] - eye_heights[row]
        level = math.sqrt(dx * dx + dy * dy)
        values[0, row] = math.atan2(dy, dx)
        values[1, row] = math.atan2(dz, level)
        values[2, row] = math.sqrt(level * level + dz * dz)


@njit(cache=True, nogil=True)
def _transpose(array: Floats, values: Floats) -> None:
    """numpy is slow over rows this short."""
    for row in range(len(array)):
        for k in range(array.shape[1]):
            values[k, row] = array[row, k]


@njit(cache=True, nogil=True)
def _encode(values: Floats, scales: Floats, rate_rows: Ints, state: Floats, content: Bytes) -> int:
    """Write each difference zigzagged and in base 128, and return how many bytes that took."""
    end = 0
    for k in range(len(values)):
        changes, last, scale = values[k], state[k], scales[k]
        for row in range(len(last)):  # loops with no branches, which the processor does in bulk
            number = np.rint(changes[row] * scale)
            changes[row] = number - last[row]
            last[row] = number
        if rate_rows[k] != NO_RATE:
            rates = state[rate_rows[k]]
            for row in range(len(last)):
                change = changes[row]
                changes[row] = change - rates[row]
                rates[row] = change * (abs(change) < JUMP)
        for row in range(len(last)):
            whole = int(changes[row])
            rest = (whole << 1) ^ (whole >> 63)
            while rest > 127:
                content[end] = (rest & 127) | 128
                end += 1
                rest >>= 7
            content[end] = rest
            end += 1
    return end


@njit(cache=True, nogil=True)
def _decode(content: Bytes, rate_rows: Ints, state: Floats) -> bool:
    """Add the differences to the state, and return whether there were as many as it needs."""
    at = 0
    for k, rate_row in enumerate(rate_rows):
        for row in range(state.shape[1]):
            zigzag = shift = 0
            more = True
            while more:
                if at == len(content) or shift > 42:
                    return False
                zigzag |= (int(content[at]) & 127) << shift
                more = content[at] > 127
                at += 1
                shift += 7
            change = (zigzag >> 1) ^ -(zigzag & 1)
            if rate_row != NO_RATE:
                change += int(state[rate_row, row])
                state[rate_row, row] = change if abs(change) < JUMP else 0
            state[k, row] += change
    return at == len(content)
