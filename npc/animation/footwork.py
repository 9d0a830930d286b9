"""Where feet go. A planted foot keeps its spot on the ground, and a lifted one heads for the spot
that will be under the body when it next bears weight (after Raibert 1986, and Johansen 2009).

One rule therefore gives walking, running, starting, stopping, side-steps, back-steps and turning on
the spot. Lengths are those of the skeleton, whatever the person's size.
"""

import math
from typing import NamedTuple

import numpy as np

from npc.body.items import WHEELCHAIR
from npc.body.legs import HALF_STANCE, LIFT, PITCH, STANDING, TOE_OUT, YAW, X, Y
from npc.body.pose import HEIGHT, Postures
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import wrap_angle
from passerby_base.trigonometry import cos_sin
from passerby_base.vectors import Vector

STRIDE = 1.17
"""Metres covered by two steps at 1 m/s. Length and cadence each grow as the root of the speed."""
RUNS_FROM, WALKS_FROM = 2.05, 1.9
"""Metres a second, for someone 1.70 m tall. People break into a run at about 2."""
STANCE, RUNNING_STANCE = 0.62, 0.36
"""The share of a stride for which a foot is on the ground."""
LEAD = 0.43
"""The share of its stance for which a foot is ahead of the body."""
FARTHEST = 0.8
"""A foot that is left further behind, by a shove, is dragged along."""
STILL = 0.08
"""Metres a second."""
CLIMBING = 1.7
"""How much quicker and shorter steps get with the gradient, up or down. Our choice: on stairs they
are little more than a tread long."""
PLANTED = -1.0


class Gait(NamedTuple):
    """How far someone walks and runs, their share of stance, and strides a second."""

    walking: float
    running: float
    stance: float
    cadence: float


class Footwork:
    def __init__(self, postures: Postures, scales: Floats) -> None:
        self._postures = postures
        self._scales = scales
        self._places = np.zeros((len(scales), 5))
        """Each body's x, y, heading and z a tick ago, and the gradient that it has lately had."""
        self._swings = np.full((len(scales), 2), PLANTED)
        """How far through its swing each foot is."""
        self._cadences = np.zeros(len(scales))
        """Strides a second. It is 0 for those who stand."""

    def place(self, rows: list[int], positions: Floats, headings: Floats) -> None:
        self._places[rows] = np.column_stack(
            [positions[:, :2], headings, positions[:, 2], 0 * headings]
        )
        self._postures.feet[rows] = STANDING
        self._swings[rows] = PLANTED
        self._cadences[rows] = 0
        self._postures.walking[rows] = self._postures.running[rows] = 0.0

    def step(self, positions: Floats, velocities: Floats, headings: Floats, dt: float) -> None:
        state = self._places, self._swings, self._cadences
        _step(self._postures, positions, velocities, headings, self._scales, *state, dt)


