"""Changes to a gesture folder. Each is written whole, and none destroys a take."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from gestures.names import file_stem
from gestures.templates import (
    MAX_BYTES,
    Take,
    Template,
    read_template,
    shipped_templates,
    write_template,
)
from npc.spelling import find_name, fold, no_such
from passerby.errors import PasserbyError
from passerby.files import data_folder, write_text, writing
from worlds.errors import located
from worlds.loader import gesture_folder_of
from worlds.reading import read_text
from worlds.repertoire import (
    RECOGNIZER,
    REMOVED,
    RESPONSES,
    UNSAVED,
    Repertoire,
    files_in,
    read_recognizer_file,
    read_repertoire,
    read_responses,
    stem_name,
)

RESPONSES_HEAD = """\
# How everyone answers these gestures, unless a personality file of yours says otherwise.
# These are a personality's ordinary rules. Edit them freely.

version = 1

"""


def own_folder() -> Path:
    return data_folder() / "gestures"


class GestureFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Repertoire:
        return read_repertoire(self.path)

    def add(self, new: Sequence[Template], *, restyle: bool = False) -> list[Path]:
        """Add takes to the gestures of those names. With `restyle`, their settings change too."""
        own = {fold(it.name): (file, it) for file, it in reversed([*self.read().own.items()])}
        merged: dict[str, Template] = {}
        for template in new:
            key = fold(template.name)
            old = merged.get(key) or (own[key][1] if key in own else None)
            merged[key] = _merged(old, template, restyle) if old else template
        texts = {key: write_template(template) for key, template in merged.items()}
        for key, text in texts.items():
            if len(text.encode()) > MAX_BYTES:
                raise PasserbyError(
                    f'"{merged[key].name}" would be over the limit of {MAX_BYTES // 10**6} MB for '
                    "a gesture. Use fewer takes."
                )
        files = [
            self.path / own[key][0] if key in own else _unused(self.path, merged[key].name)
            for key in texts
        ]
        for file, text in zip(files, texts.values(), strict=True):
            write_text(file, text)
        return files

    def set_response(self, name: str, steps: Sequence[str]) -> Path:
        """In place of the gesture's rule that has no conditions. The rest of the file stays."""
        with self._editing(RESPONSES, RESPONSES_HEAD) as document:
            rules = document.setdefault(find_name("rule", document) or "rule", tomlkit.aot())
            for rule in rules:
                keys = {fold(key): key for key in rule}
                if fold(rule[keys["on"]]) == fold(f"gesture {name}") and "when" not in keys:
                    del rule[keys.get("do") or keys["one of"]]
                    rule["do"] = list(steps)
                    break
            else:
                rules.append({"on": f"gesture {name}", "do": list(steps)})
        return self.path / RESPONSES

    def configure(self, key: str, value: Any) -> Path:
        with self._editing(RECOGNIZER, "version = 1\n") as document:
            document[find_name(key, document) or key] = value
        return self.path / RECOGNIZER

    def remove(self, name: str) -> str:
        """The user's own takes go first. A second removal leaves out a shipped gesture."""
        known = self.read()
        files = [self.path / file for file, it in known.own.items() if fold(it.name) == fold(name)]
        for file in files:
            _move(file, self.path / REMOVED, name)
        if files:
            return f"Moved your takes to {self.path / REMOVED}."
        if not (shipped := find_name(name, [it.name for it in known.shipped])):
            raise PasserbyError(no_such(name, {it.name for it in known.templates}, "gesture"))
        file = self.configure("without", sorted({*_left_out(known), shipped}))
        return f"The shipped {shipped} is now left out, by {file}."

    def restore(self, name: str) -> str:
        """Undo the latest removal of a gesture."""
        left_out, removed = _left_out(self.read()), files_in(self.path / REMOVED)
        if shipped := find_name(name, left_out):
            self.configure("without", [other for other in left_out if other != shipped])
            return f"The shipped {shipped} is back."
        files = [file for file in removed if fold(stem_name(file)) == fold(file_stem(name))]
        if not files:
            names = {*left_out, *map(stem_name, removed)}
            raise PasserbyError(no_such(name, names or {"none"}, "removed gesture"))
        latest = max(files, key=lambda file: (len(file.name), file.name))
        return f"Your takes are back, in {_move(latest, self.path, name)}."

    def unsaved(self) -> list[str]:
        return [stem_name(file).rstrip("_") for file in files_in(self.path / UNSAVED)]

    def draft(self, name: str) -> Template | None:
        """Takes from a recording that was closed or cut off before it was saved."""
        if not os.path.exists(file := self._draft_file(name)):  # noqa: PTH110
            return None
        with located(str(file)):
            text = read_text(file)
        return read_template(text, str(file)) if text else None

    def keep_draft(self, template: Template) -> None:
        file = self._draft_file(template.name)
        if template.takes:
            write_text(file, write_template(template))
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
        return self.path / UNSAVED / f"{file_stem(name.lower())}.json"

    @contextmanager
    def _editing(self, name: str, blank: str) -> Iterator[tomlkit.TOMLDocument]:
        """A file with a fault in it is never written over."""
        file = self.path / (find_name(name, [it.name for it in files_in(self.path)]) or name)

        check = read_responses if name == RESPONSES else read_recognizer_file
        with located(str(file)):
            check(text := read_text(file) if file.exists() else blank)
            yield (document := tomlkit.parse(text))
            check(text := tomlkit.dumps(document))
        write_text(file, text)


def folder_for(world: str | None) -> GestureFolder:
    return GestureFolder((gesture_folder_of(world) if world else None) or own_folder())


def _merged(old: Template, new: Template, restyle: bool) -> Template:
    """A take that comes again, perhaps the other way up, takes its own place."""
    takes = {_fingerprint(take): take for take in (*old.takes, *new.takes)}
    sources = dict.fromkeys(filter(None, (*old.source.split(", "), new.source)))
    return msgspec.structs.replace(
        new if restyle else old,
        name=old.name,
        source=", ".join(sources),
        takes=tuple(takes.values()),
    )


def _fingerprint(take: Take) -> tuple[object, ...]:
    strokes = take.right + take.left
    return take.hands, *((x, abs(y), z) for stroke in strokes for x, y, z in stroke.points)


def _left_out(known: Repertoire) -> list[str]:
    return sorted({it.name for it in shipped_templates()} - {it.name for it in known.shipped})


def _unused(folder: Path, name: str) -> Path:
    stem, taken = file_stem(name), {fold(file.name) for file in files_in(folder)}
    names = (f"{stem}.{number}.json" if number > 1 else f"{stem}.json" for number in count(1))
    return folder / next(it for it in names if fold(it) not in taken)


def _move(file: Path, folder: Path, name: str) -> Path:
    with writing(folder):
        folder.mkdir(exist_ok=True)
        return file.rename(_unused(folder, name))
