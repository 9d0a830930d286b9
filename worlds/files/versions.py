"""The versions of the TOML formats. Each format has its own.

A format's struct declares its current version, and that is all it takes:

    class Settings(Table, frozen=True):
        version: int = 1

To change a format, raise that number and add a sample of the new version to tests/samples. If the
old files must be rewritten to fit, give the struct a migration too, under the version it reads:

        version: int = 2
        migrations: ClassVar[Migrations] = {1: _rename_speed}

`as_table` runs them, so most readers need do nothing. Call `upgraded` yourself only to look at a
file's keys before that, or to edit a file in place.
"""

import copy
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache
from typing import Any, TypeAlias, TypeVar

import msgspec

from passerby_base.spelling import find_name
from worlds.errors import WorldError

FIRST_VERSION = 1
"""Of a file that has no version key, whatever its format's current version is."""
Migrations: TypeAlias = Mapping[int, Callable[[MutableMapping[str, Any]], None]]
"""Each edits a parsed file of its version into the next. The keys are as the user spelt them."""
Data = TypeVar("Data", bound=MutableMapping[str, Any])


@cache
def current_version(struct: type[msgspec.Struct]) -> int | None:
    """The version that we write, or None for a table that is only part of a file."""
    defaults = {field.name: field.default for field in msgspec.structs.fields(struct)}
    return defaults.get("version")


def check_version(data: Mapping[str, Any], struct: type[msgspec.Struct]) -> range:
    """Refuse a parsed file of an unknown version. Returns the versions to migrate it from."""
    if (current := current_version(struct)) is None:
        return range(0)
    version = data.get(_version_key(data), FIRST_VERSION)
    if not isinstance(version, int):  # `as_table` explains that
        return range(0)
    if not FIRST_VERSION <= version <= current:
        raise WorldError(
            f"written in format {version}, and this Passerby reads {current}. Upgrade it."
        )
    return range(version, current)


def upgraded(data: Data, struct: type[msgspec.Struct]) -> Data:
    """A parsed file, or a tomlkit document, in its format's current version. `data` is kept."""
    migrations: Migrations = getattr(struct, "migrations", {})
    for version in check_version(data, struct):
        data = copy.deepcopy(data)
        if version in migrations:
            migrations[version](data)
        data[_version_key(data)] = version + 1
    return data


def _version_key(data: Mapping[str, Any]) -> str:
    return find_name("version", data) or "version"
