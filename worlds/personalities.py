"""Finding and reading personality files."""

from collections.abc import Collection
from pathlib import Path

import npc
from npc.personality import Personality, PersonalityFile, check_personality
from npc.spelling import find_name, no_such
from worlds.errors import WorldError, located
from worlds.reading import read_text
from worlds.tables import as_table, parse_toml

SHIPPED = Path(npc.__file__).with_name("personalities")
MAX_EXTENDS = 32


class Personalities:
    """Reads each file once, however many people have it."""

    def __init__(self, gestures: Collection[str], clips: Collection[str] = ()) -> None:
        """`clips` are those that a world adds to the shipped ones."""
        self._gestures, self._clips = gestures, clips
        self._known: dict[Path, Personality] = {}
        self._reading: list[Path] = []

    def find(self, name: str, folder: Path) -> Personality:
        """A shipped personality by its name, or a .toml file relative to a folder."""
        if name.strip().lower().endswith(".toml"):
            return self.read(beside(folder, name))
        shipped = [file.stem for file in SHIPPED.glob("*.toml")]
        if found := find_name(name, shipped):
            return self.read(SHIPPED / f"{found}.toml")
        raise WorldError(f"{no_such(name, shipped, 'personality')} A file's name ends in .toml.")

    def read(self, path: Path) -> Personality:
        if path not in self._known:
            with located(path.name):
                self._known[path] = self._parse(path)
        return self._known[path]

    def _parse(self, path: Path) -> Personality:
        written = as_table(parse_toml(read_text(path)), PersonalityFile)
        if any(path.samefile(other) for other in self._reading):
            raise WorldError('it extends itself, in a circle. Remove one "extends".')
        if len(self._reading) > MAX_EXTENDS:
            raise WorldError(f'"extends" goes more than {MAX_EXTENDS} files deep.')
        parent = None
        if written.extends is not None:
            self._reading.append(path)
            try:
                with located("extends"):
                    parent = self.find(written.extends, path.parent)
            finally:
                self._reading.pop()
        shipped = path.parent == SHIPPED
        return check_personality(written, path.name, parent, self._gestures, shipped, self._clips)


def beside(folder: Path, name: str) -> Path:
    """A path as written in a file, on whichever system it was written."""
    return folder / name.strip().replace("\\", "/")
