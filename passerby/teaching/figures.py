"""Line drawings of a hand and of a head, as they were at one moment of a take."""

import numpy as np

from gestures.hand import KNUCKLES, WRIST, posed_joints
from gestures.tracks import Track
from passerby_base.arrays import Floats

HAND_LINES = (
    [WRIST, 1, 2, 3, 4],
    *([WRIST, *range(knuckle, knuckle + 4)] for knuckle in KNUCKLES),
    [2, *KNUCKLES],
)
RELAXED = 0.15
"""The curl that is drawn for a finger of which nothing is known."""
NOSE = np.array([0.13, 0.0, -0.01])
_TURN = np.linspace(0, 2 * np.pi, 33)
_HEAD_LINES = (
    np.column_stack([0 * _TURN, 0.078 * np.cos(_TURN), 0.105 * np.sin(_TURN)]),
    np.column_stack([0.095 * np.cos(_TURN), 0.078 * np.sin(_TURN), 0 * _TURN + 0.02])[
        np.r_[24:32, 0:9]
    ],
    np.column_stack([0.095 * np.sin(_TURN), 0 * _TURN, 0.105 * np.cos(_TURN)])[:17],
    np.array([(0.093, 0.0, 0.02), NOSE, (0.092, 0.0, -0.025)]),
)
"""In the head's own frame: its outline, the line of the eyes, the middle of the face, the nose."""


def hand_lines(hand: Track, row: int, side: str) -> list[Floats]:
    joints = posed_joints(np.nan_to_num(hand.curls[row], nan=RELAXED).tolist(), side)
    placed = hand.points[row] + joints @ hand.axes[row].T
    return [placed[line] for line in HAND_LINES]


def head_lines(head: Track, row: int) -> list[Floats]:
    """As in a mirror, so that the face shows."""
    return [line @ head.axes[row].T * (1, 1, -1) for line in _HEAD_LINES]


def nose_path(head: Track) -> Floats:
    return head.axes @ NOSE * (1, 1, -1)
