"""Names the usual shapes of a tracked hand."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gestures.gesture import GestureError
from gestures.hand import JOINTS, KNUCKLES, THUMB_TIP, WRIST, joint_curls
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

FOLDED = 0.43
"""The curl from which a finger is no longer out."""
THUMB_OUT, THUMB_IN = 0.3, 0.35
"""The curls under which the thumb sticks out, and over which it is in. Between, it is neither."""
THUMB_TUCKED = 0.95
"""Its curl when it lies across the palm, as in showing four fingers."""
OPPOSED = 0.47
"""Palm lengths that the thumb's tip stands in front of the palm, as in holding a cup."""
TOUCHING, RESTING = 0.55, 0.72
"""Palm lengths from the thumb's tip to the forefinger's when they touch, and to the middle finger
when it rests on a fist."""
UPWARD = math.sin(math.radians(30))


def hand_shape(joints: ArrayLike, hand: str = "right") -> str | None:
    """The shape of a hand: "open_palm", "fist", "point", "victory", "ok", "thumbs_up" or None.

    `joints` is (25, 3), in WebXR's order and the performer's frame, so with y up. Only a thumbs-up
    depends on how the hand is turned. Either `hand` makes each shape alike.
    """
    if hand not in ("left", "right"):
        raise GestureError(f'the hand must be "left" or "right", not {hand!r}.')
    try:
        points = np.array(joints, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        points = np.empty(0)
    if points.shape != (JOINTS, 3):
        raise GestureError(f"a hand's joints must be {JOINTS} rows of 3 numbers.")
    if not (abs(points) < 1e12).all() or not (palm := math.dist(*points[[WRIST, KNUCKLES[1]]])):
        return None  # tracking has lost it
    points = (points - points[THUMB_TIP]) / palm
    points.setflags(write=False)  # as a Hand's are, or numba would compile again
    return _shape(points)


def _shape(points: Floats) -> str | None:
    """The shape of joints that are measured from the thumb's tip, in palm lengths."""
    thumb, *fingers = joint_curls(points)
    out = tuple(curl < FOLDED for curl in fingers)
    to_forefinger, to_fist = np.linalg.norm(points[[KNUCKLES[0] + 3, KNUCKLES[1] + 1]], axis=1)
    if all(out[2:]) and to_forefinger < TOUCHING and fingers[0] > fingers[2] + 0.15:
        return "ok"
    if sum(out) >= 3:
        # Trackers lose single fingers, and folding one on purpose takes the thumb to hold it down.
        is_flat = thumb < THUMB_OUT or (thumb < THUMB_TUCKED and _thumb_depth(points) < OPPOSED)
        return "open_palm" if is_flat else None
    if thumb > THUMB_IN and out[0] and not any(out[2:]):
        return "victory" if out[1] else "point"
    if out[0] or sum(out) > 1:
        return None
    if thumb < THUMB_OUT and not any(out) and unit(-points[THUMB_TIP - 2])[1] > UPWARD:
        return "thumbs_up"
    return "fist" if thumb > THUMB_IN and to_fist < RESTING else None


def _thumb_depth(points: Floats) -> float:
    """How far the thumb's tip is from the plane of the palm."""
    wrist, index, little = points[[WRIST, KNUCKLES[0], KNUCKLES[3]]]
    return float(abs(unit(np.cross(index - wrist, little - wrist)) @ wrist))
