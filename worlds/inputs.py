"""What a user does during one step, whatever device it comes from. Poses are in world space."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gestures.hand import JOINTS, Curls, controller_curls, joint_curls
from passerby_base.arrays import Floats
from passerby_base.rotations import to_matrix
from worlds.errors import WorldError, require_type


class Pose:
    """A position, and a rotation as a quaternion (w, x, y, z). Unrotated, it faces +x, z up."""

    __slots__ = ("_axes", "_numbers", "_position", "_rotation")

    def __init__(self, position: ArrayLike, rotation: ArrayLike = (1.0, 0.0, 0.0, 0.0)) -> None:
        self._set(
            *_numbers(position, 3, "a pose's position").tolist(),
            *_numbers(rotation, 4, "a pose's rotation").tolist(),
        )

    def _set(self, px: float, py: float, pz: float, w: float, x: float, y: float, z: float) -> None:
        size = math.sqrt(w * w + x * x + y * y + z * z)
        if size < 1e-9:
            raise WorldError("a pose's rotation cannot be all zeros. No rotation is (1, 0, 0, 0).")
        if abs(size - 1.0) > 1e-15:  # or a pose made of another's numbers could differ from it
            w, x, y, z = w / size, x / size, y / size, z / size
        self._numbers = px, py, pz, w, x, y, z
        self._position: Floats | None = None
        self._rotation: Floats | None = None
        self._axes: Floats | None = None

    @classmethod
    def facing(cls, position: ArrayLike, heading: float, pitch: float = 0.0) -> Self:
        """An upright pose at a heading, with the nose raised by `pitch`, both in radians."""
        cos, sin = math.cos(heading / 2), math.sin(heading / 2)
        level, raised = math.cos(pitch / 2), math.sin(pitch / 2)
        return cls(position, (cos * level, sin * raised, -cos * raised, sin * level))

    @classmethod
    def looking(cls, position: ArrayLike, target: ArrayLike) -> Self:
        """An upright pose that faces a point."""
        dx, dy, dz = _numbers(target, 3, "a target") - _numbers(position, 3, "a pose's position")
        return cls.facing(position, math.atan2(dy, dx), math.atan2(dz, math.hypot(dx, dy)))

    @property
    def position(self) -> Floats:
        if self._position is None:
            self._position = _frozen(self._numbers[:3])
        return self._position

    @property
    def rotation(self) -> Floats:
        if self._rotation is None:
            self._rotation = _frozen(self._numbers[3:])
        return self._rotation

    @property
    def numbers(self) -> tuple[float, ...]:
        """The position's three, and then the rotation's four."""
        return self._numbers

    @property
    def axes(self) -> Floats:
        """(3, 3): its forward, left and up directions, a row each."""
        if self._axes is None:
            self._axes = np.array(to_matrix(self._numbers[3:])).T
        return self._axes.copy()

    @property
    def forward(self) -> Floats:
        first, second, third = to_matrix(self._numbers[3:])
        return np.array((first[0], second[0], third[0]))

    @property
    def heading(self) -> float:
        """Radians anticlockwise from +x. It holds even when looking straight up or down."""
        w, _, _, z = self._numbers[3:]
        return math.remainder(2 * math.atan2(z, w), math.tau)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pose) and self._numbers == other._numbers

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __repr__(self) -> str:
        return f"Pose({list(self._numbers[:3])}, {list(self._numbers[3:])})"


@dataclass(frozen=True, eq=False)
class Hand:
    """A tracked hand or controller."""

    pose: Pose
    """In the palm. It faces where the index finger would point, with the thumb on top."""
    gesturing: bool = False
    """Whether its button is held. A stroke is what the hand does meanwhile."""
    tracked: bool = True
    """False suspends a stroke without ending it."""
    trigger: float = field(default=0.0, kw_only=True)
    grip: float = field(default=0.0, kw_only=True)
    """How far the index finger and the other three are closed, each from 0 to 1."""
    curls: Curls | None = field(default=None, kw_only=True)
    """From a controller that senses fingers: how far the thumb and each of them is closed."""
    joints: Floats | None = field(default=None, kw_only=True)
    """From hand tracking: (25, 3) positions, in WebXR's order."""

    def __post_init__(self) -> None:
        require_type(self.pose, Pose, "a hand's pose")
        if self.curls is not None:
            curls = _numbers(self.curls, 5, "a hand's curls").clip(0.0, 1.0)
            object.__setattr__(self, "curls", tuple(curls.tolist()))
        if self.joints is not None:
            object.__setattr__(self, "joints", _joints(self.joints))

    @property
    def fingers(self) -> Curls:
        """The five curls, from the best that is known. With only buttons, the thumb's is NaN."""
        if self.joints is not None:
            return joint_curls(self.joints)
        return self.curls or controller_curls(self.trigger, self.grip)

    def _key(self) -> tuple[object, ...]:
        joints = None if self.joints is None else self.joints.tobytes()
        return self.pose, self.gesturing, self.tracked, self.trigger, self.grip, self.curls, joints

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


