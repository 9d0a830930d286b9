"""A take as motion: where each hand is in every tick, measured from the eyes.

All of it is in the performer's frame: x right, y up, z toward the performer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gestures.templates import Stroke, Take
from passerby_base.arrays import Bools, Floats
from passerby_base.rotations import from_matrices, slerps
from passerby_base.vectors import unit
from worlds import TICK

BEFORE_THE_CHEST = np.array([0.14, -0.2, -0.46])
"""Metres: the middle of a right hand's take that does not say where it was made."""
MOST_LIFT = 0.12
"""Metres by which a take is raised into view. More would make it another gesture."""
LARGEST = 0.4
"""Metres that one hand of such a take may span. A mouse or a pen can draw at any size."""
LONGEST_ARM = 1.2
"""Metres from the eyes beyond which a take cannot have been made where it says."""
STROKE_SECONDS = 1.2
"""For a stroke that has no times."""
PAUSES = (0.15, 0.5)
"""The least and the most seconds between strokes: a lift must be seen, and not end the take."""
LONGEST_TAKE = 8.0
"""Seconds. A slower take is hurried, since a button held for ten is taken to be stuck."""
FLAT = (np.nan, 0.0, 0.0, 0.0, 0.0)
"""The curls of a hand that squeezes no button."""


def hand_rotation(fingers: Sequence[float], thumb: Sequence[float]) -> Floats:
    """The quaternion of a hand whose fingers point one way, and whose thumb is about another."""
    along = unit(np.array(fingers, float))
    across = unit(np.cross(thumb, along))
    return from_matrices(np.column_stack([along, across, np.cross(along, across)]))


UPRIGHT = {
    "right": hand_rotation((0, 1, 0), (-1, 0, 0)),
    "left": hand_rotation((0, 1, 0), (1, 0, 0)),
}
"""With the fingers up and the palm away from the performer."""


class HandMotion(NamedTuple):
    """One hand's motion, with a row for each tick."""

    points: Floats
    rotations: Floats
    curls: Floats
    pressed: Bools


def hand_motions(take: Take) -> dict[str, HandMotion]:
    """The motion of each hand that takes part, by its side. All last equally long."""
    strokes = {side: own for side in ("right", "left") if (own := getattr(take, side))}
    times = _stroke_times(strokes)
    end = max(own[-1][-1] for own in times.values())
    ticks = np.arange(round(end / TICK) + 1) * TICK
    points = _placed(take, strokes)
    return {
        side: _motion(side, strokes[side], points[side], times[side], ticks) for side in strokes
    }


def into_view(motions: dict[str, HandMotion]) -> dict[str, HandMotion]:
    """The motions moved to where their performer sees them, even on a screen."""
    points = np.vstack([motion.points for motion in motions.values()])
    x, y, z = (points.min(axis=0) + points.max(axis=0)) / 2
    wide, low, ahead = BEFORE_THE_CHEST
    shift = np.clip(x, -wide, wide) - x, np.clip(low - y, 0.0, MOST_LIFT), min(ahead - z, 0.0)
    return {side: own._replace(points=own.points + shift) for side, own in motions.items()}


def head_rotations(stroke: Stroke) -> Floats:
    """(n, 4): the head's rotation in each tick."""
    (times,) = _stroke_times({"head": (stroke,)})["head"]
    ticks = np.arange(round(times[-1] / TICK) + 1) * TICK
    return _rotations_at(ticks, times, np.array(stroke.rotations))


def _motion(
    side: str, strokes: Sequence[Stroke], points: Floats, times: list[Floats], ticks: Floats
) -> HandMotion:
    known = np.concatenate(times)
    rotations = np.vstack([s.rotations or [UPRIGHT[side]] * len(s.points) for s in strokes])
    curls = np.vstack([np.array(s.curls or [FLAT] * len(s.points), float) for s in strokes])
    pressed = [(own[0] - TICK / 2 <= ticks) & (ticks <= own[-1] + TICK / 2) for own in times]
    return HandMotion(
        _values_at(ticks, known, points),
        _rotations_at(ticks, known, rotations),
        _values_at(ticks, known, curls),
        np.any(pressed, axis=0),
    )


def _placed(take: Take, strokes: dict[str, tuple[Stroke, ...]]) -> dict[str, Floats]:
    """Each hand's points from the eyes: where they were made, or else before the chest."""
    points = {side: np.vstack([s.points for s in own]) for side, own in strokes.items()}
    every = np.vstack(list(points.values()))
    if take.eyes is not None:
        eyes = np.array([0.0, take.eyes, 0.0])
        if np.linalg.norm(every - eyes, axis=1).max() <= LONGEST_ARM:
            return {side: own - eyes for side, own in points.items()}
    span = max(np.ptp(own, axis=0).max() for own in points.values())
    scale = LARGEST / max(span, LARGEST, np.ptp(every, axis=0).max() / 2)
    middle = (every.min(axis=0) + every.max(axis=0)) / 2
    place = BEFORE_THE_CHEST * (("right" in points) - ("left" in points), 1, 1)
    return {side: place + scale * (own - middle) for side, own in points.items()}


def _stroke_times(strokes: dict[str, tuple[Stroke, ...]]) -> dict[str, list[Floats]]:
    """The seconds of each stroke's points, from 0: the take's own, if it has ones that can be."""
    times = {side: [np.array(s.times, float) for s in own] for side, own in strokes.items()}
    if not all(map(_is_clock, times.values())):
        times = {
            side: [
                k * (STROKE_SECONDS + PAUSES[0]) + np.linspace(0, STROKE_SECONDS, len(s.points))
                for k, s in enumerate(own)
            ]
            for side, own in strokes.items()
        }
    spans = np.array([(each[0], each[-1]) for own in times.values() for each in own])
    marks = np.unique(spans)
    drawing = ((spans[:, :1] <= marks[:-1]) & (marks[1:] <= spans[:, 1:])).any(axis=0)
    lengths = np.diff(marks)
    hurry = max(lengths[drawing].sum() / LONGEST_TAKE, 1.0)
    warped = np.append(0.0, np.where(drawing, lengths / hurry, lengths.clip(*PAUSES)).cumsum())
    return {side: [np.interp(each, marks, warped) for each in own] for side, own in times.items()}


def _is_clock(strokes: list[Floats]) -> bool:
    """Whether one hand's strokes all have times, which advance."""
    steps = np.diff(np.concatenate(strokes))
    return all(map(len, strokes)) and bool((steps >= 0).all()) and steps.sum() >= PAUSES[0]


def _values_at(ticks: Floats, times: Floats, values: Floats) -> Floats:
    return np.column_stack([np.interp(ticks, times, column) for column in values.T])


def _rotations_at(ticks: Floats, times: Floats, rotations: Floats) -> Floats:
    rotations = unit(rotations)
    at = np.interp(ticks, times, np.arange(len(times)))
    before = at.astype(int)
    after = np.minimum(before + 1, len(times) - 1)
    return unit(slerps(rotations[before], rotations[after], (at - before)[:, None]))
