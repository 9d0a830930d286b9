"""Deletes the cache's old entries, and nothing else that its folder holds.

It goes by when an entry was last used, never by whose it is, so versions can share a folder.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from passerby_base.cache.folder import ENTRIES, MOST_BYTES

UNUSED_SECONDS = 30 * 24 * 3600
"""After which an entry goes. Our choice: longer than a holiday."""
FIRST_RELEASE_FILES = {
    r"compiled-[0-9a-f]{16}": r".+\.nb[ic](\.tmp\.\w+)?",
    r"models-[0-9a-f]{16}": r".+\.npz",
    r"speech": r"[0-9a-f]{32}\.wav",
    r"shared": r"[0-9a-f]{64}",
}
"""The names of the folders that release 0.1 made in the cache, and of its files in each."""


def prune(root: Path) -> None:
    """Delete what has long been unused, and what was used longest ago of a kind that is full."""
    oldest = time.time() - UNUSED_SECONDS
    for kind, room in MOST_BYTES.items():
        files = files_in(root / ENTRIES / kind)
        for file, facts in sorted(files, key=lambda found: -found[1].st_mtime):
            room -= facts.st_size
            if room < 0 or facts.st_mtime < oldest:
                _delete(file, root)
    with suppress(OSError):
        for file, facts in _first_release_files(root):
            # That release marks nothing as used, but the system notes when a file is read.
            if max(facts.st_atime, facts.st_mtime) < oldest:
                _delete(file, root)


def files_in(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Every file in and below a folder. Links are not followed."""
    for place, _, names in os.walk(folder):
        for name in names:
            file = Path(place, name)
            with suppress(OSError):  # another process is pruning too
                yield file, file.lstat()


def _first_release_files(root: Path) -> Iterator[tuple[Path, os.stat_result]]:
    for folder in root.iterdir():
        for folder_name, file_name in FIRST_RELEASE_FILES.items():
            if re.fullmatch(folder_name, folder.name) and not folder.is_symlink():
                for file, facts in files_in(folder):
                    if re.fullmatch(file_name, file.name):
                        yield file, facts


def _delete(file: Path, root: Path) -> None:
    """Delete a file, and the folders below the root that this leaves empty."""
    with suppress(OSError):
        file.unlink()
        for folder in file.relative_to(root).parents[:-1]:
            (root / folder).rmdir()
