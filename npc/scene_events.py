"""The kinds of event that come of a scene's own steps: questions, things, doors and variables."""

from npc.base_event import TypedEvent
from npc.behaviour.rules.values import as_words


class Signed(TypedEvent, kind="signed"):
    """An NPC makes a gesture at someone."""

    gesture: str
    to: str | None = None
    """The NPC whom it is made at. Otherwise it is at the user."""

    def describe(self, user: str | None) -> str:
        return f"{self.npc} gestures {self.gesture} at {self.to or user}"


class Asked(TypedEvent, kind="asked"):
    """An NPC begins to ask a question, which is also `said`."""

    text: str
    replies: list[str]
    to: str | None = None
    """The NPC who is asked. Otherwise the user is."""

    def describe(self, user: str | None) -> str:
        offered = ", ".join(f'"{reply}"' for reply in self.replies)
        return f"{self.npc} asks {self.to or user}" + (f", offering {offered}" if offered else "")


class Answered(TypedEvent, kind="answered"):
    """A question has its answer. `npc` has asked it."""

    answer: str | None
    """The reply or the gesture's name. None is silence."""
    by: str | None = None
    """The NPC who answers. Otherwise the user does."""

    def describe(self, user: str | None) -> str:
        if self.answer is None:
            return f"{self.by or user} gives {self.npc} no answer"
        return f'{self.by or user} answers {self.npc} with "{self.answer}"'


class Handed(TypedEvent, kind="handed"):
    """A thing changes hands, by a step of `npc`'s."""

    thing: str
    giver: str | None
    taker: str | None
    """Each is an NPC, or None for the user."""

    def describe(self, user: str | None) -> str:
        if self.giver == self.npc:
            return f"{self.npc} gives {self.thing} to {self.taker or user}"
        return f"{self.npc} takes {self.thing} from {self.giver or user}"


class CrossedZone(TypedEvent, kind="zone"):
    """A user or an NPC enters or leaves a zone."""

    zone: str
    inside: bool

    def describe(self, user: str | None) -> str:
        return f"{self.npc or user} {'enters' if self.inside else 'leaves'} {self.zone}"


class DoorMoved(TypedEvent, kind="door"):
    """An NPC opens or closes a door."""

    name: str
    open: bool

    def describe(self, user: str | None) -> str:
        return f"{self.npc} {'opens' if self.open else 'closes'} {self.name}"


class VariableSet(TypedEvent, kind="variable"):
    """An NPC changes one of the world's variables."""

    name: str
    value: bool | float | str

    def describe(self, user: str | None) -> str:
        return f"{self.npc} sets {self.name} to {as_words(self.value)}"


class Skipped(TypedEvent, kind="skipped"):
    """A step comes to nothing."""

    step: str
    reason: str

    def describe(self, user: str | None) -> str:
        return f'{self.npc} cannot "{self.step}": {self.reason}'
