"""Where the feet are, when nothing tracks them. They walk as an NPC's do, in time with the arms."""

import math

import numpy as np

from npc.animation.footwork import STRIDE, Footwork
from npc.body.legs import HEEL_BACK, LIFT, PITCH, YAW, X, Y
from npc.body.pose import at_rest
from npc.body.skeleton import ANKLE, BALL
from passerby.avatar.ik.geometry import clamp
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import Quaternion, from_yaw_pitch, rotate, wrap_angle
from passerby_base.vectors import Vector, add, add_scaled, length, subtract

SWAY, TWIST = 0.11, math.radians(30)
"""How far the body goes from over its feet, and turns on them, before they follow."""
SMOOTHING = 0.08
"""Seconds over which the body's velocity is averaged."""
SWING_SPEED = 2.8
"""Metres a second, at most, for the foot of someone who stays on the spot."""
FASTEST = 6.0
"""Metres a second. Anything faster is a fault of tracking, which the feet do not run after."""


class Stance:
    """The feet of one body, stepped by an NPC's footwork."""

    def __init__(self, scale: float, x: float, y: float, heading: float) -> None:
        self._scale = scale
        self._postures = at_rest(1)
        self._footwork = Footwork(self._postures, np.array([scale]))
        self._position = np.array([[x, y, 0.0]])
        self._heading = np.array([heading])
        self._footwork.place([0], self._position, self._heading)
        self._last = x, y
        self._motion = np.zeros((1, 2))
        self.feet = x, y, heading
        """The x, y and heading of the feet together."""
        self.velocity = 0.0, 0.0
        """The velocity of the body over them."""
        self._ankles = [(math.nan, math.nan, math.nan)] * 2
        self._furthest = 0.0
        self._swing = math.nan
        self._swing_speed = self._mean_swing = 0.0

    @property
    def stride(self) -> float:
        """Metres by which the left foot is ahead of the right."""
        feet = self._postures.feet
        return self._scale * (feet.item(0, 0, X) - feet.item(0, 1, X))

    def step(self, x: float, y: float, heading: float, swing: float, dt: float) -> None:
        """Follow the body. `swing` is how far the right hand is ahead of the left, or NaN."""
        share = 1 - math.exp(-dt / SMOOTHING)
        vx, vy = self.velocity
        moved = x - self._last[0], y - self._last[1]
        self._last = x, y
        if math.hypot(*moved) < FASTEST * dt:
            self.velocity = vx + share * (moved[0] / dt - vx), vy + share * (moved[1] / dt - vy)
        speed = math.hypot(*self.velocity)
        body = x, y, heading
        self.feet, pace = _follow(self.feet, body, speed, self._scale, share, dt, self._motion)
        self._position[0, 0], self._position[0, 1], self._heading[0] = self.feet
        self._furthest = (SWING_SPEED + 1.5 * pace) * dt
        self._match_arm_swing(swing, speed, dt)
        self._footwork.step(self._position, self._motion, self._heading, dt)

    def foot(self, side: int, floor: float) -> tuple[Vector, Quaternion]:
        """The ankle and its rotation, in world space, once a step."""
        foot = self._postures.feet[0, side]
        last = self._ankles[side]
        self._ankles[side], sole = _ankle(foot, self.feet, floor, self._scale, last, self._furthest)
        return self._ankles[side], sole

    def _match_arm_swing(self, swing: float, speed: float, dt: float) -> None:
        """Keep the stride in phase with the arms, since people swing each with the other leg."""
        before, self._swing = self._swing, swing
        if math.isnan(before + swing):
            return
        share = 1 - math.exp(-dt / 0.03)
        self._swing_speed += ((swing - before) / dt - self._swing_speed) * share
        self._mean_swing += (swing - self._mean_swing) * dt / 3.0
        cadence = math.sqrt(speed / self._scale) / STRIDE
        if speed < 0.5:
            return
        along, across = swing - self._mean_swing, -self._swing_speed / (math.tau * cadence)
        phase = math.atan2(across, along) / math.tau
        lead = math.remainder(phase - self._postures.cycles[0, 1], 1.0)
        confidence = min(math.hypot(along, across) / 0.15, 1.0) ** 2
        hurry = min(max(6 * lead, -0.7 * cadence), 1.2 * cadence)
        self._postures.cycles[0, 1] += confidence * hurry * dt


@njit(cache=True)
def _follow(
    feet: Vector, body: Vector, speed: float, scale: float, share: float, dt: float, motion: Floats
) -> tuple[Vector, float]:
    """The feet's next x, y and heading, after the body's, and their pace. Updates `motion`."""
    feet_x, feet_y, facing = feet
    x, y, heading = body
    off = math.hypot(x - feet_x, y - feet_y)
    pace = math.hypot(motion[0, 0], motion[0, 1])
    walks = clamp((speed - 0.3) / 0.4, 0.0, 1.0) * min(off / SWAY + 20 * pace, 1.0)
    pull = max(off - SWAY * scale * (1 - walks), 0.0) / max(off, 1e-9)
    steps = (x - feet_x) * pull, (y - feet_y) * pull
    rate = min(1 / dt, FASTEST / max(math.hypot(steps[0], steps[1]), 1e-9))
    for axis in range(2):
        motion[0, axis] += min(2 * share, 1.0) * (steps[axis] * rate - motion[0, axis])
    yaw_step = wrap_angle(heading - facing)
    pace = math.hypot(motion[0, 0], motion[0, 1])
    spare = TWIST * (1 - min(4 * pace, 1.0))
    yaw_step -= clamp(yaw_step, -spare, spare)
    return (feet_x + steps[0], feet_y + steps[1], facing + clamp(yaw_step, -12 * dt, 12 * dt)), pace


@njit(cache=True)
def _ankle(
    foot: Floats, feet: Vector, floor: float, scale: float, last: Vector, furthest: float
) -> tuple[Vector, Quaternion]:
    """An ankle and its rotation. It rolls over heel or ball, and moves `furthest` at most."""
    x, y, heading = feet
    yaw, pitch = foot[YAW], foot[PITCH]
    ahead, high = (BALL[0] - ANKLE[0], BALL[2]) if pitch > 0 else (-HEEL_BACK, 0.0)
    pivot = foot[X] + ahead * math.cos(yaw), foot[Y] + ahead * math.sin(yaw), foot[LIFT] + high
    ankle = add(pivot, rotate(from_yaw_pitch(yaw, pitch), (-ahead, 0.0, ANKLE[2] - high)))
    placed = add_scaled((x, y, floor), scale, rotate(from_yaw_pitch(heading, 0.0), ankle))
    if not math.isnan(last[0]):  # a dancer's head changes pace as no stride can
        step = subtract(placed, last)
        placed = add_scaled(last, min(furthest / max(length(step), 1e-9), 1.0), step)
    return placed, from_yaw_pitch(heading + yaw, pitch)
