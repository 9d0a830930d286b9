"""Both runtimes have x right, y up and z back. Their poses become ours here, and nowhere else."""

import math
from collections.abc import Sequence

from worlds import Pose, WorldError


def from_quaternion(position: Sequence[float], xyzw: Sequence[float]) -> Pose | None:
    """None for what is no pose at all, which runtimes have been known to call valid."""
    (right, up, back), (x, y, z, w) = position, xyzw
    try:
        return Pose((-back, -right, up), (w, -z, -x, y))
    except WorldError:
        return None


def from_matrix(rows: Sequence[Sequence[float]]) -> Pose | None:
    """From 3 rows of 4, by the method of Shepperd (1978), "Quaternion from rotation matrix"."""
    (xx, xy, xz, x), (yx, yy, yz, y), (zx, zy, zz, z) = rows
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    largest = max(range(4), key=lambda k: multiples[k][k])
    is_rotation = math.isclose(xx * xx + yx * yx + zx * zx, 1.0, abs_tol=0.1)
    return from_quaternion((x, y, z), multiples[largest]) if is_rotation else None


def compose(outer: Pose, inner: Pose) -> Pose:
    """Where a pose that is given relative to `outer` lies."""
    (a, b, c, d), (w, x, y, z) = outer.rotation.tolist(), inner.rotation.tolist()
    rotation = (
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )
    return Pose(outer.position + inner.position @ outer.axes, rotation)
