"""Finds and reads gesture files made elsewhere."""

import os
from collections.abc import Sequence
from pathlib import Path

from gestures import GestureError
from gestures.templates import read_template
from gestures.xml_files import XmlGesture, YDirection, read_xml
from worlds import WorldError
from worlds.errors import located
from worlds.files.reading import read_text

MAX_FILES = 50_000


def read_all(paths: Sequence[Path], y: YDirection | None) -> tuple[list[XmlGesture], list[str]]:
    """What could be read, and what is wrong with the rest."""
    found = []
    faults = []
    for path in paths:
        files = [path]
        if os.path.isdir(path):  # noqa: PTH112
            files = _xml_files(path) or sorted(path.glob("[!.]*.json"))
        if not files:
            faults.append(f"{path}: there are no .xml or .json files in it.")
        for file in files:
            try:
                found.append(read_one(file, y))
            except (GestureError, WorldError) as fault:
                faults.append(str(fault))
    return found, faults


def read_one(file: Path, y: YDirection | None = None) -> XmlGesture:
    with located(str(file)):
        text = read_text(file)
    if file.suffix.lower() == ".json":
        template = read_template(text, str(file))
        return XmlGesture(template, "Passerby", "up", False, template.name)
    return read_xml(text, str(file), y)


def _xml_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    for seen, file in enumerate(paths):
        if seen >= 4 * MAX_FILES or len(files) >= MAX_FILES:
            raise WorldError(f"{folder}: it holds too many files. The limit is {MAX_FILES:,}.")
        if file.suffix.lower() == ".xml" and not file.name.startswith("."):
            files.append(file)
    return sorted(files)
