"""The kinds of event that NPCs emit. `worlds.events` has the rest, and the registry of all."""

import re
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta

from npc.base_event import TypedEvent

XY: TypeAlias = Annotated[list[float], Meta(min_length=2, max_length=2)]
Touch: TypeAlias = Literal["body", "left", "right"]
"""What a user touches someone with: their body, or a hand."""
Greeting: TypeAlias = Literal["handshake", "high_five"]
"""The gestures in which two people's hands meet."""
GREETINGS = get_args(Greeting)
_SPOKEN = re.compile(r"say |[^:,=]+: ")
"""The steps whose words are told when they are said."""


class Noticed(TypedEvent, kind="noticed"):
    """An NPC returns a user's gaze."""

    distance: float
    """Metres."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc} notices {user}, {self.distance:.1f} m away"


class Engaged(TypedEvent, kind="engaged"):
    """An NPC stops for a user's gaze, and turns to them."""

    distance: float
    """Metres."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc} stops and turns"


class Released(TypedEvent, kind="released"):
    """An engagement ends."""

    reason: str

    def describe(self, user: str | None) -> str:
        return f"{self.npc} is released: {self.reason}"


class Responded(TypedEvent, kind="response"):
    """A rule fires. Its response has either steps or a script."""

    trigger: str
    gesture: str | None
    engaged: bool
    personality: str
    file: str
    rule: int
    """Its number in the file, from 1."""
    steps: list[str]
    script: str | None
    by: str | None = None
    """The NPC who caused the trigger."""

    def describe(self, user: str | None) -> str:
        cause = f" from {self.by}" if self.by and not self.trigger.startswith(self.by) else ""
        words = f"{self.npc} answers {self.trigger}{cause}, by rule {self.rule} of {self.file}: "
        steps = [step for step in self.steps if not _SPOKEN.match(step)]
        separator = "; " if any(", " in step for step in steps) else ", "
        return (words + (self.script or separator.join(steps))).removesuffix(": ")


class Said(TypedEvent, kind="said"):
    """An NPC begins to speak a line."""

    text: str
    sound: str | None = None
    """The name of the line's sound file, if it has one."""
    to: str | None = None
    """The NPC whom it is said to."""

    def describe(self, user: str | None) -> str:
        return f'{self.npc} says "{self.text}"' + (f" to {self.to}" if self.to else "")


class GestureHeeded(TypedEvent, kind="heeded"):
    """A response that is under way takes a gesture, which so fires no rule."""

    gesture: str
    file: str
    rule: int
    by: Literal["script", "greeting", "question"] = "script"

    def describe(self, user: str | None) -> str:
        return f"{self.npc}'s {self.by} takes the {self.gesture}"


class Interrupted(TypedEvent, kind="interrupted"):
    """A response is put off."""

    by: str
    """A trigger, or "engaged"."""
    file: str
    rule: int

    def describe(self, user: str | None) -> str:
        return f"{self.npc} puts off rule {self.rule} of {self.file}: {self.by}"


class Continued(TypedEvent, kind="continued"):
    """An interrupted response goes on."""

    file: str
    rule: int

    def describe(self, user: str | None) -> str:
        return f"{self.npc} goes on with rule {self.rule} of {self.file}"


class Cancelled(TypedEvent, kind="cancelled"):
    """A response is cut short for good."""

    reason: str
    file: str
    rule: int

    def describe(self, user: str | None) -> str:
        return f"{self.npc} breaks off: {self.reason}"


class Dropped(TypedEvent, kind="dropped"):
    """A trigger that has a rule will not be answered."""

    trigger: str
    reason: str

    def describe(self, user: str | None) -> str:
        return f"{self.npc} does not answer {self.trigger}: {self.reason}"


class ScriptFailed(TypedEvent, kind="script_error"):
    """A script is stopped, for an error or an endless loop."""

    file: str
    line: int | None
    cause: str

    @property
    def fault(self) -> str:
        """The place and the cause, as one message."""
        line = f", line {self.line}" if self.line else ""
        return f"{self.file}{line}: {self.cause}"

    def describe(self, user: str | None) -> str:
        return f"{self.npc}'s script is stopped. {self.fault}"


class Called(TypedEvent, kind="called"):
    """A user calls out. `npc` is whoever heard their own name."""

    loudness: float
    """Decibels at a metre."""
    name: str | None
    heard: int
    """By how many."""

    def describe(self, user: str | None) -> str:
        return f"{user} calls {self.name or 'out'}, and is heard by {self.heard}"


class Touched(TypedEvent, kind="touched"):
    """A user bumps an NPC, or puts a hand on one."""

    by: Touch
    side: str
    """The user's: "left", "right" or "both"."""

    def describe(self, user: str | None) -> str:
        return f"{user} {'bumps' if self.by == 'body' else 'touches'} {self.npc}"


class HandsMet(TypedEvent, kind="hands_met"):
    """An NPC's palm meets a user's, or another NPC's."""

    greeting: Greeting
    hand: Literal["left", "right"]
    """The other's."""
    to: str | None = None
    """The NPC who was offered the hand. Otherwise it is the user's that is met."""

    def describe(self, user: str | None) -> str:
        verb = "shakes hands with" if self.greeting == "handshake" else "high-fives"
        return f"{self.npc} {verb} {self.to or user}"


class OutOfReach(TypedEvent, kind="out_of_reach"):
    """A user's hand is too high or too low for an NPC, who holds their own where they can."""

    greeting: Greeting
    rise: float
    """Metres from the user's hand up to the NPC's. It is negative if theirs is too high."""

    def describe(self, user: str | None) -> str:
        way = "raise" if self.rise > 0 else "lower"
        return f"{self.npc} waits for {user} to {way} their hand"


class LeftHanging(TypedEvent, kind="left_hanging"):
    """An NPC gives up on a greeting, to which the other's hand has not come."""

    greeting: Greeting
    to: str | None = None
    """The NPC who was offered the hand. Otherwise the user was."""

    def describe(self, user: str | None) -> str:
        return f"{self.to or user} leaves {self.npc} hanging"


class Looked(TypedEvent, kind="looked"):
    """An NPC looks at a world event. It comes again if they later stop for it."""

    event: str
    stopped: bool

    def describe(self, user: str | None) -> str:
        return f"{self.npc} {'stops for' if self.stopped else 'looks at'} the {self.event}"


class Unreachable(TypedEvent, kind="unreachable"):
    """An NPC finds no way to their goal, whether a rule or the world gave it."""

    goal: XY

    def describe(self, user: str | None) -> str:
        return f"{self.npc} finds no way to {[round(value, 1) for value in self.goal]}"
