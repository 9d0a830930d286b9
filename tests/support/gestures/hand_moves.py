"""Generated moves of a whole right hand, each different, made without the shipped arm model.

Points are from the eyes: x right, y up, z toward the performer. Angles are in degrees.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from gestures import Gesture, HandStroke
from harness.run_ups import whole_take

RATE = 90
RIGHT, UP, AHEAD = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, -1]])


def turned(axis, degrees):
    return Rotation.from_rotvec(np.outer(np.radians(degrees), axis))


def hand(fingers, palm):
    return Rotation.from_matrix(np.transpose([fingers, palm, np.cross(fingers, palm)]))


PALM_UP, PALM_DOWN, EDGE_ON, PALM_OUT = (
    hand(*axes) for axes in ((AHEAD, UP), (AHEAD, -UP), (AHEAD, -RIGHT), (UP, AHEAD))
)
HANGING = hand(-UP, -RIGHT)


def swings(rng):
    """From -1 to 1, three to eight times, unevenly."""
    count = rng.integers(3, 9)
    t = np.linspace(0, 1, round(count * RATE * rng.uniform(0.2, 0.4)))
    phase = np.pi * (count * t ** rng.uniform(0.9, 1.1) + rng.integers(2))
    return np.cos(phase) * (1 + 0.15 * np.sin(5 * t + rng.uniform(0, 6)))


def reach(rng, start, end, back=False):
    t = np.clip(np.linspace(0, 1.5, round(RATE * rng.uniform(0.5, 1.0))), 0, 1)
    done = t**2 * (3 - 2 * t)
    done = np.append(done, done[::-1]) if back else done
    bow = np.outer(np.sin(np.pi * done), rng.normal(0, 0.012, 3))
    start, end = rng.normal((start, end), 0.025)
    return start + np.outer(done, end - start) + bow


def hinged(joint, length, rotations, curls=0.1):
    return joint + rotations.apply((length, 0, 0)), rotations, curls


def move(name, rng):
    """A move's points, rotations and curls."""
    swung, size, tilt = swings(rng), rng.uniform(0.7, 1.2), rng.uniform(-12, 12)
    elbow, wrist, high = (0.2, -0.45, -0.1), (0.2, -0.35, -0.4), (0.25, -0.1, -0.35)
    back = rng.random() < 0.3

    def pitched(base, mean, sweep):
        return turned(RIGHT, mean + tilt + size * sweep * swung) * base

    def shaken(way):
        return wrist + np.outer(size * swung, way)

    closing = np.clip(0.45 + 0.35 * size * swung, 0, 1)
    chest = (0.15, -0.32, -0.2)
    return {
        "forearm beckon": lambda: hinged(elbow, 0.33, pitched(PALM_UP, 50, 35)),
        "wrist beckon": lambda: hinged(wrist, 0.06, pitched(PALM_UP, 40, 35)),
        "finger beckon": lambda: hinged(wrist, 0.06, pitched(PALM_UP, 15, 3), closing),
        "palm-down beckon": lambda: hinged(wrist, 0.06, pitched(PALM_DOWN, -35, 35)),
        "palm-down finger beckon": lambda: hinged(
            wrist, 0.06, pitched(PALM_DOWN, -5, 8), 1 - closing
        ),
        "forearm wave": lambda: hinged(elbow, 0.33, turned(AHEAD, tilt + 25 * swung) * PALM_OUT),
        "wrist wave": lambda: hinged(high, 0.06, turned(AHEAD, tilt + 25 * swung) * PALM_OUT),
        "flap": lambda: hinged(high, 0.06, pitched(PALM_OUT, -25, 30)),
        "finger flap": lambda: hinged(high, 0.06, pitched(PALM_OUT, -5, 0), closing),
        "push": lambda: (reach(rng, chest, (0.15, -0.3, -0.58), back), PALM_OUT, 0.1),
        "shoo": lambda: (shaken((0, 0.01, -0.1)), pitched(PALM_OUT, -10, -10), 0.1),
        "offered hand": lambda: (
            reach(rng, (0.2, -0.6, -0.15), (0.1, -0.5, -0.55), back),
            EDGE_ON,
            0.1,
        ),
        "offered palm": lambda: (
            reach(rng, (0.2, -0.6, -0.15), (0.1, -0.5, -0.55), back),
            PALM_UP,
            0.1,
        ),
        "handshake": lambda: (shaken((0, rng.uniform(0.02, 0.15), 0)), EDGE_ON, 0.5),
        "forearm handshake": lambda: hinged(elbow, 0.33, pitched(EDGE_ON, 10, 15), 0.5),
        "pat": lambda: (shaken((0, 0.07, 0)), pitched(PALM_DOWN, 5, 0), 0.1),
        "forearm pat": lambda: hinged(elbow, 0.33, pitched(PALM_DOWN, 5, 12)),
        "wrist pat": lambda: hinged(wrist, 0.06, pitched(PALM_DOWN, 10, 20)),
        "fist bump": lambda: (reach(rng, chest, (0.1, -0.3, -0.6), back), PALM_DOWN, 1.0),
        "pointing": lambda: (reach(rng, chest, (0.0, -0.2, -0.62), back), EDGE_ON, 0.7),
        "high five": lambda: (
            reach(rng, (0.25, -0.05, -0.2), (0.2, 0.1, -0.55), back),
            PALM_OUT,
            0.1,
        ),
        "raised hand": lambda: (reach(rng, (0.25, -0.75, -0.1), high, True), PALM_OUT, 0.1),
    }[name]()


def performed(name, rng, side="right", from_rest=False):
    """A move as a gesture, with the hand a little askew, and perhaps lifted and lowered."""
    points, rotations, curls = move(name, rng)
    askew = Rotation.from_rotvec(rng.normal(0, np.radians(7), 3))
    axes = np.broadcast_to((askew * rotations).as_matrix(), (len(points), 3, 3))
    curls = np.broadcast_to(np.reshape(curls, (-1, 1)), (len(points), 5))
    if from_rest:
        points, axes, curls = _from_rest(points, axes, curls, rng)
    points = points + rng.normal(0, 0.0003, points.shape)
    if side == "left":
        points, axes = points * (-1, 1, 1), np.diag([-1, 1, 1]) @ axes @ np.diag([1, -1, 1])
    quaternions = Rotation.from_matrix(axes).as_quat()[:, [3, 0, 1, 2]]
    return Gesture(**{side: [HandStroke(points, quaternions, curls)]}, eyes=0.0)


def _from_rest(points, axes, curls, rng):
    """The hand turns from hanging as it is lifted, and back as it is lowered."""
    rising = whole_take(points, rng, back=False)[: -len(points)]
    falling = whole_take(points, rng, run_up=False)[len(points) :]

    def turning(path, end):
        done = (path[:, 1] - path[:, 1].min()) / np.ptp(path[:, 1])
        turn = (Rotation.from_matrix(end) * HANGING.inv()).as_rotvec()
        return (Rotation.from_rotvec(np.outer(done, turn)) * HANGING).as_matrix()

    axes = np.vstack([turning(rising, axes[0]), axes, turning(falling, axes[-1])])
    curls = np.pad(curls, ((len(rising), len(falling)), (0, 0)), "edge")
    return np.vstack([rising, points, falling]), axes, curls


MEANINGS = {
    "come_here": [
        "forearm beckon",
        "wrist beckon",
        "finger beckon",
        "palm-down beckon",
        "palm-down finger beckon",
    ],
    "wave": ["forearm wave", "wrist wave", "flap", "finger flap"],
    "go_away": ["push", "shoo"],
}
HARMLESS = [
    *("offered hand", "offered palm", "handshake", "forearm handshake", "fist bump", "high five"),
    *("pat", "forearm pat", "wrist pat", "pointing", "raised hand"),
]
