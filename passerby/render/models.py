"""Every generated mesh, built once and then read from the cache."""

import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from npc.body import meshes
from npc.body.meshes import Mesh
from passerby.errors import PasserbyError
from passerby.files import cache_folder, whole_or_not_at_all
from passerby.render import kit

Models = dict[str, list[Mesh]]
"""Each model's levels of detail, finest first."""
Progress = Callable[[int, int], None]

BUILDERS: dict[str, Callable[[], list[Mesh]]] = {
    **meshes.BUILDERS,
    **kit.BUILDERS,
}


def load_models(on_progress: Progress = lambda done, total: None) -> Models:
    """`on_progress` hears of each model that has to be built."""
    file = cache_folder() / f"models-{_fingerprint()}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return _read(file)
    models = {}
    for done, (name, build) in enumerate(BUILDERS.items()):
        on_progress(done, len(BUILDERS))
        models[name] = build()
    with suppress(OSError, PasserbyError):  # without a cache, the next start is only slower
        _write(file, models)
    return models


def _fingerprint() -> str:
    """Changes with the code that makes the meshes."""
    folders = (Path(meshes.__file__).parent, Path(kit.__file__).parent)
    sources = sorted(file for folder in folders for file in folder.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]


def _read(file: Path) -> Models:
    with file.open("rb") as stream, np.load(stream) as arrays:
        return {
            name: [
                Mesh(arrays[f"{name}.{level}.vertices"], arrays[f"{name}.{level}.triangles"])
                for level in range(int(arrays[f"{name}.levels"]))
            ]
            for name in BUILDERS
        }


def _write(file: Path, models: Models) -> None:
    arrays = {f"{name}.levels": np.array(len(levels)) for name, levels in models.items()}
    for name, levels in models.items():
        for level, mesh in enumerate(levels):
            arrays |= {f"{name}.{level}.{part}": array for part, array in mesh._asdict().items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    with whole_or_not_at_all(file) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
