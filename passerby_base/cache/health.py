"""The state of the cache, for the doctor."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from passerby_base.cache.entries import checked
from passerby_base.cache.folder import ENTRIES
from passerby_base.cache.pruning import files_in

PROBE_BYTES = 4_000_000
"""As large as a large entry. An empty file can be made even on a full disk."""


class CacheHealth(NamedTuple):
    """What an examination of the cache found."""

    size: int
    """Bytes."""
    damaged: int
    """How many entries do not match their checksums, or cannot be read."""
    refusal: str | None
    """Why nothing can be written, in the system's words."""


def examine_cache(root: Path) -> CacheHealth:
    """Read every entry, delete those that are damaged, and try to write."""
    size = damaged = 0
    for file, facts in files_in(root / ENTRIES):
        size += facts.st_size
        is_draft = file.name.startswith(".")
        if not is_draft and not _is_sound(file):
            damaged += 1
            with suppress(OSError):
                file.unlink()
    return CacheHealth(size, damaged, _refusal(root / ENTRIES))


def _is_sound(file: Path) -> bool:
    try:
        return checked(file.read_bytes()) is not None
    except OSError:
        return False


def _refusal(folder: Path) -> str | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, prefix=".") as probe:
            probe.write(bytes(PROBE_BYTES))
    except OSError as error:
        return error.strerror or str(error)
    return None
