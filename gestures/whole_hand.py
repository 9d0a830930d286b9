"""The whole hand in a stroke: the path of its fingertips, and the posture that it is held in.

Where the palm or the fingers count, $P is given the path of a point out along the fingers, so
that a turn of the wrist or a curl of the fingers draws something. The difference in posture is
added to the distance between the paths.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from gestures.gesture import Gesture, HandTrack
from gestures.hand import palm_side
from gestures.matching.cloud import turn
from gestures.preprocessing import Trace, timed_trace
from passerby_base.arrays import Floats
from passerby_base.jit import jitable, njit
from passerby_base.rotations import to_matrix

KNUCKLES = (0.06, 0.0, 0.04)
"""Metres, in the hand's frame. Toward the thumb, so that a twist of the forearm has a path too."""
FINGER_LENGTH = 0.09
FINGER_BEND = math.radians(130)
"""How far the line from the knuckles to the fingertips turns, as a fist closes."""

FINGERS, PALM, TURNING, HEIGHT, THUMB, COLUMNS = 0, 3, 6, 7, 8, 13
"""A posture's columns: where the fingers point and where the palm faces; the share of the path
that the hand draws by turning and curling; its height above the eyes; and the five curls."""
DIRECTION = (0.35, 0.23)
"""The difference that costs nothing, and the gap in gesture sizes that each unit more counts as.
Between unit vectors, so 20 degrees are free, and 60 take a perfect score to the threshold."""
SHARE = (0.25, 0.4)
METRES = (0.15, 1.2)
CURL = (0.25, 0.3)
"""The same, for the other columns."""


