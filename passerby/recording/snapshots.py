"""From a snapshot to what is stored of it, and back."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crowd.validation import as_area
from npc.animation.support import eyes_of
from npc.body.looks import Looks
from passerby.codec.questions import decode_question, encode_question, encode_things
from passerby.codec.records import encodable
from passerby.codec.snapshot_builder import SnapshotBuilder, has_id, named_obstacles
from passerby.recording.columns import COLUMNS, ColumnLayout, DeltaCoder, gaze_offsets
from passerby.recording.format import KEY_EVERY, SnapshotRecord, UserRecord
from passerby_base.arrays import Floats, Ints
from worlds import TICK, InputFrame, MoveProp, Snapshot
from worlds.commands import checked_pose
from worlds.files.value_types import MAX_PEOPLE
from worlds.files.world_file import MAX_TABLES
from worlds.model.props import Obstacle
from worlds.snapshot import UserState
from worlds.snapshot_fields import NPC_FIELD, NPC_FIELDS, PLAIN, plain_fields_in

TRAIL_POINTS = 48


def checksum(positions: Floats) -> int:
    return zlib.crc32(np.ascontiguousarray(positions, "<f8").data)


class SnapshotEncoder:
    """Turns a run's snapshots into records, each but the key ones relative to the one before."""

    def __init__(self, origin: tuple[float, float]) -> None:
        self._coder = DeltaCoder(ColumnLayout(COLUMNS, origin))
        self._last: tuple[int, Snapshot] | None = None

    def encode(self, tick: int, snapshot: Snapshot) -> SnapshotRecord:
        after, before = self._last if self._last and tick % KEY_EVERY else (None, None)
        self._last = tick, snapshot
        same_npcs = before and before.names is snapshot.names
        if not same_npcs:
            self._coder.set_ids(snapshot.ids, afresh=before is None)
        moved = before is None or before.obstacles is not snapshot.obstacles
        pushed = snapshot.loose != (before.loose if before else ())
        return SnapshotRecord(
            ids=None if same_npcs else np.diff(snapshot.ids, prepend=0).astype("<u4").tobytes(),
            after=after,
            people=self._coder.encode(snapshot),
            checksum=checksum(snapshot.positions),
            captions={npc_id: encodable(words) for npc_id, words in snapshot.captions.items()},
            users={name: _user_record(state) for name, state in snapshot.users.items()},
            obstacles=_obstacle_rows(named_obstacles(snapshot.obstacles)) if moved else None,
            loose=[(prop.position, prop.rotation) for prop in snapshot.loose] if pushed else None,
            **{name: field.encode(getattr(snapshot, name)) for name, field in PLAIN.items()},
        )


class StoredSnapshot(NamedTuple):
    """A snapshot's record, with all that it leaves to earlier ones filled in. It needs no world."""

    tick: int
    ids: Ints
    values: Floats
    layout: ColumnLayout
    record: SnapshotRecord
    obstacles: Mapping[str, Obstacle]
    """Those that have names."""
    loose: tuple[MoveProp, ...]
    """What would put each loose prop where it is."""

    def column(self, name: str) -> Floats:
        """(n, size): the numbers of one of `NPC_FIELDS`, as they are stored."""
        return self.layout.read(self.values, NPC_FIELD[name])

    @property
    def positions(self) -> Floats:
        """(n, 3), in world space."""
        return self.column("positions") + self.layout.origin

    @property
    def gazes(self) -> Floats:
        """(n, 3): the heading and pitch of the eyes, and the distance of what they are on."""
        return self.column("gaze_points")

    def restore(
        self,
        builder: SnapshotBuilder,
        names: tuple[str, ...],
        looks: Looks,
        frames: Mapping[str, InputFrame],
    ) -> Snapshot:
        """The whole snapshot, given who its NPCs are and the input that led to it."""
        arrays = builder.derived(looks) | {
            field.name: field.shaped(self.column(field.name))
            for field in NPC_FIELDS
            if field.name in self.layout.spans or not field.from_looks
        }
        arrays["positions"] = self.positions
        arrays["eye_heights"] = eyes_of(arrays["support"], arrays["held"], arrays["manners"])[:, 1]
        eyes = arrays["positions"] + np.outer(arrays["eye_heights"], (0, 0, 1))
        arrays["gaze_points"] = eyes + gaze_offsets(self.gazes)
        arrays["clips"] = builder.own_clips(arrays["clips"])
        loose = [
            replace(prop, position=move.position, rotation=move.rotation)
            for prop, move in zip(builder.world.loose, self.loose, strict=False)
        ]
        return builder.build(
            time=self.tick * TICK,
            ids=self.ids,
            names=names,
            looks=looks,
            arrays=arrays,
            captions=self.record.captions,
            users={
                name: _user_state(record, frames[name], self.ids)
                for name, record in self.record.users.items()
                if name in frames
            },
            obstacles=self.obstacles,
            loose=(*loose, *builder.world.loose[len(loose) :]),
            plain=plain_fields_in(self.record),
        )


