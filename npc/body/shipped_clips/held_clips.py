"""The poses of the arms with something in hand.

Each shapes the fingers, and brings one arm near its place. `holding_pose` then sets the hand.
"""

from functools import partial
from math import tau

import numpy as np

from npc.body.pose_builder import RELAXED, Clip, PoseBuilder, euler, rotation
from npc.body.skeleton import ALONG_ARM, INDEX, SIDES, UP
from passerby_base.arrays import Floats

FIST = (0.75, 0.66, 0.7, 0.72, 0.72)


def read(body: PoseBuilder, phase: Floats) -> None:
    body.reach("Left", (0.24, 0.1, 1.12), (-0.2, 0.5, -1), (-0.6, 0, 0.8), (0.5, -0.8, 0.4))
    body.hand("Left", (0.3, 0.14, 0.26, 0.36, 0.46), spread=-0.3)


def call(body: PoseBuilder, phase: Floats) -> None:
    body.reach("Left", (0.09, 0.13, 1.41), (0.5, 0.3, -1), (0, -1, 0), (-0.2, 0, 1), shrug=-3)
    body.hand("Left", (0.3, 0.08, 0.14, 0.24, 0.36), spread=-0.3)


def hold_cup(body: PoseBuilder, phase: Floats) -> None:
    body.reach("Left", (0.23, 0.17, 1.1), (-0.4, 0.5, -1), (-0.5, -0.8, 0), (0.8, -0.5, 0))
    body.hand("Left", (0.25, 0.36, 0.42, 0.44, 0.46))
    _oppose_thumb(body, "Left", 62)


def carry(body: PoseBuilder, phase: Floats) -> None:
    """One stride with a load, which keeps the arm straight and swings it less."""
    swing, lean = -6 * np.cos(tau * phase - 0.2), 14 + 7 * body.girth
    upper, lower = euler(bend=-swing, lean=lean), euler(bend=-swing - 8, lean=lean - 2)
    body.arm("Left", upper @ -UP, lower @ -UP, (0, -1, 0), fingers=(0.05, 0.08, -1), shrug=-4)
    _close(body, "Left")


def push(side: str, body: PoseBuilder, phase: Floats) -> None:
    body.reach(side, (0.26, 0.16, 1.05), (-0.5, 0.5, -1), (0, 0, -1), (1, 0, 0))
    _close(body, side)


def hold_rim(side: str, body: PoseBuilder, phase: Floats) -> None:
    body.reach(side, (-0.02, 0.31, 0.95), (-1, 0.5, 0), (0, -1, 0), (0.1, 0, -1))
    _close(body, side)


def hang_free(body: PoseBuilder, phase: Floats) -> None:
    """The right arm, in place of a stance that takes both."""
    lean = 10.5 + 7 * body.girth
    upper, lower = euler(bend=2, lean=lean), euler(bend=-15, lean=lean - 2)
    body.arm("Right", upper @ -UP, lower @ -UP, palm=(-0.3, -1.0, 0.0), shrug=-2)
    body.hand("Right", RELAXED)


def _close(body: PoseBuilder, side: str) -> None:
    body.hand(side, FIST)
    _oppose_thumb(body, side, 30)


def _oppose_thumb(body: PoseBuilder, side: str, degrees: float) -> None:
    """Swing the thumb across the palm, to face the fingers."""
    thumb = body.rotations[..., INDEX[side + "ThumbProximal"], :, :]
    thumb[:] = rotation(ALONG_ARM, degrees) * np.outer(SIDES[side], SIDES[side]) @ thumb


CLIPS = {
    "read phone": Clip(read, 0.1),
    "call": Clip(call, 0.1),
    "hold cup": Clip(hold_cup, 0.1),
    "carry": Clip(carry, 0.6),
    "push left": Clip(partial(push, "Left"), 0.1),
    "push right": Clip(partial(push, "Right"), 0.1),
    "hold left rim": Clip(partial(hold_rim, "Left"), 0.1),
    "hold right rim": Clip(partial(hold_rim, "Right"), 0.1),
    "hang free": Clip(hang_free, 0.1),
}
