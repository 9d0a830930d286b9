"""Input frames in; events and snapshots out."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from crowd.arrays import Floats
from crowd.inputs import as_point
from npc.body.pose import Postures
from npc.contract import Event, User
from npc.people import People
from npc.spelling import no_such
from worlds.cast import draw_cast
from worlds.commands import Command, SendTo, SetGestures
from worlds.errors import WorldError, located, require
from worlds.gesturing import Attending, Gesturing, Reading
from worlds.inputs import InputFrame
from worlds.repertoire import Repertoire, as_repertoire
from worlds.sight import Sight
from worlds.snapshot import NpcState, Snapshot, UserState
from worlds.walking import Walking
from worlds.world import World

TICK = 1 / 90
"""Seconds that one step lasts."""
Array = TypeVar("Array", bound=NDArray[Any])


class Simulation:
    """A running world. The same world, seed and input give the same run."""

    def __init__(self, world: World, seed: int = 0) -> None:
        require(world, World, "the world, which load_world returns,")
        if seed < 0:
            raise WorldError(f"the seed must be 0 or more, not {seed}.")
        casting, walking, acting = np.random.default_rng(seed).spawn(3)
        self._world, self._cast = world, draw_cast(world, casting)
        self._rows = {name: row for row, name in enumerate(self._cast.names)}
        self._walking = Walking(world, self._cast, walking)
        self._people = People(
            names=self._cast.names,
            personalities=self._cast.personalities,
            positions=np.pad(self._walking.crowd.positions, ((0, 0), (0, 1))),
            headings=self._cast.headings.copy(),
            scales=self._cast.looks["scale"].copy(),
            settings=world.attention,
            surroundings=Sight(world),
            rng=acting,
        )
        for row, npc in enumerate(world.npcs):
            self._people.animator.resting_facing[row] = math.nan if npc.goal else npc.heading
        self._gesturing = Gesturing(world.gestures, world.hands_free)
        self._common_rules = world.gestures.responses
        self._frames: dict[str, InputFrame] = {}
        self._ticks = 0

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return self._ticks * TICK

    def step(
        self, frames: Mapping[str, InputFrame], commands: Iterable[Command] = ()
    ) -> list[Event]:
        """Advance by one tick, given a frame per user. A user who has none has left."""
        require(frames, Mapping, 'the frames, as in {"me": frame},')
        for user, frame in frames.items():
            require(user, str, "a user's name")
            require(frame, InputFrame, "a user's frame")
        self._obey(commands)
        self._ticks += 1
        # By name, so that a tie between users does not hang on the order they were listed in.
        self._frames = dict(sorted(frames.items()))
        attending = {user: self._attending(user) for user in self._frames}
        readings = self._gesturing.step(self._frames, attending, TICK)
        events = self._people.attend(self._perceive(), self.time, TICK)
        for user, reading in readings.items():
            events += self._answer(user, reading)
        events += self._people.respond()
        self._walk()
        return events

    def snapshot(self) -> Snapshot:
        bodies = self._people.bodies
        return Snapshot(
            time=self.time,
            ids=_frozen(self._walking.crowd.ids),
            names=self._cast.names,
            positions=_frozen(bodies.positions),
            headings=_frozen(bodies.headings),
            eye_heights=_frozen(bodies.eye_heights),
            looks=self._cast.looks,
            postures=Postures._make(map(_frozen, self._people.postures())),
            captions=self._people.captions(),
            users={name: self._user_state(name) for name in self._frames},
            obstacles=self._world.obstacles,
            props=self._world.props,
        )

    def npc(self, name: str) -> NpcState:
        row, bodies = self._row(name), self._people.bodies
        return NpcState(
            name=name,
            personality=self._cast.personalities[row].name,
            position=_frozen(bodies.positions[row]),
            heading=float(bodies.headings[row]),
            clip=self._people.animator.clip(row),
        )

    def route(self, name: str) -> Floats:
        """(n, 2): an NPC's position, then the waypoints planned ahead of it."""
        return self._walking.crowd.route(self._row(name))

    def _obey(self, commands: Iterable[Command]) -> None:
        orders, repertoire = [], None
        for command in commands:  # all are checked before any takes effect
            with located(type(command).__name__):
                if isinstance(command, SetGestures):
                    repertoire = _sound_repertoire(command.files)
                else:
                    require(command, SendTo, "a command")
                    orders.append((self._row(command.npc), as_point(command.goal, "goal")))
        for row, goal in orders:
            self._walking.send(row, goal)
            self._people.animator.resting_facing[row] = math.nan
        if repertoire:
            self._gesturing.learn(repertoire)
            self._common_rules = repertoire.responses

    def _attending(self, user: str) -> Attending:
        lock = self._people.attention.locks.get(user)
        if not (lock and lock.noticed):
            return Attending()
        dx, dy, _ = self._people.bodies.positions[lock.row] - self._frames[user].head.position
        return Attending(lock.row, math.atan2(dy, dx))

    def _perceive(self) -> dict[str, User]:
        return {
            user: User(
                eyes=frame.head.position.copy(),
                forward=frame.head.forward,
                gaze=frame.gaze.forward if frame.gaze else None,
                gesturing=self._gesturing.attempt(user) is not None,
                paused=frame.paused,
            )
            for user, frame in self._frames.items()
        }

    def _answer(self, user: str, reading: Reading) -> list[Event]:
        row = reading.addressee if reading.addressee == self._people.engaged_with(user) else None
        addressee = None if row is None else self._cast.names[row]
        events = [Event(self.time, "gesture", user, addressee, reading.detail())]
        if row is not None and reading.match.name is not None:
            events += self._people.answer(row, user, reading.match.name, self._common_rules)
        return events

    def _walk(self) -> None:
        people, crowd = self._people, self._walking.crowd
        users = {user: frame.head.position[:2] for user, frame in self._frames.items()}
        partners = {
            user: people.bodies.positions[row, :2]
            for user in users
            if (row := people.engaged_with(user)) is not None and people.intents[row].pinned
        }
        self._walking.place_users(users, partners)
        self._walking.step(people.intents, self.time, TICK)
        people.animate(crowd.positions, crowd.velocities, TICK)

    def _user_state(self, user: str) -> UserState:
        attention, frame = self._people.attention, self._frames[user]
        lock, attempt = attention.locks.get(user), self._gesturing.attempt(user)
        target, reason = (lock.row, None) if lock else attention.ruled_out.get(user, (None, None))
        trails = attempt.trails(frame.head.position) if attempt else ()
        return UserState(
            frame=frame,
            target=target,
            ruled_out=reason,
            dwell=attention.progress(user),
            engaged=bool(lock and lock.engaged),
            trails=tuple(map(_frozen, trails)),
        )

    def _row(self, name: str) -> int:
        if name not in self._rows:
            raise WorldError(no_such(name, self._cast.names[:100], "NPC"))
        return self._rows[name]


def _sound_repertoire(files: Mapping[str, str]) -> Repertoire:
    require(files, Mapping, "the files")
    for text in (*files, *files.values()):
        require(text, str, "a file's name or content")
    repertoire = as_repertoire(files)
    if repertoire.faults:
        raise WorldError(repertoire.faults[0])
    return repertoire


def _frozen(array: Array) -> Array:
    copy = array.copy()
    copy.flags.writeable = False
    return copy
