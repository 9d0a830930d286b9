"""The poses of the back and arms on a seat or at a rail.

Arms are posed on an upright trunk, over a level lap or at a rail that lies at RAIL. `support.arms`
then takes them to the real one.
"""

from math import tau

import numpy as np

from npc.body.pose_builder import Clip, PoseBuilder
from npc.body.skeleton import SIDES
from passerby_base.arrays import Floats

RAIL = (0.17, 0.0, 1.02)
"""The middle of the rail's top."""
RESTING = (0.1, 0.12, 0.16, 0.2, 0.26)
"""How far a hand that lies on something curls its thumb and fingers."""


def breathe(body: PoseBuilder, phase: Floats) -> None:
    """One breath, with the hips still."""
    breath = np.sin(tau * phase)
    body.set("Hips")
    body.set("Spine", bend=0.4 * breath)
    body.set("Chest", bend=-1.1 * breath)
    body.set("Head", bend=0.7 * breath)


def hands_on_thighs(body: PoseBuilder, phase: Floats) -> None:
    _hand_on_thigh(body, "Left", 0.2)
    _hand_on_thigh(body, "Right", 0.18)


def hands_in_lap(body: PoseBuilder, phase: Floats) -> None:
    for side, over in (("Left", 0.0), ("Right", 0.028)):
        wrist = (0.17 + 0.07 * body.girth + 0.3 * over, 0.085, 0.972 + 0.012 * body.girth + over)
        elbow = (-0.5, 0.7 + 0.5 * body.girth, -0.4)
        body.reach(side, wrist, elbow, (-0.1, -0.1, -1), (0.55, -0.83, -0.12), hunch=7)
        body.hand(side, (0.2, 0.2, 0.22, 0.26, 0.3))


def arm_across_lap(body: PoseBuilder, phase: Floats) -> None:
    _hand_on_thigh(body, "Left", 0.25)
    wrist = (0.17 + 0.075 * body.girth, 0.07, 0.975 + 0.012 * body.girth)
    body.reach("Right", wrist, (-0.3, 1, -0.4), (-0.3, 0, -1), (0.3, -0.95, -0.12), hunch=6)
    body.hand("Right", (0.25, 0.3, 0.36, 0.42, 0.48))


def arms_on_rail(body: PoseBuilder, phase: Floats) -> None:
    """The forearms lie across it, and the hands meet beyond."""
    x, _, z = RAIL
    for side, over in zip(SIDES, (0.0, 0.022), strict=True):
        wrist = (x + 0.1 + 0.5 * over, 0.07, z + 0.036 + 0.008 * body.girth + over)
        body.reach(side, wrist, (0, 0.6, -1), (-0.2, -0.2, -1), (0.55, -0.8, -0.15), hunch=8)
        body.hand(side, (0.25, 0.25, 0.3, 0.34, 0.4))


def _hand_on_thigh(body: PoseBuilder, side: str, along: float) -> None:
    wrist = (along + 0.035 * body.girth, 0.125 + 0.02 * body.girth, 0.968 + 0.014 * body.girth)
    elbow = (-0.8, 0.5 + 0.6 * body.girth, -0.3)
    body.reach(side, wrist, elbow, (0, -0.2, -1), (1, -0.2, -0.14), shrug=-1, hunch=4)
    body.hand(side, RESTING, spread=-0.3)


CLIPS = {
    "breathe": Clip(breathe, 0.4),
    "arms on rail": Clip(arms_on_rail, 0.1),
    "hands on thighs": Clip(hands_on_thighs, 0.1),
    "hands in lap": Clip(hands_in_lap, 0.1),
    "arm across lap": Clip(arm_across_lap, 0.1),
}
BREATHE, ARMS_ON_RAIL, FIRST_LAP = range(3)
LAPS = len(CLIPS) - FIRST_LAP
"""How many ways to sit there are."""
