"""What a script is given: `async def greet(npc: Npc, user: User) -> None`.

Every await runs on simulation time. Rules' steps are carried out by these same methods.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from npc.animation.face import EXPRESSIONS
from npc.behaviour import movement
from npc.behaviour.controller import Look, NpcController
from npc.behaviour.greetings.greeting import greet
from npc.behaviour.script_user import User, checked_seconds
from npc.behaviour.steps import checked_line, checked_name, known_place
from npc.body.traced_clips import mirroring_clip
from npc.errors import PersonalityError
from npc.events import GREETINGS
from npc.interface import Pointed
from passerby_base.arrays import Floats
from passerby_base.spelling import known_name

__all__ = ["Npc", "User"]

Place: TypeAlias = str | Sequence[float] | Floats | Pointed
"""A goal's name, x and y, or what a user has pointed at."""
LOOK_AWAY_SECONDS = 1.5
LOOK_THERE_SECONDS = 2.0
MOST_RAISED = 16
"""World events in one step, by everyone together."""


class Npc:
    """The person whom the script moves."""

    __slots__ = ("_controller", "_memory")

    def __init__(self, controller: NpcController) -> None:
        self._controller = controller
        self._memory = controller.board.memory(controller.row)

    @property
    def name(self) -> str:
        return self._controller.board.names[self._controller.row]

    @property
    def position(self) -> Floats:
        """(3,): on the ground between the feet."""
        return self._controller.board.bodies.positions[self._controller.row].copy()

    @property
    def time(self) -> float:
        """Seconds since the world began."""
        return self._controller.board.time

    @property
    def random(self) -> np.random.Generator:
        """Their own generator, from the run's seed. Any other source of chance spoils a replay."""
        return self._memory.random

    @property
    def memory(self) -> dict[str, Any]:
        """What they remember of this user. Rules read and write it too."""
        return self._memory.facts[self._controller.user]

    @property
    def mood(self) -> str:
        return self._memory.mood

    @mood.setter
    def mood(self, mood: str) -> None:
        self._memory.mood = checked_name(str(mood), "mood")

    @property
    def goals(self) -> dict[str, float]:
        """The world's named goals and exits, nearest first, with the metres to each."""
        places = self._controller.surroundings.places
        here = self._controller.position
        apart = {name: math.dist(place, here) for name, place in places.items()}
        return dict(sorted(apart.items(), key=lambda found: found[1]))

    async def wait(self, seconds: float) -> None:
        """Wait, for one step at least."""
        await self._controller.wait(max(checked_seconds(seconds), 1e-6))

    async def play(self, clip: str, seconds: float | None = None) -> None:
        """Start a clip and go on, so that it can accompany speech. A second waits for the first.

        With `seconds` it repeats for that long. Without, a loop goes on and is not waited for.
        """
        animator = self._controller.board.animator
        name = known_name(str(clip), animator.library.playable, "clip")
        await self._controller.play(name, None if seconds is None else checked_seconds(seconds))
        if animator.seconds_left(self._controller.row) == math.inf or seconds is not None:
            await self.wait(0)  # or a `while` round it might never let time pass

    async def mirror(self, gesture: str) -> bool:
        """Make a gesture back, as its reflection would. False if a greeting is left hanging."""
        controller = self._controller
        pointed = self._memory.pointed.get(controller.user)
        if gesture in GREETINGS:  # a reflection's hand meets yours
            return await (self.shake_hands() if gesture == "handshake" else self.high_five())
        if gesture == "point" and pointed and pointed.name != self.name:
            await self.point(pointed)
        else:
            await controller.play(mirroring_clip(str(gesture), controller.board.animator.library))
        return True

    async def shake_hands(self) -> bool:
        """Step in and shake hands, offering first if need be. False if it is left hanging."""
        return await greet(self._controller, "handshake")

    async def high_five(self) -> bool:
        """Step in and slap palms, offering first if need be. False if it is left hanging."""
        return await greet(self._controller, "high_five")

    async def say(self, text: str) -> None:
        """Speak a line. It lasts for as long as the line takes to read."""
        await self._controller.say(checked_line(str(text)))

    async def express(self, expression: str) -> None:
        known = known_name(str(expression), EXPRESSIONS, "expression")
        self._controller.board.faces.express(self._controller.row, known)

    async def look_at(self, target: User | Place) -> None:
        """Look at the user, a goal, or a point, which may have a height.

        At what the user has pointed at, it is a look of 2 s, turning as far as that takes.
        """
        if isinstance(target, User):
            self._controller.look = Look.USER
        elif isinstance(target, Pointed):
            self._controller.board.follow_point(self._controller.row, target, LOOK_THERE_SECONDS)
            await self._controller.wait(LOOK_THERE_SECONDS)
        else:
            level = self._controller.board.bodies.eyes(self._controller.row)[2]
            self._controller.look = np.append(self._locate(target), level)[:3]

    async def look_away(self) -> None:
        """Avert the eyes from now on. It takes 1.5 s."""
        self._controller.look = Look.AWAY
        await self._controller.wait(LOOK_AWAY_SECONDS)

    async def look_ahead(self) -> None:
        """Glance about as usual."""
        self._controller.look = Look.FREELY

    async def stop(self) -> None:
        """Stand and face the user, though they have not engaged."""
        self._controller.stop()

    async def approach(self) -> None:
        await movement.approach(self._controller)

    async def follow(self, seconds: float | None = None) -> None:
        """Follow the user: without a time, until they send the NPC away or get away."""
        await movement.follow(
            self._controller, math.inf if seconds is None else checked_seconds(seconds)
        )

    async def step_back(self) -> None:
        await movement.step_back(self._controller)

    async def go_to(self, place: Place) -> bool:
        """Walk to a place, and return whether they got there.

        By an exit they leave the world, and the script ends.
        """
        surroundings = self._controller.surroundings
        if isinstance(place, Pointed):
            if place.kind == "exit" and place.name:
                return await self.go_to(place.name)
            return self._is_elsewhere(place) and await self.go_to(place.spot or ())
        if (
            isinstance(place, str)
            and (name := known_place(place, surroundings.places)) in surroundings.exits
        ):
            return await movement.go_out(self._controller, name)
        return await movement.go_to(self._controller, self._locate(place)[:2])

    async def lead(self, place: Place | None = None) -> bool:
        """Walk to a place, waiting whenever the user lags. Returns whether they got there."""
        if isinstance(place, Pointed):
            return self._is_elsewhere(place) and await self.lead(place.spot)
        return await movement.lead(self._controller, self._locate(place)[:2])

    async def point(self, place: Place | None = None) -> None:
        """Point the way there."""
        if isinstance(place, Pointed):
            await movement.point(self._controller, np.array(place.position[:2]), straight=True)
        else:
            await movement.point(self._controller, self._locate(place)[:2])

    async def leave(self) -> None:
        await movement.leave(self._controller)

    async def flee(self) -> None:
        await movement.flee(self._controller)

    async def raise_event(self, name: str) -> None:
        """Begin one of the world's events, or send a signal to the rules of those near by."""
        board = self._controller.board
        name = checked_name(str(name), "raise")
        await self.wait(0)
        if len(board.raised) < MOST_RAISED:
            board.raised.append((name, self._controller.row))

    def _is_elsewhere(self, pointed: Pointed) -> bool:
        return pointed.spot is not None and (pointed.kind, pointed.name) != ("person", self.name)

    def _locate(self, place: Place | None) -> Floats:
        places = self._controller.surroundings.places
        if place is None:
            return movement.default_place(self._controller)
        if isinstance(place, str):
            return np.array(places[known_place(place, places)])
        try:
            point = np.array(place, float)
        except (TypeError, ValueError):
            point = np.empty(0)
        if point.shape not in ((2,), (3,)) or not (np.abs(point) <= 1e9).all():
            raise PersonalityError(f"a place is a goal's name, or x and y, not {place!r:.100}.")
        return point
