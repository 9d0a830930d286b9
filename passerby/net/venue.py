"""One world as a server runs it: the simulation, what is ordered of it, and its recording."""

import asyncio
import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from passerby.app.startup import compile_simulation, stage
from passerby.avatar import notes
from passerby.net.cargo import Cargo
from passerby.net.messages import Push
from passerby.recording.snapshots import SnapshotEncoder
from passerby.recording.tape import Tape
from worlds import TICK, Event, InputFrame, MoveProp, Simulation, World, WorldError
from worlds.commands import Command, checked_prop
from worlds.loader import changed
from worlds.tables import as_table, parse_toml
from worlds.world_file import MAX_PEOPLE, WorldFile

REACH, FLIGHT = 3.0, 2.0
"""Metres from a user's head within which they can start a prop moving, and in one push."""
SPARE_PLACES = 1_000
"""How many people an operator can add to a world that has no limit or entrances of its own."""
HANDLED_FOR = 0.5
"""Seconds after a push in which a prop is nobody else's, and may roll out of reach."""


class Venue:
    def __init__(self, world: World, seed: int) -> None:
        """It is slow, and may be called on another thread."""
        compile_simulation(world)
        world = _with_room(world)
        self.world, self.seed, self.simulation = world, seed, Simulation(world, seed)
        self.latest = self.simulation.snapshot()
        """It is renewed by `look`."""
        with stage("Compiling the recorder"):  # or starting one would stall everyone
            SnapshotEncoder(world.origin).encode(0, self.latest)
        self.cargo = Cargo.of(world, self.latest.clips.names)
        self.scene, self.tick = self.cargo.scene.number, 0
        self.tape: Tape | None = None
        self.has_obeyed = False
        """Whether the last step carried out an operator's command."""
        self._orders = deque[tuple[Command, asyncio.Future[None]]]()
        self._pushes: dict[int, MoveProp] = {}
        self._handlers: dict[int, tuple[str, int]] = {}
        self._noted: dict[str, dict[str, Any]] = {}

    def order(self, command: Command) -> asyncio.Future[None]:
        """It raises WorldError if the command is refused."""
        self._orders.append((command, asyncio.get_running_loop().create_future()))
        return self._orders[-1][1]

    def push(self, user: str, eyes: tuple[float, ...], push: Push) -> None:
        """Each user's own machine works out what their body does to a prop."""
        for index, (position, rotation) in push.props.items() if push.scene == self.scene else ():
            with suppress(WorldError):
                checked_prop(move := MoveProp(index, position, rotation), self.latest.loose)
                was = (self._pushes.get(index) or self.latest.loose[index]).position
                handler, since = self._handlers.get(index, (user, -math.inf))
                is_handled = (self.tick - since) * TICK < HANDLED_FOR
                may = handler == user if is_handled else math.dist(eyes, was) < REACH
                if may and self._is_on_the_way(index, was, position):
                    self._pushes[index], self._handlers[index] = move, (user, self.tick)

    def step(self, frames: Mapping[str, InputFrame]) -> list[Event]:
        """One order at a time, since a step that refuses one refuses all."""
        commands: list[Command] = list(self._pushes.values())
        order, done = self._orders.popleft() if self._orders else (None, None)
        self._pushes, self.has_obeyed = {}, False
        try:
            events = self.simulation.step(frames, [*commands, *filter(None, [order])])
        except WorldError as cause:
            if done is None:
                raise
            # An operator has typed words, and knows nothing of the command's class.
            done.set_exception(WorldError(str(cause).removeprefix(f"{type(order).__name__}: ")))
            events = self.simulation.step(frames, commands)
        else:
            if order and done:
                commands.append(order)
                done.set_result(None)
                self.has_obeyed = True
        self.tick += 1
        if self.tape:
            self.tape.add(frames, commands, events)
        return events

    def look(self) -> None:
        self.latest = self.simulation.snapshot()

    def record(self, tape: Tape) -> None:
        self.tape, self._noted = tape, {}

    def dress(self, user: str, worn: dict[str, Any] | None) -> None:
        if self.tape and worn and self._noted.get(user) != worn:
            self._noted[user] = worn
            self.tape.note(notes.KIND, user, worn)

    def abandon(self) -> None:
        for _, done in self._orders:
            done.set_exception(WorldError("the world was changed before that could be done."))
        self._orders.clear()

    def _is_on_the_way(self, index: int, was: tuple[float, ...], to: tuple[float, ...]) -> bool:
        """One that has rolled off the ground goes back to where it began."""
        return min(math.dist(to, was), math.dist(to, self.world.loose[index].position)) < FLIGHT


def _with_room(world: World) -> World:
    """The change is noted with its source, from which guests and recordings load it."""
    source = world.source
    written = as_table(changed(parse_toml(source.text), source.changes), WorldFile)
    if written.entrance or written.crowd.limit is not None:
        return world
    limit = min(world.count + SPARE_PLACES, MAX_PEOPLE)
    source = replace(source, changes=changed(source.changes, {"crowd": {"limit": limit}}))
    return replace(world, life=replace(world.life, limit=limit), source=source)
