"""Where a user's gaze went, traced over the plan."""

import numpy as np
import shapely

from passerby.analysis.frames import FRAME_RATE
from passerby.analysis.site import solids
from passerby.analysis.traces import Grid
from passerby.analysis.user_walks import Walk, forwards_of, ticks_of
from passerby.recording.format import SNAPSHOT_EVERY
from passerby_base.arrays import Floats
from worlds import World

REACH = 10.0
"""Metres along the ground for which a line of sight is followed."""
STEP = 0.125
"""Metres between its samples."""
FRAMES_AT_ONCE = 4000


def add_sightlines(grid: Grid, walk: Walk, world: World | None) -> None:
    """Adds to each cell the seconds for which the gaze passed over it.

    The gaze is the eyes' where they were tracked, and else the head's. It ends at whomever it
    holds, or on meeting the ground, a wall, or an obstacle where that stood at the start.
    """
    poses = walk.poses
    frames, late = np.divmod(ticks_of(poses), SNAPSHOT_EVERY)
    rows = np.flatnonzero((late == 0) & (frames < len(walk.held)))
    for start in range(0, len(rows), FRAMES_AT_ONCE):
        some = rows[start : start + FRAMES_AT_ONCE]
        eyes = np.where(np.isnan(poses.gaze[some]), poses.head[some], poses.gaze[some])
        ways = forwards_of(eyes)
        along = np.arange(STEP, REACH, STEP)
        ways /= np.maximum(np.hypot(*ways[:, :2].T), 1e-6)[:, None]
        points = poses.head[some, None, :3] + along[:, None] * ways[:, None]
        ended = along > walk.held_distances[frames[some], None]
        if world:
            ended |= points[..., 2] < _top_heights(world, points[..., :2])
        cells = grid.cells(points[..., :2].reshape(-1, 2)).reshape(ended.shape)
        cells[np.logical_or.accumulate(ended, axis=1)] = -1
        grid.add(cells[np.diff(cells, axis=1, prepend=-1) != 0], 1 / FRAME_RATE)


def _top_heights(world: World, points: Floats) -> Floats:
    """The height of whatever is at each point. Those that nearly coincide are looked up once."""
    rounded = np.round(points / STEP) * STEP
    spots, back = np.unique((rounded @ [1, 1j]).ravel(), return_inverse=True)
    flat = np.column_stack([spots.real, spots.imag])
    standing = solids(world)
    above = np.where(shapely.contains_xy(world.terrain.area, flat), 0.0, world.terrain.wall_height)
    tree = shapely.STRtree([solid.area for solid in standing])
    spot, solid = tree.query(shapely.points(flat), "intersects")
    np.maximum.at(above, spot, np.array([solid.height for solid in standing])[solid])
    return (world.ground.heights(flat) + above)[back].reshape(points.shape[:-1])
