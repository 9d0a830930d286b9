"""Changes to a gesture folder. Each is written whole, and none destroys a take."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from gestures import GestureError, templates
from gestures.names import file_stem
from gestures.templates import Stroke, Take, Template
from npc.behaviour.rules.personality import PersonalityFile
from passerby.files import own_gesture_folder, write_text, writing
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, no_such
from worlds.errors import located
from worlds.files.reading import read_text
from worlds.files.versions import upgraded
from worlds.loading.loader import gesture_folder_of
from worlds.model import gesture_set
from worlds.model.gesture_set import GestureSet, files_in, stem_name

RESPONSES_HEAD = """\
# How everyone answers these gestures, unless a personality file of yours says otherwise.
# These are a personality's ordinary rules. Edit them freely.

version = 1
"""
SWITCHES = ("mirror", "directed", "hands_free", "cautious")
WHOLE_HAND = ("palm", "fingers", "place")
_FORMATS: dict[str, tuple[Any, Callable[[str], object]]] = {
    gesture_set.RESPONSES: (PersonalityFile, gesture_set.read_responses),
    gesture_set.RECOGNIZER: (gesture_set.RecognizerFile, gesture_set.read_recognizer_file),
}
"""Each TOML file's struct, and the reader that checks it."""


class GestureFolder:
    """A folder of templates, with its responses, settings, drafts and removed takes."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> GestureSet:
        return gesture_set.read_gesture_set(self.path)

    def add(self, new: Sequence[Template], *, flipped: bool = False) -> list[Path]:
        """Add takes to the files of those names and settings. One that is there is not added twice.

        With `flipped`, a take replaces itself upside down: it is being imported the other way up.
        """
        own = self.read().own
        files = {_merge_key(template): file for file, template in reversed([*own.items()])}
        batches = defaultdict(list)
        for template in new:
            batches[_merge_key(template)].append(template)
        texts = []
        for key, batch in batches.items():
            merged = _merged(own[files[key]] if key in files else None, batch, flipped)
            if len((text := templates.write_template(merged)).encode()) > templates.MAX_BYTES:
                limit = f"the limit of {templates.MAX_BYTES // 10**6} MB for a gesture"
                raise PasserbyError(f'"{merged.name}" would be over {limit}. Use fewer takes.')
            texts.append((files.get(key), file_stem(merged.name), text))
        paths = []
        for file, stem, text in texts:
            paths.append(self.path / file if file else _unused_path(self.path, stem, ".json"))
            write_text(paths[-1], text)
        return paths

    def restyle(self, like: Template) -> None:
        """Give all of the user's takes of a gesture these settings."""
        for file, old in self.read().own.items():
            if fold(old.name) == fold(like.name) and (new := restyled(old, like)) != old:
                write_text(self.path / file, templates.write_template(new))

    def set_response(self, name: str, steps: Sequence[str]) -> Path:
        """Sets the steps of the gesture's rule that has no conditions. The rest stays."""
        with self._editing(gesture_set.RESPONSES, RESPONSES_HEAD) as document:
            rules = document.setdefault(find_name("rule", document) or "rule", tomlkit.aot())
            for rule in rules:
                keys = {fold(key): key for key in rule}
                if fold(rule[keys["on"]]) == fold(f"gesture {name}") and "when" not in keys:
                    if "one of" in keys:
                        del rule[keys["one of"]]
                    rule[keys.get("do", "do")] = list(steps)
                    break
            else:
                rules.append({"on": f"gesture {name}", "do": list(steps)})
        return self.path / gesture_set.RESPONSES

    def configure(self, key: str, value: Any) -> Path:
        """Sets one of the recognizer's settings. Returns their file."""
        with self._editing(gesture_set.RECOGNIZER, "version = 1\n") as document:
            document[find_name(key, document) or key] = value
        return self.path / gesture_set.RECOGNIZER

    def remove(self, name: str) -> str:
        """Moves the user's takes aside, or with none leaves out a shipped gesture. Says which."""
        known = self.read()
        files = []
        for file in (*files_in(self.path), *files_in(self.path / gesture_set.UNSAVED)):
            template = known.own.get(file.name) if file.parent == self.path else None
            holds = template.name if template else stem_name(file)
            if file.suffix.lower() == ".json" and fold(holds) == fold(name):
                files.append(file)
        if files:
            aside = _unused_path(self.path / gesture_set.REMOVED, file_stem(name), "")
            _move(files, self.path, aside)
            return f"Moved your takes to {aside}."
        if not (shipped := find_name(name, [template.name for template in known.shipped])):
            names = {template.name for template in known.templates}
            raise PasserbyError(no_such(name, names, "gesture"))
        file = self.configure("without", sorted({*known.left_out, shipped}))
        return f"The shipped {shipped} is now left out, by {file}."

    def restore(self, name: str) -> str:
        """Undo the latest removal of a gesture."""
        left_out = self.read().left_out
        removed = files_in(self.path / gesture_set.REMOVED)
        if shipped := find_name(name, left_out):
            self.configure("without", [other for other in left_out if other != shipped])
            return f"The shipped {shipped} is back."
        folders = [old for old in removed if old.is_dir() and fold(stem_name(old)) == fold(name)]
        if not folders:
            names = {*left_out, *map(stem_name, removed)}
            raise PasserbyError(no_such(name, names or {"none"}, "removed gesture"))
        latest = max(folders, key=lambda folder: (len(folder.name), folder.name))
        _move([path for path in latest.rglob("*") if path.is_file()], latest, self.path)
        for emptied in (latest / gesture_set.UNSAVED, latest):
            with suppress(OSError):
                emptied.rmdir()
        return f"Your takes are back in {self.path}."

    def unsaved(self) -> list[str]:
        return [stem_name(file).rstrip("_") for file in files_in(self.path / gesture_set.UNSAVED)]

    def draft(self, name: str) -> Template | None:
        """Takes from a recording that was closed or cut off before it was saved."""
        if not os.path.exists(file := self._draft_file(name)):  # noqa: PTH110
            return None
        with located(str(file)):
            text = read_text(file)
        try:
            return templates.read_template(text, str(file)) if text else None
        except GestureError as fault:
            raise GestureError(f"{fault} To start anew: passerby gestures remove {name}") from None

    def save_draft(self, template: Template) -> None:
        file = self._draft_file(template.name)
        if template.takes:
            write_text(file, templates.write_template(template))
        else:
            with writing(file):
                file.unlink(missing_ok=True)

    @contextmanager
    def expecting(self, name: str) -> Iterator[None]:
        """Lets a world load whose personalities already name a gesture yet to be recorded."""
        if self.draft(name):
            yield
            return
        write_text(file := self._draft_file(name), "")
        try:
            yield
        finally:
            with suppress(OSError):
                file.unlink()

    def _draft_file(self, name: str) -> Path:
        return self.path / gesture_set.UNSAVED / f"{file_stem(name.lower())}.json"

    @contextmanager
    def _editing(self, name: str, blank: str) -> Iterator[tomlkit.TOMLDocument]:
        """Yields a TOML file to change, and saves it. One with a fault is never written over."""
        file = self.path / (find_name(name, [path.name for path in files_in(self.path)]) or name)
        kind, check = _FORMATS[name]
        with located(str(file)):
            check(text := read_text(file) if file.exists() else blank)
            yield (document := upgraded(tomlkit.parse(text.rstrip("\n") + "\n\n"), kind))
            check(text := tomlkit.dumps(document))
        write_text(file, text.rstrip("\n") + "\n")


