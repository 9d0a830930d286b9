"""What people do with their upper body, from the clip's start at 0 to its end at 1.

The animator fades these in and out, so they need not begin or end at rest. What they do with the
back and the head is added to the walk. An arm that they pose is theirs alone.
"""

from math import tau

import numpy as np

from npc.body.pose_builder import Number, PoseBuilder, envelope
from npc.body.skeleton import SIDES
from passerby_base.arrays import Floats

OPEN = (0.0, 0.02, 0.02, 0.04, 0.06)


def wave(body: PoseBuilder, phase: Floats) -> None:
    angle = 4.5 * tau * phase
    swing, trailing = 0.12 + 0.3 * np.sin(angle), 0.12 + 0.5 * np.sin(angle - 0.6)
    body.arm(
        "Right",
        upper=(0.42, 0.8, -0.42 - 0.04 * np.sin(angle)),
        lower=(0.22, np.sin(swing), np.cos(swing)),
        palm=(1.0, -0.15, 0.0),
        fingers=(0.05, np.sin(trailing), np.cos(trailing)),
        shrug=9,
    )
    body.hand("Right", OPEN, spread=0.35)
    body.set("Chest", lean=-2.5 + 0.5 * np.sin(angle))
    body.set("Head", lean=6)


def small_wave(body: PoseBuilder, phase: Floats) -> None:
    """A wave from the wrist, with the elbow kept in."""
    sway = np.sin(3.5 * tau * phase)
    body.arm(
        "Right",
        upper=(0.25, 0.27 + 0.12 * body.girth, -0.92),
        lower=(0.55, 0.16 + 0.07 * sway, 0.82),
        palm=(1.0, -0.1, 0.0),
        fingers=(0.1, 0.1 + 0.35 * sway, 1.0),
        shrug=3,
    )
    body.hand("Right", (0.1, 0.06, 0.08, 0.12, 0.16), spread=0.0)
    body.set("Head", bend=3, lean=4)


def nod(body: PoseBuilder, phase: Floats) -> None:
    dip = np.sin(tau * phase) ** 2
    body.set("Neck", bend=5 * dip)
    body.set("Head", bend=13 * dip - 2)


def shake_head(body: PoseBuilder, phase: Floats) -> None:
    turn = np.sin(3 * tau * phase) * (1 - 0.4 * phase)
    body.set("Neck", turn=7 * turn, bend=2)
    body.set("Head", turn=14 * turn, bend=2)


def shrug(body: PoseBuilder, phase: Floats) -> None:
    up = envelope(phase, 0.12, 0.35, 0.6, 0.85)
    for side in SIDES:
        body.arm(
            side,
            upper=(0.05, 0.25 + 0.16 * body.girth, -1.0),
            lower=(0.85, 0.3 + 0.25 * up, 0.45 * up),
            palm=(0.0, -0.25, 1.0),
            fingers=(0.65, 0.8, -0.1),
            shrug=2 + 16 * up,
        )
        body.hand(side, (0.0, 0.04, 0.1, 0.16, 0.22), spread=0.3)
    body.set("Head", lean=9 * up, bend=-2 * up)


def beckon(body: PoseBuilder, phase: Floats) -> None:
    """Palm up, drawing in three times."""
    pull = 0.5 - 0.5 * np.cos(3 * tau * phase - 2)
    lift, flex = 0.3 + 0.5 * pull, 0.2 + 1.2 * pull
    body.arm(
        "Right",
        upper=(0.55 - 0.1 * pull, 0.3 + 0.1 * body.girth, -0.75),
        lower=(np.cos(lift), 0.05, np.sin(lift)),
        palm=(-np.sin(flex), -0.25, np.cos(flex)),
        fingers=(np.cos(flex), 0.0, np.sin(flex)),
        hunch=4,
    )
    body.hand("Right", (0.1, *(curl + 0.5 * pull for curl in (0.0, 0.05, 0.1, 0.15))))
    body.set("Head", bend=-3 * pull, lean=3)


