"""From a gesture to the point cloud that $P compares."""

import numpy as np

from gestures.gesture import Floats, Gesture, GestureError

POINTS = 32
MAX_POINTS = 100_000
SMALLEST = 0.03
"""Metres. A gesture that spans less is a held hand's tremor."""
TANGENT_WEIGHT = 0.15
PROGRESS_WEIGHT = 0.3


def trace(gesture: Gesture) -> list[Floats]:
    """The strokes to compare: 3D for one hand, 6D for two. Raises if there are none."""
    if sum(len(stroke) for stroke in gesture.right + gesture.left) > MAX_POINTS:
        raise GestureError(f"it has more than {MAX_POINTS:,} points")
    hands = [hand for hand in (_clean(gesture.right), _clean(gesture.left)) if hand]
    if not hands:
        raise GestureError("it has no points")
    if max(np.ptp(np.vstack(hand), axis=0).max() for hand in hands) < SMALLEST:
        raise GestureError("the hand hardly moved")
    if len(hands) == 1:
        return hands[0]
    right, left = np.vstack(hands[0]), np.vstack(hands[1])
    count = max(len(right), len(left))
    return [np.hstack([_stretch(right, count), _stretch(left, count)])]


def make_cloud(strokes: list[Floats], directed: bool) -> Floats:
    """POINTS rows, evenly spaced, centred and of unit size.

    Directed clouds carry each point's tangent and progress as further coordinates. Without them
    this is classic $P, to which the order and direction of strokes mean nothing.
    """
    points = np.vstack(strokes)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    steps[np.cumsum([len(stroke) for stroke in strokes])[:-1] - 1] = 0.0  # the gaps count nothing
    moving = np.flatnonzero(steps)
    if not len(moving):
        raise GestureError("the hand hardly moved")
    reached = np.cumsum(steps[moving])
    wanted = np.linspace(0.0, reached[-1], POINTS)
    k = np.minimum(np.searchsorted(reached, wanted), len(moving) - 1)
    short, step = (reached[k] - wanted) / steps[moving[k]], moving[k]
    cloud = points[step + 1] - short[:, None] * (points[step + 1] - points[step])
    cloud -= cloud.mean(axis=0)
    cloud /= max(np.ptp(cloud, axis=0).max(), 1e-12)
    if not directed:
        return cloud
    tangents = np.gradient(cloud, axis=0)
    tangents /= np.maximum(np.linalg.norm(tangents, axis=1, keepdims=True), 1e-12)
    progress = np.linspace(0.0, PROGRESS_WEIGHT, POINTS)[:, None]
    return np.hstack([cloud, TANGENT_WEIGHT * tangents, progress])


def _clean(strokes: tuple[Floats, ...]) -> list[Floats]:
    """Drop lost points, and take out one-sample tracking spikes with a median of three."""
    cleaned = []
    for stroke in strokes:
        points = stroke[(np.abs(stroke) < 1e12).all(axis=1)]
        if len(points) >= 12:  # fewer are the corners of a shape, not samples of a movement
            points[1:-1] = np.sort([points[:-2], points[1:-1], points[2:]], axis=0)[1]
        if len(points):
            cleaned.append(points)
    return cleaned


def _stretch(points: Floats, count: int) -> Floats:
    at = np.linspace(0, len(points) - 1, count)
    return np.column_stack([np.interp(at, np.arange(len(points)), axis) for axis in points.T])
