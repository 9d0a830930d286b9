"""What a rule can wait for, as in on = "gesture wave"."""

from collections import Counter
from collections.abc import Collection, Hashable
from typing import NamedTuple

from npc.errors import PersonalityError
from npc.interface import SeenGesture
from passerby_base.spelling import fold, known_name, no_such, number_in

PLAIN_TRIGGERS = (
    "start",
    "noticed",
    "engaged",
    "released",
    "unrecognised",
    "stared",
    "impatient",
    "too close",
    "touched",
    "called",
    "called by name",
    "left hanging",
    "joined",
    "pushed in",
    "customer",
    "served",
)
TRIGGER_FORMS = (*PLAIN_TRIGGERS, "gesture", "event", "timer")
SHARED_KINDS = ("event", "called", "gesture", "start", "timer")
"""The kinds of trigger that can come to several people at once."""
SPELLINGS = {"unrecognized": "unrecognised", "stared at": "stared"}
YES_AND_NO = ("nod", "shake")
"""When the head makes these, only a rule that names them answers. People do so all the time."""


class Trigger(NamedTuple):
    """A kind of trigger, and which one of that kind."""

    kind: str
    name: str = ""
    """Which gesture, event, call or timer. A rule that names none takes any."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name}".strip()

    @property
    def is_ambient(self) -> bool:
        """Whether no user has caused it."""
        return self.is_timed or self.kind == "event"

    @property
    def is_timed(self) -> bool:
        """Whether time alone has caused it."""
        return self.kind in ("timer", "start")

    def covers(self, other: "Trigger", *, by_head: bool = False) -> bool:
        """Whether a rule on this trigger answers the other, which may be a gesture of the head."""
        if self.kind != other.kind:
            return False
        if self.name:
            return fold(self.name) == fold(other.name)
        return not (by_head and other.name in YES_AND_NO)


class Occurrence:
    """One thing that may reach several people, such as a call. Each reacts in their own time."""

    def __init__(self) -> None:
        self.answers: Counter[Hashable] = Counter()
        """How many have answered it, by each rule that has `at_most`."""


class FiredTrigger(NamedTuple):
    """A trigger that has come to one NPC."""

    row: int
    user: str
    trigger: Trigger
    place: tuple[float, float, float] | None = None
    """Where an event is."""
    gesture: SeenGesture | None = None
    """How a gesture was made, if it was made to this NPC."""
    occurrence: Occurrence | None = None
    """What it has in common with others' triggers. Without one, it is for this NPC alone."""


def parse_trigger(text: str, gestures: Collection[str]) -> Trigger:
    whole = SPELLINGS.get(fold(text), fold(text))
    if whole in PLAIN_TRIGGERS:
        return Trigger("called", "by name") if whole == "called by name" else Trigger(whole)
    first, *rest = text.split() or [""]
    kind = fold(first)
    name = " ".join(rest)
    if kind == "gesture":
        return Trigger(kind, name and known_name(name, gestures, "gesture"))
    if kind == "event":
        return Trigger(kind, name)
    if kind == "timer":
        return Trigger(kind, f"{number_in(name, 0.5, 86_400, 'timer', 'seconds', '20'):g}")
    if any(fold(gesture) == whole for gesture in gestures):
        raise PersonalityError(f'no trigger "{text}". Write it as on = "gesture {text.strip()}".')
    raise PersonalityError(
        no_such(
            first if name and kind not in ("too", "left", "pushed") else text,
            TRIGGER_FORMS,
            "trigger",
        )
    )
