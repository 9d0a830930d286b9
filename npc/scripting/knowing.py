"""What a script's NPC knows: of itself, of the world, and of who and where a name means."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from npc.behaviour.controller import NpcController
from npc.behaviour.rules.triggers import CUE
from npc.behaviour.rules.values import checked_name
from npc.behaviour.rules.who import ME, THEM, USER, Who, parse_who
from npc.errors import PersonalityError
from npc.interface import PersonId, Pointed
from npc.scripting.person import Person, checked_seconds, identity
from passerby_base.arrays import Floats

Someone: TypeAlias = str | Person
"""The words for a person, as a step has them, or one who has been found."""
Place: TypeAlias = str | Sequence[float] | Floats | Pointed | Person
"""A name, x and y, what a user has pointed at, or a person."""


class Knowing:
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
        """What they remember of whoever they answer. Rules read and write it too."""
        return self._memory.facts(remembered(self._controller))

    @property
    def variables(self) -> Mapping[str, bool | float | str]:
        """The world's variables and doors. `set` changes one."""
        return MappingProxyType(self._controller.board.variables)

    @property
    def has(self) -> tuple[str, ...]:
        """The things that they have with them."""
        return self._controller.board.directory.belongings.of(self._controller.me)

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

    def find(self, who: str) -> Person | None:
        """The nearest whom some words fit, if anyone."""
        found = find_person(self._controller, str(who))
        return found and Person(self._controller, found)

    async def pick(self, who: Someone) -> bool:
        """Make someone "them", whom the rest of the answer is to. False if there is nobody."""
        if person := self._person(who):
            self._controller.pick(person)
        return person is not None

    async def wait(self, seconds: float, most: float | None = None) -> None:
        """Wait, for one step at least. Given `most`, it is for a time drawn between the two."""
        seconds = checked_seconds(seconds)
        if most is not None and most != seconds:
            seconds += self.random.random() * (checked_seconds(most) - seconds)
        await self._controller.wait(max(seconds, 1e-6))

    def _person(self, who: Someone | None) -> PersonId | None:
        """Whom a step is aimed at. If that is nobody, the log says so."""
        controller = self._controller
        if who is None or isinstance(who, Person):
            found = controller.subject if who is None else identity(who)
        else:
            found = find_person(controller, str(who))
        if found == controller.me:
            controller.fail("that is they themselves")
        elif not controller.board.directory.is_here(found):
            controller.fail("there is no such person here" if who else "there is nobody")
        else:
            return found
        return None

    def _target(self, place: Place) -> PersonId | Floats | None:
        """The person or the point that a step is aimed at."""
        surroundings = self._controller.surroundings
        if isinstance(place, str):
            vocabulary = surroundings.vocabulary
            name = vocabulary.target(place)
            if name in surroundings.places:
                return np.array(surroundings.places[name])
            if vocabulary.find_person(name):
                return self._person(name)
            return surroundings.landmark(name, self._controller.position)
        if isinstance(place, Person):
            return self._person(place)
        try:
            point = np.array(place.position if isinstance(place, Pointed) else place, float)
        except (TypeError, ValueError):
            point = np.empty(0)
        if point.shape not in ((2,), (3,)) or not (np.abs(point) <= 1e9).all():
            raise PersonalityError(f"a place is a goal's name, or x and y, not {place!r:.100}.")
        return point

    def _point(self, place: Place) -> Floats | None:
        """(2,): where a place is, or where a person now is."""
        target = self._target(place)
        if isinstance(target, PersonId):
            target = self._controller.board.directory.eyes(target)
        return None if target is None else target[:2]


def find_person(controller: NpcController, text: str) -> PersonId | None:
    directory = controller.board.directory
    words = controller.surroundings.vocabulary.person(text)
    who = Who(words) if directory.has_word(words) else parse_who(words)
    known = {USER: controller.user_id, THEM: controller.them, ME: _author(controller)}
    if who.word not in known:
        return directory.nearest(who, controller.row)
    if (person := known[who.word]) and directory.is_here(person):
        return person if directory.has(person, who.thing) else None
    return directory.nearest(who, controller.row) if who.word == USER else None


def remembered(controller: NpcController) -> PersonId | None:
    """Whom a response's memories are of. What is remembered at the start holds of everyone."""
    return controller.picked if controller.trigger.kind == "start" else controller.subject


def _author(controller: NpcController) -> PersonId | None:
    """Whose rule it is, though another may be taking the step."""
    if controller.dialogue:
        return controller.dialogue.lead.me
    return controller.trigger.by if controller.trigger.kind == CUE else controller.me
