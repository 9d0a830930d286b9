"""Clips in which someone makes a take of a gesture, as its reflection would."""

from functools import partial
from typing import NamedTuple

import numpy as np

from npc.body.clips import ClipLibrary
from npc.body.pose_builder import Clip, PoseBuilder
from npc.body.skeleton import EYE_HEIGHT
from passerby_base.arrays import Floats
from passerby_base.vectors import arc_lengths

SIZE, MOST_ENLARGED = 0.3, 1.5
"""Metres across a path. A small one is enlarged only so far, since it may be mere tremor."""
SECONDS = 2.6
MIDDLE = np.array([0.3, 0.21, 1.3])
"""The middle of the wrist's path: ahead, outward and up."""
NEAREST, FARTHEST = (0.22, -0.05, 0.95), (0.42, 0.5, 1.7)
"""The corners of the box in which a wrist holds a pose, clear of the body and the face."""
MOST_HEAD_TURN = 35.0
"""Degrees."""
POINTING = (0.85, 0.0, 1.0, 1.0, 1.0)
"""The curls of a hand that draws, if nothing is known of the performer's."""
REFLECTION = np.array([[0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
"""From the performer's frame to the model space of their reflection."""
CLIPS_FOR_GESTURES = {
    "wave": "wave",
    "come_here": "beckon",
    "shrug": "shrug",
    "nod": "nod",
    "shake": "shake_head",
    "point": "point",
    "thumbs_up": "thumbs_up",
}
"""Gestures that people have a better clip for."""


class Trace(NamedTuple):
    """What a hand or the head did, in the performer's frame, with a row for each moment."""

    points: Floats
    rotations: Floats | None = None
    """(n, 3, 3), from its own frame."""
    curls: Floats | None = None


class TracedGesture(NamedTuple):
    """A take. What was idle has no trace."""

    right: Trace | None = None
    left: Trace | None = None
    head: Trace | None = None
    eyes: float | None = None
    """The height of the performer's eyes, if it counts where the hands were."""


def traced_clip_name(gesture: str) -> str:
    return f"mime {gesture}"


def mirroring_clip(gesture: str, library: ClipLibrary) -> str:
    """The name of the clip that copies a gesture, or the shrug if there is none."""
    name = traced_clip_name(gesture)
    return CLIPS_FOR_GESTURES.get(gesture) or (name if name in library.numbers else "shrug")


def traced_clip(gesture: TracedGesture) -> Clip:
    return Clip(partial(_trace, gesture), SECONDS)


def _trace(gesture: TracedGesture, body: PoseBuilder, phase: Floats) -> None:
    shares = np.interp(phase, (0.15, 0.85), (0, 1))
    hands = {"Left": gesture.right, "Right": gesture.left}
    traces = {side: trace for side, trace in hands.items() if trace}
    size = max((np.ptp(trace.points, axis=0).max() for trace in traces.values()), default=0.0)
    scale = min(SIZE / max(size, 1e-9), MOST_ENLARGED)
    for side, trace in traces.items():
        _move_hand(body, side, trace, shares, scale, gesture.eyes)
    if gesture.head and gesture.head.rotations is not None:
        _turn_head(body, gesture.head.rotations, shares)
    else:
        body.set("Head", lean=-5)


def _move_hand(
    body: PoseBuilder, side: str, trace: Trace, shares: Floats, scale: float, eyes: float | None
) -> None:
    # Arms are described as the left one, so a left hand's trace is reflected once more.
    outward = REFLECTION * (1 if side == "Left" else -1, 1, 1)
    path = trace.points @ outward.T
    centre = (path.min(axis=0) + path.max(axis=0)) / 2
    # A hand that turns or curls keeps its own time. A bare path is drawn at an even speed.
    is_bare = trace.rotations is None and trace.curls is None
    clock = arc_lengths(path) if is_bare else np.arange(len(path), dtype=float)
    moved = _sampled((path - centre) * scale, clock, shares) * (0.5, 1, 1)
    middle = MIDDLE if not eyes else np.clip(centre * EYE_HEIGHT / eyes, NEAREST, FARTHEST)
    fingers = np.column_stack([np.ones(len(moved)), 2 * moved[:, 1], 0.55 + 2 * moved[:, 2]])
    palm = np.array([0.3, -0.5, -0.8])
    if trace.rotations is not None:
        axes = outward @ trace.rotations
        fingers = _sampled(axes[:, :, 0], clock, shares)
        palm = _sampled(axes[:, :, 1], clock, shares) * (1 if side == "Left" else -1)
    body.reach(side, middle + moved, (-0.1, 0.6, -1), palm, fingers, shrug=4, hunch=6)
    if trace.curls is None:
        body.hand(side, POINTING)
    else:
        body.hand(side, list(_sampled(trace.curls, clock, shares).T), spread=0.3)


def _turn_head(body: PoseBuilder, rotations: Floats, shares: Floats) -> None:
    """Turn the neck and head as the performer's did, from how theirs was at first."""
    turns = rotations[0].T @ rotations
    angles = np.column_stack(
        [
            -np.arctan2(turns[:, 1, 0], turns[:, 0, 0]),
            -np.arcsin(turns[:, 2, 0].clip(-1, 1)),
            -np.arctan2(turns[:, 2, 1], turns[:, 2, 2]),
        ]
    )
    degrees = np.degrees(angles).clip(-MOST_HEAD_TURN, MOST_HEAD_TURN)
    turn, bend, lean = _sampled(degrees, np.arange(len(turns), dtype=float), shares).T
    for bone, share in (("Neck", 0.35), ("Head", 0.65)):
        body.set(bone, share * turn, share * bend, share * lean)


def _sampled(values: Floats, clock: Floats, shares: Floats) -> Floats:
    """The values at shares of a clock's span, with corners a little rounded, as by an arm."""
    around = (shares[:, None] + np.linspace(-0.03, 0.03, 5)) * clock[-1]
    return np.column_stack([np.interp(around, clock, axis).mean(axis=1) for axis in values.T])