def point(body: PoseBuilder, phase: Floats) -> None:
    """Points ahead and to the right, past whoever is in front."""
    jab = envelope(phase, 0.1, 0.3, 0.7, 1.0)
    body.arm(
        "Right",
        upper=(0.72, 0.62, -0.45 + 0.3 * jab),
        lower=(0.8, 0.42 + 0.12 * jab, 0.5 - 0.35 * jab),
        palm=(0.3, -0.5, -0.8),
        fingers=(0.8, 0.58, 0.1),
        shrug=6,
        hunch=5,
    )
    body.hand("Right", (0.85, 0.0, 1.0, 1.0, 1.0))
    body.set("Chest", turn=-4 * jab)
    body.set("Head", turn=-14 * jab)


def bow(body: PoseBuilder, phase: Floats) -> None:
    depth = envelope(phase, 0.08, 0.38, 0.58, 0.92)
    body.set("Spine", bend=17 * depth)
    body.set("Chest", bend=10 * depth)
    body.set("Head", bend=6 * depth)
    wrist = (0.185 + 0.04 * body.girth, 0.075, 1.19)
    body.reach("Right", wrist, (0.2, 1, -0.7), (-1, 0, -0.2), (-0.12, -0.85, 0.5), hunch=8)
    body.hand("Right", (0.1, 0.08, 0.08, 0.1, 0.12))


def clap(body: PoseBuilder, phase: Floats) -> None:
    apart = np.sin(7 * np.pi * phase) ** 2
    for side, tilt in (("Left", 0.5), ("Right", 0.9)):
        wrist = (0.245 + 0.04 * body.girth, 0.026 + 0.065 * apart, 1.16)
        fingers = (0.8, -0.1 + 0.3 * apart, tilt)
        body.reach(side, wrist, (0, 0.8, -1), (0, -1, 0), fingers, hunch=7)
        body.hand(side, (0.0, 0.03, 0.03, 0.04, 0.05))
    body.set("Chest", bend=-1 - 0.6 * apart)


def thumbs_up(body: PoseBuilder, phase: Floats) -> None:
    pump = np.sin(2 * tau * phase) * (1 - phase)
    body.arm(
        "Right",
        upper=(0.55 + 0.1 * pump, 0.42 + 0.1 * body.girth, -0.7),
        lower=(0.8, 0.2, 0.6 - 0.12 * pump),
        palm=(-0.45, -1.0, 0.0),
        fingers=(0.9, -0.4, 0.35),
    )
    body.hand("Right", (-0.2, 1.0, 1.0, 1.0, 1.0), spread=1.3)
    body.set("Head", bend=3 * pump, lean=3)


def cross_arms(body: PoseBuilder, phase: Floats) -> None:
    """The forearms come up in front before they fold, and leave the same way."""
    folded = envelope(phase, 0.04, 0.2, 0.8, 0.96)
    fold_arms(body, folded, shrug=3)
    body.set("Spine", bend=-2.5 * folded)
    body.set("Head", bend=2 * folded, lean=-3 * folded)


def fold_arms(body: PoseBuilder, folded: Floats, shrug: Number) -> None:
    stout = 0.055 * body.girth
    for side, ahead, height, rise in (("Left", 0.195, 1.085, -0.1), ("Right", 0.225, 1.15, 0.05)):
        wrist = (ahead + stout + 0.07 * (1 - folded), 0.13 - 0.15 * folded, height + 0.3 * stout)
        fingers = (0.6 - 1.0 * folded, -1.0, rise)
        body.reach(side, wrist, (0.3, 1, -0.6), (-1, 0.2, 0), fingers, shrug=shrug, hunch=13)
        body.hand(side, (0.3, 0.22, 0.25, 0.28, 0.3))


def startle(body: PoseBuilder, phase: Floats) -> None:
    jolt = envelope(phase, 0.0, 0.16, 0.35, 0.9)
    for side in SIDES:
        body.arm(
            side,
            upper=(0.2, 0.33 + 0.14 * body.girth, -0.9),
            lower=(0.65, 0.05, 0.2 + 0.7 * jolt),
            palm=(0.8, -0.5, -0.3),
            fingers=(0.35, 0.15, 0.9),
            shrug=14 * jolt,
        )
        body.hand(side, (0.0, 0.08, 0.1, 0.14, 0.18), spread=0.8)
    body.set("Spine", bend=-8 * jolt)
    body.set("Chest", bend=-3 * jolt)
    body.set("Head", bend=8 * jolt)
