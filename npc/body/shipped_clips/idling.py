"""What people do to pass the time. The face and eyes are in `npc.ambient.clip_tracks`."""

from math import tau

import numpy as np

from npc.body.pose_builder import PoseBuilder, envelope
from npc.body.shipped_clips.upper_body_clips import fold_arms
from npc.body.skeleton import SIDES
from passerby_base.arrays import Floats


def check_time(body: PoseBuilder, phase: Floats) -> None:
    """The right wrist comes up and turns over."""
    turned = envelope(phase, 0.08, 0.3, 0.72, 0.95)
    wrist = (0.27 + 0.035 * body.girth, 0.11 - 0.09 * turned, 1.15 + 0.07 * turned)
    palm = (0.4 * turned - 0.3, -0.6 * (1 - turned), -1.0)
    fingers = (0.8 - 0.35 * turned, -0.9, 0.05)
    body.reach("Right", wrist, (0.1, 1, -0.8 + 0.4 * turned), palm, fingers, shrug=3, hunch=8)
    body.hand("Right", (0.4, 0.5, 0.58, 0.64, 0.68))
    body.set("Chest", bend=2 * turned)


def yawn(body: PoseBuilder, phase: Floats) -> None:
    """A long breath in behind a hand, with the head back, and a short one out."""
    breath = envelope(phase, 0.05, 0.45, 0.6, 0.85)
    near = envelope(phase, 0.08, 0.3, 0.66, 0.9)
    wrist = (0.25 - 0.08 * near, 0.12 - 0.04 * near, 1.29 + 0.085 * near + 0.012 * breath)
    fingers = (0.25 - 0.2 * near, -0.75, 0.68)
    body.reach("Right", wrist, (0.4, 0.7, -1), (-1, -0.1, 0), fingers, shrug=9 * breath, hunch=8)
    body.hand("Right", (0.15, 0.12, 0.15, 0.2, 0.24))
    body.set("Spine", bend=-2 * breath)
    body.set("Chest", bend=-4 * breath)
    body.set("Head", bend=-9 * breath, lean=3 * breath)


def bored(body: PoseBuilder, phase: Floats) -> None:
    """The arms fold, and the back slumps with a sigh."""
    breath = envelope(phase, 0.1, 0.26, 0.28, 0.42)
    slump = envelope(phase, 0.28, 0.44, 0.8, 1.0)
    fold_arms(body, envelope(phase, 0.04, 0.17, 0.83, 0.96), shrug=3 + 6 * breath - 2 * slump)
    body.set("Spine", bend=-2 * breath + slump, lean=1.5 * slump)
    body.set("Chest", bend=-4 * breath + 5 * slump)
    body.set("Head", bend=-5 * breath - 3 * slump, lean=-9 * slump)


def stretch(body: PoseBuilder, phase: Floats) -> None:
    """The fists go up by the shoulders and over the head, clear of whoever is alongside."""
    up = envelope(phase, 0.1, 0.4, 0.62, 0.9)
    sway = up * np.sin(tau * (phase - 0.25) / 0.55)
    for side in SIDES:
        wrist = (0.22 - 0.17 * up**2, 0.24 + 0.02 * body.girth, 1.3 + 0.48 * up)
        elbow = (0.3, 0.5 + 0.6 * up, -1 + 0.8 * up)
        palm = (0.3 + 0.5 * up, -1.0, 0.0)
        fingers = (0.6 - 0.8 * up, -0.1, 1.0)
        body.reach(side, wrist, elbow, palm, fingers, shrug=22 * up)
        body.hand(side, (0.5, 0.7, 0.75, 0.78, 0.8))
    body.set("Spine", bend=-4 * up, lean=2.5 * sway)
    body.set("Chest", bend=-5 * up, lean=2.5 * sway)
    body.set("Head", bend=-6 * up)


def scratch_head(body: PoseBuilder, phase: Floats) -> None:
    near = envelope(phase, 0.08, 0.3, 0.7, 0.92)
    rub = np.sin(9 * tau * phase) * envelope(phase, 0.25, 0.33, 0.66, 0.74)
    wrist = (0.17 - 0.14 * near, 0.25 - 0.04 * near, 1.38 + 0.15 * near + 0.006 * rub)
    fingers = (0.2 - 0.5 * near, -0.15 * near, 1.0)
    body.reach("Right", wrist, (0.8, 0.7, -0.6), (0, -1, -0.1), fingers, shrug=12 * near)
    body.hand("Right", (0.1, *(curl + 0.1 * rub for curl in (0.3, 0.32, 0.36, 0.4))), spread=0.2)
    body.set("Head", bend=4 * near, lean=5 * near)


def rub_neck(body: PoseBuilder, phase: Floats) -> None:
    near = envelope(phase, 0.08, 0.32, 0.68, 0.92)
    rub = np.sin(4 * tau * phase) * envelope(phase, 0.25, 0.35, 0.65, 0.75)
    wrist = (0.2 - 0.135 * near + 0.01 * rub, 0.2 - 0.062 * near, 1.305 + 0.105 * near)
    fingers = (0.3 - 1.3 * near, -0.3 * near, 1.0 - 0.8 * near)
    body.reach("Right", wrist, (1, 0.45, -0.8), (-0.2, -1, -0.3), fingers, shrug=4, hunch=6)
    body.hand("Right", (0.3, *(curl + 0.05 * rub for curl in (0.16, 0.18, 0.2, 0.24))))
    body.set("Neck", bend=4 * near, lean=-6 * near)
    body.set("Head", bend=3 * near, lean=-9 * near)


def look_about(body: PoseBuilder, phase: Floats) -> None:
    """Cranes to one side and then to the other."""
    left = envelope(phase, 0.02, 0.2, 0.38, 0.56) - envelope(phase, 0.44, 0.62, 0.8, 0.98)
    body.set("Spine", bend=2 * left**2, lean=-3 * left, turn=5 * left)
    body.set("Chest", bend=-2, lean=-2 * left, turn=5 * left)
    body.set("Neck", bend=6 * left**2, lean=-6 * left)
    body.set("Head", bend=-9 * left**2, lean=6 * left, turn=5 * left)
