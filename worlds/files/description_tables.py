"""The keys by which a world says how a named person, or a share of its crowd, looks.

Each takes one value, or else a range or a list to draw from. `worlds.model.descriptions` checks
the values, since it can say more about what is wrong than their types can.
"""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta

from npc.body.styles import STYLES
from worlds.files.appearance_table import AppearanceTable, Colour
from worlds.files.toml_tables import Table

SEXES = ("female", "male")
BUILDS = ("thin", "slim", "average", "stocky", "heavy")
CHOICES = {**STYLES, "sex": SEXES, "build": BUILDS}

Word: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64)]
Words: TypeAlias = Annotated[tuple[Word, ...], Meta(max_length=64)]


def _hinted(kind: Any, hint: str) -> Any:
    return Annotated[kind | None, Meta(extra={"hints": {"expected": hint}})]


def _number_or_range(kind: Any, what: str, sample: str) -> Any:
    hint = f"expected {what} with no quotes, or the least and the most, as in {sample}"
    return _hinted(kind | tuple[kind, kind], hint)


def _word_or_list(kind: Any, sample: str) -> Any:
    listed = Annotated[tuple[kind, ...], Meta(min_length=1, max_length=64)]
    return _hinted(kind | listed, f'expected a word in quotes, as in "{sample}", or a list of them')


def _choice(key: str) -> Any:
    offered = Annotated[str, Meta(extra_json_schema={"enum": list(CHOICES[key])})]
    return _word_or_list(offered, CHOICES[key][1])


def _widened(key: str, kind: Any) -> Any:
    """The type that an avatar's key has in a world."""
    if key in CHOICES:
        return _choice(key)
    if kind == Colour:
        return _word_or_list(Word, "brown")
    # With bounds of its own, a number in a union with a pair crashes msgspec 0.23.
    share = Annotated[float, Meta(extra_json_schema={"minimum": 0, "maximum": 1})]
    return _number_or_range(share, "a number from 0 to 1", "[0.2, 0.6]")


if TYPE_CHECKING:  # a type checker cannot follow types that are computed

    class _AvatarKeys(Table, frozen=True): ...

    Age: TypeAlias = float | tuple[float, float] | None
    Stature: TypeAlias = Age
    Sex: TypeAlias = str | tuple[str, ...] | None
    Build: TypeAlias = Sex
    Bag: TypeAlias = Sex
else:
    _AvatarKeys = msgspec.defstruct(
        "_AvatarKeys",
        [(key, _widened(key, kind), None) for key, kind in AppearanceTable.__annotations__.items()],
        bases=(AppearanceTable,),
        module="worlds",  # it has no source, so schemas are to read its base's docstrings
        frozen=True,
        kw_only=True,
    )
    Age = _number_or_range(int | float, "a number of years", "[20, 40]")
    Stature = _number_or_range(float, "metres, such as 1.75,", "[1.6, 1.8]")
    Sex, Build, Bag = map(_choice, ("sex", "build", "bag"))


class DescriptionTable(_AvatarKeys, frozen=True, kw_only=True):
    """Every key of an `AppearanceTable`, and these. What is left out is drawn."""

    sex: Sex = None
    """It decides their voice, and the shape, hair and clothes that are not given."""
    age: Age = None
    """Years, from 3 to 110. From 0.0 to 1.0 it is as in an avatar's file: 20 years to 80."""
    height: Stature = None
    """Metres from the ground to the top of the head, without hair or hat, from 0.8 to 2.3."""
    build: Build = None
    """A word for `girth` and `belly`."""
    bag: Bag = None
    """What they wear on the back or shoulder, or "unladen" for nothing."""
    tags: Words = ()
    """Words by which rules can name them, as in "follow nearest guard"."""
    has: Words = ()
    """The things that they have with them, such as "key"."""


class MixTable(DescriptionTable, frozen=True):
    weight: Annotated[float, Meta(ge=0, le=1e9)] = 1.0
    """How many of the crowd are like this, against the other tables."""
