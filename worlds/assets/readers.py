"""Opens 3D files, whatever their kind. Scenes come out with z up."""

import logging
import math
import tempfile
import urllib.parse
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np

from crowd.validation import MAX_COORDINATE
from worlds.assets.bvh import read_bvh
from worlds.assets.gltf.animations import read_gltf_animations
from worlds.assets.gltf.document import Document
from worlds.assets.gltf.meshes import read_gltf_model
from worlds.assets.limits import MAX_BYTES, MAX_TRIANGLES, ModelError, at_most, damaged
from worlds.assets.model import VERTEX, Z_UP_FROM, Material, Model, Submesh, positions
from worlds.assets.model_folder import ModelFolder
from worlds.assets.obj import read_obj
from worlds.assets.retargeting.rig import AnimatedRig
from worlds.assets.suffixes import CLIPS, GLTF, MODELS, THROUGH_BLENDER, UNSUPPORTED
from worlds.errors import WorldError, located
from worlds.files.editions import is_first_edition
from worlds.files.file_store import FILE_STORE, FileStore, is_stored
from worlds.files.reading import read_bytes, report_read


@contextmanager
def reading_asset(place: str) -> Iterator[None]:
    """`located`, without numpy's warnings: the readers look for NaN themselves."""
    with located(place), np.errstate(all="ignore"):
        yield


def open_gltf(path: Path, what: str) -> Document:
    return _document(_content(path, what, GLTF), path)


def read_animations(path: Path) -> AnimatedRig:
    content = _content(path, "clip", CLIPS)
    if path.suffix.lower() == ".bvh":
        return read_bvh(content, path.stem)
    return read_gltf_animations(_document(content, path))


def read_model(path: Path, up: str | None, scale: float, textures: bool = True) -> Model:
    """Scenery, scaled and with z up. `up` is the file's own axis, if it is not the usual one."""
    suffix = path.suffix.lower()
    content = _content(path, "model", MODELS)
    if suffix in GLTF:
        model = read_gltf_model(_document(content, path), textures)
    elif suffix == ".obj":
        model = read_obj(content, _folder_of(path), textures)
    else:
        model = _read_with_vtk(content, suffix)
        up = up or "z"
    if not (np.abs(positions(model.submeshes)) * scale <= MAX_COORDINATE).all():
        raise damaged("a corner is NaN, infinite or beyond 1e9")
    matrix = np.column_stack([scale * Z_UP_FROM[up or "y"], np.zeros(3)])
    return model._replace(submeshes=tuple(submesh.moved(matrix) for submesh in model.submeshes))


def _document(content: bytes, path: Path) -> Document:
    document = Document(content, _folder_of(path))
    if is_first_edition():
        for node in document.file.nodes:
            node.extensions, node.weights = {}, []
    return document


class _StoredFolder(ModelFolder):
    """A model's folder, read through the world's file store."""

    def __init__(self, model: Path, store: FileStore) -> None:
        super().__init__(Path() if store.is_stored else model.parent)
        self._store = store
        self._name = store.names[model].replace("\\", "/")

    def read(self, written: str) -> bytes:
        """A file's content, stored under the model's name: each may read only its own folder."""
        name = f"{self._name}/{urllib.parse.quote(written, safe='', errors='replace')}"
        try:
            content = self._store.fetch(name, partial(super().read, written))
        except WorldError as cause:
            raise ModelError(f'it needs "{written[:80]}": {cause}') from None
        if not self._store.is_stored:
            report_read(self._root / written.replace("\\", "/"))
        return content


def _folder_of(model: Path) -> ModelFolder:
    if (store := FILE_STORE.get()) and model in store.names:
        return _StoredFolder(model, store)
    return ModelFolder(model.parent)


def _content(path: Path, what: str, suffixes: Collection[str]) -> bytes:
    if path.suffix.lower() in UNSUPPORTED:
        raise ModelError(f"{path.suffix[1:].upper()} files are not read. {THROUGH_BLENDER}")
    if path.suffix.lower() not in suffixes:
        raise ModelError(f"a {what} must be one of {', '.join(suffixes)}.")
    size = 0
    with suppress(OSError, ValueError):  # `read_bytes` explains those
        size = 0 if is_stored() else path.stat().st_size
    mend = "Simplify it, or shrink its pictures."
    at_most(math.ceil(size / 10**6), MAX_BYTES // 10**6, "MB", mend)
    content = read_bytes(path, MAX_BYTES)
    if content.startswith((b"Kaydara FBX", b"; FBX")):
        raise ModelError(f"this is an FBX file under another name. {THROUGH_BLENDER}")
    if content.startswith(b"version https://git-lfs"):
        raise ModelError('this is only a pointer to the file. Fetch that with "git lfs pull".')
    return content


def _read_with_vtk(content: bytes, suffix: str) -> Model:
    """A model from STL or PLY, without colours."""
    import pyvista  # slow to import, and seldom needed

    no_triangles = ModelError("no triangles can be read from it. Export it again.")
    logging.disable(logging.ERROR)  # VTK's complaints are jargon, and ours follows
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            pyvista.vtk_verbosity("off"),
            warnings.catch_warnings(action="ignore"),
        ):
            copy = Path(folder, f"scene{suffix}")  # VTK cannot open every name
            copy.write_bytes(content)
            mesh = pyvista.PolyData(pyvista.read(copy))
    except Exception:  # each reader fails in its own way
        raise no_triangles from None
    finally:
        logging.disable(logging.NOTSET)
    corners = np.asarray(mesh.GetPolys().GetConnectivityArray())
    if not len(corners):
        raise no_triangles
    if not 0 <= corners.min() <= corners.max() < mesh.n_points:
        raise damaged("a face names a corner that is not there")
    mesh = mesh.triangulate()
    if not len(triangles := np.array(mesh.regular_faces)):
        raise no_triangles
    at_most(len(triangles), MAX_TRIANGLES, "triangles")
    vertices = np.zeros(mesh.n_points, VERTEX)
    vertices["position"] = mesh.points
    vertices["colour"] = (0.6, 0.6, 0.6, 1.0)
    return Model((Submesh(vertices, triangles, Material()),), has_colours=False)
