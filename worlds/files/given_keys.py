"""The keys that a world file really has, as against those that take their defaults."""

from collections.abc import Mapping
from typing import Any

from passerby_base.spelling import fold


def given_keys(data: Mapping[str, Any], table: str, index: int = 0) -> set[str]:
    """The keys given in a table, or in one of a list of them. `data` has been checked."""
    found: Any = next((value for key, value in data.items() if fold(key) == table), {})
    keys = found[index] if isinstance(found, list) else found
    return {fold(key).replace(" ", "_") for key in keys}
