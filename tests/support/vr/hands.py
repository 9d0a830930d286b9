"""Generated joints of bare hands, and real people's from outside data."""

import gzip
import json

import numpy as np

from gestures.hand import posed_joints

SHAPES = {
    "open": (0, 0, 0, 0, 0),
    "relaxed": (0.2, 0.15, 0.2, 0.25, 0.3),
    "fist": (1, 1, 1, 1, 1),
    "point": (1, 0, 1, 1, 1),
    "victory": (1, 0, 0, 1, 1),
    "thumbs_up": (0, 1, 1, 1, 1),
}
PINCHES = {"index": ((0.3, 0.55, 0.2, 0.2, 0.2), 9), "middle": ((0.3, 0.1, 0.55, 0.25, 0.15), 14)}


def shaped(shape, side="right", gap=0.006):
    """Joints in the hand's own frame. "index" and "middle" pinch, with their tips `gap` apart."""
    if shape not in PINCHES:
        return posed_joints(SHAPES.get(shape, shape), side)
    curls, tip = PINCHES[shape]
    joints = posed_joints(curls, side)
    away = joints[4] - joints[tip]
    joints[2:5] -= np.outer((0.4, 0.75, 1), away * (1 - gap / np.linalg.norm(away)))
    return joints


def placed(joints, pose):
    return pose.position + joints @ pose.axes


def real_hands(outside_data, *sources):
    """Each take of those sources, with its `joints` as (frame, 25, 3) in our axes."""
    with gzip.open(outside_data / "body_language/hands.jsonl.gz", "rt") as lines:
        takes = [take for take in map(json.loads, lines) if take["source"] in sources]
    for take in takes:
        take["joints"] = np.array(take["joints"])[..., [2, 0, 1]] * (1, -1, 1)
    return takes
