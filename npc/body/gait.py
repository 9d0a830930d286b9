"""Standing and walking. Each function poses one moment of a loop, from 0 to 1."""

import math

import numpy as np

from npc.arrays import Floats
from npc.body.mannequin import Mannequin, euler
from npc.body.skeleton import ANKLE, BALL, FORWARD, SIDES, UP

STRIDE = 1.28
"""Metres covered by one cycle of the walk: two steps."""
STANCE = 0.6
"""The share of the cycle for which a foot is on the ground."""
HEEL = np.array([-0.05, ANKLE[1], 0.0])


def idle(body: Mannequin, phase: float) -> None:
    sway, breath = math.sin(2 * math.pi * phase), math.sin(4 * math.pi * phase)
    body.shift[:] = 0.004 * breath, 0.016 * sway, -0.002 - 0.002 * sway**2
    body.set("Hips", turn=2 * sway, lean=1.6 * sway)
    body.set("Spine", turn=-sway, lean=-1.6 * sway)
    body.set("Chest", bend=-0.9 * breath, turn=-sway, lean=-0.8 * sway)
    body.set("Head", bend=0.7 * breath, lean=1.2 * sway)
    for side, flip in SIDES.items():
        body.leg(side, ANKLE + 0.02 * flip[1] * FORWARD, toe_out=10)
        _hang_arm(body, side, swing=-2 + 1.5 * sway * flip[1], elbow=16 + breath)


def walk(body: Mannequin, phase: float) -> None:
    """The left heel strikes at 0."""
    turn = 2 * math.pi * phase
    rise = 0.5 - 0.5 * math.cos(2 * turn - 0.35)
    body.shift[:] = 0.0, 0.014 * math.sin(turn), -0.036 + 0.034 * rise
    body.set("Hips", turn=-6 * math.cos(turn), lean=2 * math.sin(turn), bend=2)
    body.set("Spine", turn=5 * math.cos(turn), lean=-2 * math.sin(turn))
    body.set("Chest", turn=5 * math.cos(turn), bend=0.5)
    body.set("Neck", turn=-4 * math.cos(turn), bend=-2.5)
    for side, offset in (("Left", 0.0), ("Right", 0.5)):
        ankle, heel_up = _foot((phase + offset) % 1.0)
        body.leg(side, ankle - (0.0, 0.025, 0.0), heel_up, toe_out=4)
        forward = -math.cos(turn + 2 * math.pi * offset - 0.2)
        _hang_arm(body, side, swing=-4 + 16 * forward, elbow=24 + 10 * forward)


def _hang_arm(body: Mannequin, side: str, swing: float, elbow: float) -> None:
    upper, lower = euler(bend=-swing, lean=12) @ -UP, euler(bend=-swing - elbow, lean=9) @ -UP
    body.arm(side, upper, lower, palm=(-0.3, -1.0, 0.0), shrug=-2)
    body.hand(side)


def _foot(phase: float) -> tuple[Floats, float]:
    """The ankle's place under a body that stays put, and how far the heel is raised, in degrees."""
    if phase <= STANCE:
        return _planted(phase)
    (start, pushed), (end, landing) = _planted(STANCE), _planted(0.0)
    t = (phase - STANCE) / (1 - STANCE)
    eased = t * t * (3 - 2 * t)
    # The foot leaves and meets the ground at about the ground's own speed.
    carried = -0.6 * STRIDE * (1 - STANCE) * t * (1 - t) * (1 - 2 * t)
    lift = 0.3 * t * (1 - t) ** 2 + 0.06 * t * (1 - t)
    ankle = start + eased * (end - start) + carried * FORWARD + lift * UP
    return ankle, pushed + eased * (landing - pushed) + 60 * t * (1 - t) ** 3


def _planted(phase: float) -> tuple[Floats, float]:
    """The foot rolls over its heel, lies flat, then rolls over its ball."""
    if phase < 0.11:
        pivot, heel_up = HEEL, -17 * (1 - phase / 0.11) ** 1.5
    else:
        pivot, heel_up = BALL, 48 * (max(phase - 0.3, 0.0) / (STANCE - 0.3)) ** 2
    ankle = pivot + euler(bend=heel_up) @ (ANKLE - pivot)
    return ankle + (0.33 - STRIDE * phase) * FORWARD, heel_up
