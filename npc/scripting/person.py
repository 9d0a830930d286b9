"""Users and other NPCs, as a script sees them."""

import math
from collections.abc import Collection
from numbers import Real

from npc.behaviour.actions.asking import await_gesture
from npc.behaviour.controller import NpcController
from npc.errors import PersonalityError
from npc.interface import PersonId, Pointed
from passerby_base.arrays import Floats


class Person:
    """A user or an NPC."""

    __slots__ = ("_controller", "_id", "_last_seen")

    def __init__(self, controller: NpcController, person: PersonId) -> None:
        self._controller = controller
        self._id = person
        self._last_seen = controller.board.directory.eyes(person)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Person) and identity(self) == identity(other)

    def __hash__(self) -> int:
        return hash(self._id)

    @property
    def name(self) -> str:
        return identity(self).name

    @property
    def is_user(self) -> bool:
        return self._id.is_user

    @property
    def position(self) -> Floats:
        """(3,): between the eyes. For someone who has gone, it is where they were last seen."""
        directory = self._controller.board.directory
        if directory.is_here(identity(self)):
            self._last_seen = directory.eyes(identity(self))
        return self._last_seen.copy()

    @property
    def distance(self) -> float:
        """Metres from the NPC, which are infinite once they have gone."""
        return self._controller.board.distance_to(self._controller.row, identity(self))

    @property
    def has(self) -> tuple[str, ...]:
        """The things that they have with them."""
        return self._controller.board.directory.belongings.of(identity(self))


class User(Person):
    """Whoever the script answers: a user, unless another NPC has caused its trigger."""

    __slots__ = ("_times_met",)

    def __init__(self, controller: NpcController, times_met: int) -> None:
        super().__init__(controller, controller.subject or PersonId(""))
        self._times_met = times_met

    @property
    def engaged(self) -> bool:
        """Whether they hold the NPC's eye just now."""
        return self.is_user and self._controller.attention.holds(self.name, self._controller.row)

    @property
    def times_met(self) -> int:
        """How many engagements came before the one in which the script began."""
        return self._times_met

    @property
    def pointed(self) -> Pointed | None:
        """What they last pointed out to this NPC. It has a `kind` and a `name`, and is a place."""
        return self._controller.board.memory(self._controller.row).pointed.get(identity(self))

    async def gesture(
        self, timeout: float | None = None, among: Collection[str] | None = None
    ) -> str | None:
        """The name of their next gesture, which then fires no rule. None after `timeout` seconds.

        One made in the 3 s before counts, if no rule answered it: people begin before you finish.
        Given `among`, any other gesture is left to the rules. Without it, so is a pose that is made
        with no button, since a hand that is raised to draw looks like one.
        """
        names = None if among is None else checked_texts(among, 'gestures, as in ["nod", "v"]')
        seconds = math.inf if timeout is None else checked_seconds(timeout)
        with self._controller.about(identity(self)):
            return await await_gesture(self._controller, seconds, names)

    async def yes_or_no(self, timeout: float | None = None) -> bool | None:
        """True at a nod or a thumbs up, and False at a shake of the head. None after `timeout`."""
        answer = await self.gesture(timeout, ("nod", "thumbs_up", "shake"))
        return None if answer is None else answer != "shake"


def identity(person: Person) -> PersonId:
    """Who someone is now. A script that answers a timer passes to another user, if its own goes."""
    controller = person._controller
    may_pass = isinstance(person, User) and controller.trigger.subject is None
    return (may_pass and controller.user_id) or person._id


def checked_texts(texts: Collection[str], what: str) -> list[str]:
    if isinstance(texts, str) or not isinstance(texts, Collection):
        raise PersonalityError(f"expected {what}, not {texts!r:.100}.")
    return [str(text) for text in texts]


def checked_seconds(value: float) -> float:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise PersonalityError(f"expected seconds, 0 or more, not {value!r:.100}.")
    return float(value)
