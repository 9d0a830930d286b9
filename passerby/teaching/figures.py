"""Line drawings of a hand and of a head, as they were at one moment of a take."""

import numpy as np

from gestures.hand import KNUCKLES, WRIST, posed_joints
from gestures.tracks import Track
from passerby_base.arrays import Floats

WRIST_WIDTH = 0.046
DIGITS = ([1, 2, 3, 4], *(list(range(knuckle, knuckle + 4)) for knuckle in KNUCKLES))
RELAXED = 0.15
"""The curl that is drawn for a finger of which nothing is known."""
NOSE = np.array([0.105, 0.0, -0.015])
_TURN = np.linspace(0, 2 * np.pi, 33)
_RING = np.column_stack([0 * _TURN, np.cos(_TURN), np.sin(_TURN)])
_FACE = (
    _RING * (0, 0.078, 0.105) + (0.03, 0, 0),
    *(_RING[::4] * 0.007 + (0.075, side, 0.025) for side in (0.032, -0.032)),
    np.array([(0.085, 0.0, 0.015), NOSE, (0.085, 0.008, -0.022)]),
    _RING[19:30] * (0, 0.03, 0.018) + (0.075, 0, -0.04),
)
"""In the head's own frame: its outline, the eyes, the nose and the mouth."""


def hand_lines(hand: Track, row: int, side: str) -> list[Floats]:
    """The outline of the palm, and a line for each digit."""
    joints = posed_joints(np.nan_to_num(hand.curls[row], nan=RELAXED).tolist(), side)
    inner, outer = joints[WRIST] + np.outer((0.5, -0.5), (0, 0, WRIST_WIDTH))
    palm = np.array([inner, joints[1], joints[2], *joints[list(KNUCKLES)], outer, inner])
    lines = [palm, *(joints[digit] for digit in DIGITS)]
    return [hand.points[row] + line @ hand.axes[row].T for line in lines]


def fingertip_path(hand: Track, side: str) -> Floats:
    """The path of the middle finger's tip, as it is drawn."""
    curls = np.linspace(0, 1, 6)
    tips = np.array([posed_joints((curl,) * 5, side)[KNUCKLES[1] + 3] for curl in curls])
    middle = np.nan_to_num(hand.curls[:, 2], nan=RELAXED)
    own = np.column_stack([np.interp(middle, curls, axis) for axis in tips.T])
    return hand.points + np.einsum("nij,nj->ni", hand.axes, own)


def head_lines(head: Track, row: int) -> list[Floats]:
    """As in a mirror, so that the face shows."""
    return [line @ head.axes[row].T * (1, 1, -1) for line in _FACE]


def nose_path(head: Track) -> Floats:
    return head.axes @ NOSE * (1, 1, -1)
