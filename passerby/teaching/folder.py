"""Changes to a gesture folder. Each is written whole, and none destroys a take."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from gestures import GestureError
from gestures.names import file_stem
from gestures.templates import (
    MAX_BYTES,
    Stroke,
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

    def add(self, new: Sequence[Template], *, flipped: bool = False) -> list[Path]:
        """Add takes to the files of those names and settings. One that is there is not added twice.

        With `flipped`, a take replaces itself upside down: it is being imported the other way up.
        """
        own = {_kind(it): (file, it) for file, it in reversed([*self.read().own.items()])}
        batches = defaultdict(list)
        for template in new:
            batches[_kind(template)].append(template)
        merged = {
            key: _merged(own[key][1] if key in own else None, batch, flipped)
            for key, batch in batches.items()
        }
        texts = {key: write_template(template) for key, template in merged.items()}
        for key, text in texts.items():
            if len(text.encode()) > MAX_BYTES:
                raise PasserbyError(
                    f'"{merged[key].name}" would be over the limit of {MAX_BYTES // 10**6} MB for '
                    "a gesture. Use fewer takes."
                )
        files = []
        for key, text in texts.items():
            files.append(
                self.path / own[key][0]
                if key in own
                else _unused(self.path, file_stem(merged[key].name), ".json")
            )
            write_text(files[-1], text)
        return files

    def restyle(self, like: Template) -> None:
        """Give all of the user's takes of a gesture these settings."""
        for file, old in self.read().own.items():
            if fold(old.name) == fold(like.name) and (new := restyled(old, like)) != old:
                write_text(self.path / file, write_template(new))

    def set_response(self, name: str, steps: Sequence[str]) -> Path:
        """In place of the gesture's rule that has no conditions. The rest of the file stays."""
        with self._editing(RESPONSES, RESPONSES_HEAD) as document:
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
        return self.path / RESPONSES

    def configure(self, key: str, value: Any) -> Path:
        with self._editing(RECOGNIZER, "version = 1\n") as document:
            document[find_name(key, document) or key] = value
        return self.path / RECOGNIZER

    def remove(self, name: str) -> str:
        """The user's own takes go first. A second removal leaves out a shipped gesture."""
        known = self.read()
        files = [
            file
            for file in (*files_in(self.path), *files_in(self.path / UNSAVED))
            for sound in [known.own.get(file.name) if file.parent == self.path else None]
            if file.suffix.lower() == ".json"
            and fold(sound.name if sound else stem_name(file)) == fold(name)
        ]
        if files:
            aside = _unused(self.path / REMOVED, file_stem(name), "")
            _move(files, self.path, aside)
            return f"Moved your takes to {aside}."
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
        folders = [it for it in removed if it.is_dir() and fold(stem_name(it)) == fold(name)]
        if not folders:
            names = {*left_out, *map(stem_name, removed)}
            raise PasserbyError(no_such(name, names or {"none"}, "removed gesture"))
        latest = max(folders, key=lambda folder: (len(folder.name), folder.name))
        _move([it for it in latest.rglob("*") if it.is_file()], latest, self.path)
        for emptied in (latest / UNSAVED, latest):
            with suppress(OSError):
                emptied.rmdir()
        return f"Your takes are back in {self.path}."

    def unsaved(self) -> list[str]:
        return [stem_name(file).rstrip("_") for file in files_in(self.path / UNSAVED)]

    def draft(self, name: str) -> Template | None:
        """Takes from a recording that was closed or cut off before it was saved."""
        if not os.path.exists(file := self._draft_file(name)):  # noqa: PTH110
            return None
        with located(str(file)):
            text = read_text(file)
        try:
            return read_template(text, str(file)) if text else None
        except GestureError as fault:
            raise GestureError(f"{fault} To start anew: passerby gestures remove {name}") from None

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
            yield (document := tomlkit.parse(text.rstrip("\n") + "\n\n"))
            check(text := tomlkit.dumps(document))
        write_text(file, text.rstrip("\n") + "\n")


def folder_for(world: str | None) -> GestureFolder:
    """The user's own, or the one that a world names."""
    folder = gesture_folder_of(world) if world else own_folder()
    if folder is None:
        raise PasserbyError(f"{world} names no gesture folder. Leave out --world, for your own.")
    return GestureFolder(folder)


def restyled(template: Template, like: Template) -> Template:
    return msgspec.structs.replace(template, mirror=like.mirror, directed=like.directed)


def _kind(template: Template) -> tuple[str, bool, bool]:
    return fold(template.name), template.mirror, template.directed


def _merged(old: Template | None, new: list[Template], flipped: bool) -> Template:
    takes = dict.fromkeys(take for template in new for take in template.takes)
    outdated = set(map(_upside_down, takes)) - takes.keys() if flipped else set()
    kept = [take for take in (old.takes if old else ()) if take not in outdated]
    sources = (part for it in (old, *new) if it for part in it.source.split(", ") if part)
    there = set(kept)
    added = [take for take in takes if take not in there]
    return msgspec.structs.replace(
        old or new[0], source=", ".join(dict.fromkeys(sources)), takes=(*kept, *added)
    )


def _upside_down(take: Take) -> Take:
    return Take(
        tuple(Stroke(tuple((x, -y, z) for x, y, z in it.points), it.times) for it in take.right)
    )


def _left_out(known: Repertoire) -> list[str]:
    return sorted({it.name for it in shipped_templates()} - {it.name for it in known.shipped})


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    taken = {fold(file.name) for file in files_in(folder)}
    names = (f"{stem}.{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return folder / next(it for it in names if fold(it) not in taken)


def _move(files: Sequence[Path], source: Path, target: Path) -> None:
    for file in files:
        folder = target / file.parent.relative_to(source)
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            file.rename(_unused(folder, file.stem, file.suffix))
