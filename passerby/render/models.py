"""Every generated mesh, built when it is first asked for and then read from the cache."""

import hashlib
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np

from npc.body import meshes
from npc.body.meshes import Mesh
from passerby.errors import PasserbyError
from passerby.files import cache_folder, whole_or_not_at_all
from passerby.render import kit

Progress = Callable[[int, int], None]

BUILDERS: dict[str, Callable[[], list[Mesh]]] = {**meshes.BUILDERS, **kit.BUILDERS}


class Models(Mapping[str, list[Mesh]]):
    """Each model's levels of detail, finest first."""

    def __init__(self) -> None:
        self._held: dict[str, list[Mesh]] = {}

    def __getitem__(self, name: str) -> list[Mesh]:
        self.prepare([name])
        return self._held[name]

    def __contains__(self, name: object) -> bool:
        return name in BUILDERS

    def __iter__(self) -> Iterator[str]:
        return iter(BUILDERS)

    def __len__(self) -> int:
        return len(BUILDERS)

    def prepare(self, names: Iterable[str], on_progress: Progress | None = None) -> None:
        """`on_progress` hears of each model that has to be built."""
        missing = [name for name in names if name not in self._held and not self._read(name)]
        for done, name in enumerate(missing):
            if on_progress:
                on_progress(done, len(missing))
            if self._read(name):  # another process has built it meanwhile
                continue
            self._held[name] = BUILDERS[name]()
            with suppress(OSError, PasserbyError):  # without a cache, the next start is only slower
                _write(_file(name), self._held[name])

    def _read(self, name: str) -> bool:
        with (
            suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
            _file(name).open("rb") as stream,
            np.load(stream) as arrays,
        ):
            self._held[name] = [
                Mesh(*(arrays[f"{level}.{part}"] for part in Mesh._fields))
                for level in range(len(arrays) // len(Mesh._fields))
            ]
        return name in self._held


def load_models(on_progress: Progress | None = None) -> Models:
    """With the people ready, since every world has them. Props are built as worlds place them."""
    models = Models()
    models.prepare(meshes.BUILDERS, on_progress)
    return models


@contextmanager
def building_ahead() -> Iterator[None]:
    """While a first start compiles, a second core builds the people, from the list's other end."""
    helper, paths = None, {"PYTHONPATH": os.pathsep.join(sys.path)}
    with suppress(OSError):  # whatever it does not build, this process will
        if names := [it for it in reversed(meshes.BUILDERS) if not _file(it).is_file()]:
            command = [sys.executable, "-P", "-m", __name__, *names]
            helper = subprocess.Popen(command, env=os.environ | paths, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        if helper:
            helper.kill()
            helper.wait()


def _file(name: str) -> Path:
    maker = kit if name in kit.BUILDERS else meshes
    return cache_folder() / f"models-{_fingerprint(Path(str(maker.__file__)))}" / f"{name}.npz"


@cache
def _fingerprint(module: Path) -> str:
    """Changes with a module, and with every neighbour that it imports, however remotely."""
    sources, waiting = dict[Path, bytes](), [module]
    neighbours = {file.stem.encode(): file for file in module.parent.rglob("*.py")}
    while waiting:
        if (file := waiting.pop()) not in sources:
            sources[file] = file.read_bytes()
            imports = re.findall(rb"^ *from \S+ import (?:\([^)]*|.*)", sources[file], re.MULTILINE)
            words = re.findall(rb"\w+", b" ".join(imports))
            waiting += [neighbours[word] for word in words if word in neighbours]
    return hashlib.sha256(b"".join(sources[file] for file in sorted(sources))).hexdigest()[:16]


def _write(file: Path, levels: list[Mesh]) -> None:
    arrays = {
        f"{level}.{part}": array
        for level, mesh in enumerate(levels)
        for part, array in mesh._asdict().items()
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    with whole_or_not_at_all(file) as draft:
        np.savez(draft, allow_pickle=False, **arrays)


if __name__ == "__main__":
    Models().prepare(sys.argv[1:])
