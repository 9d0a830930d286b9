"""The poses of one user's head and hands over time, and from them tracks in the body's frame."""

import math
from array import array

import numpy as np

from gestures.tracks import Track
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import to_matrix
from worlds.inputs import Hand, Pose

WIDTH = 16
"""Numbers in a row: the time, where the head is, and the part's position, rotation and curls."""
NO_FINGERS = (math.nan,) * 5


class MotionLog:
    """A row for each moment of one hand, or of the head, in world space."""

    def __init__(self) -> None:
        self._numbers = array("d")

    def __len__(self) -> int:
        return len(self._numbers) // WIDTH

    def add_head(self, time: float, head: Pose) -> None:
        self._numbers.extend((time, 0.0, 0.0, 0.0, *head.numbers, *NO_FINGERS))

    def add_hand(self, time: float, head: Pose, hand: Hand) -> None:
        thumb, index, middle, ring, little = hand.fingers
        if hand.gesturing and hand.trigger:  # that finger is at work on the button
            index = middle
        curls = thumb, index, middle, ring, little
        self._numbers.extend((time, *head.numbers[:3], *hand.pose.numbers, *curls))

    def keep_last(self, count: int) -> None:
        del self._numbers[: max(len(self) - count, 0) * WIDTH]

    def offsets(self) -> Floats:
        """(n, 3): where a hand was from the eyes, along the world's axes."""
        rows = self._rows()
        return rows[:, 4:7] - rows[:, 1:4]

    def track(self, heading: float) -> Track:
        """The log as seen by a body with that heading. A hand is measured from the eyes, so that
        walking is no part of it."""
        return Track(*_in_body_frame(self._rows(), performer_axes(heading)))

    def eye_heights(self) -> Floats:
        return self._rows()[:, 3]

    def _rows(self) -> Floats:
        return np.array(self._numbers).reshape(-1, WIDTH)


@njit(cache=True)
def _in_body_frame(rows: Floats, to_body: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    count = len(rows)
    times, curls = np.zeros(count), np.zeros((count, 5))
    points, axes = np.zeros((count, 3)), np.zeros((count, 3, 3))
    for k in range(count):
        row = rows[k]
        times[k] = row[0]
        matrix = to_matrix((row[7], row[8], row[9], row[10]))
        for ours in range(3):
            for world in range(3):
                points[k, ours] += to_body[ours, world] * (row[4 + world] - row[1 + world])
                for own in range(3):
                    axes[k, ours, own] += to_body[ours, world] * matrix[world][own]
        for finger in range(5):
            curl = row[11 + finger]
            curls[k, finger] = 0.0 if curl < 0.0 else 1.0 if curl > 1.0 else curl  # NaN stays
    return times, points, axes, curls


def performer_axes(heading: float) -> Floats:
    """(3, 3): their right, up and back, a row each."""
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[sin, -cos, 0.0], [0.0, 0.0, 1.0], [-cos, -sin, 0.0]])
