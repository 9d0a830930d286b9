"""A hand's fingers on the wire: curls in 6 bytes, or joints in 76."""

import math
from typing import Any

import numpy as np

from gestures.hand import JOINTS
from passerby.codec.joints import on_grid
from passerby_base.arrays import Floats
from worlds import Hand, Pose

CURLS = 0
"""The first byte of curls. Any other starts joints, and is the length that 1 stands for in them."""
UNIT = 2e-5
"""Metres that the first byte counts. An adult's open hand comes to steps of a millimetre."""
MOST = 127


def encode_fingers(hand: Hand) -> bytes:
    """The hand's joints, or else its curls, or else nothing."""
    if hand.joints is not None:
        own = (hand.joints - hand.pose.position) @ hand.pose.axes.T
        unit = min(max(math.ceil(abs(own).max() / (MOST * UNIT)), 1), 255)
        steps = np.rint(own / (unit * UNIT)).clip(-MOST, MOST)
        return bytes([unit]) + steps.astype(np.int8).tobytes()
    return bytes([CURLS, *(round(255 * curl) for curl in hand.curls)]) if hand.curls else b""


def fingers_at(content: bytes, start: int) -> bytes:
    """The encoded fingers that start there. Raises ValueError."""
    size = 6 if content[start : start + 1] == bytes([CURLS]) else 1 + 3 * JOINTS
    if start + size > len(content):
        raise ValueError("a frame's fingers are cut short")
    return content[start : start + size]


def decode_fingers(content: bytes, pose: Pose, later: bytes, share: float) -> dict[str, Any]:
    """`Hand`'s keywords for fingers, a `share` of the way to `later` ones of the same kind."""
    numbers = _numbers(content)
    if share and len(later) == len(content):
        numbers += share * (_numbers(later) - numbers)
    if content[0] == CURLS:
        return {"curls": numbers}
    return {"joints": on_grid(pose.position + numbers @ pose.axes)}


def _numbers(content: bytes) -> Floats:
    if content[0] == CURLS:
        return np.frombuffer(content, np.uint8, offset=1) / 255
    steps = np.frombuffer(content, np.int8, offset=1).astype(np.float64)
    return steps.reshape(JOINTS, 3) * (content[0] * UNIT)
