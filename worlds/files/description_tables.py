"""The keys by which a world says how a named person, or a share of its crowd, looks."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from worlds.files.toml_tables import Table

Words: TypeAlias = Annotated[
    tuple[Annotated[str, Meta(min_length=1, max_length=64)], ...], Meta(max_length=64)
]


class DescriptionTable(Table, frozen=True, kw_only=True):
    """What is left out is drawn."""

    tags: Words = ()
    """Words by which rules can name them, as in "follow nearest guard"."""


class MixTable(DescriptionTable, frozen=True):
    weight: Annotated[float, Meta(ge=0, le=1e9)] = 1.0
    """How many of the crowd are like this, against the other tables."""
