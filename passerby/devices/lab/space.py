"""From a tracking system's axes to the room's and back, and from a sensor to its body part."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from passerby.avatar.pose import split
from passerby.devices.lab.gear_file import SpaceTable
from passerby_base.jit import njit
from passerby_base.rotations import IDENTITY, Quaternion, conjugate, multiply, rotate
from passerby_base.vectors import ZERO, Vector, add, scaled
from worlds import Pose, WorldError

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}


class Transform(NamedTuple):
    """A pose as plain numbers, since a suit has too many to check at every step of their way."""

    position: Vector = ZERO
    rotation: Quaternion = IDENTITY

    @classmethod
    def of(cls, pose: Pose) -> Self:
        return cls(*split(pose))

    @property
    def pose(self) -> Pose:
        return Pose(self.position, self.rotation)

    @property
    def inverse(self) -> "Transform":
        back = conjugate(self.rotation)
        return Transform(scaled(-1.0, rotate(back, self.position)), back)

    def compose(self, inner: "Transform") -> "Transform":
        """Where `inner`, which is given relative to this one, lies."""
        return Transform(*_compose(*self, *inner))


class Space:
    """A tracking system's axes and units. Its quaternions have w last."""

    def __init__(self, table: SpaceTable) -> None:
        if table.up[-1] == table.forward[-1]:
            raise WorldError(
                f'up is "{table.up}" and forward is "{table.forward}". Give two different axes.'
            )
        forward, up = (
            np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1)
            for axis in (table.forward, table.up)
        )
        self.table = table
        self._metres = METRES[table.units]
        self._handedness = 1.0 if table.handedness == "right" else -1.0
        axes = np.array([forward, self._handedness * np.cross(up, forward), up])
        self._ours, self._theirs = (
            [(int(abs(row).argmax()), float(row.sum())) for row in matrix]
            for matrix in (axes, axes.T)
        )
        self.origin = Transform(table.offset, from_angles(table.turn, 0.0, 0.0))

    def to_room(self, position: Sequence[float], xyzw: Sequence[float]) -> Transform:
        size = math.hypot(*xyzw)
        # In a mirror, a rotation goes the other way round its axis.
        rotation = xyzw[3] / size, *_permuted(self._ours, xyzw, self._handedness / size)
        position = _permuted(self._ours, position, self._metres)
        return self.origin.compose(Transform(position, rotation))

    def to_tracker(self, transform: Transform) -> tuple[Vector, Quaternion]:
        """The system's position and quaternion, for a pose that is relative to `origin`."""
        w, *axis = transform.rotation
        position = _permuted(self._theirs, transform.position, 1 / self._metres)
        return position, (*_permuted(self._theirs, axis, self._handedness), w)

    def velocity_to_room(self, vector: Vector, *, angular: bool = False) -> Vector:
        """One of their velocities in our axes, relative to `origin`."""
        return _permuted(self._ours, vector, self._handedness if angular else self._metres)

    def velocity_to_tracker(self, vector: Vector, *, angular: bool = False) -> Vector:
        return _permuted(self._theirs, vector, self._handedness if angular else 1 / self._metres)


def from_angles(left: float, up: float, roll: float) -> Quaternion:
    """The rotation that turns to the left, raises the nose, and rolls right, by these degrees."""
    aimed = Pose.facing(ZERO, math.radians(left), math.radians(up))
    half = math.radians(roll) / 2
    return multiply(split(aimed)[1], (math.cos(half), math.sin(half), 0.0, 0.0))


def to_angles(rotation: Quaternion) -> Vector:
    """The degrees that `from_angles` takes."""
    forward, left, up = Pose(ZERO, rotation).axes.tolist()
    level = math.hypot(forward[0], forward[1])
    if level < 1e-6:  # straight up or down, a roll is the same as a turn
        heading, roll = math.atan2(-left[0], left[1]), 0.0
    else:
        heading, roll = math.atan2(forward[1], forward[0]), math.atan2(left[2], up[2])
    return math.degrees(heading), math.degrees(math.atan2(forward[2], level)), math.degrees(roll)


@njit(cache=True)
def _compose(
    position: Vector, rotation: Quaternion, inner_position: Vector, inner_rotation: Quaternion
) -> tuple[Vector, Quaternion]:
    return add(position, rotate(rotation, inner_position)), multiply(rotation, inner_rotation)


def _permuted(axes: list[tuple[int, float]], v: Sequence[float], scale: float) -> Vector:
    """A vector's parts in another order: `axes` has each one's index and sign."""
    (a, i), (b, j), (c, k) = axes
    return v[a] * i * scale, v[b] * j * scale, v[c] * k * scale
