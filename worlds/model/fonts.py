"""The fonts that a world brings."""

from collections.abc import Sequence
from pathlib import Path

from worlds.errors import located
from worlds.files.reading import MAX_BYTES, read_bytes, resolve_path


def read_fonts(names: Sequence[str], folder: Path) -> tuple[bytes, ...]:
    with located("text, fonts"):
        return tuple(read_bytes(resolve_path(folder, name), MAX_BYTES) for name in names)
