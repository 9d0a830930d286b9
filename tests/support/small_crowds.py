"""Small crowds, and their tracks."""

import numpy as np
import shapely

from crowd import Crowd, NavMesh

OPEN = shapely.box(0, 0, 12, 12)
DOOR = OPEN - shapely.box(5.9, 0, 6.1, 5.6) - shapely.box(5.9, 6.4, 6.1, 12)


def walkers(area, *trips, **more):
    crowd = Crowd(NavMesh(area), seed=1, **more)
    for trip in trips:
        crowd.add(trip[:2], goal=trip[2:] or None)
    return crowd


def track(crowd, seconds, dt=1 / 30):
    frames = []
    for _ in range(round(seconds / dt)):
        crowd.step(dt)
        frames.append(crowd.positions)
    return np.array(frames)
