"""Clips in which a hand traces a gesture's template in the air, as its reflection would."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from npc.body.clips import Clip
from npc.body.pose_builder import PoseBuilder
from passerby_base.arrays import Floats
from passerby_base.vectors import arc_lengths

SIZE = 0.3
SECONDS = 2.6
MIDDLE = np.array([0.3, 0.21, 1.3])
"""The middle of the wrist's path: ahead, outward and up."""
CLIPS_FOR_GESTURES = {"wave": "wave", "come_here": "beckon", "shrug": "shrug"}
"""Gestures that people have a better clip for."""


class TracedGesture(NamedTuple):
    """(n, 3) for each hand, in the performer's frame. An idle hand has no points."""

    right: Floats
    left: Floats


def traced_clip_name(gesture: str) -> str:
    return f"mime {gesture}"


def mirroring_clip(gesture: str, clips: Collection[str]) -> str:
    """The name of the clip that copies a gesture, or the shrug if there is none."""
    name = traced_clip_name(gesture)
    return CLIPS_FOR_GESTURES.get(gesture) or (name if name in clips else "shrug")


def traced_clip(gesture: TracedGesture) -> Clip:
    return Clip(partial(_trace, gesture), SECONDS)


def _trace(gesture: TracedGesture, body: PoseBuilder, phase: Floats) -> None:
    hands = {"Left": gesture.right, "Right": gesture.left * (-1, 1, 1)}
    paths = {
        side: points[:, [2, 0, 1]] * (-1, 1, 1) for side, points in hands.items() if len(points)
    }
    size = max(1e-9, *(np.ptp(path, axis=0).max() for path in paths.values()))
    for side, path in paths.items():
        centred = (path - (path.min(axis=0) + path.max(axis=0)) / 2) * SIZE / size
        wrist = MIDDLE + _along(centred, np.interp(phase, (0.15, 0.85), (0, 1))) * (0.5, 1, 1)
        lean = 2 * (wrist - MIDDLE)
        fingers = (1.0, lean[:, 1], 0.55 + lean[:, 2])
        body.reach(side, wrist, (-0.1, 0.6, -1), (0.3, -0.5, -0.8), fingers, shrug=4, hunch=6)
        body.hand(side, (0.85, 0.0, 1.0, 1.0, 1.0))
    body.set("Head", lean=-5)


def _along(path: Floats, shares: Floats) -> Floats:
    """The points at shares of a path's length, with corners a little rounded, as by an arm."""
    lengths = arc_lengths(path)
    around = (shares[:, None] + np.linspace(-0.03, 0.03, 5)) * lengths[-1]
    return np.column_stack([np.interp(around, lengths, axis).mean(axis=1) for axis in path.T])