@dataclass(frozen=True)
class Call:
    """The user calls out. It belongs in one frame only."""

    loudness: float = 75.0
    """Decibels at a metre. Speech is 62, a raised voice 68, a loud one 75 and a shout 82."""
    name: str | None = None
    """Whom they call, if anyone."""

    def __post_init__(self) -> None:
        if not (isinstance(self.loudness, Real) and 0 <= self.loudness <= 120):
            raise WorldError(f"a call's loudness must be from 0 to 120 dB, not {self.loudness!r}.")
        if self.name is not None:
            require_type(self.name, str, "the name in a call")


@dataclass(frozen=True, kw_only=True)
class InputFrame:
    """All that one user does in one step."""

    head: Pose = field(kw_only=False)
    """Between the eyes."""
    left: Hand | None = None
    right: Hand | None = None
    gaze: Pose | None = None
    """Which way the eyes point, if they are tracked."""
    points: Mapping[str, Pose] = field(default_factory=dict)
    """Further tracked points by bone name. "Hips" tells which way the body faces."""
    call: Call | None = None
    reply: str | None = None
    """The reply that they choose to a question, as it is shown. It belongs in one frame only."""
    teleported: bool = False
    """The user has jumped here. A stroke under way is dropped."""
    cancelled: bool = False
    """Drops a stroke under way, unread: the device has missed its end."""
    paused: bool = False
    """Freezes the dwell and any stroke."""
    hands_free: bool = False
    """Body language counts even with no button held."""

    def __post_init__(self) -> None:
        gaze = self.head if self.gaze is None else self.gaze
        for pose in (self.head, gaze, *self.points.values()):
            require_type(pose, Pose, "a frame's head, gaze or point")
        for hand in (self.left, self.right):
            if hand is not None:
                require_type(hand, Hand, "a frame's hand")
        if self.call is not None:
            require_type(self.call, Call, "a frame's call")
        if self.reply is not None:
            require_type(self.reply, str, "a frame's reply")


def pose_from(numbers: Sequence[float]) -> Pose:
    """A pose from seven numbers that are known to be finite, at a quarter of the usual cost."""
    pose = Pose.__new__(Pose)
    pose._set(*numbers)
    return pose


def _frozen(values: tuple[float, ...]) -> Floats:
    array = np.array(values, np.float64)
    array.setflags(write=False)
    return array


def _joints(values: ArrayLike) -> Floats:
    try:
        found = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        found = np.empty(0)
    if found.shape != (JOINTS, 3) or not abs(found).max() <= 2e9:
        raise WorldError(f"a hand's joints must be {JOINTS} rows of 3 finite numbers.")
    found.setflags(write=False)
    return found


def _numbers(values: ArrayLike, count: int, what: str) -> Floats:
    try:
        found = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        found = np.empty(0)
    if found.shape != (count,) or not math.hypot(*found.tolist()) <= 2e9:
        raise WorldError(f"{what} must be {count} finite numbers, not {values!r}.")
    return found
