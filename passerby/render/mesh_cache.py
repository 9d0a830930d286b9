"""Every generated mesh, built when it is first asked for and then read from the cache."""

import io
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import numpy as np

from npc.body.meshes import builders
from npc.body.meshes.surface import Mesh
from passerby.render.scenery import props
from passerby_base.cache import Cache, fingerprint

Progress = Callable[[int, int], None]

BUILDERS: dict[str, Callable[[], list[Mesh]]] = {**builders.BUILDERS, **props.BUILDERS}


class MeshCache:
    """Each model's levels of detail, finest first, by its name in `BUILDERS`."""

    def __init__(self) -> None:
        self._meshes: dict[str, list[Mesh]] = {}
        self._cache = Cache("models")

    def __getitem__(self, name: str) -> list[Mesh]:
        self.prepare([name])
        return self._meshes[name]

    def prepare(self, names: Iterable[str], on_progress: Progress | None = None) -> None:
        """Read or build these models. `on_progress` hears of each that has to be built."""
        missing = [name for name in names if name not in self._meshes and not self._read(name)]
        for done, name in enumerate(missing):
            if on_progress:
                on_progress(done, len(missing))
            if self._read(name):  # another process has built it meanwhile
                continue
            self._meshes[name] = BUILDERS[name]()
            self._cache.write(_entry(name), _packed(self._meshes[name]))

    def _read(self, name: str) -> bool:
        if content := self._cache.read(_entry(name)):
            with np.load(io.BytesIO(content)) as arrays:
                self._meshes[name] = [
                    Mesh(*(arrays[f"{level}.{part}"] for part in Mesh._fields))
                    for level in range(len(arrays) // len(Mesh._fields))
                ]
        return name in self._meshes


def load_meshes(on_progress: Progress | None = None) -> MeshCache:
    """A cache with the people ready, since every world has them. Props wait until placed."""
    meshes = MeshCache()
    meshes.prepare(builders.BUILDERS, on_progress)
    return meshes


@contextmanager
def prebuilding_meshes() -> Iterator[None]:
    """Build the people on a second core, from the list's other end, while numba compiles."""
    process = None
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    cache = Cache("models")
    with suppress(OSError):  # whatever it does not build, this process will
        if names := [name for name in reversed(builders.BUILDERS) if _entry(name) not in cache]:
            command = [sys.executable, "-P", "-m", __name__, *names]
            process = subprocess.Popen(command, env=os.environ | paths, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def _entry(name: str) -> str:
    maker = props if name in props.BUILDERS else builders
    return f"{fingerprint(maker.__name__)}/{name}"


def _packed(levels: list[Mesh]) -> bytes:
    arrays = {
        f"{level}.{part}": array
        for level, mesh in enumerate(levels)
        for part, array in mesh._asdict().items()
    }
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, **arrays)
    return stream.getvalue()


if __name__ == "__main__":
    MeshCache().prepare(sys.argv[1:])
