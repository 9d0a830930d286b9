"""What a script can have its NPC show: with clips, hands, face and eyes."""

import math

import numpy as np

from npc.animation.face import EXPRESSIONS
from npc.behaviour.actions import handover, movement, pointing, speech
from npc.behaviour.actions.greetings.greeting import greet
from npc.behaviour.controller import Look
from npc.behaviour.rules.values import checked_name
from npc.body.traced_clips import mirroring_clip
from npc.events import GREETINGS, Greeting
from npc.interface import PersonId, Pointed
from npc.scripting.knowing import Knowing, Place, Someone
from npc.scripting.person import checked_seconds
from passerby_base.spelling import known_name

LOOK_AWAY_SECONDS = 1.5
LOOK_THERE_SECONDS = 2.0


class Showing(Knowing):
    """Where a method names nobody, it means whoever the script answers."""

    __slots__ = ()

    async def play(self, clip: str, seconds: float | None = None) -> None:
        """Start a clip and go on, so that it can accompany speech. A second waits for the first.

        With `seconds` it repeats for that long. Without, a loop goes on and is not waited for.
        """
        animator = self._controller.board.animator
        name = known_name(str(clip), animator.library.playable, "clip")
        await self._controller.play(name, None if seconds is None else checked_seconds(seconds))
        if animator.seconds_left(self._controller.row) == math.inf or seconds is not None:
            await self.wait(0)  # or a `while` round it might never let time pass

    async def express(self, expression: str) -> None:
        known = known_name(str(expression), EXPRESSIONS, "expression")
        self._controller.board.faces.express(self._controller.row, known)

    async def gesture(self, name: str, at: Someone | None = None) -> bool:
        """Make a gesture at someone, whose rules answer it. False if it is left hanging."""
        controller = self._controller
        known = known_name(str(name), controller.surroundings.vocabulary.gestures, "gesture")
        if known in GREETINGS:
            return await (self.shake_hands(at) if known == "handshake" else self.high_five(at))
        if person := self._person(at):
            with controller.about(person):
                await speech.gesture(controller, known)
        return True

    async def mirror(self, gesture: str) -> bool:
        """Make a gesture back, as its reflection would. False if a greeting is left hanging."""
        controller = self._controller
        pointed = self._memory.pointed.get(controller.subject)
        if gesture in GREETINGS:  # a reflection's hand meets yours
            return await (self.shake_hands() if gesture == "handshake" else self.high_five())
        if gesture == "point" and pointed and pointed.name != self.name:
            await self.point(pointed)
        else:
            await controller.play(mirroring_clip(str(gesture), controller.board.animator.library))
        return True

    async def shake_hands(self, who: Someone | None = None) -> bool:
        """Step in and shake hands, offering first if need be. False if it is left hanging."""
        return await self._greet("handshake", who)

    async def high_five(self, who: Someone | None = None) -> bool:
        """Step in and slap palms, offering first if need be. False if it is left hanging."""
        return await self._greet("high_five", who)

    async def give(self, thing: str, to: Someone | None = None) -> bool:
        """Step in and hand something over. Returns whether it has changed hands."""
        name = checked_name(str(thing), "give")
        if not (person := self._person(to)):
            return False
        with self._controller.about(person):
            return await handover.give(self._controller, name)

    async def take(self, thing: str, who: Someone | None = None) -> bool:
        """Step in and take something from someone. Returns whether it has changed hands."""
        name = checked_name(str(thing), "take")
        if not (person := self._person(who)):
            return False
        with self._controller.about(person):
            return await handover.take(self._controller, name)

    async def look_at(self, target: Place) -> None:
        """Look at a person, a goal, or a point, which may have a height.

        At what the user has pointed at, it is a look of 2 s, turning as far as that takes.
        """
        controller = self._controller
        if isinstance(target, Pointed):
            controller.board.follow_point(controller.row, target, LOOK_THERE_SECONDS)
            await controller.wait(LOOK_THERE_SECONDS)
        elif isinstance(found := self._target(target), PersonId):
            if not (isinstance(controller.look, PersonId) and controller.look == found):
                controller.look_at(found)
                speech.be_noticed(controller, found)
        elif found is not None:
            level = controller.board.bodies.eyes(controller.row)[2]
            controller.look = np.append(found, level)[:3]

    async def look_away(self) -> None:
        """Avert the eyes from now on. It takes 1.5 s."""
        self._controller.look = Look.AWAY
        await self._controller.wait(LOOK_AWAY_SECONDS)

    async def look_ahead(self) -> None:
        """Glance about as usual."""
        self._controller.look = Look.FREELY

    async def point(self, place: Place | None = None) -> None:
        """Point the way to a place, or straight at a person."""
        controller = self._controller
        target = movement.default_place(controller) if place is None else self._target(place)
        if isinstance(target, PersonId):
            with controller.about(target):
                await pointing.point_at_subject(controller)
        elif target is not None:
            await pointing.point(controller, target[:2], straight=isinstance(place, Pointed))

    async def _greet(self, greeting: Greeting, who: Someone | None) -> bool:
        if not (person := self._person(who)):
            return False
        with self._controller.about(person):
            return await greet(self._controller, greeting)
