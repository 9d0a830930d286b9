"""The arc along which the user teleports."""

import math
from typing import NamedTuple

import numpy as np

from crowd import NavMesh
from npc.arrays import Floats
from worlds import Pose
from worlds.sight import Sight
from worlds.world import USER_RADIUS

SPEED, GRAVITY = 9.0, 9.81
"""A throw at this speed carries about 9 m at most."""
SEGMENTS = 28
LENIENCY = 0.3
"""Metres by which an arc may miss the spots where there is room to stand."""
ELBOW_ROOM = 0.5
"""Metres that a landing keeps from everyone."""


class Arc(NamedTuple):
    points: Floats
    lands: bool


def throw(aim: Pose, eyes: Floats, mesh: NavMesh, sight: Sight, people: Floats) -> Arc:
    """From a controller in the world. It stops at the first wall in its way."""
    velocity, height = SPEED * aim.forward, max(aim.position[2], 0.0)
    flight = (velocity[2] + math.sqrt(velocity[2] ** 2 + 2 * GRAVITY * height)) / GRAVITY
    times = np.linspace(0.0, flight, SEGMENTS + 1)[:, None]
    points = aim.position + times * velocity - times**2 * (0.0, 0.0, GRAVITY / 2)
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