class SnapshotDecoder:
    """Reads records in their order, from a key one on."""

    def __init__(self, layout: ColumnLayout) -> None:
        self._layout = layout
        self._coder = DeltaCoder(layout)
        self.last: StoredSnapshot | None = None

    def decode(self, tick: int, record: SnapshotRecord) -> StoredSnapshot:
        """The next snapshot. Raises ValueError, also if the one it builds on was not the last."""
        last, self.last = self.last, None
        if record.after is not None and (last is None or last.tick != record.after):
            raise ValueError("the snapshot before it is missing")
        ids = self._coder.ids
        if record.ids is not None:
            steps = np.frombuffer(record.ids, "<u4")
            if len(steps) > MAX_PEOPLE + MAX_TABLES or not steps[1:].all():
                raise ValueError("its people are too many, or out of order")
            ids = np.cumsum(steps, dtype=np.int64)
        self._coder.set_ids(ids, afresh=record.after is None)
        obstacles = last.obstacles if last else {}
        if record.obstacles is not None and record.obstacles != _obstacle_rows(obstacles):
            obstacles = {
                name: Obstacle(as_area(wkt), height, name) for name, wkt, height in record.obstacles
            }
        loose = last.loose if last else ()
        if record.loose is not None:
            loose = tuple(MoveProp(index, *pose) for index, pose in enumerate(record.loose))
            for move in loose:
                checked_pose(move)
        values = self._coder.decode(record.people)
        self.last = StoredSnapshot(tick, ids, values, self._layout, record, obstacles, loose)
        return self.last


def _obstacle_rows(named: Mapping[str, Obstacle]) -> list[tuple[str, str, float]]:
    return [(name, obstacle.area.wkt, obstacle.height) for name, obstacle in named.items()]


def _user_record(state: UserState) -> UserRecord:
    trails = []
    for trail in state.trails:
        some = trail[np.linspace(0, len(trail) - 1, min(len(trail), TRAIL_POINTS)).astype(int)]
        offsets = (1000 * (some - state.frame.head.position)).clip(-32_000, 32_000)
        trails.append(offsets.round().astype("<i2").tobytes())
    dwell = round(float(state.dwell), 3)
    question = encode_question(state.question)
    has = encode_things(state.has)
    return UserRecord(state.target, state.ruled_out, dwell, state.engaged, trails, question, has)


def _user_state(record: UserRecord, frame: InputFrame, ids: Ints) -> UserState:
    trails = (np.frombuffer(trail, "<i2", len(trail) // 6 * 3) for trail in record.trails)
    return UserState(
        frame=frame,
        target=record.target if record.target is not None and has_id(ids, record.target) else None,
        ruled_out=record.ruled_out,
        dwell=record.dwell,
        engaged=record.engaged,
        trails=tuple(frame.head.position + trail.reshape(-1, 3) / 1000 for trail in trails),
        question=decode_question(record.question, ids),
        has=record.has,
    )
