"""Stands a shape that was drawn on a leaning plane upright, facing the performer.

The correction fades in by degrees, so that two takes that are nearly alike stay so.
"""

import math

from passerby_base.arrays import Floats
from passerby_base.jit import jitable
from passerby_base.vectors import Vector, cross, dot, normalised, vector_at

BREADTH = (0.11, 0.19)
"""A path's narrow spread over its wide one, for no correction and for the whole. A wave, a beckon
or a push is a line or a shallow arc, whose direction is its meaning."""
DEPTH = (0.8, 0.45)
"""The same for its spread about the plane, over its narrow spread."""
LEAN = (math.radians(78), math.radians(60))
"""The same for the plane's lean. A shape on a level plane, such as a stir, is another gesture."""


@jitable
def stand_upright(points: Floats) -> bool:
    """Turn one hand's centred points in place. Returns whether the whole lean was taken out."""
    normal, breadth, depth = _fitted_plane(points)
    # The further it would be turned the broader it must be, or a beckon would become a wave.
    share = _ramp(breadth * normal[2], BREADTH)
    share *= _ramp(depth, DEPTH) * _ramp(math.acos(normal[2]), LEAN)
    back = normalised((share * normal[0], share * normal[1], share * normal[2] + 1 - share))
    right = normalised(cross((0.0, 1.0, 0.0), back))
    up = cross(back, right)
    for k in range(len(points)):
        point = vector_at(points, k)
        points[k, 0] = dot(right, point)
        points[k, 1] = dot(up, point)
        points[k, 2] = dot(back, point)
    return share == 1.0


@jitable
def _fitted_plane(points: Floats) -> tuple[Vector, float, float]:
    """The normal of the least-squares plane of z on x and y, and the path's breadth and depth."""
    xx = xy = yy = xz = yz = zz = 0.0
    for k in range(len(points)):
        x, y, z = vector_at(points, k)
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
        xz, yz, zz = xz + x * z, yz + y * z, zz + z * z
    determinant = xx * yy - xy * xy
    wide = (xx + yy + math.hypot(xx - yy, 2 * xy)) / 2
    if determinant <= 1e-6 * (wide + zz) ** 2:
        return (0.0, 0.0, 1.0), 0.0, 0.0
    by_x, by_y = (xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant
    normal = normalised((-by_x, -by_y, 1.0))
    narrow = determinant / wide
    off_plane = max(zz - by_x * xz - by_y * yz, 0.0) * normal[2] ** 2
    return normal, math.sqrt(narrow / max(wide, zz)), math.sqrt(off_plane / narrow)


@jitable
def _ramp(value: float, ends: tuple[float, float]) -> float:
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)
