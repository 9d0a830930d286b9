"""Reads Wavefront OBJ meshes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import shapely

from passerby_base.arrays import Floats, Ints
from passerby_base.vectors import unit
from worlds.assets.limits import MAX_TRIANGLES, ModelError, at_most, damaged
from worlds.assets.model import VERTEX, Model, Submesh, merge_by_material
from worlds.assets.model_folder import ModelFolder, numbers
from worlds.assets.mtl import MtlLibrary, MtlMaterial, to_linear
from worlds.files.reading import as_text

MAX_CORNERS = 10_000
"""The most that one face may have."""


@dataclass
class _ObjData:
    points: list[list[float]] = field(default_factory=list)
    """Each position, with a colour after it."""
    uvs: list[list[float]] = field(default_factory=list)
    normals: list[list[float]] = field(default_factory=list)
    faces: dict[tuple[str, int], list[int]] = field(default_factory=lambda: defaultdict(list))
    """By material and number of corners: a point, uv and normal for each, counted from 1."""
    libraries: list[str] = field(default_factory=list)


def read_obj(content: bytes, folder: ModelFolder, textures: bool = True) -> Model:
    data = _parse(re.sub(r"\\\n", " ", as_text(content, "replace")))
    library = MtlLibrary(folder, textures)
    if not data.faces:
        raise ModelError("no triangles can be read from it. Export it again, with its faces.")
    for name in dict.fromkeys(data.libraries):
        library.add(name)
    # A row of zeros in front serves the corners that leave something out.
    widths = (data.points, 6), (data.uvs, 2), (data.normals, 3)
    tables = [np.array([[0.0] * width, *rows]) for rows, width in widths]
    if not all((np.abs(table) <= 1e12).all() for table in tables):
        raise damaged("a corner is NaN, infinite or beyond 1e12")
    submeshes = [
        _submesh(np.reshape(corners, (-1, size, 3)), tables, library.material(name))
        for (name, size), corners in data.faces.items()
    ]
    has_colours = library.used or bool((tables[0][1:, 3:] != 1).any())
    return Model(merge_by_material(submeshes), has_colours, tuple(library.notes))


def _parse(text: str) -> _ObjData:
    at_most(text.count("\nf "), MAX_TRIANGLES, "faces")
    data = _ObjData()
    material = ""
    triangles = 0
    for line, written in enumerate(text.split("\n"), 1):
        keyword, *words = written.partition("#")[0].split() or [""]
        match keyword.lower():
            case "v" if len(words) >= 3:
                colour = words[3:6] if len(words) >= 6 else ["1"] * 3
                data.points.append(numbers(words[:3] + colour, line))
            case "vt":
                data.uvs.append(numbers([*words, "0", "0"][:2], line))
            case "vn" if len(words) >= 3:
                data.normals.append(numbers(words[:3], line))
            case "v" | "vn":
                raise damaged(f"line {line}: expected three numbers, with spaces between")
            case "f" if len(words) >= 3:
                at_most(len(words), MAX_CORNERS, "corners of one face", "Export it as triangles.")
                at_most(triangles := triangles + len(words) - 2, MAX_TRIANGLES, "triangles")
                data.faces[material, len(words)] += _corners(words, data, line)
            case "usemtl":
                material = " ".join(written.split()[1:])
            case "mtllib":
                data.libraries.append(written.split(maxsplit=1)[-1].strip())
    return data


def _corners(words: list[str], data: _ObjData, line: int) -> list[int]:
    found: list[int] = []
    try:
        for word in words:
            point, uv, normal, *_ = f"{word}//".split("/")
            found += int(point), int(uv or 0), int(normal or 0)
    except ValueError:
        raise damaged(f"line {line}: a face's corners must be whole numbers") from None
    if min(found) < 0:  # counted back from the last so far
        counts = len(data.points), len(data.uvs), len(data.normals)
        found = [n if n >= 0 else max(counts[k % 3] + 1 + n, 0) for k, n in enumerate(found)]
    if max(found) >= 2**31:
        raise damaged(f"line {line}: a face names a corner that is not there")
    return found


def _submesh(faces: Ints, tables: list[Floats], mtl: MtlMaterial) -> Submesh:
    points, uvs, normals = tables
    absent = (faces < 1) | (faces >= [len(table) for table in tables])
    if absent[..., 0].any():
        raise damaged("a face names a corner that is not there")
    flat = np.where(absent, 0, faces).reshape(-1, 3)
    # Rows of three are slow to sort, so they are numbered two columns at a time.
    pairs = np.unique(flat[:, 0] * len(uvs) + flat[:, 1], return_inverse=True)[1]
    triples = pairs * len(normals) + flat[:, 2]
    _, first, numbered = np.unique(triples, return_index=True, return_inverse=True)
    point, uv, normal = flat[first].T
    vertices = np.zeros(len(first), VERTEX)
    tints = points[point, 3:]
    vertices["position"] = points[point, :3]
    vertices["normal"] = unit(normals[normal])
    u, v = (uvs[uv] * mtl.uv_scale + mtl.uv_offset).T
    vertices["uv"] = np.column_stack([u, 1 - v])
    vertices["colour"] = mtl.colour
    vertices["colour"][:, :3] *= to_linear(tints / 255 if tints.max() > 2 else tints)
    triangles = _triangulate(numbered.reshape(len(faces), -1), vertices["position"])
    return Submesh(vertices, triangles, mtl.material)


def _triangulate(faces: Ints, points: Floats) -> Ints:
    """(n, 3) triangles. A fan does for any face that its first corner can see the whole of."""
    k = np.arange(1, faces.shape[1] - 1)
    fans = faces[:, np.column_stack([0 * k, k, k + 1])]
    a, b, c = np.moveaxis(points[fans], 2, 0)
    areas = np.cross(b - a, c - a)
    normals = areas.sum(axis=1)
    folded = (np.einsum("fkj,fj->fk", areas, normals) < 0).any(axis=1)
    concave = np.flatnonzero(folded)
    mended = [_triangulate_concave(faces[k], points, normals[k], fans[k]) for k in concave]
    return np.concatenate([fans[~folded].reshape(-1, 3), *mended])


def _triangulate_concave(face: Ints, points: Floats, normal: Floats, fan: Ints) -> Ints:
    flat = np.delete(points[face], np.abs(normal).argmax(), axis=1)
    corner_at = dict(zip(map(tuple, flat.tolist()), face.tolist(), strict=True))
    try:
        outline = shapely.make_valid(shapely.Polygon(flat))
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline))
        corners = [corner_at[x, y] for x, y in rings.tolist()]
        triangles = np.array(corners, int).reshape(-1, 4)[:, :3]
    except (KeyError, shapely.errors.GEOSException):  # its edges cross
        return fan
    a, b, c = np.moveaxis(points[triangles], 1, 0)
    return np.where(np.cross(b - a, c - a) @ normal[:, None] < 0, triangles[:, ::-1], triangles)
