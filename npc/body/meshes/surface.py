"""Triangles, from a distance field or round a path."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from npc.body.meshes.sdf import Field
from passerby_base.arrays import Floats, Ints
from passerby_base.vectors import unit

_COARSE = 3
_CHUNK = 16_384
"""Points evaluated at once: few enough to stay in the processor's cache."""


class Surface(NamedTuple):
    """Bare triangles."""

    points: Floats
    triangles: Ints


class Mesh(NamedTuple):
    """Triangles whose vertices are ready to be drawn."""

    vertices: NDArray[np.void]
    triangles: NDArray[np.integer[Any]]


def join(meshes: Sequence[Mesh]) -> Mesh:
    """Many meshes as one. Joining records as bytes is ten times quicker than by their fields."""
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]]).tolist()
    triangles = np.vstack([m.triangles + start for m, start in zip(meshes, starts, strict=True)])
    records = np.concatenate([mesh.vertices.view(np.uint8) for mesh in meshes])
    return Mesh(records.view(meshes[0].vertices.dtype), triangles.astype(np.uint32, copy=False))


def mirrored(surface: Surface) -> Surface:
    """The surface, and its image on the right."""
    points, triangles = surface
    both = np.vstack([triangles, triangles[:, ::-1] + len(points)])
    return Surface(np.vstack([points, points * (1, -1, 1)]), both)


def tube(path: Floats, radii: Sequence[ArrayLike], sides: int) -> tuple[Surface, Floats]:
    """A tube and its normals. A radius may be a depth and a width, and one of 0 closes the tube."""
    sizes = np.array([np.broadcast_to(radius, 2) for radius in radii], float)
    is_upright = not path[:, 1].any()
    along = np.tile((0.0, 0.0, 1.0), (len(path), 1)) if is_upright else np.gradient(path, axis=0)
    along = unit(along)
    wide = unit(np.cross(along, np.eye(3)[0 if np.abs(along[:, 0]).max() < 0.8 else 2]))
    turn = 2 * np.pi * np.arange(sides)[:, None] / sides
    deep, wide = np.cos(turn) * np.cross(wide, along)[:, None], np.sin(turn) * wide[:, None]
    points = path[:, None] + sizes[:, :1, None] * deep + sizes[:, 1:, None] * wide
    flare = np.gradient(sizes.mean(axis=1)) / np.linalg.norm(np.gradient(path, axis=0), axis=1)
    outward = (deep + wide - (flare[:, None] * along)[:, None]).reshape(-1, 3)
    corners = np.arange(len(path) * sides).reshape(-1, sides)
    a, b = corners[:-1], np.roll(corners, -1, axis=1)[:-1]
    lower, upper = np.stack([a, b, a + sides], 2), np.stack([b, b + sides, a + sides], 2)
    triangles = np.vstack([lower[sizes[:-1, 0] > 0], upper[sizes[1:, 0] > 0]]).reshape(-1, 3)
    return Surface(points.reshape(-1, 3), triangles), unit(outward)


def contour(field: Field, low: ArrayLike, high: ArrayLike, spacing: float) -> Surface:
    """The field's zero surface within a box. It is sampled finely only where that can lie."""
    import pyvista  # slow to import, and not needed once meshes are cached

    low = np.asarray(low, float)
    step = _COARSE * spacing
    shape = np.ceil((np.asarray(high) - low) / step).astype(int)
    centres = low[:, None] + step * np.indices(shape).reshape(3, -1) + (step - spacing) / 2
    values = evaluate(field, centres).reshape(shape)
    for axis in range(3):
        values = values.repeat(_COARSE, axis)
    near = np.nonzero(np.abs(values) < 1.4 * step)
    values[near] = evaluate(field, low[:, None] + spacing * np.array(near))
    # A surface right through a sample gets triangles of no size, which stall decimation.
    values = np.copysign(np.maximum(np.abs(values), 0.02 * spacing), values)
    grid = pyvista.ImageData(dimensions=values.shape, spacing=[spacing] * 3, origin=low)
    mesh = grid.contour([0.0], values.ravel("F"), method="flying_edges")
    surface = Surface(np.array(mesh.points, float), np.array(mesh.regular_faces))
    a, b, c = surface.points[surface.triangles[::20]].transpose(1, 0, 2)
    outward = np.sum(np.cross(b - a, c - a) * normals(field, a, spacing)) > 0
    return surface if outward else Surface(surface.points, surface.triangles[:, ::-1])


def uncovered(surface: Surface, cover: Field, depth: float) -> Surface:
    """The surface without the triangles that lie deep inside something else."""
    buried = evaluate(cover, surface.points.T) < -depth
    kept = surface.triangles[~buried[surface.triangles].all(axis=1)]
    used, renumbered = np.unique(kept, return_inverse=True)
    return Surface(surface.points[used], renumbered.reshape(-1, 3))


def simplified(surface: Surface, triangles: int) -> Surface:
    import pyvista

    mesh = pyvista.PolyData.from_regular_faces(*surface)
    mesh = mesh.decimate(max(0.0, 1 - triangles / mesh.n_cells), volume_preservation=True)
    return _in_drawing_order(Surface(np.array(mesh.points, float), np.array(mesh.regular_faces)))


def _in_drawing_order(surface: Surface) -> Surface:
    """Triangles along a Morton curve, so that a GPU's vertex cache still holds their corners."""
    centres = surface.points[surface.triangles].mean(axis=1)
    cells = (255 * (centres - centres.min(axis=0)) / np.ptp(centres, axis=0).max()).astype(int)
    codes = sum((cells >> bit & 1) @ (8**bit * np.array([1, 2, 4])) for bit in range(8))
    return Surface(surface.points, surface.triangles[np.argsort(codes)])


def normals(field: Field, points: Floats, step: float) -> Floats:
    offsets = step * np.eye(3)
    slope = np.column_stack([field((points + d).T) - field((points - d).T) for d in offsets])
    return slope / np.maximum(np.linalg.norm(slope, axis=1, keepdims=True), 1e-12)


def ambient_occlusion(
    field: Field, surface: Surface, outward: Floats, reaches: Sequence[float]
) -> Floats:
    """How open each vertex is, from 0 in a crevice to 1, smoothed over the mesh."""
    points, triangles = surface
    clear = [np.clip(field((points + r * outward).T) / r, 0.0, 1.0) for r in reaches]
    values = np.mean(clear, axis=0)
    corners = triangles.ravel()
    uses = np.maximum(np.bincount(corners, minlength=len(points)), 1)
    for _ in range(2):
        around = np.bincount(corners, values[triangles].mean(axis=1).repeat(3), len(points))
        values = (values + around / uses) / 2
    return values


def evaluate(field: Field, points: Floats) -> Floats:
    starts = range(0, points.shape[1], _CHUNK)
    return np.concatenate([field(points[:, start : start + _CHUNK]) for start in starts])