@njit(cache=True, error_model="numpy")
def _step(
    postures: Postures,
    positions: Floats,
    velocities: Floats,
    headings: Floats,
    scales: Floats,
    places: Floats,
    swings: Floats,
    cadences: Floats,
    dt: float,
) -> None:
    feet = postures.feet
    cycles = postures.cycles
    walkings, runnings = postures.walking, postures.running
    support, held = postures.support, postures.held
    for row in range(len(headings) if dt else 0):
        dx, dy = positions[row, 0] - places[row, 0], positions[row, 1] - places[row, 1]
        turn = wrap_angle(headings[row] - places[row, 2])
        if not (dx or dy or turn or cadences[row]):
            continue
        places[row, 0], places[row, 1] = positions[row, 0], positions[row, 1]
        places[row, 2] = headings[row]
        if held[row] == WHEELCHAIR:
            walkings[row] = runnings[row] = cadences[row] = 0.0
            cycles[row, 1] += math.sqrt(dx * dx + dy * dy) / (STRIDE * scales[row])
            continue
        cos, sin = cos_sin(headings[row])
        cos, sin = cos / scales[row], sin / scales[row]
        if support[row, HEIGHT]:  # the body leaves its spot, and the feet are measured from that
            cos = sin = 0.0
        reach = _keep_planted(feet, row, cos * dx + sin * dy, cos * dy - sin * dx, turn)

        vx, vy = velocities[row, 0], velocities[row, 1]
        motion = cos * vx + sin * vy, cos * vy - sin * vx, turn / dt
        if positions[row, 2] != places[row, 3] or places[row, 4]:
            climb = abs(positions[row, 2] - places[row, 3]) / (
                math.sqrt(dx * dx + dy * dy) + 0.2 * dt
            )
            gradient = places[row, 4] + (min(climb, 1.0) - places[row, 4]) * min(dt / 0.25, 1.0)
            places[row, 3], places[row, 4] = positions[row, 2], gradient * (gradient > 1e-4)
        gait = _gait(motion, walkings[row], runnings[row], scales[row], reach, places[row, 4], dt)
        walkings[row], runnings[row] = gait.walking, gait.running
        moving = motion[0] ** 2 + motion[1] ** 2 > STILL**2 or abs(motion[2]) > 0.4
        if not cadences[row]:
            left, right = _strain(feet, row, 0), _strain(feet, row, 1)
            if not moving and max(left, right) < 1:
                continue
            right_first = right > left + 8 * motion[1] + motion[2]
            cycles[row, 1] += (gait.stance - 0.5 * right_first - cycles[row, 1]) % 1.0
        cadences[row] = gait.cadence
        cycles[row, 1] += gait.cadence * dt

        for side in range(2):
            phase = (cycles[row, 1] + 0.5 * side) % 1.0
            swing = swings[row, side]
            if swing == PLANTED and phase < gait.stance:
                share = phase / gait.stance
                feet[row, side, PITCH] = _roll_pitch(share, gait.walking, gait.running)
                continue
            left_over = 0.0 if phase < 0.2 else 1.0 - phase
            spot = _landing(side, motion, gait, left_over)
            swing = _swing(feet, row, side, max(swing, 0.0), spot, left_over, gait, dt)
            swings[row, side] = swing if left_over else PLANTED
            at_ease = not (left_over or moving) and gait.walking < 0.03
            if at_ease and max(_strain(feet, row, 0), _strain(feet, row, 1)) < 0.8:
                cadences[row] = 0.0


@njit(cache=True)
def _gait(
    motion: Vector,
    walking: float,
    running: float,
    scale: float,
    reach: float,
    gradient: float,
    dt: float,
) -> Gait:
    """The gait for a `motion`: the speed ahead, the speed to the left, and the rate of turn."""
    ahead, aside, spin = motion
    speed = math.sqrt(ahead * ahead + aside * aside)
    pace = max(ahead - STILL, 0.0) / 1.2
    # Legs are pendulums, so the speed at which a walk becomes a run goes by the root of size.
    runs = ahead * math.sqrt(scale) > (WALKS_FROM if running > 0.5 else RUNS_FROM)
    running += (runs + 1e-12 - running) * min(dt / 0.2, 1.0)
    walking += (min(pace / (0.35 + 0.65 * pace), 1.2) + 1e-12 - walking) * min(dt / 0.12, 1.0)
    stance = STANCE - 0.045 * walking**2
    stance += running * (RUNNING_STANCE * min(max(3 / (speed + 0.01), 0.65), 1.0) - stance)

    striding = math.sqrt(speed) / STRIDE + 0.2 * max(speed - 1.3, 0.0)
    shuffling = max(1.0 - speed, 0.5) + 1.7 * abs(aside) + max(-ahead, 0.0) + 0.25 * abs(spin)
    # The first step is a quick one, while the walk has yet to catch up with the speed.
    cadence = max(striding, shuffling) + 1.2 * max(min(pace, 1.0) - walking, 0.0)
    cadence += running * (1.25 + 0.06 * speed - cadence)
    cadence *= 1 + CLIMBING * max(gradient - 0.1, 0.0)
    hurry = 1 + 6 * max(reach - 0.62, 0.0)  # or the planted foot would be dragged
    return Gait(walking, running, stance, min(hurry * cadence, 2.6))


