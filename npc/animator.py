"""Which way each body faces, and which clips it plays: idle and walk, with one more on top."""

import math

import numpy as np
from numba import njit

from npc.arrays import Floats, Ints
from npc.body.clips import CLIP_NAMES, CLIP_SECONDS, IDLE, WALK
from npc.body.gait import STRIDE
from npc.body.pose import NO_CLIP
from npc.contract import Bodies

CROSS_FADE = 0.35
FULL_STRIDE_SPEED = 1.25
"""Metres a second. Slower walkers take shorter steps as well as fewer."""
TURN_TIME = 0.2
MAX_TURN_RATE = math.radians(220)


class Animator:
    def __init__(self, bodies: Bodies, scales: Floats, rng: np.random.Generator) -> None:
        count = len(scales)
        self._bodies, self._scales = bodies, scales
        self.facing = np.full(count, np.nan)
        """The heading that each NPC turns to. With NaN it faces the way it walks."""
        self.resting_facing = np.full(count, np.nan)
        """The same, but only while it stands."""
        self.cycles = rng.random((count, 2))
        """How many times the idle and the walk have played. They start apart, against lockstep."""
        self.walking = np.zeros(count)
        """The weight of the walk against the idle."""
        self.clips = np.full((count, 2), NO_CLIP)
        """The upper-body clip that is fading out, and the one that plays."""
        self.clip_times = np.zeros((count, 2))
        self.clip_weights = np.zeros((count, 2))

    def play(self, row: int, clip: str) -> None:
        self.stop(row)
        self.clips[row, 1] = CLIP_NAMES.index(clip)

    def stop(self, row: int) -> None:
        if self.clips[row, 1] != NO_CLIP:
            for layers in (self.clips, self.clip_times, self.clip_weights):
                layers[row] = layers[row, 1], 0
            self.clips[row, 1] = NO_CLIP

    def seconds_left(self, row: int) -> float:
        """Until the upper-body clip begins to fade out."""
        clip = self.clips[row, 1]
        return 0.0 if clip == NO_CLIP else CLIP_SECONDS[clip] - CROSS_FADE - self.clip_times[row, 1]

    def clip(self, row: int) -> str:
        if self.clips[row, 1] != NO_CLIP:
            return CLIP_NAMES[self.clips[row, 1]]
        return CLIP_NAMES[WALK if self.walking[row] > 0.2 else IDLE]

    def step(self, dt: float) -> None:
        bodies = self._bodies
        _turn_and_walk(
            bodies.velocities,
            bodies.headings,
            self.facing,
            self.resting_facing,
            self._scales,
            self.cycles,
            self.walking,
            CLIP_SECONDS[IDLE],
            dt,
        )
        _fade_clips(self.clips, self.clip_times, self.clip_weights, CLIP_SECONDS, dt)


@njit(cache=True)
def wrap(angle: float) -> float:
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@njit(cache=True)
def _turn_and_walk(
    velocities: Floats,
    headings: Floats,
    facing: Floats,
    resting_facing: Floats,
    scales: Floats,
    cycles: Floats,
    walking: Floats,
    idle_seconds: float,
    dt: float,
) -> None:
    for row in range(len(headings)):
        vx, vy = velocities[row, 0], velocities[row, 1]
        speed, wanted, eagerness = math.sqrt(vx * vx + vy * vy), facing[row], 1.0
        if math.isnan(wanted) and speed > 0.1:
            # Someone who is only nudged aside does not spin round for it.
            wanted, eagerness = math.atan2(vy, vx), min(speed / 0.7, 1.0) ** 2
        elif math.isnan(wanted):
            wanted, eagerness = resting_facing[row], 0.3
        rate = 0.0 if math.isnan(wanted) else wrap(wanted - headings[row]) / TURN_TIME
        rate = eagerness * min(max(rate, -MAX_TURN_RATE), MAX_TURN_RATE)
        headings[row] = wrap(headings[row] + rate * dt)

        # Turning on the spot takes small steps too.
        effort = max(speed / scales[row], 0.06 * abs(rate))
        weight = min(effort / FULL_STRIDE_SPEED, 1.0) ** 0.6 if effort > 0.02 else 0.0
        walking[row] += (weight - walking[row]) * min(dt / 0.12, 1.0)
        backwards = (
            vx * math.cos(headings[row]) + vy * math.sin(headings[row]) < -0.5 * speed - 0.05
        )
        strides = effort * dt / (STRIDE * max(walking[row], 0.2))
        cycles[row, 0] += dt / idle_seconds
        cycles[row, 1] += -strides if backwards else strides


@njit(cache=True)
def _fade_clips(clips: Ints, times: Floats, weights: Floats, seconds: Floats, dt: float) -> None:
    for row in range(len(clips)):
        for layer in range(2):
            if clips[row, layer] == NO_CLIP:
                continue
            times[row, layer] += dt
            left = seconds[clips[row, layer]] - times[row, layer]
            change = dt / CROSS_FADE if layer == 1 else -dt / CROSS_FADE
            weights[row, layer] = min(weights[row, layer] + change, left / CROSS_FADE, 1.0)
            if weights[row, layer] <= 0.0:
                clips[row, layer], times[row, layer], weights[row, layer] = NO_CLIP, 0.0, 0.0
