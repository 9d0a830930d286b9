"""The tables of a world file that say who is in it."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta

from npc.behaviour.rules import traits
from npc.behaviour.rules.personality import Mood, Questions, Rules, Speech
from npc.perception.settings import Share
from worlds.files.description_tables import DescriptionTable, MixTable, Words
from worlds.files.toml_tables import Table
from worlds.files.value_types import (
    MAX_PEOPLE,
    Amount,
    FileWeights,
    Name,
    OptionalSpan,
    Point,
    Weights,
)

Item: TypeAlias = Literal["phone", "cup", "shopping", "luggage", "stick", "pram", "wheelchair"]


class UserTable(Table, frozen=True):
    at: Point | None = None
    facing: float | None = None
    has: Words = ()
    """The things that each user comes with, such as "ticket"."""


class CrowdTable(Table, frozen=True):
    count: Annotated[int, Meta(ge=0, le=MAX_PEOPLE)] = 0
    personalities: FileWeights = msgspec.field(default_factory=lambda: {"neutral": 1.0})
    characters: Weights | None = None
    speed: Annotated[float, Meta(ge=0.1, le=5)] = 1.2
    """A stroll, a little under the 1.34 m/s of people with somewhere to be."""
    speed_spread: Annotated[float, Meta(ge=0, le=2)] = 0.13
    group_sizes: Annotated[tuple[Amount, ...], Meta(max_length=6)] = (1.0,)
    visits: OptionalSpan = None
    exit: Literal["any", "nearest"] = "any"
    limit: Annotated[int, Meta(ge=0, le=MAX_PEOPLE)] | None = None
    carrying: dict[Item, Share] = msgspec.field(default_factory=dict)
    mix: Annotated[tuple[MixTable, ...], Meta(max_length=64)] = ()
    """The kinds of people that the crowd is made of."""


class NpcTable(DescriptionTable, frozen=True):
    name: Name
    at: Point
    facing: float = 0.0
    personality: str = "neutral"
    character: Name | None = None
    goal: Point | None = None
    posture: Literal["stand", "sit"] = "stand"
    carrying: Item | None = None
    mood: Mood = None
    """The mood that they start in."""
    attention: traits.AttentionTable = traits.AttentionTable()
    """How they notice you, where that differs from their personality."""
    walking: traits.WalkingTable = traits.WalkingTable()
    """How they walk, where that differs from their personality."""
    habits: traits.HabitsTable = traits.HabitsTable()
    """What they do of their own accord, where that differs from their personality."""
    speech: Speech = None
    """A sound file for each line that has one."""
    rule: Rules = ()
    """Rules of their own, which are tried before their personality's."""
    question: Questions = ()
    """What the step "ask" can ask."""
