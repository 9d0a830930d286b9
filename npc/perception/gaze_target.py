"""Whom a gaze falls on."""

import math

import numpy as np

from passerby_base.arrays import Floats
from passerby_base.jit import njit

WAIST, CROWN = 0.5, 1.08
"""The part of a body that a gaze can select, as shares of its eye height."""


@njit(cache=True)
def miss_angle(
    feet: Floats, eye_height: float, eyes: Floats, gaze: Floats, radius: float
) -> tuple[float, float]:
    """Degrees by which a gaze misses a body (0 for a hit), and by which it misses its axis."""
    dx = feet[0] - eyes[0]
    dy = feet[1] - eyes[1]
    floor = feet[2] - eyes[2]
    apart = math.hypot(dx, dy)
    rise = gaze[2] * apart / max(math.hypot(gaze[0], gaze[1]), 1e-6)
    dz = min(max(rise, floor + WAIST * eye_height), floor + CROWN * eye_height)
    distance = max(math.hypot(apart, dz), 1e-9)
    along = (dx * gaze[0] + dy * gaze[1] + dz * gaze[2]) / distance
    off_axis = math.degrees(math.acos(min(max(along, -1.0), 1.0)))
    return max(off_axis - math.degrees(math.atan2(radius, distance)), 0.0), off_axis


@njit(cache=True)
def in_cone(
    positions: Floats,
    eye_heights: Floats,
    eyes: Floats,
    gaze: Floats,
    radius: float,
    cone: float,
    reach: float,
    favoured: int,
    favour: float,
) -> list[int]:
    """The rows within a cone of the gaze, nearest first. One counts `favour` degrees nearer."""
    cos, sin = math.cos(math.radians(cone)), math.sin(math.radians(cone))
    level = max(math.hypot(gaze[0], gaze[1]), 1e-6)
    slope = gaze[2] / level
    east, north = gaze[0] / level, gaze[1] / level
    rows = np.empty(len(positions), np.int64)
    offs = np.empty(len(positions))
    count = 0
    for row in range(len(positions)):
        dx, dy = positions[row, 0] - eyes[0], positions[row, 1] - eyes[1]
        flat = dx * dx + dy * dy
        if flat > reach**2:
            continue
        # Two looser forms of the test below: one without roots, and one without angles.
        floor = positions[row, 2] - eyes[2]
        height = eye_heights[row]
        aside = max(abs(dx * north - dy * east) - radius - 1e-6, 0.0)
        if cone < 90 and aside**2 > sin**2 * (flat + (abs(floor) + CROWN * height) ** 2):
            continue
        dz = min(max(slope * math.sqrt(flat), floor + WAIST * height), floor + CROWN * height)
        ahead = dx * gaze[0] + dy * gaze[1] + dz * gaze[2]
        squared = flat + dz * dz
        least = cos * squared - sin * radius * math.sqrt(squared)
        if cone < 90 and ahead * math.sqrt(squared + radius * radius) < least - 1e-6:
            continue
        miss, off_axis = miss_angle(positions[row], eye_heights[row], eyes, gaze, radius)
        if miss <= cone:
            # Among bodies that are all hit, the one hit most squarely comes first.
            off = miss + 0.2 * off_axis - favour * (row == favoured)
            k = count
            count = count + 1
            while k and offs[k - 1] > off:
                rows[k], offs[k], k = rows[k - 1], offs[k - 1], k - 1
            rows[k], offs[k] = row, off
    return list(rows[:count])


@njit(cache=True)
def behind_someone(
    positions: Floats, eye_heights: Floats, eyes: Floats, row: int, radius: float
) -> bool:
    """Whether another NPC stands in the line between two pairs of eyes."""
    dx, dy = positions[row, 0] - eyes[0], positions[row, 1] - eyes[1]
    dz = positions[row, 2] + eye_heights[row] - eyes[2]
    within = (math.hypot(dx, dy) + radius) ** 2
    for other in range(len(positions)):
        ox, oy = positions[other, 0] - eyes[0], positions[other, 1] - eyes[1]
        if ox * ox + oy * oy > within:
            continue
        share = (ox * dx + oy * dy) / max(dx * dx + dy * dy, 1e-12)
        if other != row and 0.0 < share < 1.0:
            under = eyes[2] + share * dz < positions[other, 2] + CROWN * eye_heights[other]
            if under and (ox - share * dx) ** 2 + (oy - share * dy) ** 2 < radius**2:
                return True
    return False
