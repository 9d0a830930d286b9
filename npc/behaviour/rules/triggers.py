"""What a rule can wait for, as in on = "gesture wave"."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from npc.behaviour.rules.guesses import trigger_mend
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.behaviour.rules.who import ME, THEM, parse_who, without_article
from npc.errors import PersonalityError
from npc.interface import PersonId, SeenGesture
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
CROSSINGS = ("enters", "leaves")
"""The kinds of trigger that a zone causes."""
TRIGGER_FORMS = (
    *PLAIN_TRIGGERS,
    *("gesture", "event", "timer", "heard", "given", "robbed"),
    *(f"user {kind}" for kind in CROSSINGS),
)
SHARED_KINDS = ("event", "called", "gesture", "start", "timer", *CROSSINGS)
"""The kinds of trigger that can come to several people at once."""
CUE = "cue"
"""The kind of trigger for a step that another's rule has handed over. No rule can be on it."""
SPELLINGS = {"unrecognized": "unrecognised", "stared at": "stared"}
YES_AND_NO = ("nod", "shake")
"""When the head makes these, only a rule that names them answers. People do so all the time."""


class Trigger(NamedTuple):
    """A kind of trigger, and which one of that kind."""

    kind: str
    name: str = ""
    """Which gesture, event, call, timer, zone, line or thing. A rule that names none takes any."""
    who: str = ""
    """The words for whoever crosses into or out of a zone."""
    by: PersonId | None = None
    """Who has caused it, unless that is a user who is dealing with the NPC."""

    def __str__(self) -> str:
        link = "of " if self.kind == "robbed" and self.name else ""
        return f"{self.who} {self.kind} {link}{self.name}".strip()

    @property
    def is_ambient(self) -> bool:
        """Whether it is no part of a user's dealings with the NPC."""
        return self.is_timed or self.kind == "event" or self.by is not None

    @property
    def subject(self) -> PersonId | None:
        """Whom the answer is to, if not to the nearest user. An event is answered to them."""
        return None if self.kind == "event" else self.by

    @property
    def is_timed(self) -> bool:
        """Whether time alone has caused it."""
        return self.kind in ("timer", "start")

    def repeats(self, other: "Trigger") -> bool:
        """Whether it is the same as another. An event is, whoever has raised it."""
        return (self.kind, self.name, self.subject) == (other.kind, other.name, other.subject)

    def covers(self, other: "Trigger", *, by_head: bool = False) -> bool:
        """Whether a rule on this trigger answers the other, which may be a gesture of the head."""
        if self.kind != other.kind:
            return False
        if self.kind == "heard":
            return has_words(other.name, self.name)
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
    user: str | None
    """Whoever caused it, or else the nearest, if there is one."""
    trigger: Trigger
    place: tuple[float, float, float] | None = None
    """Where an event is."""
    gesture: SeenGesture | None = None
    """How a gesture was made, if it was made to this NPC."""
    occurrence: Occurrence | None = None
    """What it has in common with others' triggers. Without one, it is for this NPC alone."""


def parse_trigger(text: str, vocabulary: Vocabulary) -> Trigger:
    gestures = vocabulary.gestures
    whole = SPELLINGS.get(fold(text), fold(text))
    if whole in PLAIN_TRIGGERS:
        return Trigger("called", "by name") if whole == "called by name" else Trigger(whole)
    first, *rest = text.split() or [""]
    kind = fold(first)
    name = " ".join(rest)
    if kind == "gesture":
        return Trigger(kind, name and known_name(name, gestures, "gesture"))
    if kind in ("event", "heard"):
        return Trigger(kind, name.strip('"\u201c\u201d') if kind == "heard" else name)
    if kind in ("given", "robbed"):
        return Trigger(kind, without_article(re.sub(r"(?i)^of ", "", name)))
    if crossing := re.fullmatch(r"(?i)(?:(.+?) )??(enter|leave)s?(?: (.*))?", f"{first} {name}"):
        return _parse_crossing(crossing[1] or ME, fold(crossing[2]), crossing[3], vocabulary)
    if kind == "timer":
        return Trigger(kind, f"{number_in(name, 0.5, 86_400, 'timer', 'seconds', '20'):g}")
    if any(fold(gesture) == whole for gesture in gestures):
        raise PersonalityError(f'no trigger "{text}". Write it as on = "gesture {text.strip()}".')
    if kind in PLAIN_TRIGGERS and kind != "called":
        raise PersonalityError(f'"{kind}" takes nothing after it. Remove "{name[:100]}".')
    if mend := trigger_mend(text):
        raise PersonalityError(f'no trigger "{text[:100]}". {mend}')
    raise PersonalityError(
        no_such(
            first if name and kind not in ("too", "left", "pushed") else text,
            TRIGGER_FORMS,
            "trigger",
        )
    )


def _parse_crossing(who: str, verb: str, zone: str | None, vocabulary: Vocabulary) -> Trigger:
    if not zone:
        raise PersonalityError(f'name a zone, as in on = "user {verb}s porch".')
    who = vocabulary.person(who)
    if parse_who(who).word == THEM:
        raise PersonalityError(f'"them" is whoever {verb}s. For any of them, write "anyone".')
    return Trigger(f"{verb}s", vocabulary.name(zone, vocabulary.zones, "zone", "zone"), who)


def has_words(line: str, words: str) -> bool:
    """Whether a line has some words, whole. A script that puts no spaces has them anywhere."""
    letter = r"[^\W\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]"
    pattern = rf"(?<!{letter}){re.escape(fold(words))}(?!{letter})"
    return not words or re.search(pattern, fold(line)) is not None
