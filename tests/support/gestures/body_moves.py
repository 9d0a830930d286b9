"""Generated input frames of someone who poses, moves a hand or swings their head.

They stand at the origin, facing +x. None of it comes from the shipped templates.
"""

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from gestures.hand import posed_joints
from tests.support.gestures.hand_moves import (
    AHEAD,
    EDGE_ON,
    HANGING,
    PALM_OUT,
    RIGHT,
    UP,
    hand,
    turned,
)
from worlds import TICK, Hand, InputFrame, Pose

EYES = np.array([0.0, 0.0, 1.62])
HEAD = Pose.facing(EYES, 0.0)
TO_WORLD = np.array([[0.0, 0, -1], [-1, 0, 0], [0, 1, 0]])
AT_REST = (0.23, -0.8, 0.02)
OPEN = (0.1, 0.15, 0.15, 0.2, 0.2)
POINTING = (0.9, 0.1, 0.85, 0.85, 0.8)
VICTORY = (1.0, 0.1, 0.1, 0.8, 0.8)
POSES = {
    "handshake": ("handshake", (0.12, -0.47, -0.5), EDGE_ON, OPEN),
    "high five": ("high_five", (0.18, 0.08, -0.5), turned(RIGHT, [-10])[0] * PALM_OUT, OPEN),
    "raised palm": ("wave", (0.33, -0.03, -0.2), PALM_OUT, OPEN),
    "thumbs up": ("thumbs_up", (0.15, -0.3, -0.35), EDGE_ON, (0.1, 0.8, 0.85, 0.85, 0.8)),
    "finger": ("point", (0.1, -0.15, -0.52), EDGE_ON, POINTING),
    "finger aside": ("point", (0.58, -0.2, -0.3), turned(UP, [-50])[0] * EDGE_ON, POINTING),
    "straight arm": ("point", (0.15, -0.12, -0.62), EDGE_ON, OPEN),
}
"""What each means, and the right hand's place, rotation and curls."""
IDLE_POSES = {
    "holding a controller": ((0.2, -0.52, -0.25), EDGE_ON, OPEN),
    "a fist": ((0.15, -0.3, -0.4), EDGE_ON, (0.9,) * 5),
    "a hand on the headset": ((0.1, 0.02, -0.06), hand(UP, -RIGHT), OPEN),
    "reading the palm": ((0.08, -0.25, -0.3), hand(UP, -AHEAD), OPEN),
    "a hand on the hip": ((0.2, -0.62, 0.05), hand(AHEAD, -RIGHT), OPEN),
    "a thumb down": ((0.15, -0.3, -0.45), hand(AHEAD, RIGHT), (0.1, 0.8, 0.85, 0.85, 0.8)),
}


def as_hand(point, axes, curls, side="right", bare=False, gesturing=False):
    """A hand from its place and axes in the performer's frame."""
    at, axes = EYES + TO_WORLD @ point, TO_WORLD @ axes
    pose = Pose(at, Rotation.from_matrix(axes).as_quat()[[3, 0, 1, 2]])
    if bare:
        return Hand(pose, gesturing, joints=at + posed_joints(curls, side) @ axes.T)
    return Hand(pose, gesturing, curls=curls)


def hand_frames(points, axes, curls, side="right", **state):
    return [
        InputFrame(HEAD, hands_free=True, **{side: as_hand(*sample, side, **state)})
        for sample in zip(points, axes, curls, strict=True)
    ]


def gesture_frames(gesture, side="right", **state):
    """The frames of a gesture that `hand_moves` has made."""
    track = gesture.tracks[side]
    axes = Rotation.from_quat(track.rotations[:, [1, 2, 3, 0]]).as_matrix()
    return hand_frames(track.strokes[0], axes, track.curls, side, **state)


def through(stops, rng=None, side="right", **state):
    """A hand that rises from rest, stays at each (place, rotation, curls, seconds), and sinks."""
    rng = rng or np.random.default_rng(0)
    rest = AT_REST, HANGING, OPEN, 0.3
    places, rotations, curls, stays = zip(rest, *stops, rest, strict=True)
    askew = Rotation.from_rotvec(rng.normal(0, np.radians(5), 3))
    places = places + rng.normal(0, 0.015, (len(places), 3))
    knots = np.cumsum(np.ravel([(0.5, stay) for stay in stays])) - 0.5
    at = np.interp(np.arange(0, knots[-1], TICK), knots, np.arange(len(knots)) // 2)
    share = at % 1
    at += share**2 * (3 - 2 * share) - share
    points, curls = (
        np.transpose([np.interp(at, range(len(stays)), axis) for axis in np.transpose(values)])
        for values in (places, curls)
    )
    points += 0.004 * np.sin(np.outer(TICK * np.arange(len(at)), rng.uniform(2, 9, 3)))
    axes = (askew * Slerp(range(len(stays)), Rotation.concatenate(rotations))(at)).as_matrix()
    if side == "left":
        points, axes = points * (-1, 1, 1), np.diag([-1, 1, 1]) @ axes @ np.diag([1, -1, 1])
    return hand_frames(points, axes, curls, side, **state)


def head_frames(yaw=0.0, pitch=0.0, tilt=0.0, **more):
    """Frames from degrees to the left, up and to the right, between two stills of a second."""
    angles = np.transpose(np.broadcast_arrays(yaw, np.negative(pitch), tilt))
    turns = Rotation.from_euler("ZYX", np.pad(angles, ((90, 90), (0, 0)), "edge"), degrees=True)
    neck = EYES - (0.1, 0.0, 0.08)
    return [
        InputFrame(Pose(at, rotation[[3, 0, 1, 2]]), hands_free=True, **more)
        for at, rotation in zip(neck + turns.apply(EYES - neck), turns.as_quat(), strict=True)
    ]


def swinging(degrees, cycles, hertz=2.2):
    return degrees * np.sin(2 * np.pi * hertz * np.arange(0, cycles / hertz, TICK))


def there_and_back(degrees, seconds, stay=0.0):
    out = degrees * np.sin(np.linspace(0, np.pi / 2, round(seconds / TICK))) ** 2
    return np.concatenate([out, np.full(round(stay / TICK), degrees), out[::-1]])
