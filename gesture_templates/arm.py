"""A right arm, from which generated takes get their positions and rotations.

Points are in metres from the eyes: x right, y up, z toward the performer. Angles are in degrees.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from gestures.templates import Stroke, Take
from passerby_base.arrays import Floats

FOREARM, WRIST_TO_PALM = 0.27, 0.055
PALM_DOWN = Rotation.from_matrix([[0, 0, -1], [0, -1, 0], [-1, 0, 0]])
"""From the hand's own frame, when it points ahead with its thumb to the left."""
RELAXED = 0.05
"""The curl of an open hand."""


class Movement(NamedTuple):
    """What the right hand does, sampled at a steady rate."""

    points: Floats
    rotations: Rotation
    seconds: float
    curls: ArrayLike = RELAXED
    """Of all the fingers alike: one for the whole movement, or one for each point."""


def pointing(pitch: ArrayLike, roll: ArrayLike = 0, lean: ArrayLike = 0) -> Rotation:
    """A hand or forearm that is rolled palm up, pitched up, and then leant to the right."""
    angles = np.column_stack(np.broadcast_arrays(np.negative(roll), pitch, np.negative(lean)))
    return Rotation.from_euler("zxz", angles, degrees=True) * PALM_DOWN


def from_elbow(
    elbow: ArrayLike, forearm: Rotation, hand: Rotation, seconds: float, curls: ArrayLike = RELAXED
) -> Movement:
    palms = forearm.apply((FOREARM, 0, 0)) + hand.apply((WRIST_TO_PALM, 0, 0)) + elbow
    return Movement(
        np.broadcast_to(palms, (max(len(palms), np.size(curls)), 3)), hand, seconds, curls
    )


def one_hand(movement: Movement, whole: bool = True) -> Take:
    """A take of the right hand. Unless it is `whole`, it has only the path."""
    return Take(right=(_stroke(movement, whole),), eyes=0.0)


def both_hands(movement: Movement, whole: bool = True) -> Take:
    """A take in which the left hand mirrors the right."""
    # A left hand's own frame is a right's with y reversed.
    matrices = np.diag([-1, 1, 1]) @ movement.rotations.as_matrix() @ np.diag([1, -1, 1])
    points = movement.points * (-1, 1, 1)
    left = movement._replace(points=points, rotations=Rotation.from_matrix(matrices))
    return Take(right=(_stroke(movement, whole),), left=(_stroke(left, whole),), eyes=0.0)


def _stroke(movement: Movement, whole: bool) -> Stroke:
    count = len(movement.points)
    points, times = movement.points.round(3), np.linspace(0, movement.seconds, count).round(2)
    if not whole:
        return Stroke.of(points, times)
    rotations = movement.rotations.as_quat(canonical=True)[:, [3, 0, 1, 2]].round(2)
    curls = np.broadcast_to(np.reshape(movement.curls, (-1, 1)), (count, 5))
    return Stroke.of(points, times, np.broadcast_to(rotations, (count, 4)), curls)
