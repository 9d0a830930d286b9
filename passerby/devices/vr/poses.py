"""Both runtimes have x right, y up and z back. Their poses become ours here, and nowhere else."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from passerby_base import rotations
from passerby_base.arrays import Floats
from worlds import Pose, WorldError
from worlds.inputs import pose_from

_TO_OURS = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]])


def from_quaternion(position: Sequence[float], xyzw: Sequence[float]) -> Pose | None:
    """Our pose, or None for what is no pose at all, which runtimes have called valid."""
    right, up, back = position
    x, y, z, w = xyzw
    try:
        return Pose((-back, -right, up), (w, -z, -x, y))
    except WorldError:
        return None


def from_matrix(rows: Sequence[Sequence[float]]) -> Pose | None:
    """The pose of a matrix with 3 rows of 4, or None if it holds no rotation."""
    if not math.isclose(sum(row[0] * row[0] for row in rows), 1.0, abs_tol=0.1):
        return None
    w, x, y, z = rotations.from_matrix([row[:3] for row in rows])
    return from_quaternion([row[3] for row in rows], (x, y, z, w))


def from_points(points: ArrayLike) -> Floats:
    """(n, 3) points in our axes, read-only as a hand's joints are."""
    ours = np.asarray(points) @ _TO_OURS
    ours.setflags(write=False)
    return ours


def compose(outer: Pose, inner: Pose) -> Pose:
    """Where a pose that is given relative to `outer` lies."""
    # In plain floats: each frame composes several, and on so few numbers numpy is all overhead.
    origin, turn = outer.numbers[:3], outer.numbers[3:]
    x, y, z, *rotation = inner.numbers
    rows = zip(origin, rotations.to_matrix(turn), strict=True)
    position = [start + (a * x + b * y + c * z) for start, (a, b, c) in rows]
    return pose_from((*position, *rotations.multiply(turn, rotation)))


def inverse(pose: Pose) -> Pose:
    return Pose(-(pose.axes @ pose.position), pose.rotation * (1, -1, -1, -1))
