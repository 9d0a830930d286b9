"""A running world's files, compared with what is now on the disk.

Its personalities can change under a running simulation. All else makes up the scene, which has to
be loaded and started afresh.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from passerby.audio.decoding import decode
from passerby.runner.world_choice import WorldChoice
from passerby.trust import Trust
from passerby_base.errors import PasserbyError
from worlds import World, WorldError
from worlds.assets.limits import MAX_BYTES
from worlds.errors import located
from worlds.files.reading import read_bytes, read_text
from worlds.files.toml_tables import as_table, read_table
from worlds.files.world_file import WorldFile
from worlds.loading.loader import find_world, source_data
from worlds.loading.personalities import Personalities, on_disk, path_of, personalities_of
from worlds.loading.provenance import script_paths
from worlds.model.gesture_set import RECOGNIZER, RESPONSES


class SceneFiles:
    """The world's own file, and those that it names: ground, models, clips, sounds and fonts."""

    def __init__(self, choice: WorldChoice, world: World, trust: Trust) -> None:
        self._choice = choice
        self._world = world
        self._trust = trust
        self._file = find_world(choice.world).absolute()
        others = {self._file, *(path_of(world.folder, name) for name in world.personality_files)}
        brought = (path for path in world.source.paths if not _is_gesture_file(path, world))
        self._named = [path for path in brought if path not in others]
        self._contents: dict[Path, bytes | None] = {}

    @property
    def paths(self) -> list[Path]:
        return [self._file, *self._named]

    def edited(self) -> list[Path]:
        """The files that no longer hold what the world was made from."""
        named = [path for path in self._named if self._differs(path)]
        with suppress(WorldError):
            if read_text(self._file) == self._world.source.text:
                return named
        return [self._file, *named]

    def load(self) -> tuple[WorldChoice, World] | None:
        """The world as it is now saved, or None if that is the running one after all."""
        old = self._world.source
        choice = self._choice
        if choice.count is not None and self._has_new_count():
            choice = replace(choice, count=None)
        world = choice.load(self._trust, scripts=self._world.scripts, changes=old.changes)
        is_same = world.source.text == old.text and world.source.files == old.files
        return None if is_same else (choice, world)

    def _has_new_count(self) -> bool:
        before = as_table(source_data(self._world.source), WorldFile).crowd.count
        try:
            return read_table(self._file, WorldFile).crowd.count != before
        except WorldError:  # loading explains it better
            return False

    def _differs(self, path: Path) -> bool:
        try:
            content = read_bytes(path, MAX_BYTES)
        except WorldError:
            content = None
        if path not in self._contents:
            # A world keeps its files by name and not by path, so each is first known by content.
            for loaded in (None, *self._world.source.files.values()):
                if loaded == content:
                    self._contents[path] = loaded
        return path not in self._contents or content != self._contents[path]


class PersonalityFiles:
    """The last good version of a world's personalities, with their scripts and speech."""

    def __init__(self, world: World, trust: Trust) -> None:
        self._world = world
        self._trust = trust
        self._vocabulary = world.vocabulary
        self.good = dict(world.personality_files)
        self.personalities = personalities_of(world)
        self.withheld: tuple[str, ...] = ()

    @property
    def paths(self) -> list[Path]:
        return [path_of(self._world.folder, file) for file in self.good]

    def learn(self, gestures: Iterable[str]) -> None:
        known = dict.fromkeys([*gestures, *self._vocabulary.gestures])
        self._vocabulary = self._vocabulary._replace(gestures=tuple(known))

    def read(self) -> PasserbyError | None:
        """Take from the disk what can be used. Returns what is wrong with the rest."""
        before = self.good
        if error := self._adopt(before):
            for file in before:  # a fault in one file need not hold up the others
                if self._differs(file):
                    self._adopt([file])
        return error

    def _adopt(self, fresh: Collection[str]) -> PasserbyError | None:
        """Take these files from the disk, or say why not."""
        folder = self._world.folder

        def fetch(file: str) -> bytes:
            is_kept = file in self.good and file not in fresh
            return self.good[file] if is_kept else on_disk(folder)(file)

        own_tables = self._world.own_tables
        library = Personalities(fetch, self._vocabulary, own_tables, scripts=self._world.scripts)
        try:
            found = {file: library.read(file) for file in self.personalities}
            speech = (personality.speech.values() for personality in found.values())
            for file in set(chain.from_iterable(speech)):
                if library.files[file] != self.good.get(file):
                    with located(file):
                        decode(library.files[file])
            scripts = script_paths(folder, library.files) if self._world.scripts else ()
            paths = [path_of(folder, file) for file in library.files]
            self._trust.require(folder, scripts=scripts, files=paths)
        except PasserbyError as fault:
            return fault
        self.good = library.files
        self.personalities = found
        self.withheld = tuple(dict.fromkeys(library.withheld))
        return None

    def _differs(self, file: str) -> bool:
        try:
            return on_disk(self._world.folder)(file) != self.good.get(file)
        except WorldError:
            return False


def _is_gesture_file(path: Path, world: World) -> bool:
    """Whether it is one that teaching a gesture writes, which must not restart the scene."""
    is_in_folder = world.gesture_folder and path.parent == world.gesture_folder.absolute()
    is_of_kind = path.suffix.lower() == ".json" or path.name.lower() in (RESPONSES, RECOGNIZER)
    return bool(is_in_folder) and is_of_kind
