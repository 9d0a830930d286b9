"""Plane geometry on bare numbers, for compiled code."""

import math
from typing import TypeAlias

from crowd.compiled import kernel
from passerby_base.arrays import Floats

Vector: TypeAlias = tuple[float, float]


@kernel
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive when b points to the left of a."""
    return ax * by - ay * bx


@kernel
def length(x: float, y: float) -> float:
    # math.hypot guards against overflow, at several times the cost.
    return math.sqrt(x * x + y * y)


@kernel
def unit(x: float, y: float) -> Vector:
    size = length(x, y)
    return (x / size, y / size) if size > 0.0 else (0.0, 0.0)


@kernel
def closest_on_segment(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> Vector:
    dx, dy = bx - ax, by - ay
    along = ((x - ax) * dx + (y - ay) * dy) / max(dx * dx + dy * dy, 1e-300)
    along = min(max(along, 0.0), 1.0)
    return ax + along * dx, ay + along * dy


@kernel
def point_at(points: Floats, row: int) -> Vector:
    return points[row, 0], points[row, 1]


@kernel
def distance_between(a: Vector, b: Vector) -> float:
    return length(b[0] - a[0], b[1] - a[1])


@kernel
def direction(origin: Vector, point: Vector) -> Vector:
    return unit(point[0] - origin[0], point[1] - origin[1])


@kernel
def left_of(origin: Vector, ray: Vector, point: Vector) -> float:
    """Metres by which a point lies to the left of a ray, whose direction has a length of 1."""
    return cross(ray[0], ray[1], point[0] - origin[0], point[1] - origin[1])
