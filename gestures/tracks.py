"""Tracks: what one hand or the head did over time, as arrays in the performer's frame."""

import math
from typing import NamedTuple, Self

import numpy as np

from gestures.hand import palm_side
from gestures.head_path import as_axes, head_angles
from gestures.templates import Stroke, Take
from passerby_base.arrays import Floats
from passerby_base.rotations import from_matrices

SIDES = ("right", "left")
FACING_AHEAD = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]])
"""The rotation of an upright head or hand whose own x points away from the performer."""
UNTIMED_RATE = 30.0
"""Points a second, in a stroke that has no times."""
FINGER_LENGTH = 0.14
"""Metres along a hand to the point whose movement shows a turn of the wrist."""


class Track(NamedTuple):
    """A row for each moment."""

    times: Floats
    points: Floats
    """Metres from the eyes."""
    axes: Floats
    """(n, 3, 3): rotations, whose columns are the part's own x, y and z."""
    curls: Floats
    """(n, 5), and NaN where unknown."""

    @classmethod
    def of(cls, stroke: Stroke, eyes: float = 0.0) -> Self:
        """A stroke's track. With no rotations, it faces ahead."""
        count = len(stroke.points)
        return cls(
            np.array(stroke.times) if stroke.times else np.arange(count) / UNTIMED_RATE,
            np.reshape(stroke.points, (-1, 3)) - (0.0, eyes, 0.0),
            as_axes(stroke.rotations) if stroke.rotations else np.tile(FACING_AHEAD, (count, 1, 1)),
            np.array(stroke.curls, float) if stroke.curls else np.full((count, 5), np.nan),
        )

    def stroke(self, start: float) -> Stroke:
        """As it is stored, in a take that starts at that time."""
        curls = None if np.isnan(self.curls[:, 1:]).any() else self.curls
        return Stroke.of(self.points, self.times - start, from_matrices(self.axes), curls)

    def rows(self, chosen: slice) -> "Track":
        return Track(self.times[chosen], self.points[chosen], self.axes[chosen], self.curls[chosen])

    def since(self, time: float) -> "Track":
        return self.rows(slice(self.times.searchsorted(time), None))

    def as_right(self, side: str) -> "Track":
        """A hand's track as the right hand would make it: the left's is mirrored."""
        if side == "right":
            return self
        flip = np.array([-1.0, 1.0, 1.0])
        axes = self.axes * np.outer(flip, (1.0, palm_side(side), 1.0))
        return Track(self.times, self.points * flip, axes, self.curls)

    @property
    def along(self) -> Floats:
        """The way that straight fingers point, or the nose."""
        return self.axes[:, :, 0]

    @property
    def palm(self) -> Floats:
        """The way that a right palm faces."""
        return self.axes[:, :, 1]

    @property
    def tips(self) -> Floats:
        return self.points + FINGER_LENGTH * self.along

    def angles(self) -> Floats:
        return head_angles(self.axes)

    def turned(self, yaw: float) -> "Track":
        """The track, turned to the left about the vertical through the eyes."""
        cos, sin = math.cos(yaw), math.sin(yaw)
        turn = np.array([[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]])
        return Track(self.times, self.points @ turn.T, turn @ self.axes, self.curls)


def hand_tracks(take: Take) -> dict[str, Track]:
    """The last stroke of each hand that took part, by side."""
    strokes = {side: getattr(take, side) for side in SIDES}
    return {
        side: Track.of(own[-1], take.eyes or 0.0)
        for side, own in strokes.items()
        if own and own[-1].points
    }


def take_of(tracks: dict[str, Track]) -> Take:
    """The take that tracks make, given by "right", "left" and "head"."""
    start = min(track.times[0] for track in tracks.values())
    strokes = {part: track.stroke(start) for part, track in tracks.items()}
    right, left = ((strokes[side],) if side in strokes else () for side in SIDES)
    return Take(right, left, strokes.get("head"), eyes=0.0)
