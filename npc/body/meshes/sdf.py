"""Signed distance fields, in which people are modelled: primitives, and operators on them.

A field maps (3, n) points to their n distances from a surface, negative inside.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from passerby_base.arrays import Floats

Field: TypeAlias = Callable[[Floats], Floats]


def ellipsoid(centre: ArrayLike, radii: ArrayLike) -> Field:
    middle, size = _column(centre), _column(np.broadcast_to(np.asarray(radii, float), 3))

    def distance(points: Floats) -> Floats:
        scaled = (points - middle) / size
        reach = _length(scaled) + 1e-9
        return reach * (reach - 1) / (_length(scaled / size) + 1e-9 / size.min())

    return distance


def capsules(points: Sequence[ArrayLike], radii: Sequence[float]) -> Field:
    """A rounded tube through some points, with a radius at each."""
    ends = pairwise(zip(points, radii, strict=True))
    return union(0.0, *(_round_cone(a, b, from_r, to_r) for (a, from_r), (b, to_r) in ends))


def torus(centre: ArrayLike, radius: float, thickness: float, tilt: float = 0.0) -> Field:
    """A level torus, whose front drops by `tilt` metres a metre."""
    middle = _column(centre)

    def distance(points: Floats) -> Floats:
        x, y, z = points - middle
        return np.hypot(np.hypot(x, y) - radius, z + tilt * x) - thickness

    return distance


def rounded_box(centre: ArrayLike, halves: ArrayLike, rounding: float) -> Field:
    middle, core = _column(centre), _column(halves) - rounding

    def distance(points: Floats) -> Floats:
        beyond = np.abs(points - middle) - core
        return _length(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=0), 0) - rounding

    return distance


def loft(*sections: tuple[float, float, float, float]) -> Field:
    """An upright form, closed at its top, through ovals that are a little square.

    Each section is a height, how far forward its middle is, and half its depth and its width.
    """
    given, *columns = np.transpose(sections)
    heights = np.arange(given[0], given[-1] + 0.005, 0.005)
    near = heights + np.linspace(-0.025, 0.025, 11)[:, None]
    profiles = [np.interp(near, given, column).mean(axis=0) for column in columns]
    steep = np.hypot(1, np.gradient((profiles[1] + profiles[2]) / 2, heights))

    def distance(points: Floats) -> Floats:
        x, y, z = points
        middle, depth, width, slant = (np.interp(z, heights, curve) for curve in (*profiles, steep))
        a, b = ((x - middle) / depth) ** 2, (y / width) ** 2
        reach = np.sqrt(a + b - 0.45 * a * b / (a + b + 1e-9))
        radius = np.hypot(x - middle, y) / (reach + 1e-9)
        return np.maximum((reach - 1) * np.maximum(radius, depth) / slant, z - given[-1])

    return distance


def half_space(point: ArrayLike, normal: ArrayLike) -> Field:
    """Everything on the side of a plane that its normal points away from."""
    origin, direction = _column(point), np.asarray(normal, float)
    return lambda points: (direction / np.linalg.norm(direction)) @ (points - origin)


def union(smoothing: float, *fields: Field) -> Field:
    """The smooth union, with seams filled in over about `smoothing` metres."""
    return lambda points: reduce(
        lambda a, b: _smooth_min(a, b, smoothing), (field(points) for field in fields)
    )


def intersect(smoothing: float, *fields: Field) -> Field:
    """The intersection, with its edges rounded."""
    return complement(union(smoothing, *map(complement, fields)))


def complement(field: Field) -> Field:
    return lambda points: -field(points)


def inflated(field: Field, by: float) -> Field:
    return lambda points: field(points) - by


def translated(field: Field, by: ArrayLike) -> Field:
    offset = _column(by)
    return lambda points: field(points - offset)


def transformed(field: Field, origin: ArrayLike, axes: Sequence[Floats]) -> Field:
    """A field that was modelled along three other axes."""
    start, rotation = _column(origin), np.array(axes)
    return lambda points: field(rotation @ (points - start))


def symmetric(field: Field) -> Field:
    """A field on the left, and its mirror image on the right."""
    return lambda points: field(np.stack([points[0], np.abs(points[1]), points[2]]))


def _round_cone(a: ArrayLike, b: ArrayLike, from_radius: float, to_radius: float) -> Field:
    start, axis = _column(a), np.asarray(b, float) - np.asarray(a, float)

    def distance(points: Floats) -> Floats:
        offset = points - start
        along = np.clip(axis @ offset / (axis @ axis), 0.0, 1.0)
        gap = _length(offset - axis[:, None] * along)
        return gap - from_radius - (to_radius - from_radius) * along

    return distance


def _smooth_min(a: Floats, b: Floats, smoothing: float) -> Floats:
    if not smoothing:
        return np.minimum(a, b)
    return np.minimum(a, b) - np.maximum(smoothing - np.abs(a - b), 0.0) ** 2 / (4 * smoothing)


def _length(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("kn,kn->n", vectors, vectors))


def _column(vector: ArrayLike) -> Floats:
    return np.asarray(vector, float).reshape(3, 1)
