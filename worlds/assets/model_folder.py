"""The files that a model refers to. Nothing outside its own folder is ever opened."""

import os
import posixpath
import re
from pathlib import Path

from passerby_base.spelling import fold
from worlds.assets.limits import MAX_BYTES, MAX_UNPACKED, ModelError, at_most
from worlds.files.reading import report_attempt


class ModelFolder:
    """Reads the files beside a model, and counts how much memory the model has claimed."""

    def __init__(self, path: Path) -> None:
        self._root = Path(os.path.realpath(path))
        self._spent = 0

    def read(self, written: str) -> bytes:
        """The content of a file, by its path as the model writes it."""
        needs = f'it needs "{written[:80]}"'
        name = posixpath.normpath(written.replace("\\", "/"))
        outside = ModelError(
            f"{needs}, outside its own folder. Move that in beside it, or export it as one .glb."
        )
        # Judged as text first: on Windows, even looking at a path can reach for the network.
        if re.search(r"^/|^\.\.[. ]*(/|$)|[:\x00]", name):
            raise outside
        try:
            path = self._root
            for part in name.split("/"):
                path = Path(os.path.realpath(_entry(path, part)))
                if not path.is_relative_to(self._root):
                    raise outside
            report_attempt(path)
            if not path.is_file():
                raise FileNotFoundError
            if (size := path.stat().st_size) > MAX_BYTES:
                raise ModelError(f"{needs}, which is over the limit of {MAX_BYTES // 10**6} MB.")
            self.spend(size)
            return path.read_bytes()
        except (FileNotFoundError, NotADirectoryError, UnicodeError):
            raise ModelError(f"{needs}: no such file. Put it beside the model.") from None
        except OSError as error:
            raise ModelError(f"{needs}, which cannot be read: {error.strerror}.") from None

    def find(self, written: str) -> bytes:
        """`read`, trying the bare name too: exporters write paths from their author's machine."""
        bare = re.split(r"[/\\]", written)[-1]
        faults = []
        for name in (written, bare, f"textures/{bare}"):
            try:
                return self.read(name)
            except ModelError as fault:
                faults.append(fault)
        raise faults[0]

    def spend(self, size: int) -> None:
        """Count bytes before they are made: a small file can claim any number."""
        self._spent += size
        at_most(self._spent // 10**6, MAX_UNPACKED // 10**6, "MB of meshes and pictures")


def _entry(folder: Path, name: str) -> Path:
    """A folder's entry in any letter case, as on the systems where most models are made."""
    if os.path.lexists(folder / name):
        return folder / name
    alike = (path for path in sorted(folder.iterdir()) if fold(path.name) == fold(name))
    return next(alike, folder / name)


def numbers(words: list[str], line: int) -> list[float]:
    """Numbers written with decimal points or, as some exporters do in Europe, decimal commas."""
    try:
        return [float(word.replace(",", ".")) for word in words]
    except ValueError as error:
        word = str(error).partition(": ")[2][:40]
        raise ModelError(f"line {line}: {word} is not a number. Export it again.") from None
