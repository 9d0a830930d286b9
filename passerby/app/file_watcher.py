"""Notices that files have been saved.

It polls: a world has few files, and polling works alike on every system and network drive,
whichever way an editor saves.
"""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TypeAlias

PATIENT_POLLS = 5
"""For a file that is gone or empty, which is how it looks while some editors save it."""
Stamp: TypeAlias = tuple[int, int, int] | None


class FileWatcher:
    """Watches some paths, whether or not they exist. Its first polls report a save in any case."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps: dict[Path, Stamp] = dict.fromkeys(paths)
        self._polls_to_go = 1

    def add(self, path: Path) -> None:
        """Watch a path too. Call it before reading the file, so that no save falls between."""
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    def keep(self, paths: Collection[Path]) -> None:
        """Stop watching all but these."""
        self._stamps = {path: stamp for path, stamp in self._stamps.items() if path in paths}

    def report_anyway(self) -> None:
        """Report a save at the next quiet poll, though there has been none."""
        self._polls_to_go = max(self._polls_to_go, 1)

    def changed(self) -> dict[Path, Stamp]:
        """The files that have changed since the last poll."""
        stamps = {path: _stamp(path) for path in self._stamps}
        return {path: stamp for path, stamp in stamps.items() if stamp != self._stamps[path]}

    def poll(self) -> bool:
        """Look once. Returns whether files have been saved, and have now stopped changing."""
        if changed := self.changed():
            self._stamps |= changed
            whole = all(stamp and stamp[0] for stamp in changed.values())
            self._polls_to_go = 1 if whole else PATIENT_POLLS
            return False
        is_due = self._polls_to_go == 1
        self._polls_to_go = max(self._polls_to_go - 1, 0)
        return is_due


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino
