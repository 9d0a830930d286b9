"""The geometry of a limb with one hinge, and of joint limits."""

import math

from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    from_axis_angle,
    from_rotation_vector,
    mirrored,
    multiply,
    rotate,
    to_rotation_vector,
)
from passerby_base.vectors import Vector, add, cross, dot, subtract

FORWARD, LEFT, UP, DOWN = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


@njit(cache=True)
def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


@njit(cache=True)
def clamp_rotation(rotation: Quaternion, box: Floats) -> Quaternion:
    """The rotation, with its vector kept within (3, 2) limits."""
    x, y, z = to_rotation_vector(rotation)
    x = clamp(x, box[0, 0], box[0, 1])
    y = clamp(y, box[1, 0], box[1, 1])
    z = clamp(z, box[2, 0], box[2, 1])
    return from_rotation_vector((x, y, z))


@njit(cache=True)
def limb_end(upper: Vector, lower: Vector, hinge: Vector, bend: float) -> Vector:
    """From a limb's start to its end, with the hinge at that angle."""
    return add(upper, rotate(from_axis_angle(hinge, bend), lower))


@njit(cache=True)
def bend_for(upper: Vector, lower: Vector, hinge: Vector, span: float, most: float) -> float:
    """The hinge's angle, from 0 to `most`, at which the limb's ends are nearest `span` apart."""
    along = dot(upper, hinge) * dot(lower, hinge)
    cosine, sine = dot(upper, lower) - along, dot(upper, cross(hinge, lower))
    wanted = (span * span - dot(upper, upper) - dot(lower, lower)) / 2 - along
    angle = math.acos(clamp(wanted / math.hypot(cosine, sine), -1.0, 1.0))
    return clamp(angle + math.atan2(sine, cosine), 0.0, most)


@njit(cache=True)
def seen_from(
    origin: Vector, frame: Quaternion, point: Vector, rotation: Quaternion, flip: float
) -> tuple[Vector, Quaternion]:
    """A point and a rotation in that frame, mirrored onto the left side if `flip` is -1."""
    x, y, z = rotate(conjugate(frame), subtract(point, origin))
    return (x, flip * y, z), mirrored(multiply(conjugate(frame), rotation), flip)
