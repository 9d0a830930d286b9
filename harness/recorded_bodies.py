"""Recordings of real people's heads and hands, as input frames with no button held.

They are the `body_language` sets that CONTRIBUTING.md lists: JSON Lines in Unity's frame, with x
right, y up and z forward.
"""

import gzip
import json

import numpy as np

from passerby_base.rotations import from_matrices, to_matrix
from worlds import TICK, Hand, InputFrame, Pose
from worlds.inputs import pose_from
from worlds.model.gesture_set import read_gesture_set
from worlds.simulation.gesture_tracker import GestureTracker, Situation

FROM_UNITY = np.array([[0.0, 0, 1], [-1, 0, 0], [0, 1, 0]])
BEFORE, AFTER = 1.5, 0.6
"""Seconds of keeping still that are added, since many takes are cut close."""


def read(folder, name):
    """The takes of one set, less those that are marked as wrongly labelled."""
    with gzip.open(folder / f"{name}.jsonl.gz") as lines:
        return [take for take in map(json.loads, lines) if not take.get("suspect")]


def frames(take, turn=0.0):
    """A take at 90 Hz. With `turn`, the head has just come round by that many degrees."""
    times = take["times"]
    ticks = np.arange(-BEFORE, times[-1] + AFTER, TICK)

    def resampled(rows):
        return np.column_stack([np.interp(ticks, times, column) for column in np.transpose(rows)])

    # A depth camera gives only the shoulders' heading, which stands in for the head's.
    angles = take.get("head_angles") or [(yaw, 0.0, 0.0) for yaw in take["body_yaw"]]
    yaws, pitches, _ = resampled(angles).T
    yaws = yaws + np.interp(ticks, (-0.9, -0.4), (turn, 0.0))
    eyes = resampled(take.get("head", [(0.0, 1.6, 0.0)] * len(times))) @ FROM_UNITY.T
    nearest = np.interp(ticks, times, range(len(times))).round().astype(int)
    hands = {
        side: np.hstack([resampled(take[side]) @ FROM_UNITY.T, _rotations(take, side)[nearest]])
        for side in ("left", "right")
        if side in take
    }
    for k, (yaw, pitch) in enumerate(np.radians([yaws, pitches]).T):
        now = {side: Hand(pose_from(rows[k].tolist())) for side, rows in hands.items()}
        yield InputFrame(Pose.facing(eyes[k], -yaw, pitch), hands_free=True, **now)


def _rotations(take, side):
    """A hand's rotations. Where none were recorded, it is held edge-on and straight ahead."""
    if (recorded := take.get(f"{side}_rotation")) is None:
        return np.tile((1.0, 0.0, 0.0, 0.0), (len(take["times"]), 1))
    axes = FROM_UNITY @ np.transpose(to_matrix(np.roll(recorded, 1, axis=1).T), (2, 0, 1))
    along, left = axes[:, :, 2], axes[:, :, 1] * (1 if side == "left" else -1)
    return from_matrices(np.stack([along, left, np.cross(along, left)], axis=2))


class Listener:
    """Says which gestures are in a run of frames."""

    def __init__(self, gestures=None):
        self._tracker = GestureTracker(gestures or read_gesture_set(None), hands_free=False)

    def readings(self, frames):
        self._tracker.step({}, {}, TICK)  # whoever was there has left
        found = []
        for frame in frames:
            situation = Situation(eye_height=frame.head.numbers[2])
            found += self._tracker.step({"": frame}, {"": situation}, TICK).values()
        return found

    def names(self, frames):
        return [reading.match.name for reading in self.readings(frames)]
