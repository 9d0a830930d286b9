"""An NPC as a row of bytes, laid out by `worlds.snapshot_fields`.

Legs and the ground's height are left for each client to work out.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npc.animation.support import eyes_of
from passerby_base.arrays import Floats
from worlds import Snapshot
from worlds.snapshot_fields import NPC_FIELD, SENT, Interpolation, NpcField, npc_arrays

Rows: TypeAlias = NDArray[np.void]
FURTHEST_GAZE, FURTHEST = 1000.0, 1e6
"""Metres: from an NPC to what they look at, and from the world's origin to an NPC."""
GAZE_AHEAD, GAZE_HEIGHT = 20.0, 1.6
"""Metres to where a far NPC is taken to look."""


class _Entry(NamedTuple):
    """Some of one field's numbers, under their name in a row."""

    name: str
    field: NpcField
    numbers: slice
    dtype: np.dtype[Any]
    unit: float


def _entries(*, near: bool) -> list[_Entry]:
    entries = []
    for field, sent in SENT.items():
        name, numbers = (f"near {field.name}", sent.near) if near else (field.name, sent.far)
        if size := len(range(field.size)[numbers]):
            entries.append(_Entry(name, field, numbers, np.dtype((sent.dtype, (size,))), sent.unit))
    return entries


_FAR = _entries(near=False)
# A near row goes on with the clip that is giving way, and then with the rest in the table's order.
_NEAR = sorted(_entries(near=True), key=lambda entry: not entry.field.name.startswith("clip"))
FAR = np.dtype([("id", "<u4"), *((entry.name, entry.dtype) for entry in _FAR)])
NEAR = np.dtype([*FAR.descr, *((entry.name, entry.dtype) for entry in _NEAR)])


def rows_of(snapshot: Snapshot, origin: tuple[float, float]) -> Rows:
    """A row for each NPC, in the form NEAR."""
    arrays, count = npc_arrays(snapshot), len(snapshot.ids)
    ahead = eyes_of(arrays["support"], arrays["held"], arrays["manners"])[:, 0]
    spots = moved_ahead(snapshot.positions, snapshot.headings, -ahead)
    gazes = arrays["gaze_points"] - spots
    arrays["gaze_points"] = gazes.clip(-FURTHEST_GAZE, FURTHEST_GAZE)
    arrays["positions"] = spots - (*origin, 0.0)
    rows = np.empty(count, NEAR)
    rows["id"] = snapshot.ids
    for name, field, numbers, dtype, unit in _FAR + _NEAR:
        values = arrays[field.name].reshape(count, field.size)[:, numbers] / unit
        if dtype.base.kind == "f":
            rows[name] = values
        elif field.interpolation is Interpolation.ANGLE:
            rows[name] = np.rint(values).astype(np.int64)  # it wraps
        else:
            limits = np.iinfo(dtype.base)
            rows[name] = np.rint(values).clip(limits.min, limits.max)
    return rows


def moved_ahead(positions: Floats, headings: Floats, metres: Floats) -> Floats:
    """(n, 3): the positions, each moved along its heading. Few are, so only those cost any time."""
    rows = np.flatnonzero(metres)
    moved = positions.copy()
    moved[rows, 0] += metres[rows] * np.cos(headings[rows])
    moved[rows, 1] += metres[rows] * np.sin(headings[rows])
    return moved


def as_bytes(rows: Rows) -> NDArray[np.uint8]:
    """(n, bytes): the rows' own memory. A far row is the beginning of a near one."""
    return rows.view(np.uint8).reshape(len(rows), NEAR.itemsize)


def read_rows(near: bytes, far: bytes) -> Rows:
    """Rows of both kinds, in the form NEAR. Far NPCs look where they face. Raises ValueError."""
    close, distant = np.frombuffer(near, NEAR), np.frombuffer(far, FAR)
    rows = np.zeros(len(close) + len(distant), NEAR)
    rows[: len(close)] = close
    rest = rows[len(close) :]
    as_bytes(rest)[:, : FAR.itemsize] = np.frombuffer(far, np.uint8).reshape(-1, FAR.itemsize)
    for name, field, numbers, _, unit in _NEAR:
        rest[name] = np.ravel(field.default)[numbers] / unit
    yaws = sum(SENT[NPC_FIELD[name]].unit * rest[name] for name in ("headings", "head_turns"))
    ahead = GAZE_AHEAD * np.cos(yaws), GAZE_AHEAD * np.sin(yaws), np.full_like(yaws, GAZE_HEIGHT)
    rest["near gaze_points"] = np.hstack(ahead)
    floats = (rows[entry.name] for entry in _FAR + _NEAR if entry.dtype.base.kind == "f")
    if not all((abs(values) < np.float32(FURTHEST)).all() for values in floats):
        raise ValueError("someone is nowhere")
    return rows


def values_in(rows: Rows) -> dict[str, Floats]:
    """(n, size) numbers for each field that is sent, in metres, radians, seconds or shares."""
    values = {field.name: np.zeros((len(rows), field.size)) for field in SENT}
    for name, field, numbers, _, unit in _FAR + _NEAR:
        values[field.name][:, numbers] = rows[name] * unit
    return values
