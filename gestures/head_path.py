"""The turning of a head as angles, and as a path that $P can match."""

import math
from collections.abc import Sequence

import numpy as np

from gestures.gesture import Gesture
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import to_matrix, wrap_angle
from passerby_base.vectors import unit

RADIUS = 0.3
"""Metres of path for each radian."""


def head_path(rotations: Sequence[Sequence[float]]) -> Gesture:
    """The path of a head's quaternions: right, up, and its tilt as depth."""
    return Gesture([RADIUS * head_angles(as_axes(rotations))] if rotations else [])


def as_axes(rotations: Sequence[Sequence[float]]) -> Floats:
    """(n, 3, 3): the matrices of quaternions."""
    matrices = np.array(to_matrix([*unit(np.array(rotations, float)).T]))
    return np.ascontiguousarray(matrices.transpose(2, 0, 1))


@njit(cache=True)
def head_angles(axes: Floats) -> Floats:
    """(n, 3): the radians that a head is turned right, pitched up and tilted right."""
    angles = np.zeros((len(axes), 3))
    for k in range(len(axes)):
        x, y, z = axes[k, 0, 0], axes[k, 1, 0], axes[k, 2, 0]
        before = angles[max(k - 1, 0), 0]
        angles[k, 0] = before + wrap_angle(math.atan2(x, -z) - before)
        angles[k, 1] = math.atan2(y, math.hypot(x, z))
        angles[k, 2] = math.atan2(axes[k, 1, 1], axes[k, 1, 2])
    return angles
