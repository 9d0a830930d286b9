"""Reads the triangles of a 3D scene, with z up and in metres."""

import json
import logging
import re
import struct
import tempfile
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from crowd.arrays import Floats
from crowd.baking import facing_up
from crowd.inputs import MAX_COORDINATE
from worlds.errors import WorldError
from worlds.reading import read_bytes

USUAL_UP = {".obj": "y", ".gltf": "y", ".glb": "y", ".stl": "z", ".ply": "z"}
MAX_BYTES, MAX_TRIANGLES = 300_000_000, 2_000_000


def read_scene(path: Path, up: str | None, scale: float) -> Floats:
    """(n, 3, 3)."""
    suffix, content = path.suffix.lower(), read_bytes(path, MAX_BYTES)
    # VTK reads a clean copy under a plain name, with only the files that belong to it.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, f"scene{suffix}")
        if suffix in (".gltf", ".glb"):
            _copy_buffers(content, path.parent, copy.parent)
        copy.write_bytes(_geometry_of_obj(content) if suffix == ".obj" else content)
        triangles = _triangles(copy)
    if not (np.abs(triangles) * scale <= MAX_COORDINATE).all():
        raise WorldError("a corner is NaN, infinite or beyond 1e9. Export the scene again.")
    if (up or USUAL_UP[suffix]) == "y":
        triangles = triangles[..., [0, 2, 1]] * (1, -1, 1)
    return np.ascontiguousarray(facing_up(scale * triangles))


def _triangles(file: Path) -> Floats:
    parts = []
    for mesh in _surfaces(file):
        corners = np.asarray(mesh.GetPolys().GetConnectivityArray())
        if len(corners) and not 0 <= corners.min() <= corners.max() < mesh.n_points:
            raise WorldError("a face names a corner that is not there. Export the scene again.")
        if len(faces := (surface := mesh.triangulate()).regular_faces):
            parts.append(np.array(surface.points, float)[faces])
    if (count := sum(map(len, parts))) > MAX_TRIANGLES:
        raise WorldError(
            f"{count:,} triangles are over the limit of {MAX_TRIANGLES:,}. Simplify it."
        )
    if not count:
        raise WorldError("no triangles can be read from it. Export it again, without compression.")
    return np.concatenate(parts)


def _surfaces(file: Path) -> list[Any]:
    import pyvista  # slow to import, and seldom needed

    logging.disable(logging.ERROR)  # VTK's complaints are jargon, and ours follows
    try:
        with pyvista.vtk_verbosity("off"), warnings.catch_warnings(action="ignore"):
            found: Any = pyvista.read(file)
    except Exception:  # each reader fails in its own way
        return []
    finally:
        logging.disable(logging.NOTSET)
    many = isinstance(found, pyvista.MultiBlock)
    meshes = found.recursive_iterator(skip_none=True) if many else [found]
    return [mesh for mesh in meshes if isinstance(mesh, pyvista.PolyData) and mesh.n_cells]


def _geometry_of_obj(content: bytes) -> bytes:
    """Corners and faces alone: VTK takes a mark or a decimal comma for something else."""
    wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = content.decode("utf-16" if wide else "utf-8-sig", "replace").replace("\r", "\n")
    lines = re.findall(
        r"^[ \t]*([vf])[ \t]+([^#\n]*)", re.sub(r"\\\n+", " ", text), re.MULTILINE | re.IGNORECASE
    )
    return "".join(
        f"v {' '.join(re.sub(r'(?<=[0-9]),(?=[0-9])', '.', rest).split()[:3])}\n"
        if kind in "vV"
        else f"f {re.sub(r'/[-0-9/]*', '', rest)}\n"
        for kind, rest in lines
    ).encode()


def _copy_buffers(content: bytes, source: Path, target: Path) -> None:
    try:
        if content.startswith(b"glTF"):
            content = content[20 : 20 + struct.unpack_from("<I", content, 12)[0]]
        uris = [
            str(buffer["uri"])
            for buffer in json.loads(content).get("buffers", ())
            if "uri" in buffer
        ]
    except (ValueError, AttributeError, TypeError, struct.error, RecursionError):
        raise WorldError("this is not glTF, or it is cut short. Export it again.") from None
    for uri in (uri for uri in uris if not uri.startswith("data:")):
        name = unquote(uri)
        if re.search(r"^[/\\]|:|\.\.|\x00", name):
            raise WorldError(
                f'it needs "{uri[:80]}", outside its own folder. Export it as one .glb.'
            )
        try:
            buffer = read_bytes(source / name, MAX_BYTES)
        except WorldError as cause:
            raise WorldError(f'it needs "{name[:80]}": {cause}') from None
        for copy in {target / name, target / uri}:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(buffer)
