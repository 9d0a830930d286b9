"""Meshes and their materials, whichever kind of file they came from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.vectors import transform, unit

VERTEX = np.dtype(
    [
        ("position", "f8", 3),  # a site may be in map coordinates
        ("normal", "f4", 3),  # zero where the faces are flat
        ("uv", "f4", 2),  # from the texture's top left
        ("colour", "f4", 4),  # linear, with opacity
    ]
)
Z_UP_FROM = {"y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]), "z": np.eye(3)}
REPEAT: Final = 10497
"""GL's number for it, which glTF shares."""
SEE_THROUGH = 0.5
"""The opacity under which a face hides nobody."""


@dataclass(frozen=True, eq=False)
class Texture:
    """A decoded picture, and how it is sampled."""

    pixels: NDArray[np.uint8]
    """(row, column, 4), in sRGB."""
    wraps: tuple[int, int] = (REPEAT, REPEAT)
    nearest_filter: bool = False
    """Whether its pixels are meant to show."""

    @property
    def opaque(self) -> bool:
        return bool(self.pixels[..., 3].min() == 255)


class Material(NamedTuple):
    """How a surface is drawn. Plain colours are in the vertices, so one call draws them all."""

    texture: Texture | None = None
    cutoff: float = 0.0
    """The opacity under which it has holes."""
    blended: bool = False
    two_sided: bool = True
    unlit: bool = False
    glow: tuple[float, float, float] = (0.0, 0.0, 0.0)


class Submesh(NamedTuple):
    """Triangles of one material."""

    vertices: NDArray[np.void]
    triangles: Ints
    material: Material

    def moved(self, matrix: Floats) -> "Submesh":
        """A copy, transformed by a matrix of three rows and four columns, or by one a vertex."""
        linear = matrix[..., :3, :3]
        vertices = self.vertices.copy()
        vertices["position"] = transform(linear, vertices["position"]) + matrix[..., :3, 3]
        cofactors = np.cross(linear[..., [1, 2, 0], :], linear[..., [2, 0, 1], :])
        mirrored = np.sum(cofactors * linear) < 0
        normals = transform(cofactors, vertices["normal"]) * (-1 if mirrored else 1)
        vertices["normal"] = unit(normals)
        triangles = self.triangles[:, ::-1] if mirrored else self.triangles
        return Submesh(vertices, triangles, self.material)


class Model(NamedTuple):
    """Scenery from a file."""

    submeshes: tuple[Submesh, ...]
    has_colours: bool
    """Whether the file gives it any colours."""
    notes: tuple[str, ...] = ()
    """What had to be left out."""

    def corners(self) -> Floats:
        """(triangle, 3, 3): the corners of every triangle."""
        corners = [part.vertices["position"][part.triangles] for part in self.submeshes]
        return np.concatenate(corners)

    def see_through(self) -> Bools:
        """For each of those triangles, whether it is of glass or the like."""
        found = []
        for vertices, triangles, material in self.submeshes:
            opacities = vertices["colour"][triangles, 3].max(axis=1)
            found.append((opacities < SEE_THROUGH) & material.blended)
        return np.concatenate(found)


def merge_by_material(submeshes: Iterable[Submesh]) -> tuple[Submesh, ...]:
    """One submesh for each material."""
    groups: dict[Material, list[Submesh]] = defaultdict(list)
    for submesh in submeshes:
        groups[submesh.material].append(submesh)
    return tuple(map(joined, groups.values()))


def joined(submeshes: list[Submesh]) -> Submesh:
    """The submeshes as one, with the first one's material."""
    starts = np.cumsum([0] + [len(submesh.vertices) for submesh in submeshes[:-1]])
    triangles = [part.triangles + start for part, start in zip(submeshes, starts, strict=True)]
    vertices = np.concatenate([submesh.vertices for submesh in submeshes])
    return Submesh(vertices, np.concatenate(triangles), submeshes[0].material)


def positions(submeshes: Iterable[Submesh]) -> Floats:
    return np.concatenate([submesh.vertices["position"] for submesh in submeshes])


def count_triangles(submeshes: Iterable[Submesh]) -> int:
    return sum(len(submesh.triangles) for submesh in submeshes)
