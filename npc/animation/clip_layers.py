"""The clip that each NPC plays, with the one that is fading out under it.

An ambient clip is one that nobody called for, such as a yawn. It starts only when both layers are
empty, so there is always room for a reaction to start at once.
"""

import math
from typing import NamedTuple

import numpy as np

from npc.body.pose import NO_CLIP, Postures
from passerby_base.arrays import Bools, Floats, Ints, Records
from passerby_base.jit import njit

STANDS_BELOW, WALKS_ABOVE = 0.1, 0.4
"""Metres a second. Between them someone is only being nudged, which does not end a loop."""


class ClipLayers(NamedTuple):
    clips: Ints
    """(n, 2): as in `Postures`, and so are the next two."""
    times: Floats
    weights: Floats
    left: Floats
    """Seconds until the clip on top has faded out. They are infinite for a loop."""
    is_ambient: Bools
    has_stood: Bools
    """Who has stood still since their loop began."""


def layers_of(postures: Postures) -> ClipLayers:
    count = len(postures.clips)
    stacks = postures.clips, postures.clip_times, postures.clip_weights
    return ClipLayers(*stacks, np.zeros(count), np.zeros(count, bool), np.zeros(count, bool))


@njit(cache=True)
def start_ambient(layers: ClipLayers, row: int, clip: int, seconds: float) -> bool:
    """Start an ambient clip unless any other plays. Returns whether it has started."""
    if layers.clips[row, 0] != NO_CLIP or layers.clips[row, 1] != NO_CLIP:
        return False
    layers.clips[row, 1] = clip
    layers.left[row] = seconds
    layers.is_ambient[row] = True
    return True


@njit(cache=True)
def end_ambient(layers: ClipLayers, row: int) -> None:
    """Fade out any ambient clip."""
    if layers.is_ambient[row]:
        layers.left[row] = 0.0


@njit(cache=True)
def advance_clips(layers: ClipLayers, timings: Records, velocities: Floats, dt: float) -> None:
    clips, times, weights, left, _, has_stood = layers
    for row in range(len(clips)):
        for layer in range(2):
            if clips[row, layer] == NO_CLIP:
                continue
            timing = timings[clips[row, layer]]
            remaining = 0.0
            if layer == 1:
                if left[row] == math.inf:
                    speed = math.hypot(velocities[row, 0], velocities[row, 1])
                    has_stood[row] |= speed < STANDS_BELOW
                    if has_stood[row] and speed > WALKS_ABOVE:
                        left[row] = 0.0
                remaining = left[row] = max(left[row] - dt, 0.0)
            time = times[row, layer]
            if not (time <= timing.hold < time + dt and remaining > timing.end - time):
                time += dt
            times[row, layer] = time % timing.period if timing.repeats else min(time, timing.end)
            weight = weights[row, layer]
            change = dt / timing.fade
            weight = max(min(weight + change, remaining / timing.fade, 1.0), weight - change)
            weights[row, layer] = weight
            if weight <= 1e-9 and dt:
                clips[row, layer] = NO_CLIP
                times[row, layer] = weights[row, layer] = 0.0
                if layer == 1:
                    left[row] = 0.0
