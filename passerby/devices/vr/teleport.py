"""The arc along which the user teleports."""

import math
from typing import NamedTuple

import numpy as np

from crowd import NavMesh
from npc.arrays import Floats
from worlds import Pose
from worlds.placement import USER_RADIUS
from worlds.sight import Sight
from worlds.world import Ground

SPEED, GRAVITY = 9.0, 9.81
"""A throw at this speed carries about 9 m at most."""
LONGEST_FLIGHT = 2.4
SEGMENTS = 28
LENIENCY = 0.3
"""Metres by which an arc may miss the spots where there is room to stand."""
ELBOW_ROOM = 0.5
"""Metres that a landing keeps from everyone."""


class Arc(NamedTuple):
    points: Floats
    lands: bool


def throw(
    aim: Pose, eyes: Floats, ground: Ground, mesh: NavMesh, sight: Sight, people: Floats
) -> Arc:
    """From a controller in the world. It stops at the first wall in its way."""
    points = _flown(aim, np.linspace(0.0, _flight(aim, ground), SEGMENTS + 1))
    if not sight.can_see(eyes, points[0]):  # the hand is reaching through a wall
        return Arc(points[:1], False)
    for k in range(SEGMENTS):
        if not sight.can_see(points[k], points[k + 1]):
            return Arc(points[: k + 2], False)
    end = points[-1, :2]
    spot = mesh.nearest(end, USER_RADIUS)
    crowded = (np.hypot(*(people[:, :2] - spot).T) < ELBOW_ROOM).any()
    if crowded or math.dist(spot, end) > LENIENCY or not mesh.contains(end):
        return Arc(points, False)
    points[:, :2] += (spot - end) * np.linspace(0.0, 1.0, SEGMENTS + 1)[:, None]
    return Arc(points, True)


def _flight(aim: Pose, ground: Ground) -> float:
    """Seconds until it meets the ground, sought coarsely and then finely."""
    early, late = 0.0, LONGEST_FLIGHT
    for _ in range(2):
        points = _flown(aim, tries := np.linspace(early, late, 80))
        above = points[:, 2] - ground.onto(points[:, :2])[:, 2]
        down = int(np.argmax(np.append(above[1:-1], 0.0) <= 0.0)) + 1
        early, late = tries[down - 1], tries[down]
    return float(np.interp(0.0, above[[down, down - 1]], (late, early)))


def _flown(aim: Pose, times: Floats) -> Floats:
    return (
        aim.position
        + np.outer(times, SPEED * aim.forward)
        - np.outer(times**2, (0, 0, GRAVITY / 2))
    )
