"""A person as a row of bytes. Legs and the ground's height are left for each guest to work out."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npc.arrays import Floats
from npc.body.pose import FACE_CHANNELS, NO_CLIP
from npc.face import EXPRESSIONS
from worlds import TICK, Snapshot

Rows: TypeAlias = NDArray[np.void]
FAR = np.dtype(
    [
        ("id", "<u4"),
        ("position", "<f4", 2),
        ("heading", "<i2"),
        ("settled", "u1"),
        ("head_left", "i1"),
        ("clip", "<i2"),
        ("clip_time", "<u2"),
        ("clip_weight", "u1"),
    ]
)
NEAR = np.dtype(
    [
        *FAR.descr,
        ("under", "<i2"),
        ("under_time", "<u2"),
        ("under_weight", "u1"),
        ("head_up", "i1"),
        ("chest_left", "i1"),
        ("gaze", "<f2", 3),
        ("face", "i1", FACE_CHANNELS),
    ]
)
"""`under` is the clip that is giving way to `clip`, and `gaze` is measured from the feet."""
UNITS = {
    "heading": math.pi / 2**15,
    **dict.fromkeys(("settled", "clip_weight", "under_weight"), 1 / 255),
    **dict.fromkeys(("head_left", "head_up", "chest_left", "face"), 1 / 64),
    **dict.fromkeys(("clip_time", "under_time"), TICK),
}
"""What 1 stands for, where that is not 1."""
FURTHEST_GAZE, FURTHEST = 1000.0, 1e6


def rows_of(snapshot: Snapshot, origin: tuple[float, float]) -> Rows:
    """In the form NEAR."""
    it, rows = snapshot.postures, np.empty(len(snapshot.ids), NEAR)
    rows["id"], rows["position"] = snapshot.ids, snapshot.positions[:, :2] - origin
    rows["under"], rows["clip"] = it.clips.T
    rows["gaze"] = (it.gaze_points - snapshot.positions).clip(-FURTHEST_GAZE, FURTHEST_GAZE)
    rows["heading"] = np.rint(snapshot.headings / UNITS["heading"]).astype(np.int64)  # it wraps
    columns = {
        "settled": it.settled,
        "face": it.faces,
        **dict(zip(("head_left", "head_up", "chest_left"), it.head_turns.T, strict=True)),
        **dict(zip(("under_time", "clip_time"), it.clip_times.T, strict=True)),
        **dict(zip(("under_weight", "clip_weight"), it.clip_weights.T, strict=True)),
    }
    for name, values in columns.items():
        span = np.iinfo(NEAR[name].base)
        rows[name] = np.rint(values / UNITS[name]).clip(span.min, span.max)
    return rows


def as_bytes(rows: Rows) -> NDArray[np.uint8]:
    """(n, bytes). A far row is the beginning of a near one."""
    return rows.view(np.uint8).reshape(len(rows), NEAR.itemsize)


def read_rows(near: bytes, far: bytes) -> Rows:
    """All in the form NEAR. The far look ahead, with a calm face. Raises ValueError."""
    close, distant = np.frombuffer(near, NEAR), np.frombuffer(far, FAR)
    rows = np.zeros(len(close) + len(distant), NEAR)
    rows[: len(close)], rest = close, rows[len(close) :]
    as_bytes(rest)[:, : FAR.itemsize] = np.frombuffer(far, np.uint8).reshape(-1, FAR.itemsize)
    ways = UNITS["heading"] * rest["heading"] + UNITS["head_left"] * rest["head_left"]
    rest["gaze"] = np.column_stack([20 * np.cos(ways), 20 * np.sin(ways), 0 * ways + 1.6])
    rest["under"], rest["face"] = NO_CLIP, np.divide(EXPRESSIONS["neutral"], UNITS["face"])
    if not ((abs(rows["position"]) < FURTHEST).all() and np.isfinite(rows["gaze"]).all()):
        raise ValueError("someone is nowhere")
    return rows


def column(rows: Rows, name: str) -> Floats:
    """In metres, radians, seconds or shares."""
    return rows[name].astype(np.float64) * UNITS.get(name, 1.0)
