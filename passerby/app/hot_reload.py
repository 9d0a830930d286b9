"""Brings saved files into a running world, and tells the user how that went."""

import posixpath
import sys
from collections.abc import Iterable, Sequence

from npc.events import ScriptFailed
from passerby.app.snapshot_source import LocalWorld
from passerby.app.world_watcher import Edit, Restart, WorldWatcher
from passerby.runner.script_notice import announce_scripts, own_scripts
from passerby.trust import TrustRequest
from passerby.ui.notices import Notice
from worlds import Event, SetPersonalities, World
from worlds.loading.personalities import personalities_of

RELOADED_SECONDS = 3.0
NOT_RELOADED = "Not reloaded: the last good version is in use"


class HotReload:
    """Submits what a watcher has read, and shows the reload or its fault as a notice."""

    def __init__(self, world: World, source: LocalWorld, watcher: WorldWatcher) -> None:
        self.watcher = watcher
        self.restart: Restart | None = None
        """The world as it was last saved, for the session to enter."""
        self._source = source
        self._runs_scripts = world.scripts
        self._scripts = set(own_scripts(personalities_of(world).values()))
        self._broken: Notice | None = None
        self._stopped: dict[tuple[str, int | None], Notice] = {}
        """By file and line, so that a crowd which shares one fault reports it once."""
        self._reloaded: Notice | None = None
        self._reloaded_at = 0.0

    def update(self, events: Sequence[Event]) -> TrustRequest | None:
        """Apply saved edits, given a frame's events. Returns what an edit needs trust for."""
        request = None
        for event in events:
            if isinstance(event, ScriptFailed) and (event.file, event.line) not in self._stopped:
                title = f"{self._source.latest.label(event.npc or '')}'s script was stopped"
                self._stopped[event.file, event.line] = _fault(title, event.fault)
        while not self.watcher.results.empty():
            if isinstance(result := self.watcher.results.get(), Restart):
                self.restart = result
                request = None
            else:
                self._apply(result)
                request = result.request
        if self._source.latest.time > self._reloaded_at + RELOADED_SECONDS:
            self._reloaded = None
        stopped = next(reversed(self._stopped.values()), None)
        self._source.notice = self._broken or stopped or self._reloaded
        return request

    def announce(self, files: Iterable[str]) -> None:
        """Say that those files have been reloaded."""
        names = ", ".join(map(posixpath.basename, files)) or "with nothing changed"
        self._reloaded = Notice(f"Reloaded {names}")
        self._reloaded_at = self._source.latest.time
        print(self._reloaded.title, flush=True)

    def refuse(self, cause: str) -> None:
        """Say why what was saved is not in use, until it is saved again."""
        self.restart = None
        self._broken = _fault(NOT_RELOADED, cause)

    def _apply(self, edit: Edit) -> None:
        if edit.files:
            self._source.submit(SetPersonalities(edit.files))
            self._stopped.clear()
            self._mention_scripts(edit)
        if edit.files or not edit.fault:
            self.announce(edit.files)
        self._broken = None
        if edit.fault:
            self.refuse(edit.fault)

    def _mention_scripts(self, edit: Edit) -> None:
        new = [file for file in own_scripts(edit.personalities) if file not in self._scripts]
        self._scripts.update(new)
        if self._runs_scripts:
            announce_scripts(new)
        if withheld := ", ".join(edit.withheld):
            print(f"Scripts are off, so these are still left out: {withheld}", file=sys.stderr)


def _fault(title: str, cause: str) -> Notice:
    print(f"{title}. {cause}", file=sys.stderr, flush=True)
    return Notice(title, cause)
