"""From a snapshot to what is stored of it, and back."""

import zlib
from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any, NamedTuple, get_args

import numpy as np

from crowd.inputs import as_area
from npc.arrays import Floats, Ints
from npc.body.clips import Library
from npc.body.looks import Looks, manners_of
from npc.body.pose import NO_CLIP
from npc.body.skeleton import EYE_HEIGHT
from npc.happening import Happening, Kind, Marker
from passerby.recording.columns import SPANS, Differences, postures_from
from passerby.recording.format import KEY_EVERY, SnapshotRecord, UserRecord
from worlds import TICK, InputFrame, MoveProp, Snapshot, World
from worlds.commands import checked_pose
from worlds.props import Obstacle
from worlds.snapshot import UserState
from worlds.world_file import MAX_PEOPLE, MAX_TABLES

TRAIL_POINTS = 48


def checksum(positions: Floats) -> int:
    return zlib.crc32(np.ascontiguousarray(positions, "<f8").data)


class SnapshotEncoder:
    def __init__(self, origin: tuple[float, float]) -> None:
        self._origin, self._differences = origin, Differences()
        self._last: tuple[int, Snapshot] | None = None

    def encode(self, tick: int, snapshot: Snapshot) -> SnapshotRecord:
        after, before = self._last if self._last and tick % KEY_EVERY else (None, None)
        self._last, same = (tick, snapshot), before and before.names is snapshot.names
        if not same:
            self._differences.follow(snapshot.ids, afresh=before is None)
        moved = before is None or before.obstacles is not snapshot.obstacles
        pushed = snapshot.loose != (before.loose if before else ())
        named = (it for it in snapshot.obstacles if it.name is not None)
        return SnapshotRecord(
            ids=None if same else np.diff(snapshot.ids, prepend=0).astype("<u4").tobytes(),
            after=after,
            people=self._differences.encode(snapshot, self._origin),
            checksum=checksum(snapshot.positions),
            captions={key: _storable(words) for key, words in snapshot.captions.items()},
            users={name: _user_record(state) for name, state in snapshot.users.items()},
            obstacles=[(str(it.name), it.area.wkt, it.height) for it in named] if moved else None,
            happenings=[astuple(it) for it in snapshot.happenings],
            loose=[(it.position, it.rotation) for it in snapshot.loose] if pushed else None,
        )


class Decoded(NamedTuple):
    """A stored snapshot, with all that it leaves to earlier ones filled in."""

    tick: int
    ids: Ints
    values: Floats
    """See `columns`. Positions are from the world's origin."""
    record: SnapshotRecord
    obstacles: tuple[Obstacle, ...]
    """Those with names."""
    loose: tuple[MoveProp, ...]
    """What would put each loose prop where it is."""


class SnapshotDecoder:
    def __init__(self) -> None:
        self._differences = Differences()
        self.last: Decoded | None = None

    def decode(self, tick: int, record: SnapshotRecord) -> Decoded:
        """Raises ValueError, also if the one that it builds on was not the last."""
        last, self.last = self.last, None
        if record.after is not None and (last is None or last.tick != record.after):
            raise ValueError("the snapshot before it is missing")
        ids = self._differences.ids
        if record.ids is not None:
            steps = np.frombuffer(record.ids, "<u4")
            if len(steps) > MAX_PEOPLE + MAX_TABLES or not steps[1:].all():
                raise ValueError("its people are too many, or out of order")
            ids = np.cumsum(steps, dtype=np.int64)
        self._differences.follow(ids, afresh=record.after is None)
        obstacles = last.obstacles if last else ()
        if record.obstacles is not None and not (last and _listed(last) == record.obstacles):
            obstacles = tuple(Obstacle(as_area(wkt), h, name) for name, wkt, h in record.obstacles)
        loose = last.loose if last else ()
        if record.loose is not None:
            loose = tuple(MoveProp(k, *it) for k, it in enumerate(record.loose))
            for move in loose:
                checked_pose(move)
        values = self._differences.decode(record.people)
        self.last = Decoded(tick, ids, values, record, obstacles, loose)
        return self.last


class Staging:
    """Makes snapshots that a renderer can draw."""

    def __init__(self, world: World, library: Library, clips: tuple[str, ...]) -> None:
        """`clips` are the names by which the recording numbers them."""
        self._world, self._library = world, library
        self._numbers = np.array([*(library.numbers.get(it, NO_CLIP) for it in clips), NO_CLIP])
        self._fixed = tuple(it for it in world.obstacles if it.name is None)
        self._named: tuple[Obstacle, ...] | None = None

    def snapshot(
        self, it: Decoded, names: tuple[str, ...], looks: Looks, frames: Mapping[str, InputFrame]
    ) -> Snapshot:
        world, ids, heights = self._world, set(it.ids.tolist()), EYE_HEIGHT * looks["scale"]
        positions = it.values[:, SPANS["positions"]] + (*world.origin, 0.0)
        postures = postures_from(it.values, positions + np.outer(heights, (0, 0, 1)))
        postures.manners[:] = manners_of(looks)
        postures.clips[:] = self._numbers[postures.clips.clip(NO_CLIP, len(self._numbers) - 1)]
        # Compiled code would read past a clip's frames, were a damaged file to say so.
        postures.clip_times[:] = postures.clip_times.clip(0, self._library.seconds[postures.clips])
        if it.obstacles is not self._named:
            self._named, self._obstacles = it.obstacles, (*self._fixed, *it.obstacles)
        moved = zip(world.loose, it.loose, strict=False)
        loose = [replace(own, position=to.position, rotation=to.rotation) for own, to in moved]
        stored = it.record.users.items()
        return Snapshot(
            time=it.tick * TICK,
            ids=it.ids,
            names=names,
            positions=positions,
            headings=it.values[:, SPANS["headings"].start].copy(),
            eye_heights=heights,
            looks=looks,
            postures=postures,
            clips=self._library,
            captions={key: words for key, words in it.record.captions.items() if key in ids},
            users={name: _user(own, frames[name], ids) for name, own in stored if name in frames},
            obstacles=self._obstacles,
            props=world.props,
            mesh=world.mesh,
            happenings=tuple(map(happening_from, it.record.happenings)),
            loose=(*loose, *world.loose[len(loose) :]),
        )


def _listed(it: Decoded) -> list[tuple[str | None, str, float]]:
    return [(own.name, own.area.wkt, own.height) for own in it.obstacles]


def happening_from(fields: tuple[Any, ...]) -> Happening:
    name, kind, *rest = fields
    return Happening(
        name, kind if kind in (*get_args(Kind), *get_args(Marker)) else "signal", *rest
    )


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _user_record(state: UserState) -> UserRecord:
    trails = []
    for trail in state.trails:
        some = trail[np.linspace(0, len(trail) - 1, min(len(trail), TRAIL_POINTS)).astype(int)]
        offsets = (1000 * (some - state.frame.head.position)).clip(-32_000, 32_000)
        trails.append(offsets.round().astype("<i2").tobytes())
    return UserRecord(
        state.target, state.ruled_out, round(float(state.dwell), 3), state.engaged, trails
    )


def _user(record: UserRecord, frame: InputFrame, ids: set[int]) -> UserState:
    points = (np.frombuffer(it, "<i2", len(it) // 6 * 3).reshape(-1, 3) for it in record.trails)
    return UserState(
        frame=frame,
        target=record.target if record.target in ids else None,
        ruled_out=record.ruled_out,
        dwell=record.dwell,
        engaged=record.engaged,
        trails=tuple(frame.head.position + it / 1000 for it in points),
    )