class WholeHand(NamedTuple):
    """The trace of a gesture's fingertips, and each hand's state along it."""

    trace: Trace
    states: Floats
    """(hand, point, column), with NaN for the unknown. In TURNING is the step that turning made."""

    @classmethod
    def of(cls, gesture: Gesture) -> Self:
        tips: dict[str, list[Floats]] = {"right": [], "left": []}
        hands = {}
        for side, track in gesture.tracks.items():
            if track.strokes:
                points = np.concatenate(track.strokes)
                levers, states = _levers_and_states(track, len(points), palm_side(side))
                states[:, HEIGHT] = np.nan if gesture.eyes is None else points[:, 1] - gesture.eyes
                ends = np.cumsum([len(stroke) for stroke in track.strokes])
                tips[side] = np.split(points + levers, ends[:-1])
                hands[side] = levers, states
        trace, moments = timed_trace(Gesture(tips["right"], tips["left"]))
        sides = ["left"] if trace.left_only else ["right", "left"][: trace.points.shape[1] // 3]
        return cls(trace, np.array([_at_moments(*hands[side], moments) for side in sides]))

    def posture(self, rows: slice) -> Floats:
        """(2 * hands, COLUMNS): the means over each half of a part of the path."""
        return _halves(self.trace.points, self.states, rows.start, rows.stop)


def _levers_and_states(track: HandTrack, count: int, palm: float) -> tuple[Floats, Floats]:
    """The way from the palm to the fingertips at each point, and the hand's state there."""
    states = np.full((count, COLUMNS), np.nan)
    bends = np.zeros(count)
    if track.curls is not None:
        states[:, THUMB:] = track.curls.clip(0.0, 1.0)
        # From the most open that they get, since fingers round a controller are never straight.
        curls = np.nan_to_num(states[:, THUMB + 1 :]).mean(axis=1)
        bends = FINGER_BEND * (curls - curls.min(initial=1.0))
    if track.rotations is None:
        return np.zeros((count, 3)), states
    with np.errstate(all="ignore"):  # a lost rotation makes a lost point
        rotations = track.rotations / np.linalg.norm(track.rotations, axis=1, keepdims=True)
        axes = np.array(to_matrix(rotations.T)).T  # (point, the hand's axis, the performer's)
    axes[:, 1] *= palm
    states[:, FINGERS:TURNING] = axes[:, :2].reshape(count, 6)
    tips = KNUCKLES + FINGER_LENGTH * np.column_stack([np.cos(bends), np.sin(bends), 0 * bends])
    return np.einsum("pa,pax->px", tips, axes), states


def _at_moments(levers: Floats, states: Floats, moments: Floats) -> Floats:
    rows = (moments * (len(states) - 1)).round().astype(int)
    states = states[rows]
    states[:, TURNING] = np.linalg.norm(
        levers[rows] - levers[np.append(rows[0], rows[:-1])], axis=1
    )
    return states


@njit(cache=True)
def _halves(points: Floats, states: Floats, start: int, stop: int) -> Floats:
    """Each hand's states, averaged over distance, so that pauses count for nothing."""
    steps = np.zeros(stop)
    posture = np.zeros((2 * len(states), COLUMNS))
    for hand in range(len(states)):
        length = 0.0
        for row in range(start + 1, stop):
            square = 1e-12  # a hand that keeps still has a posture too
            for axis in range(3 * hand, 3 * hand + 3):
                square += (points[row, axis] - points[row - 1, axis]) ** 2
            steps[row] = math.sqrt(square)
            length += steps[row]
        passed = 0.0
        for row in range(start + 1, stop):
            early = min(max(length / 2 - passed, 0.0), steps[row])
            passed += steps[row]
            for column in range(COLUMNS):
                mean = (states[hand, row - 1, column] + states[hand, row, column]) / 2
                if column == TURNING:
                    mean = min(states[hand, row, column] / steps[row], 1.0)
                posture[2 * hand, column] += 2 * mean * early / length
                posture[2 * hand + 1, column] += 2 * mean * (steps[row] - early) / length
    return posture


def turned_postures(posture: Floats, yaws: Floats, flip: bool) -> Floats:
    """(yaw, half, column): a posture, mirrored if `flip`, at each yaw."""
    postures = np.repeat(posture[None], len(yaws), axis=0)
    for turned, yaw in zip(postures, yaws, strict=True):
        turn(turned, TURNING, yaw, flip)
    return postures


@njit(cache=True)
def posture_gaps(
    postures: Floats, others: Floats, palm: bool, fingers: bool, place: bool
) -> Floats:
    """The mean squared gap that each posture adds against each of the others."""
    gaps = np.zeros((len(postures), len(others)))
    halves = postures.shape[1]
    for one in range(len(postures)):
        for other in range(len(others)):
            for half in range(halves):
                gap = _gap(postures[one, half], others[other, half], palm, fingers, place)
                gaps[one, other] += gap / halves
    return gaps


@njit(cache=True, _nrt=False)
def _gap(ours: Floats, theirs: Floats, palm: bool, fingers: bool, place: bool) -> float:
    """Infinite if a palm or a finger that counts is known in only one of the two."""
    for column, counts in ((PALM, palm), (THUMB + 1, fingers)):
        if counts and math.isnan(ours[column]) != math.isnan(theirs[column]):
            return math.inf
    gap = _cost(abs(ours[HEIGHT] - theirs[HEIGHT]), METRES) if place else 0.0
    if palm:
        gap += _cost(abs(ours[TURNING] - theirs[TURNING]), SHARE)
        for direction in (FINGERS, PALM):
            square = 0.0
            for column in range(direction, direction + 3):
                square += (ours[column] - theirs[column]) ** 2
            gap += _cost(math.sqrt(square), DIRECTION)
    for column in range(THUMB, COLUMNS if fingers else 0):
        gap += _cost(abs(ours[column] - theirs[column]), CURL)
    return gap


@jitable
def _cost(difference: float, scale: tuple[float, float]) -> float:
    """What a difference adds. One that is unknown adds nothing."""
    free, weight = scale
    return (weight * (difference - free)) ** 2 if difference > free else 0.0
