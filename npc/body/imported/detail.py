"""Coarser versions of a painted mesh, for when it is far away.

Edges collapse into one of their ends, cheapest first by the quadric error of Garland and Heckbert,
"Surface simplification using quadric error metrics" (1997). Each round collapses many at once.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from npc.arrays import Bools, Floats, Ints
from npc.body.imported.humanoid import EYES, NAMES
from npc.body.imported.model import Piece, count_triangles, joined, unit

SURFACE = ["normal", "uv", "colour"]
"""What may differ between the vertices that meet at a point."""
SEAM_WEIGHT = 2.0
STRETCH, STRETCH_ACROSS_JOINTS = 0.002, 0.03
"""The cost of length alone, which keeps a straight arm from losing its elbow."""
FACE, FACE_WEIGHT = [NAMES.index(name) for name in ("Head", *EYES)], 10.0
"""A face is where people look, so it keeps more than its share."""
MOST_ROUNDS = 150
_UPPER = np.triu_indices(4)


def levels_of_detail(
    pieces: Sequence[Piece], budgets: Sequence[int]
) -> Iterator[tuple[Piece, ...]]:
    """The pieces as they are, then with about as many triangles in all as each budget allows."""
    level, mesh = tuple(pieces), None
    yield level
    for budget in budgets:
        if count_triangles(level) > 1.3 * budget:
            mesh = mesh or _Collapsing(pieces)
            mesh.reduce(budget)
            level = mesh.pieces() or level
        yield level


class _Collapsing:
    """A point is a place on the surface. A wedge is a point with its side of any seam there."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._paints = [piece.paint for piece in pieces]
        vertices, triangles, _ = joined(list(pieces))
        paints = np.repeat(np.arange(len(pieces)), [len(piece.vertices) for piece in pieces])
        skinned = "joints" in (vertices.dtype.names or ())
        bones = vertices["joints"][:, 0] if skinned else np.zeros(len(vertices))
        size = max(np.ptp(vertices["position"], axis=0).max(), 1e-9)
        places = (vertices["position"] - vertices["position"].mean(axis=0)) / size
        first, points = _alike(np.column_stack([places.round(6), bones]))
        self._points, self._places, self._bones = vertices[first], places[first], bones[first]

        keys = np.column_stack([points, paints, vertices["uv"], vertices["colour"]])
        first, wedges = _alike(keys)
        self._wedges, self._paint_of, self._point_of = vertices[first], paints[first], points[first]
        self._wedges["normal"] = unit(_sums(wedges, vertices["normal"], len(first)))
        self._triangles = wedges[triangles]
        self._drop_slivers()
        self._quadrics, self._areas = self._measure()
        self._quadrics[np.isin(self._bones, FACE)] *= FACE_WEIGHT

    def reduce(self, budget: int) -> None:
        for number in range(MOST_ROUNDS):
            if (before := len(self._triangles)) <= budget:
                return
            self._collapse((before - budget + 1) // 2, careful=number % 8 < 7)

    def pieces(self) -> tuple[Piece, ...]:
        found, paints = [], self._paint_of[self._triangles[:, 0]]
        for paint in np.unique(paints):
            used, triangles = np.unique(self._triangles[paints == paint], return_inverse=True)
            vertices = self._points[self._point_of[used]]
            vertices[SURFACE] = self._wedges[used][SURFACE]
            found.append(Piece(vertices, triangles.reshape(-1, 3), self._paints[paint]))
        return tuple(found)

    def _measure(self) -> tuple[Floats, Floats]:
        """Each point's quadric, from the faces round it and the seams and rims through it."""
        corners, count = self._point_of[self._triangles], len(self._places)
        normals = self._normals(corners)
        areas = np.linalg.norm(normals, axis=1).repeat(3)
        starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
        a, b = self._triangles.ravel(), np.roll(self._triangles, -1, axis=1).ravel()
        open_edges = ~np.isin(a * len(self._wedges) + b, b * len(self._wedges) + a)
        along = (self._places[ends] - self._places[starts])[open_edges]
        fences = unit(np.cross(along, normals.repeat(3, axis=0)[open_edges]))
        firmness = SEAM_WEIGHT * np.sum(along**2, axis=1)
        quadrics = self._planes(starts, unit(normals).repeat(3, axis=0), areas)
        for points in (starts, ends):
            quadrics += self._planes(points[open_edges], fences, firmness)
        return quadrics, np.bincount(starts, areas, count).astype(float)

    def _planes(self, points: Ints, normals: Floats, weights: Floats) -> Floats:
        planes = np.column_stack([normals, -np.sum(normals * self._places[points], axis=1)])
        return _sums(points, _products(planes) * weights[:, None], len(self._places))

    def _collapse(self, most: int, careful: bool) -> None:
        corners, count = self._point_of[self._triangles], len(self._places)
        a, b = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
        starts, ends = np.divmod(np.unique(np.concatenate([a * count + b, b * count + a])), count)
        costs = self._costs(starts, ends)
        cheapest = np.full(count, np.inf)
        np.minimum.at(cheapest, starts, costs)
        targets, best = np.arange(count), costs == cheapest[starts]
        targets[starts[best]] = ends[best]
        if careful:  # now and then a fold is let through, or some meshes would jam
            cheapest[self._folding(corners, targets)] = np.inf

        # Of the cheaper half, those go that no neighbour would go before.
        ranks = np.empty(count, np.int64)
        ranks[np.lexsort((np.arange(count) * 2654435761 % 2**32, cheapest))] = np.arange(count)
        waiting, going = (
            ranks < min(4 * most, np.isfinite(cheapest).sum() * 0.4 + 1),
            np.zeros(count, bool),
        )
        for _ in range(3):
            first = waiting.copy()
            first[starts[waiting[ends] & (ranks[ends] < ranks[starts])]] = False
            going |= first
            waiting[first] = waiting[ends[first[starts]]] = False
        self._move(going, targets)

    def _costs(self, starts: Ints, ends: Ints) -> Floats:
        places = self._places[ends]
        squares = _products(np.column_stack([places, np.ones(len(ends))])) * (2 - np.equal(*_UPPER))
        errors = np.einsum("ij,ij->i", self._quadrics[starts] + self._quadrics[ends], squares)
        stretch = np.where(self._bones[starts] == self._bones[ends], STRETCH, STRETCH_ACROSS_JOINTS)
        return errors + stretch * self._areas[starts] * np.sum(
            (places - self._places[starts]) ** 2, axis=1
        )

    def _folding(self, corners: Ints, targets: Ints) -> Ints:
        """The points whose collapse would turn a face over."""
        before, found = self._normals(corners), []
        for k in range(3):
            moved = corners.copy()
            moved[:, k] = targets[corners[:, k]]
            found.append(corners[np.sum(before * self._normals(moved), axis=1) < 0, k])
        return np.concatenate(found)

    def _move(self, going: Bools, targets: Ints) -> None:
        np.add.at(self._quadrics, targets[going], self._quadrics[going])
        np.add.at(self._areas, targets[going], self._areas[going])
        self._point_of = np.where(going, targets, np.arange(len(going)))[before := self._point_of]
        # A wedge joins the one along its edge. With none on its side of a seam, it only moves.
        heirs = np.arange(len(self._wedges))
        for shift in (1, 2):
            a, b = self._triangles.ravel(), np.roll(self._triangles, shift, axis=1).ravel()
            merging = going[before[a]] & (self._point_of[a] == before[b])
            heirs[a[merging]] = b[merging]
        self._triangles = heirs[self._triangles]
        self._drop_slivers()

    def _drop_slivers(self) -> None:
        a, b, c = self._point_of[self._triangles].T
        self._triangles = self._triangles[(a != b) & (b != c) & (c != a)]

    def _normals(self, corners: Ints) -> Floats:
        a, b, c = self._places[corners.T]
        return np.cross(b - a, c - a)


def _alike(keys: Floats) -> tuple[Ints, Ints]:
    """The first row of each kind, and each row's kind."""
    rows = np.ascontiguousarray(keys + 0.0).view(f"V{8 * keys.shape[1]}").ravel()
    _, first, kinds = np.unique(rows, return_index=True, return_inverse=True)
    return first, kinds


def _products(vectors: Floats) -> Floats:
    return vectors[:, _UPPER[0]] * vectors[:, _UPPER[1]]


def _sums(groups: Ints, values: NDArray[np.floating], count: int) -> Floats:
    return np.array([np.bincount(groups, column, count) for column in values.T], float).T
