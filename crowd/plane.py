"""Plane geometry on bare numbers, for compiled code."""

import math

from crowd.compiled import kernel


@kernel
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive when b points to the left of a."""
    return ax * by - ay * bx


@kernel
def length(x: float, y: float) -> float:
    # math.hypot guards against overflow, at several times the cost.
    return math.sqrt(x * x + y * y)


@kernel
def unit(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size > 0.0 else (0.0, 0.0)


@kernel
def closest_on_segment(
    x: float, y: float, ax: float, ay: float, bx: float, by: float
) -> tuple[float, float]:
    dx, dy = bx - ax, by - ay
    along = ((x - ax) * dx + (y - ay) * dy) / max(dx * dx + dy * dy, 1e-300)
    along = min(max(along, 0.0), 1.0)
    return ax + along * dx, ay + along * dy
