"""A shared world as a display has it: the server's people, and this user with no delay."""

import math
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from passerby.app.others import Others
from passerby.app.playback import LONGEST_FRAME, Live
from passerby.app.startup import compile_simulation, stage
from passerby.avatar import notes
from passerby.net.events import read_event
from passerby.net.frames import FrameEncoder
from passerby.net.guest import Delivery
from passerby.net.line import Line
from passerby.net.messages import Push, Shout
from passerby.net.replica import Replica
from passerby.panels.notices import Notice
from worlds import TICK, Event, InputFrame, MoveProp, Snapshot, World
from worlds.commands import Command
from worlds.gesturing import Attending, Gesturing
from worlds.placement import USER_RADIUS

SEND_EVERY = 2
"""Ticks. Each message costs the server more than each frame in it does."""
OWN_FOR = 1.0
"""Seconds after a push for which a prop stays where this machine has it."""
APART = 1.1
"""Metres between users as they arrive."""
Item = TypeVar("Item")


class SharedPlayback(Live):
    def __init__(self, line: Line, first: Delivery) -> None:
        """`first` is one that has a cargo."""
        super().__init__()
        assert first.cargo
        with stage("Compiling the navmesh"):
            world = first.cargo.world()
        compile_simulation(world)
        self._line, self._guest, self._number = line, line.guest, first.number
        self._replica, self.user = Replica(world, first.cargo.scene), first.name
        self.world, self._others = _arriving(world, first.number), Others(world.ground)
        self._encoder, self._unsent = FrameEncoder(world.origin), list[bytes]()
        self._strokes = Gesturing(world.gestures, hands_free=False)
        self._frame: InputFrame | None = None
        self._worn: notes.Worn | None = None
        self._pushes: dict[int, MoveProp] = {}
        self._pushed_at: dict[int, float] = {}
        self._told: dict[int, MoveProp] = {}
        """Where the server has each prop that is, for now, this user's."""
        self._elapsed = 0.0
        self.following: Delivery | None = None
        """The first of another world's, once the server has gone on to one."""
        self._replica.read(first.news)
        self.latest, self._first = self._replica.snapshot(), first.news.events

    @property
    def personality_files(self) -> Mapping[str, bytes]:
        return self.world.personality_files

    def ticks_due(self, elapsed: float) -> int:
        self._elapsed += elapsed
        return super().ticks_due(elapsed)

    def step(self, frames: Sequence[InputFrame]) -> list[Event]:
        """Once for each picture, even with no frames. Raises Lost or Refused."""
        replica, elapsed, self._elapsed = self._replica, self._elapsed, 0.0
        self._send(frames)
        events = self._receive()
        eyes = self._frame.head.numbers[:3] if self._frame else (*self.world.start, 0.0)
        replica.advance(elapsed, self._number, eyes)
        own, members = {}, replica.company.members
        if self._frame and not self._guest.spectating:
            attempt = self._strokes.attempt(self.user)
            trails = tuple(attempt.trails(self._frame.head.position)) if attempt else ()
            own[self.user] = replica.state(members.get(self._number), self._frame, trails)
        self.latest = replica.snapshot(own)
        self.feedback = self.feedback.after(self.latest, events, self.user)
        others = (it for it in members.values() if it.number != self._number)
        self._others.update(others, self.latest, events, eyes, min(elapsed, LONGEST_FRAME))
        self.bodies, self.tags = self._others.bodies, self._others.tags
        if trouble := self._guest.trouble:
            self.notice = Notice("Trying to rejoin", trouble[:1].upper() + trouble[1:])
        else:
            self.notice = Notice("Fetching the next world") if self._guest.is_fetching else None
        if not (events or self.following):
            self._line.check()
        return events

    def now(self) -> Snapshot:
        return self.latest

    def order(self, command: Command) -> None:
        """A guest can only push props."""
        if isinstance(command, MoveProp) and not self._guest.spectating:
            if command.index not in self._told:
                was = self._replica.loose[command.index]
                self._told[command.index] = MoveProp(command.index, was.position, was.rotation)
            self._pushes[command.index], self._pushed_at[command.index] = command, self.latest.time
            self._replica.move([command])

    def wear(self, worn: notes.Worn) -> None:
        if worn != self._worn:
            self._worn = worn
            self._line.call(self._guest.wear, worn.detail())

    def _send(self, frames: Sequence[InputFrame]) -> None:
        line, guest, scene = self._line, self._guest, self._replica.scene
        for frame in frames:
            self._frame = frame
            self._strokes.step({self.user: frame}, {self.user: Attending()}, TICK)
            self._unsent.append(self._encoder.encode(frame))
            if frame.call:
                line.call(guest.send, Shout(0, float(frame.call.loudness), frame.call.name))
        if len(self._unsent) >= SEND_EVERY:
            unsent, self._unsent = self._unsent, []
            line.call(guest.send_frames, scene, unsent)
            if poses := {k: (it.position, it.rotation) for k, it in self._pushes.items()}:
                line.call(guest.send, Push(0, scene, poses))
                self._pushes = {}

    def _receive(self) -> list[Event]:
        replica, events, self._first = self._replica, self._first, []
        for it in () if self.following else _taken(self._guest.deliveries):
            if it.cargo and it.cargo.scene.number != replica.scene:
                self.following = it
                break
            self._number, self.user = it.number, it.name
            for index in self._told.keys() & (it.news.loose or {}).keys():
                self._told[index] = MoveProp(index, *(it.news.loose or {}).pop(index))
            replica.read(it.news)
            events += it.news.events
        for index in [k for k in self._told if replica.time - self._pushed_at[k] > OWN_FOR]:
            replica.move([self._told.pop(index)])
        replica.take(_taken(self._guest.pieces))
        return list(filter(None, map(read_event, events)))


def first_delivery(line: Line) -> Delivery:
    """It waits for the world to arrive. Raises Lost or Refused."""
    while not (found := next((it for it in _taken(line.guest.deliveries) if it.cargo), None)):
        line.check()
        time.sleep(0.01)
    return found


def _taken(queue: deque[Item]) -> Iterator[Item]:
    """No more than it had, though another thread adds to it."""
    for _ in range(len(queue)):
        yield queue.popleft()


def _arriving(world: World, number: int) -> World:
    """Side by side at the start, in rows of seven."""
    row, place = divmod((number - 1) % 35, 7)
    left, ahead = APART * ((place + 1) // 2) * (-1) ** place, APART * row
    (x, y), cos, sin = world.start, math.cos(world.start_heading), math.sin(world.start_heading)
    wanted = x + cos * ahead - sin * left, y + sin * ahead + cos * left
    x, y = world.mesh.slide(world.start, wanted, USER_RADIUS).tolist()
    return replace(world, start=(x, y))
