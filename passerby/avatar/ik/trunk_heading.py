"""Which way the trunk faces, which the head alone does not tell.

After Fairchild (2017): it keeps still while the head looks about, is dragged once the neck has
turned far, and squares up to the hands. To that we add the way that the user walks.
"""

import math

from passerby.avatar.ik.geometry import clamp
from passerby_base.easing import ramp
from passerby_base.jit import njit
from passerby_base.rotations import wrap_angle
from passerby_base.vectors import Vector

DRAGS_FROM = math.radians(65)
QUICK, SLOW = 0.06, 1.5
"""Seconds in which it follows a sure sign, and the head alone."""


@njit(cache=True)
def next_heading(
    heading: float,
    head_yaw: float,
    hands: tuple[Vector, Vector],
    velocity: tuple[float, float],
    dt: float,
) -> float:
    """The trunk's heading after `dt`. `hands` are the left and right, from the neck, or NaN."""
    speed, course = math.hypot(velocity[0], velocity[1]), math.atan2(velocity[1], velocity[0])
    walks = ramp(speed, 0.35, 0.9) * ramp(math.cos(course - head_yaw), 0.3, 0.8)
    (lx, ly, _), (rx, ry, _) = hands
    head_weight = 1.0
    square = apart = ahead = held_out = 0.0
    if not math.isnan(lx + rx):
        head_weight = 0.6
        square = math.atan2(rx - lx, ly - ry)
        # Crossed hands, and swinging ones, say nothing.
        apart = ramp(math.hypot(lx - rx, ly - ry), 0.15, 0.45) * (1 - 0.85 * walks)
        apart *= ramp(math.cos(square - head_yaw), -0.4, 0.2)
        ahead = math.atan2(ly + ry, lx + rx)
        held_out = ramp(math.hypot(lx + rx, ly + ry) / 2, 0.12, 0.4)
        held_out *= ramp(math.cos(ahead - head_yaw), -0.3, 0.3)
    x, y = 0.0, 0.0
    confidence = max(walks, apart, held_out)
    signs = (head_yaw, head_weight), (course, 2.0 * walks), (square, apart), (ahead, 0.5 * held_out)
    for direction, weight in signs:
        x, y = x + weight * math.cos(direction), y + weight * math.sin(direction)
    rate = confidence / QUICK + (1 - confidence) / SLOW
    heading += wrap_angle(math.atan2(y, x) - heading) * (1 - math.exp(-rate * dt))
    return head_yaw + clamp(wrap_angle(heading - head_yaw), -DRAGS_FROM, DRAGS_FROM)