@njit(cache=True)
def _landing(side: int, motion: Vector, gait: Gait, left_over: float) -> Vector:
    """The x, y and yaw for a foot that has `left_over` of a stride to go."""
    ahead, aside, spin = motion
    flip = 1 - 2 * side
    seconds = (left_over + (LEAD - 0.16 * gait.running) * gait.stance) / gait.cadence
    # Side-steps need a wider track, or one foot would land on the other.
    track = HALF_STANCE - 0.025 * gait.walking + max(abs(aside) / (4 * gait.cadence) - 0.015, 0.0)
    yaw = min(max(0.6 * spin * seconds, -0.6), 0.6)
    return (
        STANDING[side, X] * (1 - gait.walking) + ahead * seconds - flip * track * yaw,
        flip * track + aside * seconds + 0.5 * yaw * ahead * seconds,
        yaw + flip * TOE_OUT * (1 - 0.4 * gait.walking),
    )


@njit(cache=True)
def _swing(
    feet: Floats,
    row: int,
    side: int,
    before: float,
    spot: Vector,
    left_over: float,
    gait: Gait,
    dt: float,
) -> float:
    """Carry a foot toward a spot. Returns how far through its swing it now is."""
    now = 1.0 - (1.0 - before) * left_over / (left_over + gait.cadence * dt)
    # It covers a share of the way that is left, so that a change of plan makes no jump.
    share = 1.0 - _share_left(now) / max(_share_left(before), 1e-12)
    for part in (X, Y, YAW):
        feet[row, side, part] += share * (spot[part] - feet[row, side, part])
    feet[row, side, LIFT], feet[row, side, PITCH] = _swing_arc(now, gait.walking, gait.running)
    return now


@njit(cache=True)
def _keep_planted(feet: Floats, row: int, ahead: float, aside: float, turn: float) -> float:
    """Keep the feet where they are as the body moves. Returns how far off a planted one is."""
    cos, sin = 1 - turn * turn / 2, turn - turn**3 / 6
    reach = 0.0
    for side in range(2):
        x = cos * feet[row, side, X] + sin * feet[row, side, Y] - ahead
        y = cos * feet[row, side, Y] - sin * feet[row, side, X] - aside
        off = math.sqrt(x * x + y * y)
        if not feet[row, side, LIFT]:
            reach = max(reach, off)
        kept = FARTHEST / max(off, FARTHEST)
        feet[row, side, X], feet[row, side, Y] = kept * x, kept * y
        feet[row, side, YAW] = min(max(feet[row, side, YAW] - turn, -1.5), 1.5)
    return reach


@njit(cache=True)
def _strain(feet: Floats, row: int, side: int) -> float:
    """How far a foot is from where it would stand. Above 1, it cannot be left there."""
    dx, dy = feet[row, side, X] - STANDING[side, X], feet[row, side, Y] - STANDING[side, Y]
    twist = abs(feet[row, side, YAW] - STANDING[side, YAW])
    return max(math.sqrt(dx * dx + 2 * dy * dy) / 0.07, twist / 0.3)


@njit(cache=True)
def _share_left(swing: float) -> float:
    return (1 - swing) ** 2 * (1 + 2 * swing)


@njit(cache=True)
def _roll_pitch(share: float, walking: float, running: float) -> float:
    """A planted foot's pitch: it comes down from its heel, lies flat, and rises on its ball."""
    landing, pushing = max(1 - share / 0.2, 0.0), max(2 * share - 1, 0.0)
    return walking * (0.8 * pushing * pushing - (0.3 - 0.2 * running) * landing * landing)


@njit(cache=True)
def _swing_arc(t: float, walking: float, running: float) -> tuple[float, float]:
    """A swinging foot's height and pitch."""
    arch = t * (1 - t)
    lift = arch * (0.15 + (0.03 * walking + running * (0.2 + 5 * arch)) * (1 - t))
    lift *= min(0.4 + walking + 4 * t, 1.0)  # from a straight leg, a brisk lift would jerk the knee
    pushed = _roll_pitch(1.0, walking, running)
    landing = _roll_pitch(0.0, walking, running)
    kick = (1.6 * walking + 14 * running * t) * arch * (1 - t) ** 2
    return lift, landing + _share_left(t) * (pushed - landing) + kick
