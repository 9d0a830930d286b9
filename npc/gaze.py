"""Where each NPC looks. The eyes lead and the head follows, both within human limits."""

import math

import numpy as np
from numba import njit

from npc.animator import wrap
from npc.arrays import Floats, Ints
from npc.contract import Bodies
from npc.noise import noise

EYE_TIME, HEAD_TIME = 0.03, 0.2
"""Seconds in which the eyes, and the head, cover most of a shift."""
HEAD_SHARE = 0.85
"""How much of a shift the head takes on. The eyes hold the rest."""
MAX_HEAD_YAW, MAX_HEAD_PITCH = math.radians(85), math.radians(35)
MAX_GAZE_YAW = math.radians(120)
IDLE_FOCUS = 8.0


class Gaze:
    def __init__(self, bodies: Bodies, seeds: Ints) -> None:
        self._bodies, self._seeds = bodies, seeds
        self.targets = np.full((len(seeds), 3), np.nan)
        """What each NPC looks at. With NaN it glances about."""
        self.head_turns = np.zeros((len(seeds), 2))
        """Radians to the left and up, from the body's heading."""
        self.points = np.zeros((len(seeds), 3))
        """Where the eyes rest just now."""
        self._eye_turns = np.zeros((len(seeds), 2))
        self.step(0.0, 0.0)

    def step(self, time: float, dt: float) -> None:
        bodies = self._bodies
        _look(
            bodies.positions,
            bodies.headings,
            bodies.eye_heights,
            self._seeds,
            self.targets,
            self._eye_turns,
            self.head_turns,
            self.points,
            time,
            dt,
        )


@njit(cache=True)
def _look(
    positions: Floats,
    headings: Floats,
    eye_heights: Floats,
    seeds: Ints,
    targets: Floats,
    eye_turns: Floats,
    head_turns: Floats,
    points: Floats,
    time: float,
    dt: float,
) -> None:
    eye_step, head_step = 1.0 - math.exp(-dt / EYE_TIME), 1.0 - math.exp(-dt / HEAD_TIME)
    for row in range(len(seeds)):
        x, y, z = positions[row, 0], positions[row, 1], positions[row, 2] + eye_heights[row]
        if math.isnan(targets[row, 0]):
            yaw, pitch = _glance(seeds[row], time)
            focus = IDLE_FOCUS
        else:
            dx, dy, dz = targets[row, 0] - x, targets[row, 1] - y, targets[row, 2] - z
            yaw = min(max(wrap(math.atan2(dy, dx) - headings[row]), -MAX_GAZE_YAW), MAX_GAZE_YAW)
            pitch = math.atan2(dz, math.hypot(dx, dy))
            focus = math.sqrt(dx * dx + dy * dy + dz * dz)
        for axis, wanted, limit in ((0, yaw, MAX_HEAD_YAW), (1, pitch, MAX_HEAD_PITCH)):
            eye_turns[row, axis] += eye_step * (wanted - eye_turns[row, axis])
            head = min(max(HEAD_SHARE * eye_turns[row, axis], -limit), limit)
            head_turns[row, axis] += head_step * (head - head_turns[row, axis])
        yaw, pitch = headings[row] + eye_turns[row, 0], eye_turns[row, 1]
        points[row, 0] = x + focus * math.cos(pitch) * math.cos(yaw)
        points[row, 1] = y + focus * math.cos(pitch) * math.sin(yaw)
        points[row, 2] = z + focus * math.sin(pitch)


@njit(cache=True)
def _glance(seed: int, time: float) -> tuple[float, float]:
    """Mostly at the way ahead, now and then to one side, for two or three seconds each."""
    glance = int(time / (1.8 + 1.4 * noise(seed, 0)) + noise(seed, 1)) + 1
    return 0.8 * (2 * noise(seed, 2 * glance) - 1) ** 3, 0.04 - 0.14 * noise(seed, 2 * glance + 1)
