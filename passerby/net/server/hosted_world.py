"""One world as a server runs it: the simulation, the commands for it, and its recording."""

import asyncio
import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from passerby.avatar import avatar_record
from passerby.net.protocol.messages import PushProps
from passerby.net.protocol.world_bundle import WorldBundle
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.recording.snapshots import SnapshotEncoder
from passerby.runner.progress import progress
from passerby.runner.warm_up import compile_simulation
from worlds import TICK, Event, InputFrame, MoveProp, World, WorldError
from worlds.commands import Command, checked_prop
from worlds.files.toml_tables import as_table, parse_toml
from worlds.files.value_types import MAX_PEOPLE
from worlds.files.world_file import WorldFile
from worlds.loading.loader import with_changes

REACH, LONGEST_PUSH = 3.0, 2.0
"""Metres from a user's head within which they can start a prop moving, and in one push."""
SPARE_PLACES = 1_000
"""How many people an operator can add to a world that has no limit or entrances of its own."""
HELD_FOR = 0.5
"""Seconds after a push in which a prop is nobody else's, and may roll out of reach."""


class HostedWorld:
    def __init__(self, world: World, seed: int) -> None:
        """Load and compile a world. That is slow, so it may be done on another thread."""
        compile_simulation(world)
        self.world = world = _with_room(world)
        self.seed = seed
        self.recorded = RecordedSimulation(world, seed)
        self.latest = self.recorded.snapshot()
        """Renewed by `take_snapshot`."""
        with progress("Compiling the recorder"):  # or starting one would stall everyone
            SnapshotEncoder(world.origin).encode(0, self.latest)
        self.bundle = WorldBundle.of(world, self.latest.clips.names)
        self.world_number = self.bundle.manifest.number
        self.tick = 0
        self.ran_command = False
        """Whether the last step carried out an operator's command."""
        self._commands = deque[tuple[Command, asyncio.Future[None]]]()
        self._pushes: dict[int, MoveProp] = {}
        self._pushers: dict[int, tuple[str, int]] = {}
        self._noted_avatars: dict[str, dict[str, Any]] = {}

    def submit(self, command: Command) -> asyncio.Future[None]:
        """Queue a command for a later step. The future raises WorldError if it is refused."""
        self._commands.append((command, asyncio.get_running_loop().create_future()))
        return self._commands[-1][1]

    def push(self, user: str, eyes: tuple[float, ...], push: PushProps) -> None:
        """Accept a user's moves of props, if they are plausible.

        Each user's own machine works out what their body does to a prop.
        """
        if push.world_number != self.world_number:
            return
        for index, (position, rotation) in push.props.items():
            with suppress(WorldError):
                checked_prop(move := MoveProp(index, position, rotation), self.latest.loose)
                was = (self._pushes.get(index) or self.latest.loose[index]).position
                pusher, since = self._pushers.get(index, (user, -math.inf))
                is_held = (self.tick - since) * TICK < HELD_FOR
                may = pusher == user if is_held else math.dist(eyes, was) < REACH
                if may and self._is_short_move(index, was, position):
                    self._pushes[index] = move
                    self._pushers[index] = user, self.tick

    def step(self, frames: Mapping[str, InputFrame]) -> list[Event]:
        """Advance by a tick, with one submitted command at most: refusing one refuses all."""
        commands: list[Command] = list(self._pushes.values())
        submitted, done = self._commands.popleft() if self._commands else (None, None)
        self._pushes = {}
        self.ran_command = False
        try:
            events = self.recorded.step(frames, [*commands, submitted] if submitted else commands)
        except WorldError as cause:
            if done is None:
                raise
            # An operator has typed words, and knows nothing of the command's class.
            done.set_exception(WorldError(str(cause).removeprefix(f"{type(submitted).__name__}: ")))
            events = self.recorded.step(frames, commands)
        else:
            if done:
                done.set_result(None)
                self.ran_command = True
        self.tick += 1
        return events

    def take_snapshot(self) -> None:
        self.latest = self.recorded.snapshot()

    def record(self, file: Path, *, overwrite: bool) -> None:
        self.recorded.start(file, overwrite=overwrite)
        self._noted_avatars = {}

    def note_avatar(self, user: str, avatar: dict[str, Any] | None) -> None:
        if self.recorded.writer and avatar and self._noted_avatars.get(user) != avatar:
            self._noted_avatars[user] = avatar
            self.recorded.note(avatar_record.KIND, user, **avatar)

    def cancel_commands(self) -> None:
        for _, done in self._commands:
            done.set_exception(WorldError("the world was changed before that could be done."))
        self._commands.clear()

    def _is_short_move(self, index: int, was: tuple[float, ...], to: tuple[float, ...]) -> bool:
        """Whether a prop could get there. One that rolls off the ground goes back to its start."""
        start = self.world.loose[index].position
        return min(math.dist(to, was), math.dist(to, start)) < LONGEST_PUSH


def _with_room(world: World) -> World:
    """The world, with room for an operator to add people.

    The change is noted with its source, from which clients and recordings load it.
    """
    source = world.source
    written = as_table(with_changes(parse_toml(source.text), source.changes), WorldFile)
    if written.entrance or written.crowd.limit is not None:
        return world
    limit = min(world.count + SPARE_PLACES, MAX_PEOPLE)
    source = replace(source, changes=with_changes(source.changes, {"crowd": {"limit": limit}}))
    return replace(world, crowd_config=replace(world.crowd_config, limit=limit), source=source)
