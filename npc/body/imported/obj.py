"""Reads Wavefront OBJ meshes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import shapely

from npc.arrays import Floats, Ints
from npc.body.imported.files import Folder, as_text, numbers
from npc.body.imported.limits import MAX_TRIANGLES, ModelError, at_most, damaged
from npc.body.imported.model import VERTEX, Model, Piece, by_paint, unit
from npc.body.imported.mtl import Library, Surface, linear

MAX_CORNERS = 10_000
"""Of one face."""


@dataclass
class _Lists:
    points: list[list[float]] = field(default_factory=list)
    """With a colour after each position."""
    uvs: list[list[float]] = field(default_factory=list)
    normals: list[list[float]] = field(default_factory=list)
    faces: dict[tuple[str, int], list[int]] = field(default_factory=lambda: defaultdict(list))
    """By material and number of corners: a point, uv and normal for each, counted from 1."""
    libraries: list[str] = field(default_factory=list)


def read_obj(content: bytes, folder: Folder, pictures: bool = True) -> Model:
    lists, library = _parse(re.sub(r"\\\n", " ", as_text(content))), Library(folder, pictures)
    if not lists.faces:
        raise ModelError("no triangles can be read from it. Export it again, with its faces.")
    for name in dict.fromkeys(lists.libraries):
        library.add(name)
    # A row of zeros in front serves the corners that leave something out.
    tables = [
        np.array([[0.0] * width, *rows])
        for rows, width in ((lists.points, 6), (lists.uvs, 2), (lists.normals, 3))
    ]
    if not all((np.abs(table) <= 1e12).all() for table in tables):
        raise damaged("a corner is NaN, infinite or beyond 1e12")
    pieces = [
        _piece(np.reshape(corners, (-1, size, 3)), tables, library.surface(material))
        for (material, size), corners in lists.faces.items()
    ]
    painted = library.used or bool((tables[0][1:, 3:] != 1).any())
    return Model(by_paint(pieces), painted, tuple(library.notes))


def _parse(text: str) -> _Lists:
    at_most(text.count("\nf "), MAX_TRIANGLES, "faces")
    lists, material, triangles = _Lists(), "", 0
    for line, written in enumerate(text.split("\n"), 1):
        keyword, *words = written.partition("#")[0].split() or [""]
        match keyword.lower():
            case "v" if len(words) >= 3:
                colour = words[3:6] if len(words) >= 6 else ["1"] * 3
                lists.points.append(numbers(words[:3] + colour, line))
            case "vt":
                lists.uvs.append(numbers([*words, "0", "0"][:2], line))
            case "vn" if len(words) >= 3:
                lists.normals.append(numbers(words[:3], line))
            case "v" | "vn":
                raise damaged(f"line {line}: expected three numbers, with spaces between")
            case "f" if len(words) >= 3:
                at_most(len(words), MAX_CORNERS, "corners of one face", "Export it as triangles.")
                at_most(triangles := triangles + len(words) - 2, MAX_TRIANGLES, "triangles")
                lists.faces[material, len(words)] += _corners(words, lists, line)
            case "usemtl":
                material = " ".join(written.split()[1:])
            case "mtllib":
                lists.libraries.append(written.split(maxsplit=1)[-1].strip())
    return lists


def _corners(words: list[str], lists: _Lists, line: int) -> list[int]:
    found: list[int] = []
    try:
        for word in words:
            point, uv, normal, *_ = f"{word}//".split("/")
            found += int(point), int(uv or 0), int(normal or 0)
    except ValueError:
        raise damaged(f"line {line}: a face's corners must be whole numbers") from None
    if min(found) < 0:  # counted back from the last so far
        counts = len(lists.points), len(lists.uvs), len(lists.normals)
        found = [it if it >= 0 else max(counts[k % 3] + 1 + it, 0) for k, it in enumerate(found)]
    if max(found) >= 2**31:
        raise damaged(f"line {line}: a face names a corner that is not there")
    return found


def _piece(faces: Ints, tables: list[Floats], surface: Surface) -> Piece:
    points, uvs, normals = tables
    absent = (faces < 1) | (faces >= [len(table) for table in tables])
    if absent[..., 0].any():
        raise damaged("a face names a corner that is not there")
    flat = np.where(absent, 0, faces).reshape(-1, 3)
    # Rows of three are slow to sort, so they are numbered two columns at a time.
    pairs = np.unique(flat[:, 0] * len(uvs) + flat[:, 1], return_inverse=True)[1]
    _, first, numbered = np.unique(pairs * len(normals) + flat[:, 2], True, True)
    point, uv, normal = flat[first].T
    vertices, tints = np.zeros(len(first), VERTEX), points[point, 3:]
    vertices["position"], vertices["normal"] = points[point, :3], unit(normals[normal])
    u, v = (uvs[uv] * surface.uv_scale + surface.uv_offset).T
    vertices["uv"] = np.column_stack([u, 1 - v])
    vertices["colour"] = surface.colour
    vertices["colour"][:, :3] *= linear(tints / 255 if tints.max() > 2 else tints)
    triangles = _triangulate(numbered.reshape(len(faces), -1), vertices["position"])
    return Piece(vertices, triangles, surface.paint)


def _triangulate(faces: Ints, points: Floats) -> Ints:
    """A fan does for any face that its first corner can see the whole of."""
    k = np.arange(1, faces.shape[1] - 1)
    fans = faces[:, np.column_stack([0 * k, k, k + 1])]
    a, b, c = np.moveaxis(points[fans], 2, 0)
    areas = np.cross(b - a, c - a)
    normals = areas.sum(axis=1)
    folded = (np.einsum("fkj,fj->fk", areas, normals) < 0).any(axis=1)
    mended = [_concave(faces[f], points, normals[f], fans[f]) for f in np.flatnonzero(folded)]
    return np.concatenate([fans[~folded].reshape(-1, 3), *mended])


def _concave(face: Ints, points: Floats, normal: Floats, fan: Ints) -> Ints:
    flat = np.delete(points[face], np.abs(normal).argmax(), axis=1)
    corner_at = dict(zip(map(tuple, flat.tolist()), face.tolist(), strict=True))
    try:
        outline = shapely.make_valid(shapely.Polygon(flat))
        rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline))
        triangles = np.array([corner_at[x, y] for x, y in rings.tolist()], int).reshape(-1, 4)[
            :, :3
        ]
    except (KeyError, shapely.errors.GEOSException):  # its edges cross
        return fan
    a, b, c = np.moveaxis(points[triangles], 1, 0)
    return np.where(np.cross(b - a, c - a) @ normal[:, None] < 0, triangles[:, ::-1], triangles)
