"""When a rule applies. Conditions are data, and never evaluated as code."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct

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
    """Metres to the user."""
    engaged: bool | None = None
    """Whether the user has stopped them. A bystander who takes a wave is not engaged."""
    seated: bool | None = None
    """Whether they are sitting. A step that walks gets them up."""
    remembers: dict[str, Wanted] | None = None
    """What they remember of this user. What was never set counts as false, 0 or ""."""
    points_at: str | tuple[str, ...] | None = None
    """What the user last pointed out to them, or a list of such: "me", "person", "goal", "exit",
    "prop", "spot", "nothing", a name, or a kind of prop."""
    chance: Share | None = None
    """The share of the times that the rule applies, when all else holds."""

    def __post_init__(self) -> None:
        if isinstance(self.times_met, int) and self.times_met < 0:
            raise ValueError(f"times_met is {self.times_met}, and must be 0 or more")

    def __str__(self) -> str:
        return _as_toml(msgspec.to_builtins(self))[2:-2]

    @property
    def moods(self) -> tuple[str, ...]:
        return (self.mood,) if isinstance(self.mood, str) else self.mood or ()

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.points_at,) if isinstance(self.points_at, str) else self.points_at or ()


class Situation(NamedTuple):
    """What conditions are tested against, for one NPC and one user."""

    times_met: int
    mood: str
    distance: float
    engaged: bool
    facts: Mapping[str, Any]
    points_at: tuple[str, ...] = ()
    """Every word for what the user last pointed at."""
    seated: bool = False


def words_for(pointed: Pointed | None, own_name: str) -> tuple[str, ...]:
    """The words by which a condition may name what was pointed at. An exit is a goal too."""
    if pointed is None:
        return ()
    if (pointed.kind, pointed.name) == ("person", own_name):
        return "me", own_name
    goal = ("goal",) if pointed.kind == "exit" else ()
    return pointed.kind, *goal, *([pointed.name] if pointed.name else ())


def conditions_hold(when: Conditions, now: Situation) -> bool:
    """Whether all conditions hold but `chance`, which is drawn only for a rule that could fire."""
    facts = now.facts
    remembers = (when.remembers or {}).items()
    return (
        (when.times_met is None or _matches(now.times_met, when.times_met))
        and (when.mood is None or find_name(now.mood, when.moods) is not None)
        and (when.distance is None or _matches(now.distance, when.distance))
        and when.engaged in (None, now.engaged)
        and when.seated in (None, now.seated)
        and (when.points_at is None or any(find_name(word, when.targets) for word in now.points_at))
        and all(_matches(facts.get(key_in(facts, name)), wanted) for name, wanted in remembers)
    )


def key_in(facts: Mapping[str, Any], name: str) -> str:
    """The key for a name. A script may have spelt it otherwise, or used keys that are not text."""
    return find_name(name, [key for key in facts if isinstance(key, str)]) or name


def _matches(value: Any, wanted: Wanted) -> bool:
    if isinstance(wanted, bool):
        return (value is not None and (not isinstance(value, Real | str) or bool(value))) == wanted
    if isinstance(wanted, str):
        return isinstance(value, str | None) and fold(value or "") == fold(wanted)
    if not isinstance(value, Real | None):
        return False
    number = float(value or 0)
    return wanted.least <= number <= wanted.most if isinstance(wanted, Range) else number == wanted


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        given = (f"{key} = {_as_toml(item)}" for key, item in value.items() if item is not None)
        return f"{{ {', '.join(given)} }}"
    return f"{value:g}" if isinstance(value, float) else msgspec.json.encode(value).decode()
