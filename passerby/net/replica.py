"""A guest's copy of the server's world, from which snapshots are made as a simulation's are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import MappingProxyType

import numpy as np

from crowd.inputs import as_area
from npc.arrays import Bools, Floats, Ints
from npc.body.looks import LOOK
from npc.body.skeleton import EYE_HEIGHT
from npc.happening import Happening
from passerby.net.company import Companion, Company
from passerby.net.gliding import BEAT, Gliding
from passerby.net.link import printable
from passerby.net.messages import News, Piece, Scene
from passerby.net.pieces import periods_of
from passerby.net.rows import Rows, read_rows
from passerby.recording.format import PeopleRecord, unpack
from passerby.recording.people import looks_in
from passerby.recording.snapshots import happening_from
from worlds import TICK, InputFrame, MoveProp, Snapshot, World
from worlds.commands import checked_prop
from worlds.miming import clips_of
from worlds.props import Obstacle
from worlds.snapshot import UserState

FURTHEST_AHEAD = 0.5
"""Seconds that the clock runs on with no word from the server, or is wrong before it is reset."""
STEERING = 0.1
MARGIN = 1.3
"""People change places in the order of nearness, so each is taken to be a little further down."""


class Replica:
    """Nothing that a server sends makes it raise: what is malformed is passed over."""

    def __init__(self, world: World, scene: Scene) -> None:
        self.world, self.scene, self._clips = world, scene.number, clips_of(world)
        room = len(world.npcs) + max(world.life.limit, world.count)
        self._gliding = Gliding(world, self._clips, scene.world.clips, room)
        self.company, self._free = Company(world.origin), list(range(room - 1, -1, -1))
        self._ids: Ints = np.zeros(0, np.int64)
        self._slots: Ints = np.zeros(0, np.int64)
        self._names, self._looks = tuple[str, ...](), np.zeros(0, LOOK)
        self._captions: Mapping[int, str] = {}
        self._obstacles, self._mesh, self.loose = world.obstacles, world.mesh, world.loose
        self._happenings: tuple[Happening, ...] = ()
        self.time = self._newest = 0.0
        """The server's, as late as the link makes it."""
        self._has_heard = False

    def read(self, news: News) -> None:
        joined, parted = news.joined or [], news.parted or []
        if news.scene:  # it is whole
            parted = list(self.company.members.keys() - {it.number for it in joined})
            self._captions, self._happenings = {}, ()
            self._newest = max(self._newest, news.tick * TICK)
            self.time = max(self.time, self._newest)
        self.company.change(joined, parted)
        self._dismiss(np.isin(self._ids, news.went or []))
        with suppress(ValueError):
            if news.came is not None:
                self._admit(unpack(news.came, PeopleRecord), news)
        if news.captions is not None:
            captions = {**self._captions, **news.captions}.items()
            self._captions = {key: it for key, it in captions if it.strip() and self._has(key)}
        if news.happenings is not None:
            self._happenings = tuple(map(happening_from, news.happenings))
        with suppress(ValueError):
            if news.obstacles or news.scene:
                self._rearrange(news.obstacles or {}, afresh=news.scene is not None)
        self.move(MoveProp(k, *it) for k, it in (news.loose or {}).items())

    def move(self, moves: Iterable[MoveProp]) -> None:
        for it in moves:
            with suppress(ValueError):
                prop = checked_prop(it, self.loose)
                self.loose = (*self.loose[: it.index], prop, *self.loose[it.index + 1 :])

    def take(self, pieces: Iterable[Piece]) -> None:
        by_tick = defaultdict[int, list[Piece]](list)
        for piece in (it for it in pieces if it.scene == self.scene):
            by_tick[piece.tick].append(piece)
        for tick, some in sorted(by_tick.items()):
            self.company.take(tick * TICK, (row for it in some for row in it.users))
            with suppress(ValueError):
                near, far = b"".join(it.near for it in some), b"".join(it.far for it in some)
                self._aim(read_rows(near, far), tick * TICK)
            if tick * TICK > self._newest:
                self._newest, self._has_heard = tick * TICK, True

    def advance(self, dt: float, number: int, eyes: tuple[float, ...]) -> None:
        """By the seconds that have passed here, for the user who has that number."""
        time = self.time + dt
        if self._has_heard:
            self._has_heard, error = False, self._newest + dt / 2 - time
            time += error if error > FURTHEST_AHEAD else STEERING * error
            offsets = self._gliding.places(self._slots)[:, :2] - eyes[:2]
            held = self.company.held(eyes)
            order = self._slots[np.hypot(*offsets.T).argsort()]
            self._gliding.delays[order] = BEAT * (periods_of(MARGIN * np.arange(len(order))) + 1)
            self._gliding.delays[self._slots[np.isin(self._ids, held)]] = 2 * BEAT
        self.time = max(min(time, self._newest + FURTHEST_AHEAD), self.time)
        self._gliding.advance(self.time, dt)
        self.company.advance(self.time, dt, number, eyes)

    def snapshot(self, own: Mapping[str, UserState] = MappingProxyType({})) -> Snapshot:
        """Whoever is in `own` takes the place of what the server says of them."""
        positions, headings, postures = self._gliding.posed(self._slots)
        others = ((it, it.frame) for it in self.company.members.values())
        return Snapshot(
            time=self.time,
            ids=self._ids,
            names=self._names,
            positions=positions,
            headings=headings,
            eye_heights=EYE_HEIGHT * self._looks["scale"].astype(float),
            looks=self._looks,
            postures=postures,
            clips=self._clips,
            captions={key: it for key, it in self._captions.items() if self._has(key)},
            users={it.name: self.state(it, frame) for it, frame in others if frame} | dict(own),
            obstacles=self._obstacles,
            props=self.world.props,
            mesh=self._mesh,
            happenings=self._happenings,
            loose=self.loose,
        )

    def state(
        self, user: Companion | None, frame: InputFrame, trails: tuple[Floats, ...] = ()
    ) -> UserState:
        row = user.row if user else None
        if row is None or row.target is None or not self._has(row.target):
            return UserState(frame, None, None, 0.0, False, trails)
        return UserState(frame, row.target, row.ruled_out, row.dwell / 100, row.engaged, trails)

    def _has(self, npc_id: int) -> bool:
        row = self._ids.searchsorted(npc_id)
        return bool(row < len(self._ids) and self._ids[row] == npc_id)

    def _aim(self, rows: Rows, time: float) -> None:
        if len(self._ids):
            places = self._ids.searchsorted(rows["id"]).clip(max=len(self._ids) - 1)
            known = self._ids[places] == rows["id"]
            self._gliding.aim(self._slots[places[known]], rows[known], time)

    def _dismiss(self, gone: Bools) -> None:
        if gone.any():
            self._free += self._slots[gone].tolist()
            self._names = tuple(it for it, no in zip(self._names, gone, strict=True) if not no)
            self._ids, self._slots = self._ids[~gone], self._slots[~gone]
            self._looks = self._looks[~gone]

    def _admit(self, record: PeopleRecord, news: News) -> None:
        rows, looks = read_rows(news.rows or b"", b""), looks_in(record)
        ids = rows["id"].astype(np.int64)
        if ids.tolist() != record.ids or len(ids) != len(record.names) or (np.diff(ids) < 1).any():
            raise ValueError("they are not the same people, or not in order")
        if news.scene:  # after a break, everyone is put where they now are
            self._dismiss(np.ones(len(self._ids), bool))
        if len(ids) > len(self._free) or (ids[:1] <= self._ids.max(initial=-1)).any():
            raise ValueError("they are too many, or not new")
        looks["character"][looks["character"] > len(self.world.imports.names)] = 0
        slots = np.array([self._free.pop() for _ in ids], np.int64)
        self._gliding.admit(slots, looks, rows, news.tick * TICK)
        self._ids, self._slots = np.append(self._ids, ids), np.append(self._slots, slots)
        self._names += tuple(map(printable, record.names))
        self._looks = np.concatenate([self._looks, looks])

    def _rearrange(self, changes: Mapping[str, tuple[str, float] | None], afresh: bool) -> None:
        fixed = [it for it in self.world.obstacles if it.name is None]
        known = {it.name: it for it in self._obstacles if it.name is not None}
        named = {name: it for name, it in known.items() if not (afresh or name in changes)}
        named |= {name: Obstacle(as_area(it[0]), it[1], name) for name, it in changes.items() if it}
        if named != known:
            self._obstacles = (*fixed, *named.values())
            cut = self.world.bare_mesh._without([it.area for it in named.values()])
            self._mesh = cut or self.world.bare_mesh
