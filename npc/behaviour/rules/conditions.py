"""When a rule applies. Conditions are data, and never evaluated as code."""

import math
from collections.abc import Collection, Iterator, Mapping
from numbers import Real
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct

from npc.behaviour.rules.values import as_words, key_in
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.behaviour.rules.who import Description
from npc.interface import Pointed, PointedKind
from npc.perception.settings import Share
from passerby_base.spelling import find_name, fold


class Range(Struct, frozen=True, forbid_unknown_fields=True):
    """Both ends are included."""

    at_least: float | None = None
    at_most: float | None = None

    def __post_init__(self) -> None:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give it at_least, at_most or both, as in { at_least = 2 }")
        if self.least > self.most:
            raise ValueError(f"nothing is at least {self.least:g} and at most {self.most:g}")

    def __str__(self) -> str:
        if self.at_least is not None and self.at_most is not None:
            return f"from {self.least:g} to {self.most:g}"
        return f"at most {self.most:g}" if self.at_least is None else f"at least {self.least:g}"

    @property
    def least(self) -> float:
        return -math.inf if self.at_least is None else self.at_least

    @property
    def most(self) -> float:
        return math.inf if self.at_most is None else self.at_most


Wanted: TypeAlias = bool | float | str | Range
TARGET_WORDS = ("me", *get_args(PointedKind))
_RANGE_HINTS = {"expected a table": "expected a range, as in { at_most = 2 }"}


class Conditions(Struct, frozen=True, forbid_unknown_fields=True):
    """All that are given must hold."""

    times_met: int | Range | None = None
    """How many engagements with this user came before the present one."""
    mood: str | tuple[str, ...] | None = None
    """Their mood, or a list of moods."""
    distance: Annotated[Range | None, Meta(extra={"hints": _RANGE_HINTS})] = None
    """Metres to whoever they answer."""
    engaged: bool | None = None
    """Whether the user has stopped them. A bystander who takes a wave is not engaged."""
    seated: bool | None = None
    """Whether they are sitting. A step that walks gets them up."""
    remembers: dict[str, Wanted] | None = None
    """What they remember of this user. What was never set counts as false, 0 or ""."""
    points_at: str | tuple[str, ...] | None = None
    """What the user last pointed out to them, or a list of such: "me", "person", "goal", "exit",
    "prop", "spot", "nothing", a name, or a kind of prop."""
    who: str | tuple[str, ...] | None = None
    """Who caused the trigger, or a list of such: "user", a name, a tag, or "user with ticket"."""
    has: str | tuple[str, ...] | None = None
    """A thing that the NPC has, or a list of such. For a user's, write who = "user with key"."""
    world: dict[str, Wanted] | None = None
    """The world's variables. A door is "open" or "closed". What was never set counts as false, 0
    or ""."""
    chance: Share | None = None
    """The share of the times that the rule applies, when all else holds."""

    def __post_init__(self) -> None:
        if isinstance(self.times_met, int) and self.times_met < 0:
            raise ValueError(f"times_met is {self.times_met}, and must be 0 or more")

    def __str__(self) -> str:
        return _as_toml(msgspec.to_builtins(self))[2:-2]

    @property
    def moods(self) -> tuple[str, ...]:
        return listed(self.mood)

    @property
    def targets(self) -> tuple[str, ...]:
        return listed(self.points_at)


class Situation(NamedTuple):
    """What conditions are tested against, for one NPC and whoever they answer."""

    times_met: int
    mood: str
    distance: float
    """It is infinite if there is nobody."""
    engaged: bool
    facts: Mapping[str, Any]
    points_at: tuple[str, ...] = ()
    """Every word for what was last pointed at."""
    seated: bool = False
    them: Description | None = None
    things: Collection[str] = ()
    variables: Mapping[str, Any] = MappingProxyType({})


def listed(words: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else words or ()


def check_people(when: Conditions, vocabulary: Vocabulary) -> None:
    for words in listed(when.who):
        vocabulary.person(words)


def words_for(pointed: Pointed | None, own_name: str) -> tuple[str, ...]:
    """The words by which a condition may name what was pointed at. An exit is a goal too."""
    if pointed is None:
        return ()
    if (pointed.kind, pointed.name) == ("person", own_name):
        return "me", own_name
    goal = ("goal",) if pointed.kind == "exit" else ()
    return pointed.kind, *goal, *([pointed.name] if pointed.name else ())


def unmet(when: Conditions, now: Situation) -> str | None:
    """The first condition that fails, in words and with its value. `chance` is not drawn here."""
    return next(_failures(when, now), None)


def misfit(wanted: Collection[str], them: Description | None) -> str | None:
    """Why someone is none of those whom some words are for."""
    if them and any(map(them.fits, wanted)):
        return None
    things = f" with {', '.join(them.things)}" if them and them.things else ""
    return _contrast("who", f"{them.name}{things}" if them else "nobody", wanted)


def matches(value: Any, wanted: Wanted) -> bool:
    if isinstance(wanted, bool):
        return (value is not None and (not isinstance(value, Real | str) or bool(value))) == wanted
    if isinstance(wanted, str):
        return isinstance(value, str | None) and fold(value or "") == fold(wanted)
    if not isinstance(value, Real | None):
        return False
    number = float(value or 0)
    return wanted.least <= number <= wanted.most if isinstance(wanted, Range) else number == wanted


def _failures(when: Conditions, now: Situation) -> Iterator[str]:
    if when.who is not None and (cause := misfit(listed(when.who), now.them)):
        yield cause
    if when.times_met is not None and not matches(now.times_met, when.times_met):
        yield f"times_met is {now.times_met}, not {when.times_met}"
    if when.mood is not None and find_name(now.mood, when.moods) is None:
        yield _contrast("mood", now.mood, when.moods)
    if when.distance is not None and not matches(now.distance, when.distance):
        metres = (
            f"{now.distance:.2f}" if math.isfinite(now.distance) else "endless, with nobody there"
        )
        yield f"distance is {metres}, not {when.distance}"
    for key, is_so in (("engaged", now.engaged), ("seated", now.seated)):
        if getattr(when, key) not in (None, is_so):
            yield f"{key} is {as_words(is_so)}"
    for key, words in (("points_at", now.points_at), ("has", now.things)):
        wanted = getattr(when, key)
        if wanted is not None and not any(find_name(word, listed(wanted)) for word in words):
            yield _contrast(key, ", ".join(words) or "nothing", listed(wanted))
    for key, values in (("remembers", now.facts), ("world", now.variables)):
        for name, wanted in (getattr(when, key) or {}).items():
            if not matches(value := values.get(key_in(values, name)), wanted):
                shown = "unset" if value is None else as_words(value)[:100] or '""'
                needed = f'"{wanted}"' if isinstance(wanted, str) else as_words(wanted)
                yield f"{key}.{name} is {shown}, not {needed}"


def _contrast(key: str, value: str, wanted: Collection[str]) -> str:
    return f"{key} is {value}, not {' or '.join(wanted) or 'one of an empty list'}"


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        given = (f"{key} = {_as_toml(item)}" for key, item in value.items() if item is not None)
        return f"{{ {', '.join(given)} }}"
    return f"{value:g}" if isinstance(value, float) else msgspec.json.encode(value).decode()
