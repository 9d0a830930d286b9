"""Where a script can have its NPC go, and stay."""

import math

from npc.behaviour.actions import errands, movement, pursuit, retreat
from npc.interface import PersonId, Pointed
from npc.scripting.knowing import Knowing, Place, Someone
from npc.scripting.person import Person, checked_seconds
from passerby_base.arrays import Floats


class Walking(Knowing):
    """Where a method names nobody, it means whoever the script answers."""

    __slots__ = ()

    async def stop(self) -> None:
        """Stand and face them, though they have not engaged."""
        self._controller.stop()

    async def approach(self, who: Someone | None = None) -> bool:
        """Walk up to someone, and return whether they got there."""
        if not (person := self._person(who)):
            return False
        with self._controller.about(person):
            return await movement.approach(self._controller)

    async def follow(
        self, who: Someone | float | None = None, seconds: float | None = None
    ) -> None:
        """Keep beside someone. Without a time, a user is followed until they end it or get away."""
        if not (who is None or isinstance(who, str | Person)):
            seconds = who
            who = None
        lasting = math.inf if seconds is None else checked_seconds(seconds)
        if person := self._person(who):
            with self._controller.about(person):
                keep_up = movement.follow if person.is_user else pursuit.accompany
                await keep_up(self._controller, lasting)

    async def chase(self, who: Someone | None = None, seconds: float | None = None) -> bool:
        """Run after someone, and return whether they were caught."""
        if not (person := self._person(who)):
            return False
        with self._controller.about(person):
            return await pursuit.chase(self._controller, _optional(seconds))

    async def step_back(self, who: Someone | None = None) -> None:
        if person := self._person(who):
            with self._controller.about(person):
                await retreat.step_back(self._controller)

    async def go_to(self, place: Place) -> bool:
        """Walk to a place or a person, and return whether they got there.

        By an exit they leave the world, and the script ends.
        """
        controller = self._controller
        surroundings = controller.surroundings
        if isinstance(place, Pointed):
            if place.kind == "exit" and place.name:
                return await self.go_to(place.name)
            return self._is_elsewhere(place) and await self.go_to(place.spot or ())
        name = surroundings.vocabulary.find_place(place) if isinstance(place, str) else None
        if name and name in surroundings.exits:
            return await movement.go_out(controller, name)
        target = self._target(place)
        if isinstance(target, PersonId):
            with controller.about(target):
                return await movement.approach(controller)
        if target is None:
            return False
        return await movement.go_to(controller, self._reachable(place, target[:2]))

    async def lead(self, place: Place | None = None) -> bool:
        """Walk to a place, waiting whenever they lag. Returns whether they got there."""
        if isinstance(place, Pointed):
            return self._is_elsewhere(place) and await self.lead(place.spot)
        goal = movement.default_place(self._controller) if place is None else self._point(place)
        if goal is None or not self._person(None):
            return False
        return await movement.lead(self._controller, self._reachable(place, goal))

    async def leave(self) -> None:
        await retreat.leave(self._controller)

    async def flee(self, place: Place | None = None, seconds: float | None = None) -> None:
        """Run from someone or somewhere: by default from the event, if there is one."""
        controller = self._controller
        place = controller.place if place is None else place
        danger = self._person(None) if place is None else self._target(place)
        if isinstance(danger, PersonId):
            with controller.about(danger):
                await retreat.flee(controller, None, _optional(seconds))
        elif danger is not None:
            await retreat.flee(controller, danger, _optional(seconds))

    async def hide(self, behind: Place, seconds: float | None = None) -> None:
        """Keep someone or something between themselves and whoever they answer."""
        directory = self._controller.board.directory
        cover = self._target(behind)

        def where() -> Floats | None:
            if isinstance(cover, PersonId):
                return directory.eyes(cover)[:2] if directory.is_here(cover) else None
            return None if cover is None else cover[:2]

        if cover is not None and self._person(None):
            await pursuit.hide(self._controller, where, _optional(seconds))

    async def hold_ground(self) -> None:
        """Make way for nobody from now on. It takes no time."""
        errands.hold_ground(self._controller, holds=True)

    async def give_way(self) -> None:
        """Undo `hold_ground`."""
        errands.hold_ground(self._controller, holds=False)

    async def stay(self, place: Place | None = None) -> bool:
        """Make a place their own, or where they stand. Returns whether they got there."""
        if place is not None and not await self.go_to(place):
            return False
        await errands.stay(self._controller)
        return True

    async def sit(self, place: Place | None = None) -> bool:
        """Take the free seat that is nearest them, or a place. Returns whether they have."""
        near = self._controller.position if place is None else self._point(place)
        return near is not None and await errands.sit(self._controller, near)

    async def stand(self) -> None:
        """Get up from a seat."""
        await errands.stand(self._controller)

    async def queue(self, name: str | None = None) -> bool:
        """Join a queue, or the nearest, and wait. Returns whether they were served."""
        vocabulary = self._controller.surroundings.vocabulary
        known = name and vocabulary.name(str(name), vocabulary.queues, "queue", "queue")
        return await errands.queue(self._controller, known or None)

    def _is_elsewhere(self, pointed: Pointed) -> bool:
        return pointed.spot is not None and (pointed.kind, pointed.name) != ("person", self.name)

    def _reachable(self, place: Place | None, point: Floats) -> Floats:
        """Where to stand for a place. A landmark's own middle may be inside it."""
        surroundings = self._controller.surroundings
        if not isinstance(place, str) or surroundings.vocabulary.find_place(place):
            return point
        return movement.edge_of(self._controller, point)


def _optional(seconds: float | None) -> float | None:
    return None if seconds is None else checked_seconds(seconds)
