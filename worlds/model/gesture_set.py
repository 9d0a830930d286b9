"""The gestures that a world knows: the shipped ones, and those of one gesture folder."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Annotated

import msgspec
from msgspec import Meta

from gestures import GestureError, Recognizer
from gestures.reader import Reader
from gestures.recognizer import THRESHOLD, teach
from gestures.templates import Template, read_template, shipped_templates
from npc.behaviour.rules.personality import PersonalityFile, Rule, check_rules, traits_of
from npc.behaviour.rules.vocabulary import Vocabulary
from passerby_base.spelling import fold, known_name
from worlds.errors import WorldError, located
from worlds.files.reading import read_text
from worlds.files.toml_tables import Table, as_table, parse_toml

RESPONSES = "responses.toml"
RECOGNIZER = "recognizer.toml"
UNSAVED, REMOVED = "unsaved", "removed"
"""Subfolders, whose gestures are not in use."""
MAX_FILES = 5000
MAX_CHARACTERS = 200_000_000


class RecognizerFile(Table, frozen=True):
    """The keys of a gesture folder's recognizer.toml."""

    version: int = 1
    threshold: Annotated[float, Meta(ge=0, le=1)] = THRESHOLD
    without: tuple[str, ...] = ()
    """Shipped gestures to leave out."""


@dataclass(frozen=True, kw_only=True)
class GestureSet:
    """The templates, the threshold and the responses that are in use."""

    files: Mapping[str, str]
    """The content of each file that could be used, by its name."""
    shipped: tuple[Template, ...]
    own: Mapping[str, Template]
    """The folder's templates, by file name. Those of one name are takes of one gesture."""
    left_out: tuple[str, ...]
    """The shipped gestures that recognizer.toml leaves out."""
    threshold: float
    responses: tuple[Rule, ...]
    names: tuple[str, ...]
    """What a personality may name. A rule for a damaged or removed gesture waits for its return."""
    faults: tuple[str, ...]
    """What is wrong with each file that was left out."""

    @property
    def templates(self) -> tuple[Template, ...]:
        return (*self.shipped, *self.own.values())

    def recognizer(self) -> Recognizer:
        whole = self.shipped == tuple(shipped_templates())
        recognizer = Recognizer.default() if whole else teach(Recognizer(), self.shipped)
        recognizer.threshold = self.threshold
        return teach(recognizer, self.own.values())

    def reader(self) -> Reader:
        return Reader(self.recognizer(), self.templates)


def read_gesture_set(folder: Path | None) -> GestureSet:
    """The shipped gestures and a folder's. A folder that is not there yet is an empty one."""
    if folder is None:
        return as_gesture_set({})
    files = {}
    faults = []
    size = 0
    paths = files_in(folder)
    for path in paths:
        name = path.name if path.suffix.lower() == ".json" else path.name.lower()
        try:
            if path.suffix.lower() == ".json" or name in (RESPONSES, RECOGNIZER):
                files[name] = read_text(path)
                size += len(files[name])
        except WorldError as cause:
            faults.append(f"{path.name}: {cause}")
        if size > MAX_CHARACTERS:
            raise WorldError(f"{folder}: its files are over {MAX_CHARACTERS // 10**6} MB together.")
    takes = (*paths, *files_in(folder / UNSAVED))
    named = [path for path in takes if path.suffix.lower() == ".json"] + files_in(folder / REMOVED)
    found = as_gesture_set(files, [stem_name(path) for path in named])
    faults += found.faults
    return replace(found, faults=tuple(f"{folder}{os.sep}{fault}" for fault in faults))


def files_in(folder: Path) -> list[Path]:
    """A folder's entries, without hidden ones such as drafts and what macOS leaves on a stick."""
    try:
        names = [name for name in os.listdir(folder) if not name.startswith(".")]  # noqa: PTH208
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WorldError(f"{folder}: cannot be read as a folder of gestures: {cause}.") from None
    if len(names) > MAX_FILES:
        raise WorldError(f"{folder}: over the limit of {MAX_FILES:,} files for a gesture folder.")
    return [folder / name for name in sorted(names)]


def stem_name(file: PurePath) -> str:
    """The gesture that a file is named after. A second file for it is "name.2.json"."""
    return file.name.partition(".")[0]


def as_gesture_set(files: Mapping[str, str], idle: Collection[str] = ()) -> GestureSet:
    """The gestures in some files' contents. A file that cannot be used is left out.

    `idle` names further gestures that a personality may mention, though they are not in use.
    """
    spellings = {fold(template.name): template.name for template in shipped_templates()}
    own = {}
    settings = RecognizerFile()
    faults: dict[str, str] = {}
    responses: tuple[Rule, ...] = ()
    for file, content in sorted(files.items()):
        try:
            if file == RECOGNIZER:
                with located(file):
                    settings = read_recognizer_file(content)
            elif file != RESPONSES:
                template = _read_template(content, file)
                name = spellings.setdefault(fold(template.name), template.name)
                own[file] = msgspec.structs.replace(template, name=name)
        except (GestureError, WorldError) as fault:
            faults[file] = str(fault)
    names = tuple(({fold(name): name for name in idle} | spellings).values())
    try:
        with located(RESPONSES):
            responses = read_responses(files.get(RESPONSES, ""), names)
    except WorldError as fault:
        faults[RESPONSES] = str(fault)
    unused = {*settings.without, *_redefined(own.values())}
    shipped = (gesture for gesture in shipped_templates() if gesture.name not in unused)
    return GestureSet(
        files={file: content for file, content in files.items() if file not in faults},
        shipped=tuple(shipped),
        own=own,
        left_out=settings.without,
        threshold=settings.threshold,
        responses=responses,
        names=names,
        faults=tuple(faults.values()),
    )


def _redefined(own: Collection[Template]) -> set[str]:
    """The shipped poses and head gestures whose names the user has given to strokes alone.

    Such a stroke is another gesture, as a tick for "nod" is, with answers of its own.
    """
    drawn = {template.name for template in own if template.kind == "stroke"}
    added_to = {template.name for template in own if template.kind != "stroke"}
    strokes = {template.name for template in shipped_templates() if template.kind == "stroke"}
    return drawn - added_to - strokes


def read_recognizer_file(content: str) -> RecognizerFile:
    written = as_table(parse_toml(content), RecognizerFile)
    shipped = [template.name for template in shipped_templates()]
    without = tuple(known_name(name, shipped, "shipped gesture") for name in written.without)
    return msgspec.structs.replace(written, without=without)


def read_responses(content: str, names: Collection[str] = ()) -> tuple[Rule, ...]:
    """The rules in responses.toml. One whose gesture has been deleted merely does nothing."""
    written = as_table(parse_toml(content), PersonalityFile)
    if written.extends is not None or traits_of(written) or written.speech:
        raise WorldError("it adds rules to every personality, and nothing else. Keep only those.")
    named = [" ".join(rule.on.split()[1:]) for rule in written.rule]
    vocabulary = Vocabulary([*names, *filter(None, named)], places=())
    rules = check_rules(written, RESPONSES, vocabulary, _no_script)
    if other := next((rule for rule in rules if rule.on.kind != "gesture"), None):
        cause = "only gestures are answered here. Use a personality."
        raise WorldError(f"rule {other.number}: {cause}")
    return rules


def _no_script(written: str) -> None:
    raise WorldError("a gesture folder holds no code. Move this rule to a personality.")


_read_template = lru_cache(MAX_FILES)(read_template)
"""Cached, since each change to a folder has all of it read again, in mid-run."""
