"""Reads a running world's files again whenever they are saved, on a thread of its own."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple, TypeAlias

from npc.behaviour.rules.personality import Personality
from passerby.app.file_watcher import FileWatcher
from passerby.app.prepared_world import PreparedWorld
from passerby.app.saved_files import PersonalityFiles, SceneFiles
from passerby.runner.world_choice import WorldChoice
from passerby.trust import Trust, TrustRequest, Untrusted
from passerby_base.errors import PasserbyError
from worlds import World
from worlds.files.reading import observing_attempts

POLL_SECONDS = 0.2
SWITCH_SECONDS = 0.0001
"""The longest that a frame waits for the interpreter while a scene loads. It gives that up at
hundreds of calls into OpenGL and numpy, and by default may wait 5 ms to get it back each time."""
SLOW_FRAME = 0.1
"""Seconds. A display that takes longer than this has no idle time to load in."""
Prepare: TypeAlias = Callable[[World], PreparedWorld]


class Edit(NamedTuple):
    """What a save changes in the running world."""

    files: dict[str, bytes]
    """The personalities' files that have changed, and can be used."""
    personalities: tuple[Personality, ...]
    """All of the world's, as they are with those files."""
    withheld: tuple[str, ...]
    fault: str | None
    """What is wrong with the rest of what was saved."""
    request: TrustRequest | None
    """The permission that it lacks, if that is what is wrong."""


class Restart(NamedTuple):
    """The world that is to take the running one's place, since its scene was saved."""

    choice: WorldChoice
    prepared: PreparedWorld
    files: list[str]
    """The names of the files that were saved."""


class WorldWatcher:
    """Turns each save into an `Edit` or a `Restart`, which waits in `results`."""

    def __init__(self, choice: WorldChoice, world: World, trust: Trust, prepare: Prepare) -> None:
        trust = replace(trust, asks=False)
        self.results: SimpleQueue[Edit | Restart] = SimpleQueue()
        self._scene = SceneFiles(choice, world, trust)
        self._personalities = PersonalityFiles(world, trust)
        self._prepare = prepare
        # Its first report catches whatever was saved while the world was loading.
        self._files = FileWatcher([*self._scene.paths, *self._personalities.paths])
        self._had_fault = False
        self._stop = Event()
        self._is_idle = Event()
        self._is_idle.set()

    def start(self) -> None:
        Thread(target=self._watch, name="world watcher", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def learn(self, gestures: Iterable[str]) -> None:
        """Let rules name gestures that have just been taught."""
        self._personalities.learn(gestures)
        self.read_again()

    def read_again(self) -> None:
        """Read the files though none has changed, as when one has since been trusted."""
        self._files.report_anyway()

    def give_way(self, frame_seconds: float) -> None:
        """After a slow frame, wait a little for a scene that is loading.

        A display that draws in software never idles, and would starve the other thread.
        """
        if frame_seconds > SLOW_FRAME:
            self._is_idle.wait(frame_seconds / 2)

    def poll(self) -> None:
        """Look at the files once. They are read when they have stopped changing."""
        if not self._files.poll():
            return
        tried = set[Path]()

        def watch(path: Path) -> None:
            tried.add(path)
            self._files.add(path)

        with observing_attempts(watch):
            self._read()
        self._files.keep({*tried, *self._scene.paths, *self._personalities.paths})

    def _watch(self) -> None:
        while not self._stop.wait(POLL_SECONDS):
            try:
                self.poll()
            except Exception:  # or later saves would be ignored without a word
                logging.exception("What was saved could not be read.")

    def _read(self) -> None:
        """Try the scene first, since it brings its personalities, and they may name its parts."""
        try:
            restart = self._load_scene()
        except PasserbyError as error:
            self._read_personalities(error)
            return
        if restart is None:
            self._read_personalities(None)
        elif not self._files.changed():  # if it was saved again meanwhile, one restart will do
            self.results.put(restart)
            self._had_fault = True  # this watcher lives on only if the restart is refused

    def _load_scene(self) -> Restart | None:
        if not (edited := self._scene.edited()):
            return None
        with self._loading():
            if not (loaded := self._scene.load()):
                return None
            choice, world = loaded
            return Restart(choice, self._prepare(world), [path.name for path in edited])

    def _read_personalities(self, scene_error: PasserbyError | None) -> None:
        library = self._personalities
        before = library.good
        own_error = library.read()
        error = scene_error or own_error
        files = {file: data for file, data in library.good.items() if before.get(file) != data}
        fault = str(error) if error else None
        request = error.request if isinstance(error, Untrusted) else None
        if request:
            names = ", ".join(request.names([*request.scripts, *request.outside_files]))
            fault = f"You have not trusted {names}. Save again to be asked."
        if files or fault or self._had_fault:
            personalities = tuple(library.personalities.values())
            self.results.put(Edit(files, personalities, library.withheld, fault, request))
        self._had_fault = bool(fault)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Share the interpreter with the frame loop, within the block."""
        usual = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        self._is_idle.clear()
        try:
            yield
        finally:
            self._is_idle.set()
            if usual > 2 * SWITCH_SECONDS:  # or the last world's watcher has yet to set it back
                sys.setswitchinterval(usual)
