"""Opens a recording. Nothing here runs a script, or reads any file but the recording."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Self, TypeVar

import msgspec
import numpy as np

from gestures import GestureError
from passerby.recording.container import Container
from passerby.recording.format import (
    ABOUT,
    KEY_EVERY,
    SNAPSHOT_EVERY,
    VERSION,
    About,
    PeopleRecord,
    RecordingError,
    Versioned,
)
from passerby.recording.packing import PERSONALITIES, WORLD, unpack_world, within
from passerby.recording.people import Person, Register
from passerby.recording.plain import decode_command, decode_event
from passerby.recording.reel import Reel
from passerby.recording.snapshots import Decoded, Staging
from passerby.recording.tables import Holds, Poses, Tracks, holds_from, poses_from, tracks_from
from worlds import TICK, InputFrame, SetPersonalities, Snapshot, World, WorldError
from worlds.commands import Command
from worlds.miming import clips_of
from worlds.personalities import is_own_script
from worlds.snapshot import between

Item = TypeVar("Item")


class Recording:
    """A file that was cut short or damaged gives what it still holds, and `damage` says so."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self.file = Path(file)
        self._container = Container(self.file)
        self._about, self._reel = self._read_about(), Reel(self._container)
        if not self._reel.ticks and self._container.is_compressed:
            raise RecordingError(
                f"{self.file}: another program has compressed it. Use the original."
            )
        if not self._reel.ticks:
            raise RecordingError(f"{self.file}: it ends, or is damaged, before its first snapshot.")
        self._unreadable = 0
        self.seed, self.world_name = self._about.seed, self._about.world.name
        self.origin = self._about.world.origin
        self.simulated = self._about.simulated
        """Whether the user was a program."""
        self.under_way = self._about.under_way
        """Seconds for which the world had run before it began. A server's may begin late."""
        self.labels: Mapping[str, str] = self._about.labels
        self.began, self.made_with = (
            self._about.began,
            f"Passerby {self._about.passerby}, {self._about.platform}",
        )
        self.duration = self._reel.ticks[-1] * TICK
        self.events = tuple(it for _, it in self._all("/events", decode_event))
        self.notes = tuple(it for _, it in self._all("/notes", decode_event))
        """What the application added, such as an operator's keys."""
        self._commands = self._all("/commands", decode_command)
        self._register = Register()
        for tick, it in self._all(
            "/people", lambda it: msgspec.msgpack.decode(it, type=PeopleRecord)
        ):
            try:
                self._register.add(tick * TICK, it)
            except ValueError:
                self._unreadable += 1
        self._stored = lru_cache(4)(self._stage)
        self._cast = self._register.cast(np.zeros(0, np.int64), 0)
        self._cast_ids = np.zeros(0, np.int64)

    @property
    def people(self) -> Mapping[int, Person]:
        """Every NPC who was there, by id."""
        return self._register.people

    @property
    def commands(self) -> list[tuple[float, Command]]:
        return [(tick * TICK, command) for tick, command in self._commands]

    @cached_property
    def users(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for _, it in self._reel.blocks() for name in it.users))

    @property
    def gaps(self) -> list[tuple[float, float]]:
        """From when to when its snapshots are lost."""
        ticks = [-SNAPSHOT_EVERY, *self._reel.ticks]
        return [
            (max(before, 0) * TICK, min(-(-after // KEY_EVERY) * KEY_EVERY, ticks[-1]) * TICK)
            for before, after in pairwise(ticks)
            if after - before > SNAPSHOT_EVERY
        ]

    @property
    def damage(self) -> list[str]:
        """In sentences. It is empty for a whole file."""
        found = [f"From {start:.1f} to {end:.1f} s is damaged." for start, end in self.gaps[:20]]
        if not found and (self._container.bytes_lost or self._unreadable):
            found.append("A part of it is damaged.")
        if not self._container.is_finished:
            found.append(f"It was cut short, at {self.duration:.1f} s.")
        return found

    @property
    def scripts(self) -> list[str]:
        """The Python files in it that may have run, other than those that Passerby ships."""
        reloads = [it.files for _, it in self._commands if isinstance(it, SetPersonalities)]
        groups = within(self._container.attachments, PERSONALITIES), *reloads
        files = (it for group in groups if isinstance(group, dict) for it in group.items())
        own = {str(name): None for name, content in files if is_own_script(str(name), content)}
        return list(own) if self._about.world.scripts else []

    def poses(self, user: str) -> Poses:
        blocks = self._reel.blocks()
        return poses_from(
            (tick, it.users[user]) for tick, it in blocks if self._has(user, it.users)
        )

    def tracks(self) -> Tracks:
        return tracks_from(self._reel.all_snapshots(), self._about.world.origin)

    def holds(self, user: str) -> Holds:
        self._has(user, ())
        return holds_from(self._reel.all_snapshots(), user)

    def stored_snapshots(self) -> Iterator[Decoded]:
        """As they are in the file, one at a time. Their form is ours, and may change."""
        return self._reel.all_snapshots()

    def inputs(self) -> Iterator[tuple[dict[str, InputFrame], list[Command]]]:
        """What each `Simulation.step` was given, up to the first that has been lost."""
        orders = defaultdict(list)
        for tick, command in self._commands:
            orders[tick].append(command)
        for tick in count(1):
            if (frames := self._reel.frames(tick)) is None:
                return
            yield frames, orders.pop(tick, [])

    def world(self, *, run_scripts: bool = False) -> World:
        """As it was at the start. Without `run_scripts`, it has no rules that run users' Python."""
        about, files = self._about.world, self._container.attachments
        try:
            if WORLD not in files:
                raise WorldError("its own file is missing.")
            return unpack_world(about, files, scripts=run_scripts and about.scripts)
        except (WorldError, GestureError) as cause:
            raise RecordingError(f"{self.file}: the world in it is damaged: {cause}") from None

    @cached_property
    def scenery(self) -> World:
        """The world that its snapshots are drawn in."""
        return self.world()

    def snapshot(self, time: float) -> Snapshot:
        """At any time. Over a damaged stretch it holds the last that can be read."""
        ticks = self._reel.ticks
        tick = min(max(time / TICK + 1e-6, ticks[0]), ticks[-1])
        number = bisect_right(ticks, tick) - 1
        choices = chain(range(number, -1, -1), range(number + 1, len(ticks)))
        if (earlier := next(filter(None, map(self._stored, choices)), None)) is None:
            raise RecordingError(f"{self.file}: none of its snapshots can be read.")
        later = self._stored(min(number + 1, len(ticks) - 1)) or earlier
        gap, into = (later.time - earlier.time) / TICK, tick - earlier.time / TICK
        now = (
            between(earlier, later, into / gap)
            if 1e-3 < into < gap < SNAPSHOT_EVERY + 1
            else earlier
        )
        frames = self._reel.frames(max(int(tick), 1)) or {}
        users = {
            name: replace(it, frame=frames.get(name, it.frame)) for name, it in now.users.items()
        }
        return replace(now, time=(tick - 1e-6) * TICK if tick > ticks[0] else now.time, users=users)

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _staging(self) -> Staging:
        return Staging(self.scenery, clips_of(self.scenery), self._about.world.clips)

    def _stage(self, number: int) -> Snapshot | None:
        if (it := self._reel.snapshot(number)) is None:
            return None
        if not np.array_equal(it.ids, self._cast_ids):  # a renderer dresses a cast only once
            characters = len(self.scenery.imports.names)
            self._cast_ids, self._cast = it.ids, self._register.cast(it.ids, characters)
        return self._staging.snapshot(it, *self._cast, self._reel.frames(it.tick) or {})

    def _has(self, user: str, present: Mapping[str, object] | tuple[()]) -> bool:
        if user not in self.users:
            raise RecordingError(f'{self.file}: no user "{user}". It has: {", ".join(self.users)}.')
        return user in present

    def _all(self, topic: str, decode: Callable[[bytes], Item]) -> list[tuple[int, Item]]:
        found = []
        for message in self._container.messages[topic]:
            try:
                found.append((message.tick, decode(self._container.read(message))))
            except (ValueError, RecursionError):
                self._unreadable += 1
        return found

    def _read_about(self) -> About:
        content = self._container.attachments.get(ABOUT)
        if content is None:
            raise RecordingError(
                f"{self.file}: it does not say what it is a recording of. "
                "Its start is lost or damaged, or another program wrote it."
            )
        try:
            if (found := msgspec.json.decode(content, type=Versioned).version) != VERSION:
                raise RecordingError(
                    f"{self.file}: written in format {found}, and this Passerby reads {VERSION}. "
                    "Upgrade it."
                )
            return msgspec.json.decode(content, type=About)
        except (msgspec.DecodeError, RecursionError) as cause:
            raise RecordingError(f"{self.file}: its {ABOUT} is damaged: {cause}.") from None
