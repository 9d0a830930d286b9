"""What hands and heads do in a conversation. Most use the right hand, as the left may be full."""

from math import tau

import numpy as np

from npc.body.pose_builder import PoseBuilder, envelope
from passerby_base.arrays import Floats

LOOSE = (0.05, 0.1, 0.16, 0.22, 0.28)


def talk(body: PoseBuilder, phase: Floats) -> None:
    """One hand rolls outward, turning its palm up, in a large loop and a smaller one."""
    angle = 2 * tau * phase
    size = 0.75 + 0.25 * np.sin(tau * phase)
    out, up = -size * np.cos(angle), size * np.sin(angle)
    body.arm(
        "Right",
        upper=(0.2 + 0.05 * up, 0.24 + 0.14 * body.girth + 0.04 * out, -0.95),
        lower=(0.9, 0.05 + 0.25 * out, 0.36 + 0.2 * up),
        palm=(0.0, -0.75 + 0.35 * out, 0.6 + 0.4 * out),
        fingers=(0.9, 0.1 + 0.45 * np.sin(angle - 2.1), 0.3 + 0.25 * np.sin(angle - 0.5)),
        hunch=3,
    )
    body.hand("Right", tuple(curl - 0.07 * out for curl in LOOSE), spread=0.1)
    body.set("Chest", turn=-1.5 * out)
    body.set("Head", bend=-1.5 * up, lean=2.5 * np.sin(tau * phase), turn=1.5 * out)


def small_talk(body: PoseBuilder, phase: Floats) -> None:
    """A low hand that moves from the wrist, with the elbow kept in."""
    flick = _beats(phase, (0.25, 0.5, 0.75), (1.0, 0.5, 0.9), 0.09)
    body.arm(
        "Right",
        upper=(0.14, 0.2 + 0.16 * body.girth, -1.0),
        lower=(1.0, -0.16 + 0.08 * flick + 0.1 * body.girth, 0.12 + 0.07 * flick),
        palm=(-0.1, -1.0, 0.25 + 0.9 * flick),
        fingers=(1.0, -0.35 + 0.5 * flick, 0.1 + 0.1 * flick),
        hunch=4,
    )
    body.hand("Right", tuple(curl + 0.15 - 0.17 * flick for curl in LOOSE), spread=-0.3)
    body.set("Head", bend=1 + 2 * flick, lean=-3)


def explain(body: PoseBuilder, phase: Floats) -> None:
    """Both hands hold something between them, set it down twice, and open."""
    wide = envelope(phase, 0.48, 0.64, 0.76, 0.98)
    down = _beats(phase, (0.22, 0.38, 0.66), (1.0, 0.8, 0.5), 0.055)
    for side, share in (("Left", 0.75), ("Right", 1.0)):
        body.arm(
            side,
            upper=(0.2, 0.25 + 0.15 * body.girth, -0.95),
            lower=(0.9, -0.14 + 0.5 * share * wide, share * (0.45 - 0.24 * down - 0.1 * wide)),
            palm=(0.0, -1.0 + 0.6 * wide, 0.15 + 0.8 * wide),
            fingers=(0.9, -0.05 + 0.7 * share * wide, 0.45 - 0.35 * down - 0.25 * wide),
            shrug=4 * wide,
            hunch=3,
        )
        body.hand(side, tuple(curl * (1 - 0.5 * wide) for curl in LOOSE), spread=0.3)
    body.set("Spine", bend=1.5 * down - wide)
    body.set("Head", bend=3 * down - 1.5 * wide, lean=4 * wide)


def insist(body: PoseBuilder, phase: Floats) -> None:
    """The edge of a hand beats out the stresses, and the head goes with it."""
    down = _beats(phase, (0.28, 0.5, 0.72), (0.8, 0.7, 1.0), 0.065)
    body.arm(
        "Right",
        upper=(0.3 + 0.06 * down, 0.25 + 0.14 * body.girth, -0.9),
        lower=(0.8, -0.1, 0.7 - 0.45 * down),
        palm=(0.0, -1.0, 0.1),
        fingers=(0.8, -0.1, 0.85 - 0.8 * down),
        hunch=5,
    )
    body.hand("Right", (0.2, 0.06, 0.18, 0.3, 0.38), spread=-0.4)
    body.set("Spine", bend=1 + 1.2 * down)
    body.set("Head", bend=4 * down - 2)


def open_hand(body: PoseBuilder, phase: Floats) -> None:
    """A hand unfolds toward the listener, palm up, and stays there."""
    out = envelope(phase, 0.1, 0.38, 0.7, 1.0)
    body.arm(
        "Right",
        upper=(0.18 + 0.16 * out, 0.24 + 0.14 * body.girth, -0.95),
        lower=(0.9, -0.1 + 0.5 * out, 0.45 - 0.22 * out),
        palm=(0.0, -1.0 + 0.8 * out, 0.2 + 0.8 * out),
        fingers=(0.9, -0.25 + 0.85 * out, 0.45 - 0.5 * out),
        shrug=4 * out,
    )
    body.hand("Right", tuple(curl + 0.2 - 0.25 * out for curl in LOOSE), spread=0.2)
    body.set("Chest", turn=-2 * out)
    body.set("Head", lean=6 * out, turn=2 * out)


def agree(body: PoseBuilder, phase: Floats) -> None:
    """A listener's two small nods."""
    dip = np.sin(tau * phase) ** 2 * (1 - 0.4 * phase)
    body.set("Neck", bend=2.5 * dip)
    body.set("Head", bend=7 * dip)


def laugh(body: PoseBuilder, phase: Floats) -> None:
    """The head goes back and the body then forward, shaking, with a hand to the chest."""
    back = envelope(phase, 0.0, 0.16, 0.3, 0.55)
    over = envelope(phase, 0.35, 0.6, 0.7, 1.0)
    shake = laugh_pulses(phase, 11)
    wrist = (0.18 + 0.045 * body.girth, 0.085, 1.17 + 0.003 * shake)
    fingers = (-0.1, -0.85, 0.5)
    body.reach("Right", wrist, (0.2, 1, -0.8), (-1, 0, -0.2), fingers, shrug=4 + 2 * shake, hunch=8)
    body.hand("Right", LOOSE)
    body.set("Spine", bend=-4 * back + 7 * over + 0.5 * shake)
    body.set("Chest", bend=-3 * back + 4 * over + shake)
    body.set("Head", bend=-13 * back + 3 * over - 1.2 * shake, lean=4 * over)


def chuckle(body: PoseBuilder, phase: Floats) -> None:
    tilt = envelope(phase, 0.0, 0.2, 0.45, 1.0)
    shake = laugh_pulses(phase, 8)
    body.set("Spine", bend=2.5 * tilt)
    body.set("Chest", bend=1.1 * shake)
    body.set("Head", bend=-7 * tilt - shake, lean=-5 * tilt)


def laugh_pulses(phase: Floats, count: int) -> Floats:
    """From -1 to 1: the breaths of a laugh, which die away."""
    return np.sin(count * tau * phase) * envelope(phase, 0.0, 0.1, 0.5, 1.0)


def _beats(
    phase: Floats, phases: tuple[float, ...], sizes: tuple[float, ...], width: float
) -> Floats:
    """A curve with a bump of each size at each phase."""
    bumps: Floats = np.exp(-(((phase[:, None] - phases) / width) ** 2)) @ sizes
    return bumps