def folder_for(world: str | None) -> GestureFolder:
    """The user's own gesture folder, or the one that a world names."""
    folder = gesture_folder_of(world) if world else own_gesture_folder()
    if folder is None:
        raise PasserbyError(f"{world} names no gesture folder. Leave out --world, for your own.")
    return GestureFolder(folder)


def restyled(template: Template, like: Template) -> Template:
    """The template with another's switches, as far as its takes have what those would count."""
    if template.kind != like.kind:
        return template
    strokes = [stroke for take in template.takes for stroke in take.right + take.left]
    is_whole = all(stroke.rotations and stroke.curls for stroke in strokes)
    keys = SWITCHES + WHOLE_HAND if is_whole else SWITCHES
    changed = msgspec.structs.replace(template, **{key: getattr(like, key) for key in keys})
    try:
        for take in changed.takes:
            templates.check_take(take, changed)
    except GestureError:  # such as a turn of the wrist, which is nothing unless the palm counts
        return msgspec.structs.replace(template, **{key: getattr(like, key) for key in SWITCHES})
    return changed


def _merge_key(template: Template) -> tuple[object, ...]:
    switches = (getattr(template, key) for key in SWITCHES + WHOLE_HAND)
    return fold(template.name), template.kind, *switches


def _merged(old: Template | None, new: list[Template], flipped: bool) -> Template:
    takes = dict.fromkeys(take for template in new for take in template.takes)
    outdated = set(map(_upside_down, takes)) - takes.keys() if flipped else set()
    kept = [take for take in (old.takes if old else ()) if take not in outdated]
    sources = [template.source for template in (old, *new) if template]
    source = ", ".join(dict.fromkeys(part for text in sources for part in text.split(", ") if part))
    there = set(kept)
    added = [take for take in takes if take not in there]
    return msgspec.structs.replace(old or new[0], source=source, takes=(*kept, *added))


def _upside_down(take: Take) -> Take:
    def flipped(stroke: Stroke) -> Stroke:
        return Stroke(tuple((x, -y, z) for x, y, z in stroke.points), stroke.times)

    return Take(tuple(map(flipped, take.right)))


def _unused_path(folder: Path, stem: str, suffix: str) -> Path:
    taken = {fold(file.name) for file in files_in(folder)}
    names = (f"{stem}.{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return folder / next(name for name in names if fold(name) not in taken)


def _move(files: Sequence[Path], source: Path, target: Path) -> None:
    for file in files:
        folder = target / file.parent.relative_to(source)
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            file.rename(_unused_path(folder, file.stem, file.suffix))
