"""A file of JSON Lines that only ever grows, and that one process at a time may add to."""

import codecs
import os
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from passerby.files import writing
from passerby_base.errors import PasserbyError

Entry = TypeVar("Entry")
TORN = b" (cut short)"
"""Ends a line that a kill or a power cut left unfinished, so that it is not taken for damage."""


def read_entries(file: Path, kind: Any) -> list[Any]:
    """A log's entries, decoded as `kind`. A missing file has none, and torn lines are skipped."""
    try:
        *lines, last = file.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise PasserbyError(f"{file}: cannot be read: {error.strerror}.") from None
    entries = []
    for number, line in enumerate([*lines, last] if _is_whole(last) else lines, 1):
        try:
            if line.strip() and not line.rstrip().endswith(TORN):
                entries.append(msgspec.json.decode(line, type=kind))
        except (ValueError, RecursionError) as cause:
            raise PasserbyError(
                f"{file}: line {number} is damaged, or from a newer Passerby: {cause}. "
                "Restore the file from a copy, or mend that line."
            ) from None
    return entries


def _is_whole(line: bytes) -> bool:
    try:
        return isinstance(msgspec.json.decode(line), dict)
    except (ValueError, RecursionError):
        return False


class AppendLog(Generic[Entry]):
    """An open, locked log. The system frees the lock when its process ends, however it ends."""

    def __init__(self, file: Path, kind: Any, holder: str) -> None:
        """Locks and reads it. `holder` names the work, for a second process that tries the same."""
        self.file = file
        self._lock = FileLock(file.with_suffix(".lock"))
        with writing(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise PasserbyError(
                    f"{file.parent}: another process is running {holder}. Close that one first."
                ) from None
        try:
            self.entries: list[Entry] = read_entries(file, kind)
            with writing(file):
                last = file.read_bytes().rpartition(b"\n")[2] if file.exists() else b""
            if last:
                self._append(b"\n" if _is_whole(last) else TORN + b"\n")
        except PasserbyError:
            self._lock.release()
            raise

    def add(self, entry: Entry) -> None:
        """Appends an entry. It is on the disk when this returns."""
        self._append(msgspec.json.encode(entry) + b"\n")
        self.entries.append(entry)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _append(self, content: bytes) -> None:
        with writing(self.file), self.file.open("ab") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
