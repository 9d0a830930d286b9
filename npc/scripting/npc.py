"""The NPC whom a script moves, with what it can say and change in the world."""

import math
from collections.abc import Collection, Sequence
from numbers import Real

from npc.behaviour.actions import asking, speech
from npc.behaviour.actions.dialogue import Dialogue
from npc.behaviour.controller import NpcController
from npc.behaviour.rules.questions import MOST_REPLIES, USUAL_WAIT, checked_reply
from npc.behaviour.rules.values import LONGEST_LINE, checked_line, checked_name, key_in
from npc.errors import PersonalityError
from npc.scene_events import DoorMoved, VariableSet
from npc.scripting.knowing import Someone, find_person
from npc.scripting.person import Person, checked_seconds, checked_texts, identity
from npc.scripting.showing import Showing
from npc.scripting.walking import Walking
from passerby_base.spelling import find_name

MOST_RAISED = 16
"""World events in one step, by everyone together."""
MOST_VARIABLES = 10_000


class Npc(Walking, Showing):
    """The person whom the script moves."""

    __slots__ = ()

    async def say(self, text: str, to: Someone | None = None) -> None:
        """Speak a line. It lasts for as long as the line takes to read."""
        controller = self._controller
        line = checked_line(str(text))
        if to is None and controller.dialogue:
            await controller.dialogue.turn(controller, line)
        elif to is None:
            await speech.say(controller, line)
        elif person := self._person(to):
            controller.stands |= not person.is_user
            with controller.about(person):
                controller.look_at(person)
                await speech.say(controller, line)

    async def call(self, who: Someone | None = None) -> None:
        """Call someone by name."""
        if person := self._person(who):
            with self._controller.about(person):
                await speech.call(self._controller)

    async def ask(
        self,
        text: str,
        replies: Sequence[str] = (),
        among: Collection[str] | None = ("nod", "shake"),
        timeout: float = USUAL_WAIT,
    ) -> str | None:
        """Ask a question. Returns the chosen reply or the gesture's name, or None for no answer.

        `among` are the gestures that answer it. With None, any does.
        """
        offered = [checked_reply(each) for each in checked_texts(replies, "a list of replies")]
        if len(offered) > MOST_REPLIES:
            raise PersonalityError(f"{MOST_REPLIES} replies at most can be shown at once.")
        gestures = checked_texts(() if among is None else among, 'gestures, as in ["nod", "v"]')
        line, seconds = checked_line(str(text)), checked_seconds(timeout)
        takes_any = among is None
        reply = await asking.ask(
            self._controller, line, offered, gestures, seconds, takes_any=takes_any
        )
        return reply and (reply.words or reply.gesture)

    def talk_with(self, *people: Someone) -> "_Talk":
        """A conversation, as in `async with npc.talk_with("ben") as (ben,):`."""
        return _Talk(self._controller, people)

    async def give_up(self) -> None:
        """End whatever this answer has interrupted, which would otherwise go on after it."""
        self._controller.gives_up = True

    async def set(self, name: str, value: bool | float | str = True) -> None:
        """Change one of the world's variables."""
        controller = self._controller
        variables = controller.board.variables
        key = key_in(variables, checked_name(str(name), "set"))
        if find_name(key, controller.surroundings.vocabulary.doors):
            raise PersonalityError('a door is changed by "open" and "close", and not by "set".')
        if not (isinstance(value, str) or (isinstance(value, Real) and math.isfinite(value))):
            raise PersonalityError(f"a variable is a number, text or a bool, not {value!r:.100}.")
        if key not in variables and len(variables) >= MOST_VARIABLES:
            controller.fail(f"the world has {MOST_VARIABLES:,} variables already")
            return
        if not isinstance(value, bool):
            value = value[:LONGEST_LINE] if isinstance(value, str) else float(value)
        if variables.get(key) != value:
            controller.emit(VariableSet, name=key, value=value)
        variables[key] = value

    async def open(self, door: str) -> None:
        """Take a named obstacle away."""
        self._move_door(door, "open")

    async def close(self, door: str) -> None:
        """Put a named obstacle back."""
        self._move_door(door, "closed")

    async def raise_event(self, name: str) -> None:
        """Begin one of the world's events, or send a signal to the rules of those near by."""
        board = self._controller.board
        name = checked_name(str(name), "raise")
        await self.wait(0)
        if len(board.requests.raised) < MOST_RAISED:
            board.requests.raised.append((name, self._controller.row))

    def _move_door(self, door: str, state: str) -> None:
        board = self._controller.board
        vocabulary = board.surroundings.vocabulary
        name = vocabulary.name(str(door), vocabulary.doors, "door", "obstacle")
        if board.variables[name] != state:
            board.variables[name] = state
            board.requests.doors[name] = state == "open"
            self._controller.emit(DoorMoved, name=name, open=state == "open")


class _Talk:
    """A context that holds some NPCs in a conversation, and gives each as an `Npc`."""

    def __init__(self, controller: NpcController, people: Sequence[Someone]) -> None:
        self._controller = controller
        self._people = people
        self._dialogue = Dialogue(controller)

    async def __aenter__(self) -> tuple[Npc, ...]:
        controller = self._controller
        found = [
            identity(who) if isinstance(who, Person) else find_person(controller, str(who))
            for who in self._people
        ]
        npcs = [person for person in found if person and not person.is_user]
        if controller.dialogue:
            raise PersonalityError("they are in a conversation already. Name everyone at once.")
        if len(npcs) < len(found) or not await self._dialogue.join(npcs):
            raise PersonalityError("one of them is no NPC who is here. Ask npc.find first.")
        return tuple(Npc(self._dialogue.part(person)) for person in npcs)

    async def __aexit__(self, *_: object) -> None:
        self._dialogue.end()
