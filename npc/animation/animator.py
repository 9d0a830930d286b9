"""Which way each body faces, and which clips it plays: its gait, with one more on top."""

import math

import numpy as np

from npc.animation.footwork import Footwork
from npc.body.clips import IDLE, ClipLibrary
from npc.body.pose import HEIGHT, NO_CLIP, Postures
from npc.interface import NpcBodies
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit
from passerby_base.rotations import wrap_angle

TURN_TIME = 0.2
MAX_TURN_RATE = math.radians(220)
SETTLES_AFTER, SETTLES_IN = 2.5, 0.8
"""Seconds of standing before someone takes up their own stance, and that doing so takes."""


class Animator:
    def __init__(
        self,
        bodies: NpcBodies,
        postures: Postures,
        scales: Floats,
        library: ClipLibrary,
        rng: np.random.Generator,
    ) -> None:
        count = len(scales)
        self._bodies = bodies
        self._postures = postures
        self.library = library
        self.footwork = Footwork(postures, scales)
        self.facing = np.full(count, np.nan)
        """The heading that each NPC turns to. With NaN it faces the way it walks."""
        self.resting_facing = np.full(count, np.nan)
        """The same, but only while it stands."""
        postures.cycles[:] = rng.random((count, 2))
        # No two breathe or fidget at quite the same rate, against lockstep.
        self._tempos = 0.8 + 0.4 * (97 * postures.cycles[:, 1] % 1.0)
        self._stood = np.zeros(count)
        self._waiting: dict[int, int] = {}

    def play(self, row: int, clip: str) -> None:
        self._change(row, self.library.numbers[clip])

    def stop(self, row: int) -> None:
        self._change(row, NO_CLIP)

    def seconds_left(self, row: int) -> float:
        """Seconds until the upper-body clip begins to fade out."""
        clip = self._postures.clips[row, 1]
        played = self._postures.clip_times[row, 1]
        if row in self._waiting:
            clip = self._waiting[row]
            played = 0.0
        if clip == NO_CLIP:
            return 0.0
        return self.library.seconds[clip] - self.library.fades[clip] - played

    def clip(self, row: int) -> str:
        """The name of the upper-body clip that plays, or else of the gait."""
        postures = self._postures
        if postures.clips[row, 1] != NO_CLIP:
            return self.library.names[postures.clips[row, 1]]
        if postures.running[row] > 0.5:
            return "run"
        return "walk" if postures.walking[row] > 0.15 else "idle"

    def step(self, dt: float) -> None:
        bodies = self._bodies
        postures = self._postures
        library = self.library
        for row, clip in list(self._waiting.items()):
            self._change(row, clip)
        facings = self.facing, self.resting_facing
        _turn(bodies.velocities, bodies.headings, *facings, postures.support, dt)
        self.footwork.step(bodies.positions, bodies.velocities, bodies.headings, dt)
        _settle(postures, self._tempos, self._stood, library.seconds[IDLE], dt)
        layers = postures.clips, postures.clip_times, postures.clip_weights
        _fade_clips(*layers, library.seconds, library.fades, dt)

    def _change(self, row: int, clip: int) -> None:
        """Fade to a clip. There is room for one to fade out, so a change may have to wait."""
        postures = self._postures
        if NO_CLIP not in postures.clips[row]:
            self._waiting[row] = clip
            return
        self._waiting.pop(row, None)
        if postures.clips[row, 1] != NO_CLIP:
            for layers in (postures.clips, postures.clip_times, postures.clip_weights):
                layers[row] = layers[row, 1], 0
        postures.clips[row, 1] = clip


@njit(cache=True)
def _turn(
    velocities: Floats,
    headings: Floats,
    facing: Floats,
    resting: Floats,
    support: Floats,
    dt: float,
) -> None:
    for row in range(len(headings)):
        vx, vy = velocities[row, 0], velocities[row, 1]
        speed = math.sqrt(vx * vx + vy * vy)
        wanted = facing[row]
        eagerness = 1.0
        if math.isnan(wanted) and speed > 0.1:
            # Someone who is only nudged aside does not spin round for it.
            wanted = math.atan2(vy, vx)
            eagerness = min(speed / 0.7, 1.0) ** 2
        elif math.isnan(wanted):
            wanted = resting[row]
            eagerness = 0.3
        if not (math.isnan(wanted) or support[row, HEIGHT]):
            rate = wrap_angle(wanted - headings[row]) / TURN_TIME
            rate = min(max(rate, -MAX_TURN_RATE), MAX_TURN_RATE)
            headings[row] = wrap_angle(headings[row] + eagerness * rate * dt)


@njit(cache=True)
def _settle(
    postures: Postures, tempos: Floats, stood: Floats, idle_seconds: float, dt: float
) -> None:
    walking = postures.walking
    clips = postures.clips
    settled = postures.settled
    cycles = postures.cycles
    for row in range(len(walking)):
        is_busy = walking[row] > 0.15 or clips[row, 1] != NO_CLIP
        stood[row] = 0.0 if is_busy else stood[row] + tempos[row] * dt
        change = dt / SETTLES_IN * (1 if stood[row] > SETTLES_AFTER else -1)
        settled[row] = min(max(settled[row] + change, 0.0), 1.0)
        cycles[row, 0] += tempos[row] * dt / idle_seconds


@njit(cache=True)
def _fade_clips(
    clips: Ints, times: Floats, weights: Floats, seconds: Floats, fades: Floats, dt: float
) -> None:
    for row in range(len(clips)):
        for layer in range(2):
            clip = clips[row, layer]
            if clip == NO_CLIP:
                continue
            times[row, layer] += dt
            left = seconds[clip] - times[row, layer]
            change = dt if layer == 1 else -dt
            weights[row, layer] = min(
                weights[row, layer] + change / fades[clip], left / fades[clip], 1.0
            )
            if weights[row, layer] <= 0.0 and dt:
                clips[row, layer] = NO_CLIP
                times[row, layer] = weights[row, layer] = 0.0
