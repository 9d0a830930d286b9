"""What people do with their upper body. Each function poses one moment, from 0 to 1.

The animator fades these in and out, so they need not begin or end at rest.
"""

import math

from npc.body.mannequin import Mannequin


def wave(body: Mannequin, phase: float) -> None:
    turn = 2 * math.pi * 4.5 * phase
    swing, trailing = 0.12 + 0.3 * math.sin(turn), 0.12 + 0.5 * math.sin(turn - 0.6)
    body.arm(
        "Right",
        upper=(0.42, 0.8, -0.42 - 0.04 * math.sin(turn)),
        lower=(0.22, math.sin(swing), math.cos(swing)),
        palm=(1.0, -0.15, 0.0),
        fingers=(0.05, math.sin(trailing), math.cos(trailing)),
        shrug=9,
    )
    body.hand("Right", (0.0, 0.02, 0.02, 0.04, 0.06), spread=0.35)


def thumbs_up(body: Mannequin, phase: float) -> None:
    pump = math.sin(2 * math.pi * 2 * phase) * (1 - phase)
    body.arm(
        "Right",
        upper=(0.5 + 0.1 * pump, 0.3, -0.8),
        lower=(0.85, -0.1, 0.55 - 0.12 * pump),
        palm=(-0.35, -1.0, 0.0),
        fingers=(0.9, -0.35, 0.4),
    )
    body.hand("Right", (-0.2, 1.0, 1.0, 1.0, 1.0), spread=1.3)


def nod(body: Mannequin, phase: float) -> None:
    dip = math.sin(2 * math.pi * phase) ** 2
    body.set("Neck", bend=5 * dip)
    body.set("Head", bend=13 * dip - 2)


def bow(body: Mannequin, phase: float) -> None:
    depth = min(1.25 * math.sin(math.pi * phase) ** 2, 1.0)
    body.set("Spine", bend=17 * depth)
    body.set("Chest", bend=10 * depth)
    body.set("Head", bend=4 * depth)
    body.arm("Right", (0.55, 0.22, -0.8), (0.22, -0.82, 0.5), palm=(-1.0, -0.1, 0.0))
    body.hand("Right", (0.1, 0.08, 0.08, 0.1, 0.12))
