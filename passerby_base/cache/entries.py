"""Reading and writing the cache's entries. Each is one file, which begins with its checksum."""

import atexit
import os
import secrets
import shutil
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from passerby_base.cache.folder import ENTRIES, Kind, cache_folder
from passerby_base.cache.pruning import prune

CHECKSUM_BYTES = 4
MEND = "Starts will be slow until you make room there, or set PASSERBY_CACHE to another folder."

_grown: set[Path] = set()
"""Cache folders that this process has added to."""
_troubled: set[Path] = set()
"""Cache folders about which the user has had their one line."""


class Cache:
    """The entries of one kind, by name. No method raises, whatever the state of the disk."""

    def __init__(self, kind: Kind, root: Path | None = None) -> None:
        self._root = root or cache_folder()
        self.folder = self._root / ENTRIES / kind

    def __contains__(self, name: str) -> bool:
        return os.path.isfile(self.folder / name)  # noqa: PTH113 - pathlib's can raise

    def read(self, name: str) -> bytes | None:
        """What was written under that name, or None if that is missing or damaged."""
        file = self.folder / name
        try:
            content = checked(file.read_bytes())
        except OSError:  # writing it afresh will either mend this or report it
            return None
        if content is None:
            self._notify("is damaged, so parts of it are being made again.")
            _remove(file)
        else:
            with suppress(OSError):
                os.utime(file)  # pruning goes by this
        return content

    def write(self, name: str, content: bytes) -> None:
        """Store an entry, whole or not at all."""
        file = self.folder / name
        draft = file.with_name(f".{secrets.token_hex(6)}")
        _grown.add(self._root)
        try:
            self._make_room_for(file)
            draft.write_bytes(_checksum(content) + content)
            # Windows refuses while another process reads the entry, which is then there already.
            with suppress(PermissionError):
                draft.replace(file)
        except OSError as error:
            self._notify(f"cannot be written ({error.strerror}). {MEND}")
        finally:
            _remove(draft)

    def _make_room_for(self, file: Path) -> None:
        """Make the entry's folder, and clear away any debris that has its name or a folder's."""
        for folder in file.parents:
            if folder.is_relative_to(self._root / ENTRIES) and folder.is_file():
                _remove(folder)
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir():
            shutil.rmtree(file)

    def _notify(self, trouble: str) -> None:
        if self._root not in _troubled:
            _troubled.add(self._root)
            print(f"The cache in {self._root} {trouble}", file=sys.stderr, flush=True)


def checked(stored: bytes) -> bytes | None:
    """The content of an entry's file, or None if it does not match its checksum."""
    content = stored[CHECKSUM_BYTES:]
    return content if stored[:CHECKSUM_BYTES] == _checksum(content) else None


def _checksum(content: bytes) -> bytes:
    # It starts from 1, or a file of four zeros would pass.
    return zlib.crc32(content, 1).to_bytes(CHECKSUM_BYTES)


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


@atexit.register
def _prune_what_has_grown() -> None:
    """Prune at exit, by when all that this process needs has been marked as used."""
    for root in _grown:
        prune(root)
