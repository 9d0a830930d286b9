"""Coarser versions of a textured mesh, for when it is far away.

Edges collapse into one of their ends, cheapest first by the quadric error of Garland and Heckbert,
"Surface simplification using quadric error metrics" (1997). Each round collapses many at once.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from passerby_base.arrays import Bools, Floats, Ints
from passerby_base.vectors import unit
from worlds.assets.model import Submesh, count_triangles, joined
from worlds.assets.retargeting.humanoid import EYES, NAMES

SURFACE = ["normal", "uv", "colour"]
"""What may differ between the vertices that meet at a point."""
SEAM_WEIGHT = 2.0
STRETCH, STRETCH_ACROSS_JOINTS = 0.002, 0.03
"""The cost of length alone, which keeps a straight arm from losing its elbow."""
FACE = [NAMES.index(name) for name in ("Head", *EYES)]
FACE_WEIGHT = 10.0
"""A face is where people look, so it keeps more than its share."""
MAX_ROUNDS = 150
_UPPER = np.triu_indices(4)


def levels_of_detail(
    submeshes: Sequence[Submesh], budgets: Sequence[int]
) -> Iterator[tuple[Submesh, ...]]:
    """The submeshes as they are, then with about as many triangles in all as each budget allows."""
    level = tuple(submeshes)
    mesh = None
    yield level
    for budget in budgets:
        if count_triangles(level) > 1.3 * budget:
            mesh = mesh or _Simplifier(submeshes)
            mesh.reduce(budget)
            level = mesh.submeshes() or level
        yield level


class _Simplifier:
    """A mesh whose edges are being collapsed.

    A point is a place on the surface. A wedge is a point with its side of any seam there.
    """

    def __init__(self, submeshes: Sequence[Submesh]) -> None:
        self._materials = [submesh.material for submesh in submeshes]
        vertices, triangles, _ = joined(list(submeshes))
        counts = [len(submesh.vertices) for submesh in submeshes]
        materials = np.repeat(np.arange(len(submeshes)), counts)
        skinned = "joints" in (vertices.dtype.names or ())
        bones = vertices["joints"][:, 0] if skinned else np.zeros(len(vertices))
        size = max(np.ptp(vertices["position"], axis=0).max(), 1e-9)
        positions = (vertices["position"] - vertices["position"].mean(axis=0)) / size
        first, points = _unique_rows(np.column_stack([positions.round(6), bones]))
        self._points = vertices[first]
        self._positions = positions[first]
        self._bones = bones[first]

        keys = np.column_stack([points, materials, vertices["uv"], vertices["colour"]])
        first, wedges = _unique_rows(keys)
        self._wedges = vertices[first]
        self._material_of = materials[first]
        self._point_of = points[first]
        self._wedges["normal"] = unit(_sums(wedges, vertices["normal"], len(first)))
        self._triangles = wedges[triangles]
        self._drop_degenerate()
        self._quadrics, self._areas = self._initial_quadrics()
        self._quadrics[np.isin(self._bones, FACE)] *= FACE_WEIGHT

    def reduce(self, budget: int) -> None:
        for number in range(MAX_ROUNDS):
            if (before := len(self._triangles)) <= budget:
                return
            self._collapse((before - budget + 1) // 2, careful=number % 8 < 7)

    def submeshes(self) -> tuple[Submesh, ...]:
        found = []
        materials = self._material_of[self._triangles[:, 0]]
        for material in np.unique(materials):
            used, triangles = np.unique(self._triangles[materials == material], return_inverse=True)
            vertices = self._points[self._point_of[used]]
            vertices[SURFACE] = self._wedges[used][SURFACE]
            found.append(Submesh(vertices, triangles.reshape(-1, 3), self._materials[material]))
        return tuple(found)

    def _initial_quadrics(self) -> tuple[Floats, Floats]:
        """Each point's quadric and area, from the faces round it and the seams and rims on it."""
        corners = self._point_of[self._triangles]
        count = len(self._positions)
        normals = self._normals(corners)
        areas = np.linalg.norm(normals, axis=1).repeat(3)
        starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
        a, b = self._triangles.ravel(), np.roll(self._triangles, -1, axis=1).ravel()
        open_edges = ~np.isin(a * len(self._wedges) + b, b * len(self._wedges) + a)
        along = (self._positions[ends] - self._positions[starts])[open_edges]
        border_normals = unit(np.cross(along, normals.repeat(3, axis=0)[open_edges]))
        border_weights = SEAM_WEIGHT * np.sum(along**2, axis=1)
        quadrics = self._planes(starts, unit(normals).repeat(3, axis=0), areas)
        for points in (starts, ends):
            quadrics += self._planes(points[open_edges], border_normals, border_weights)
        return quadrics, np.bincount(starts, areas, count).astype(float)

    def _planes(self, points: Ints, normals: Floats, weights: Floats) -> Floats:
        planes = np.column_stack([normals, -np.sum(normals * self._positions[points], axis=1)])
        return _sums(points, _products(planes) * weights[:, None], len(self._positions))

    def _collapse(self, most: int, careful: bool) -> None:
        corners = self._point_of[self._triangles]
        count = len(self._positions)
        a, b = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
        starts, ends = np.divmod(np.unique(np.concatenate([a * count + b, b * count + a])), count)
        costs = self._costs(starts, ends)
        cheapest = np.full(count, np.inf)
        np.minimum.at(cheapest, starts, costs)
        targets = np.arange(count)
        best = costs == cheapest[starts]
        targets[starts[best]] = ends[best]
        if careful:  # now and then a fold is let through, or some meshes would jam
            cheapest[self._folding(corners, targets)] = np.inf

        # Of the cheaper half, those go that no neighbour would go before.
        ranks = np.empty(count, np.int64)
        ranks[np.lexsort((np.arange(count) * 2654435761 % 2**32, cheapest))] = np.arange(count)
        waiting = ranks < min(4 * most, np.isfinite(cheapest).sum() * 0.4 + 1)
        collapsing = np.zeros(count, bool)
        for _ in range(3):
            first = waiting.copy()
            first[starts[waiting[ends] & (ranks[ends] < ranks[starts])]] = False
            collapsing |= first
            waiting[first] = waiting[ends[first[starts]]] = False
        self._move(collapsing, targets)

    def _costs(self, starts: Ints, ends: Ints) -> Floats:
        positions = self._positions[ends]
        homogeneous = np.column_stack([positions, np.ones(len(ends))])
        squares = _products(homogeneous) * (2 - np.equal(*_UPPER))
        errors = np.einsum("ij,ij->i", self._quadrics[starts] + self._quadrics[ends], squares)
        stretch = np.where(self._bones[starts] == self._bones[ends], STRETCH, STRETCH_ACROSS_JOINTS)
        squared_lengths = np.sum((positions - self._positions[starts]) ** 2, axis=1)
        return errors + stretch * self._areas[starts] * squared_lengths

    def _folding(self, corners: Ints, targets: Ints) -> Ints:
        """The points whose collapse would turn a face over."""
        before = self._normals(corners)
        found = []
        for k in range(3):
            moved = corners.copy()
            moved[:, k] = targets[corners[:, k]]
            found.append(corners[np.sum(before * self._normals(moved), axis=1) < 0, k])
        return np.concatenate(found)

    def _move(self, collapsing: Bools, targets: Ints) -> None:
        np.add.at(self._quadrics, targets[collapsing], self._quadrics[collapsing])
        np.add.at(self._areas, targets[collapsing], self._areas[collapsing])
        before = self._point_of
        self._point_of = np.where(collapsing, targets, np.arange(len(collapsing)))[before]
        # A wedge joins the one along its edge. With none on its side of a seam, it only moves.
        successors = np.arange(len(self._wedges))
        for shift in (1, 2):
            a, b = self._triangles.ravel(), np.roll(self._triangles, shift, axis=1).ravel()
            merging = collapsing[before[a]] & (self._point_of[a] == before[b])
            successors[a[merging]] = b[merging]
        self._triangles = successors[self._triangles]
        self._drop_degenerate()

    def _drop_degenerate(self) -> None:
        a, b, c = self._point_of[self._triangles].T
        self._triangles = self._triangles[(a != b) & (b != c) & (c != a)]

    def _normals(self, corners: Ints) -> Floats:
        a, b, c = self._positions[corners.T]
        return np.cross(b - a, c - a)


def _unique_rows(keys: Floats) -> tuple[Ints, Ints]:
    """The index of the first of each distinct row, and each row's place among those."""
    rows = np.ascontiguousarray(keys + 0.0).view(f"V{8 * keys.shape[1]}").ravel()
    _, first, kinds = np.unique(rows, return_index=True, return_inverse=True)
    return first, kinds


def _products(vectors: Floats) -> Floats:
    return vectors[:, _UPPER[0]] * vectors[:, _UPPER[1]]


def _sums(groups: Ints, values: NDArray[np.floating], count: int) -> Floats:
    return np.array([np.bincount(groups, column, count) for column in values.T], float).T
