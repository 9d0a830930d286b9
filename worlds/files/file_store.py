"""Keeps a copy of each file that a world names, so that it can be loaded again without them."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from worlds.errors import WorldError
from worlds.files.editions import LATEST


@dataclass(frozen=True, kw_only=True)
class WorldFiles:
    """What a world was made from, apart from its gestures and personalities."""

    text: str
    changes: Mapping[str, Any]
    files: Mapping[str, bytes] = field(repr=False)
    """The content of each file that it names, by that name."""
    edition: int = LATEST
    """The edition of the rules that they are read by."""
    paths: tuple[Path, ...] = ()
    """Where every file that it brought was read, its gestures and personalities too."""


class FileStore:
    """The files that one world names, as they are read or as they were stored."""

    def __init__(self, stored: Mapping[str, bytes] | None) -> None:
        """Start empty, or with `stored` files, and then the disk is never read."""
        self.is_stored = stored is not None
        self.files = dict(stored or {})
        self.names: dict[Path, str] = {}
        """The name by which the world refers to each path."""

    def fetch(self, name: str, read: Callable[[], bytes]) -> bytes:
        """A file's content. `read` is called the first time, unless the files are stored."""
        name = posixpath.normpath(name.replace("\\", "/"))
        if name not in self.files:
            if self.is_stored:
                raise WorldError("it is not among the files that were stored with the world.")
            self.files[name] = read()
        return self.files[name]


FILE_STORE: ContextVar[FileStore | None] = ContextVar("file_store", default=None)
"""The store of the world being loaded. A dozen readers ask for it, so it is not handed down."""


def is_stored() -> bool:
    """Whether the world being loaded is a stored one, which reads nothing from the disk."""
    store = FILE_STORE.get()
    return bool(store and store.is_stored)


@contextmanager
def using_file_store(stored: Mapping[str, bytes] | None = None) -> Iterator[FileStore]:
    """Read a world's files through a new store within the block."""
    token = FILE_STORE.set(store := FileStore(stored))
    try:
        yield store
    finally:
        FILE_STORE.reset(token)
