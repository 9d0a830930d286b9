"""The arc along which the user teleports."""

import math
from typing import NamedTuple

import numpy as np

from passerby_base.arrays import Floats
from worlds import Pose
from worlds.model.ground import Ground
from worlds.model.placement import USER_RADIUS
from worlds.model.sight import Sight

SPEED, GRAVITY = 9.0, 9.81
"""A throw at this speed carries about 9 m at most."""
LONGEST_FLIGHT = 2.4
SEGMENTS = 28
LENIENCY = 0.3
"""Metres by which an arc may miss the spots where there is room to stand."""
CLEARANCE = 0.5
"""Metres that a landing keeps from everyone."""


class Arc(NamedTuple):
    points: Floats
    lands: bool


def teleport_arc(aim: Pose, eyes: Floats, ground: Ground, sight: Sight, npcs: Floats) -> Arc:
    """The arc from a controller's pose in the world. It stops at the first wall in its way."""
    points = _trajectory(aim, np.linspace(0.0, _flight_time(aim, ground), SEGMENTS + 1))
    if not sight.can_see(eyes, points[0]):  # the hand is reaching through a wall
        return Arc(points[:1], False)
    for k in range(SEGMENTS):
        if not sight.can_see(points[k], points[k + 1]):
            return Arc(points[: k + 2], False)
    end = points[-1]
    spot = ground.nearest(end, USER_RADIUS)
    crowded = (np.hypot(*(npcs[:, :2] - spot).T) < CLEARANCE).any()
    if crowded or math.dist(spot, end[:2]) > LENIENCY or not ground.contains(end):
        return Arc(points, False)
    points[:, :2] += (spot - end[:2]) * np.linspace(0.0, 1.0, SEGMENTS + 1)[:, None]
    return Arc(points, True)


def _flight_time(aim: Pose, ground: Ground) -> float:
    """Seconds until it meets the ground, sought coarsely and then finely."""
    early, late = 0.0, LONGEST_FLIGHT
    for _ in range(2):
        points = _trajectory(aim, tries := np.linspace(early, late, 80))
        above = points[:, 2] - ground.heights(points)
        down = int(np.argmax(np.append(above[1:-1], 0.0) <= 0.0)) + 1
        early, late = tries[down - 1], tries[down]
    return float(np.interp(0.0, above[[down, down - 1]], (late, early)))


def _trajectory(aim: Pose, times: Floats) -> Floats:
    drops = np.outer(times**2, (0, 0, GRAVITY / 2))
    return aim.position + np.outer(times, SPEED * aim.forward) - drops
