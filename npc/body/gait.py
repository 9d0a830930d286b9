"""The body above the legs, as it stands, walks and runs. Each is a loop, from 0 to 1.

The legs have no clips: they reach for wherever `npc.animation.footwork` has put the feet.
"""

from math import tau

import numpy as np

from npc.body.pose_builder import Number, PoseBuilder, euler
from npc.body.skeleton import SIDES, UP
from passerby_base.arrays import Floats


def idle(body: PoseBuilder, phase: Floats) -> None:
    """Four breaths, with the weight on one leg and then on the other."""
    weight, breath = np.tanh(2.5 * np.sin(tau * phase)), np.sin(4 * tau * phase)
    drift = np.sin(3 * tau * phase + 1)
    body.move(0.005 * drift, 0.032 * weight, 0.0)
    body.set("Hips", turn=3 * weight, lean=3 * weight)
    body.set("Spine", turn=-1.5 * weight, lean=-2.2 * weight, bend=0.4 * breath)
    body.set("Chest", turn=-1.5 * weight, lean=-2.2 * weight, bend=-1.1 * breath)
    body.set("Head", bend=0.7 * breath, lean=2.2 * weight + 0.6 * drift)
    for side, flip in SIDES.items():
        toward = weight * flip[1]
        swing, out = -2 + 1.5 * toward + drift, 2.2 * toward
        _hang_arm(body, side, swing, elbow=17 + breath, out=out, shrug=-2 + 0.9 * breath)
        body.hand(side)


def walk(body: PoseBuilder, phase: Floats) -> None:
    """One stride. The left heel strikes at 0."""
    angle = tau * phase
    body.move(0.0, 0.016 * np.sin(angle), -0.021 - 0.022 * np.cos(2 * angle - 0.3))
    body.set("Hips", turn=-6 * np.cos(angle), lean=2.5 * np.sin(angle), bend=2.5)
    body.set("Spine", turn=5 * np.cos(angle), lean=-2.5 * np.sin(angle))
    body.set("Chest", turn=5 * np.cos(angle), bend=0.5 + 0.5 * np.cos(2 * angle))
    body.set("Neck", turn=-4 * np.cos(angle), bend=-3 - 0.5 * np.cos(2 * angle))
    for side, flip in SIDES.items():
        forward = -flip[1] * np.cos(angle - 0.2)
        trailing = -flip[1] * np.cos(angle - 0.6)
        _hang_arm(body, side, swing=-4 + 16 * forward, elbow=24 + 11 * trailing, out=0.5)


def run(body: PoseBuilder, phase: Floats) -> None:
    """One stride, lowest in the middle of each stance, and highest in flight."""
    angle = tau * phase
    body.move(0.02, 0.008 * np.sin(angle), -0.052 - 0.028 * np.cos(2 * (angle - 1.05)))
    body.set("Hips", turn=-7 * np.cos(angle + 0.5), lean=3 * np.sin(angle), bend=7)
    body.set("Spine", turn=8 * np.cos(angle + 0.5), lean=-3 * np.sin(angle), bend=3)
    body.set("Chest", turn=9 * np.cos(angle + 0.5), bend=1)
    body.set("Neck", turn=-10 * np.cos(angle + 0.5), bend=-8)
    for side, flip in SIDES.items():
        forward, wide = -flip[1] * np.cos(angle + 0.6), 15 + 9 * body.girth
        swing = -14 + 30 * forward
        upper = euler(bend=-swing, lean=wide) @ -UP
        lower = euler(bend=-swing - 98 - 10 * forward, lean=-2 - 8 * forward) @ -UP
        body.arm(side, upper, lower, palm=(0.0, -1.0, -0.2), shrug=1)
        body.hand(side, (0.5, 0.6, 0.68, 0.72, 0.76))


def hands_clasped(body: PoseBuilder, phase: Floats) -> None:
    for side, over in (("Left", 0.0), ("Right", 0.026)):
        wrist = (0.16 + 0.085 * body.girth + over, 0.075, 1.0 + 0.03 * body.girth + 0.4 * over)
        elbow = (-0.5, 0.6 + 0.5 * body.girth, -0.6)
        body.reach(side, wrist, elbow, (-1, -0.1, 0.2), (0.22, -0.9, -0.35), hunch=7)
        body.hand(side, (0.3, 0.2, 0.22, 0.26, 0.3))


def hand_on_hip(body: PoseBuilder, phase: Floats) -> None:
    wrist = (-0.03, 0.22 + 0.062 * body.girth, 1.0)
    body.reach("Right", wrist, (-0.5, 1, 0), (-0.2, -1, -0.4), (0.75, -0.2, -0.6), shrug=3)
    body.hand("Right", (0.0, 0.18, 0.18, 0.2, 0.24), spread=-0.3)


def _hang_arm(
    body: PoseBuilder, side: str, swing: Number, elbow: Number, out: Number, shrug: Number = -2.0
) -> None:
    lean = 10.5 + 7 * body.girth + out
    upper, lower = euler(bend=-swing, lean=lean), euler(bend=-swing - elbow, lean=lean - 2)
    body.arm(side, upper @ -UP, lower @ -UP, palm=(-0.3, -1.0, 0.0), shrug=shrug)
