"""Baked frames of standing, walking and running, for those too far off to pose one by one."""

from functools import cache

import numpy as np

from npc.animation.footwork import Footwork
from npc.body.pose import Postures, at_rest, pose
from passerby_base.arrays import Floats32, Ints

FRAMES = 32
"""A power of two."""
SPEEDS = np.array([0.0, 0.3, 0.6, 0.95, 1.3, 1.75, 3.0])
"""Metres a second. The last is a run."""
TICK = 1 / 120


@cache
def bake() -> tuple[Floats32, Postures]:
    """The matrices of each frame at each speed, and the postures of the first frames."""
    count = len(SPEEDS)
    walkers, frames = at_rest(count), at_rest(count * FRAMES)
    walkers.manners[:, 0] = frames.manners[:, 0] = 0.5
    footwork = Footwork(walkers, np.ones(count))
    velocities = np.outer(SPEEDS, (1, 0))
    for tick in range(round(4 / TICK)):
        footwork.step(np.outer(SPEEDS, (tick * TICK, 0, 0)), velocities, np.zeros(count), TICK)
        if tick * TICK > 2:  # they are in their stride
            rows = FRAMES * np.arange(count) + (FRAMES * (walkers.cycles[:, 1] % 1)).astype(int)
            for name in ("cycles", "walking", "running", "feet"):
                getattr(frames, name)[rows] = getattr(walkers, name)
    frames.cycles[:FRAMES, 0] = np.arange(FRAMES) / FRAMES
    return pose(frames, np.arange(count * FRAMES)), walkers


def nearest_frames(postures: Postures) -> Ints:
    """The baked frame that is most like each posture."""
    _, walkers = bake()
    efforts = walkers.walking + walkers.running
    effort = postures.walking + postures.running
    speeds = np.zeros(len(effort), np.int64)
    for halfway in (efforts[1:] + efforts[:-1]) / 2:
        speeds += effort > halfway
    phases = np.where(speeds, postures.cycles[:, 1], postures.cycles[:, 0])
    return FRAMES * speeds + ((FRAMES * phases).astype(np.int64) & (FRAMES - 1))
