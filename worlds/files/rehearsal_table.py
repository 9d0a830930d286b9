"""The table in which a world says what a visitor does, and what should come of it."""

from typing import Annotated

from msgspec import Meta

from worlds.files.toml_tables import Table


class RehearsalTable(Table, frozen=True):
    do: Annotated[tuple[str, ...], Meta(max_length=1000)]
    """What the visitor does and expects, in order."""
    name: Annotated[str, Meta(max_length=64)] = ""
    """What `passerby try` calls it."""
