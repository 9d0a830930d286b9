"""Baked frames of walking, sitting and leaning, for those too far off to pose one by one.

There is a set for each thing that can be in hand: strides at each speed, then seats of each height,
then rails of each height.
"""

from functools import cache

import numpy as np

from npc.animation.footwork import Footwork
from npc.body.items import ITEMS, SIP, WHEELCHAIR
from npc.body.pose import GIRTH, HEIGHT, LEANING, SCALE, SITTING, Postures, at_rest, pose
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.jit import njit

FRAMES = 32
"""A power of two."""
SPEEDS = np.array([0.0, 0.3, 0.6, 0.95, 1.3, 1.75, 3.0])
"""Metres a second. The last is a run."""
TICK = 1 / 120
HEIGHT_STEP = 0.025
SEATS, RAILS = np.arange(0.125, 1.21, HEIGHT_STEP), np.arange(0.7, 1.41, HEIGHT_STEP)
"""Heights in model space, so that a small person takes a higher one."""
_FIRST_SEAT = len(SPEEDS) * FRAMES
_FIRST_RAIL = _FIRST_SEAT + len(SEATS)
_SET = _FIRST_RAIL + len(RAILS)


@cache
def bake() -> Floats32:
    """The matrices of every frame."""
    frames = Postures._make(np.concatenate([array] * len(ITEMS)) for array in _empty_handed()[0])
    frames.held[:] = np.arange(len(ITEMS)).repeat(_SET)
    frames.held_weights[:] = 1.0
    return pose(frames, np.arange(len(frames.held)))


def nearest_frames(postures: Postures, rows: Ints) -> Ints:
    """The baked frame that is most like the posture in each of those rows."""
    names = "cycles", "walking", "running", "support", "manners", "held", "held_weights"
    arrays = [np.ascontiguousarray(getattr(postures, name)).view() for name in names]
    for array in arrays:  # or the writeable ones would cost a second compilation
        array.flags.writeable = False
    return _nearest_frames(rows, _empty_handed()[1], *arrays)


@cache
def _empty_handed() -> tuple[Postures, Floats]:
    """The postures of one set, and the efforts that part each speed from the next."""
    count = len(SPEEDS)
    walkers, frames = at_rest(count), at_rest(_SET)
    walkers.manners[:, GIRTH] = frames.manners[:, GIRTH] = 0.5
    footwork = Footwork(walkers, np.ones(count))
    velocities = np.outer(SPEEDS, (1, 0))
    for tick in range(round(4 / TICK)):
        footwork.step(np.outer(SPEEDS, (tick * TICK, 0, 0)), velocities, np.zeros(count), TICK)
        if tick * TICK > 2:  # they are in their stride
            rows = FRAMES * np.arange(count) + (FRAMES * (walkers.cycles[:, 1] % 1)).astype(int)
            for name in ("cycles", "walking", "running", "feet"):
                getattr(frames, name)[rows] = getattr(walkers, name)
    frames.cycles[:FRAMES] = np.arange(FRAMES)[:, None] / FRAMES
    frames.support[_FIRST_SEAT:_FIRST_RAIL, SITTING] = frames.support[_FIRST_RAIL:, LEANING] = 1.0
    frames.support[_FIRST_SEAT:, HEIGHT] = np.concatenate([SEATS, RAILS])
    efforts = walkers.walking + walkers.running
    return frames, (efforts[1:] + efforts[:-1]) / 2


@njit(cache=True, error_model="numpy")
def _nearest_frames(
    rows: Ints,
    efforts: Floats,
    cycles: Floats,
    walking: Floats,
    running: Floats,
    support: Floats,
    manners: Floats,
    held: Ints,
    held_weights: Floats,
) -> Ints:
    frames = np.empty(len(rows), np.int64)
    for k, row in enumerate(rows):
        if support[row, SITTING] > 0.5:
            frame = _FIRST_SEAT + _nearest(SEATS, support[row, HEIGHT] / manners[row, SCALE])
        elif support[row, LEANING] > 0.5:
            frame = _FIRST_RAIL + _nearest(RAILS, support[row, HEIGHT] / manners[row, SCALE])
        else:
            speed = 0
            for effort in efforts:
                speed += walking[row] + running[row] > effort
            # Someone in a wheelchair never walks, and pushes its rims once for each stride.
            cycle = cycles[row, int(speed > 0 or held[row] == WHEELCHAIR)]
            frame = FRAMES * speed + (int(FRAMES * cycle) & (FRAMES - 1))
        is_shown = held_weights[row] > 0.5 or held[row] in (SIP, WHEELCHAIR)
        frames[k] = frame + _SET * held[row] * is_shown
    return frames


@njit(cache=True)
def _nearest(heights: Floats, height: float) -> int:
    return min(max(int((height - heights[0]) / HEIGHT_STEP + 0.5), 0), len(heights) - 1)
