"""Whom a gaze falls on."""

import math

import numpy as np
from numba import njit

from npc.arrays import Floats, Ints

WAIST, CROWN = 0.5, 1.08
"""The part of a body that a gaze can select, as shares of its eye height."""


@njit(cache=True)
def miss_angle(
    feet: Floats, eye_height: float, eyes: Floats, gaze: Floats, radius: float
) -> tuple[float, float]:
    """Degrees by which a gaze misses a body (0 for a hit), and by which it misses its axis."""
    dx, dy, floor = feet[0] - eyes[0], feet[1] - eyes[1], feet[2] - eyes[2]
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
) -> tuple[Ints, Floats]:
    """The rows within a cone of the gaze, and for each how far off it is, in degrees."""
    cos, sin = math.cos(math.radians(cone)), math.sin(math.radians(cone))
    slope = gaze[2] / max(math.hypot(gaze[0], gaze[1]), 1e-6)
    rows = _about(positions, eye_heights, eyes, gaze, radius, min(cone, 90.0), reach)
    offs, count = np.empty(len(rows)), 0
    for row in rows:
        dx, dy = positions[row, 0] - eyes[0], positions[row, 1] - eyes[1]
        flat, floor, height = dx * dx + dy * dy, positions[row, 2] - eyes[2], eye_heights[row]
        # A looser form of the test below, without angles.
        dz = min(max(slope * math.sqrt(flat), floor + WAIST * height), floor + CROWN * height)
        ahead, squared = dx * gaze[0] + dy * gaze[1] + dz * gaze[2], flat + dz * dz
        least = cos * squared - sin * radius * math.sqrt(squared)
        if cone < 90 and ahead * math.sqrt(squared + radius * radius) < least - 1e-6:
            continue
        miss, off_axis = miss_angle(positions[row], eye_heights[row], eyes, gaze, radius)
        if miss <= cone:
            # Among bodies that are all hit, the one hit most squarely comes first.
            rows[count], offs[count] = row, miss + 0.2 * off_axis
            count += 1
    return rows[:count], offs[:count]


@njit(cache=True)
def _about(
    positions: Floats,
    eye_heights: Floats,
    eyes: Floats,
    gaze: Floats,
    radius: float,
    cone: float,
    reach: float,
) -> Ints:
    """Those ahead, and near the gaze's upright plane. A branch here would often be mispredicted."""
    (x, y, z), (east, north, up), spread = eyes, gaze, math.sin(math.radians(cone)) ** 2
    level = max(math.hypot(east, north), 1e-6)
    underfoot = (radius * math.tan(math.radians(cone)) + 1e-3) ** 2 if cone < 90 else math.inf
    across_x, across_y = north / level, -east / level
    rows, count = np.empty(len(positions), np.int64), 0
    for row in range(len(positions)):
        dx, dy = positions[row, 0] - x, positions[row, 1] - y
        flat, tall = dx * dx + dy * dy, abs(positions[row, 2] - z) + CROWN * eye_heights[row]
        aside = max(abs(dx * across_x + dy * across_y) - radius - 1e-6, 0.0)
        rows[count] = row
        is_ahead = (dx * east + dy * north + tall * abs(up) >= 0.0) | (flat <= underfoot)
        count += is_ahead & (flat <= reach * reach) & (aside**2 <= spread * (flat + tall**2))
    return rows[:count]


@njit(cache=True)
def candidates(
    rows: Ints,
    offs: Floats,
    positions: Floats,
    eyes: Floats,
    reach: float,
    held: int,
    favour: float,
) -> Ints:
    """Those nearest the gaze first. Of those beyond `reach`, only the very first is of use."""
    for k in range(len(rows)):
        offs[k] -= favour * (rows[k] == held)
    chosen, count = np.empty(len(rows), np.int64), 0
    for _ in range(len(rows)):
        first = offs.argmin()
        row, offs[first] = rows[first], math.inf
        apart = math.hypot(positions[row, 0] - eyes[0], positions[row, 1] - eyes[1])
        if apart <= reach + 1e-6 or row == held or not count:
            chosen[count], count = row, count + 1
    return chosen[:count]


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
