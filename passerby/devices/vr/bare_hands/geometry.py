"""The palm's pose and the pointing ray that a hand's tracked joints give."""

import math
from collections.abc import Sequence

from gestures.hand import KNUCKLES, WRIST, palm_side
from passerby.devices.vr.headset import Side
from passerby_base.arrays import Floats
from passerby_base.rotations import from_matrix, to_matrix
from passerby_base.vectors import Vector
from worlds import Pose
from worlds.inputs import pose_from

INDEX, MIDDLE, _, LITTLE = KNUCKLES
PALM_ALONG = 0.58
"""The share of the way from the wrist to the middle knuckle at which the palm's middle lies."""
SMALLEST_PALM = 0.01
"""Metres long or wide. Runtimes have called joints valid that were all in one place."""
NECK = (-0.09, 0.0, -0.1)
"""Metres from the eyes, in the head's frame. It stays put as the head turns."""
SHOULDER_ASIDE, SHOULDER_BELOW = 0.13, 0.08
"""Metres from the neck to where the ray starts."""


def palm_pose(joints: Floats) -> Pose | None:
    """A hand's pose as `Hand.pose` has it, or None for joints that make no hand.

    It comes from bones that keep still as the fingers move, and is the same on every runtime.
    """
    wrist, index, middle, little = joints[[WRIST, INDEX, MIDDLE, LITTLE]].tolist()
    along = [b - a for a, b in zip(wrist, middle, strict=True)]
    if not (length := math.hypot(*along)) > SMALLEST_PALM:
        return None
    x = [part / length for part in along]
    across = [b - a for a, b in zip(little, index, strict=True)]
    slant = _dot(across, x)
    across = [a - slant * b for a, b in zip(across, x, strict=True)]
    if not (width := math.hypot(*across)) > SMALLEST_PALM:
        return None
    z = [part / width for part in across]
    y = z[1] * x[2] - z[2] * x[1], z[2] * x[0] - z[0] * x[2], z[0] * x[1] - z[1] * x[0]
    origin = (a + PALM_ALONG * b for a, b in zip(wrist, along, strict=True))
    return pose_from((*origin, *from_matrix(list(zip(x, y, z, strict=True)))))


def facing_head(palm: Pose, side: Side, head: Pose) -> float:
    """The cosine of the angle between the way that the palm faces and the way to the eyes."""
    normal = [row[1] for row in to_matrix(palm.numbers[3:])]
    to_eyes = [a - b for a, b in zip(head.numbers[:3], palm.numbers[:3], strict=True)]
    return palm_side(side) * _dot(normal, to_eyes) / max(math.hypot(*to_eyes), 1e-9)


def shoulder_ray(knuckle: Vector, side: Side, head: Pose) -> Vector:
    """The direction from the shoulder through a knuckle, which neither pinching nor looking moves.

    The shoulder is taken to be square to the arm, since nothing tracks which way the trunk faces.
    """
    rows = zip(knuckle, head.numbers[:3], to_matrix(head.numbers[3:]), strict=True)
    x, y, z = (at - eyes - _dot(row, NECK) for at, eyes, row in rows)
    inward = palm_side(side) * SHOULDER_ASIDE / max(math.hypot(x, y), 2 * SHOULDER_ASIDE)
    x, y, z = x - inward * y, y + inward * x, z + SHOULDER_BELOW
    length = max(math.hypot(x, y, z), 1e-9)
    return x / length, y / length, z / length


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    """In plain Python: calling compiled code would cost more than this does."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
