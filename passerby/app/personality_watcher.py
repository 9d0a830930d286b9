"""Notices that a world's personalities, scripts or speech have been saved, and checks them.

It polls: a world has few such files, and polling works alike on every system and network drive,
whichever way an editor saves.
"""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple, TypeAlias

from npc.behaviour.personality import Personality
from passerby.audio.decoding import decode
from passerby.trust import Trust, TrustRequest, Untrusted
from passerby_base.errors import PasserbyError
from worlds import World, WorldError
from worlds.errors import located
from worlds.loading.personalities import Personalities, on_disk, path_of, personalities_of
from worlds.loading.provenance import script_paths

POLL_SECONDS = 0.2
PATIENT_POLLS = 5
"""For a file that is gone or empty, which is how it looks while some editors save it."""
Stamp: TypeAlias = tuple[int, int, int] | None


class Edit(NamedTuple):
    """What came of reading the files again."""

    files: dict[str, bytes]
    """The files that have changed, and can be used."""
    personalities: tuple[Personality, ...]
    """All of the world's, as they are with those files."""
    withheld: tuple[str, ...]
    fault: str | None
    """What is wrong with the rest."""
    request: TrustRequest | None
    """The permission that those lack, if that is what is wrong."""


class PersonalityWatcher:
    def __init__(self, world: World, trust: Trust) -> None:
        self._trust = replace(trust, asks=False)
        self.edits: SimpleQueue[Edit] = SimpleQueue()
        self._world = world
        self._good = dict(world.personality_files)
        self._personalities = personalities_of(world)
        self._withheld: tuple[str, ...] = ()
        self._vocabulary = self._vocabulary_tried = world.vocabulary
        self._fault: str | None = None
        # Unknown at first, since a file may have been saved while the world was loading.
        self._stamps: dict[str, Stamp] = dict.fromkeys(self._good)
        self._polls_to_go = 0
        self._stop = Event()

    def start(self) -> None:
        Thread(target=self._watch, name="personalities", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def learn(self, gestures: Iterable[str]) -> None:
        known = dict.fromkeys([*gestures, *self._vocabulary.gestures])
        self._vocabulary = self._vocabulary._replace(gestures=tuple(known))

    def read_again(self) -> None:
        """Read the files though none has changed, as when one has since been trusted."""
        self._polls_to_go = 1

    def poll(self) -> None:
        """Look at the files once. They are read when they have stopped changing."""
        stamps = {file: self._stamp(file) for file in self._stamps}
        vocabulary = self._vocabulary
        if stamps != self._stamps or vocabulary != self._vocabulary_tried:
            changed = (stamp for file, stamp in stamps.items() if stamp != self._stamps[file])
            whole = all(stamp and stamp[0] for stamp in changed)
            self._stamps = stamps
            self._vocabulary_tried = vocabulary
            self._polls_to_go = 1 if whole else PATIENT_POLLS
        elif self._polls_to_go:
            self._polls_to_go -= 1
            if not self._polls_to_go:
                self._read()

    def _watch(self) -> None:
        while not self._stop.wait(POLL_SECONDS):
            try:
                self.poll()
            except Exception:  # or later saves would be ignored without a word
                logging.exception("A saved personality could not be read.")

    def _read(self) -> None:
        before = self._good
        stamps, self._stamps = self._stamps, {}
        if error := self._adopt(before):
            for file in before:  # a fault in one file need not hold up the others
                if self._differs(file):
                    self._adopt([file])
        self._stamps |= {file: stamps[file] for file in self._good if file not in self._stamps}
        files = {file: data for file, data in self._good.items() if before.get(file) != data}
        fault = str(error) if error else None
        request = error.request if isinstance(error, Untrusted) else None
        if request:
            names = ", ".join(request.names([*request.scripts, *request.outside_files]))
            fault = f"You have not trusted {names}. Save again to be asked."
        if files or fault or self._fault:
            personalities = tuple(self._personalities.values())
            self.edits.put(Edit(files, personalities, self._withheld, fault, request))
        self._fault = fault

    def _adopt(self, fresh: Collection[str]) -> PasserbyError | None:
        """Take these files from the disk, or say why not."""

        def fetch(file: str) -> bytes:
            return self._good[file] if file in self._good and file not in fresh else self._get(file)

        library = Personalities(fetch, self._vocabulary_tried, scripts=self._world.scripts)
        try:
            found = {file: library.read(file) for file in self._personalities}
            speech = (personality.speech.values() for personality in found.values())
            for file in set(chain.from_iterable(speech)):
                if library.files[file] != self._good.get(file):
                    with located(file):
                        decode(library.files[file])
            folder = self._world.folder
            scripts = script_paths(folder, library.files) if self._world.scripts else ()
            paths = [path_of(folder, file) for file in library.files]
            self._trust.require(folder, scripts=scripts, files=paths)
        except PasserbyError as fault:
            return fault
        self._good = library.files
        self._personalities = found
        self._withheld = tuple(dict.fromkeys(library.withheld))
        return None

    def _differs(self, file: str) -> bool:
        try:
            return self._get(file) != self._good.get(file)
        except WorldError:
            return False

    def _get(self, file: str) -> bytes:
        """The file's bytes. It is watched from now on, though it may not exist yet."""
        self._stamps.setdefault(file, self._stamp(file))
        return on_disk(self._world.folder)(file)

    def _stamp(self, file: str) -> Stamp:
        try:
            status = path_of(self._world.folder, file).stat()
        except (OSError, ValueError):
            return None
        return status.st_size, status.st_mtime_ns, status.st_ino
