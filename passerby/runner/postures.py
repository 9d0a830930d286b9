"""Postures: what the hands and the head do in one tick of a gesture.

All of it is in the performer's frame, and measured from the eyes.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gestures.hand import palm_side
from passerby.runner.take_motion import HandMotion, hand_rotation
from passerby_base.arrays import Floats
from passerby_base.easing import smoothstep
from passerby_base.rotations import (
    IDENTITY,
    from_matrices,
    multiply,
    shortest_arc_matrices,
    slerps,
    to_matrix,
)
from passerby_base.vectors import unit
from worlds import TICK, Hand, Pose

REST = np.array([0.23, -0.82, 0.0])
"""Metres from the eyes to a right hand that hangs: right, up and back."""
HANGING = hand_rotation((0, -1, -0.15), (0, 0, -1))
RELAXED = (0.2, 0.2, 0.25, 0.3, 0.35)
SWING = np.array([0.0, 0.0, -0.2])
"""For each metre that a hand rises, how far ahead of the straight way the elbow swings it."""
POINTING_REACH = 0.42
"""Metres from the eyes to the palm, along the line that is pointed."""
AHEAD = np.array([0.0, 0.0, -1.0])


class HandState(NamedTuple):
    """One hand in one tick, in the performer's frame."""

    point: Floats
    rotation: Floats
    curls: Floats
    pressed: bool = False


class Posture(NamedTuple):
    """What a gesture does in one tick."""

    hands: dict[str, HandState]
    head_turn: Sequence[float] = IDENTITY
    """A quaternion, in the head's own frame."""
    raised: float = 1.0
    """How far the gesture has come from rest, from 0 to 1."""


def head_postures(rotations: Floats) -> Iterator[Posture]:
    """The head turns as it did from the take's start, and a still hand holds the button."""
    w, x, y, z = rotations[0].tolist()
    hands = {"right": HandState(REST, HANGING, np.array(RELAXED), pressed=True)}
    return (Posture(hands, multiply((w, -x, -y, -z), rotation)) for rotation in rotations.tolist())


def in_line_of_sight(state: HandState) -> HandState:
    """A pointing hand with its finger along the line straight ahead of the eyes."""
    axes = np.array(to_matrix(state.rotation.tolist()))
    straightened = shortest_arc_matrices(axes[:, 0], AHEAD) @ axes
    return state._replace(point=POINTING_REACH * AHEAD, rotation=from_matrices(straightened))


def state_at(motion: HandMotion, tick: int) -> HandState:
    return HandState(*(values[tick] for values in motion))


def at_rest(side: str, like: HandState) -> HandState:
    curls = np.where(np.isnan(like.curls), np.nan, RELAXED)
    return HandState(REST * (palm_side(side), 1, 1), HANGING, curls)


def between(start: Posture, end: Posture, seconds: float) -> Iterator[Posture]:
    """The way from one posture to another, with no button held."""
    shares = smoothstep(np.array(tick_shares(seconds)))[:, None]
    motions = {}
    for side, a in start.hands.items():
        b = end.hands[side]
        swing = SWING * abs(b.point[1] - a.point[1]) * np.sin(math.pi * shares)
        motions[side] = HandMotion(
            a.point + shares * (b.point - a.point) + swing,
            unit(slerps(a.rotation[None], b.rotation[None], shares)),
            a.curls + shares * (b.curls - a.curls),
            np.zeros(len(shares), bool),
        )
    turns = slerps(np.array([start.head_turn]), np.array([end.head_turn]), shares).tolist()
    for tick, share in enumerate(shares[:, 0].tolist()):
        hands = {side: state_at(motion, tick) for side, motion in motions.items()}
        yield Posture(hands, turns[tick], start.raised + share * (end.raised - start.raised))


def tick_shares(seconds: float) -> list[float]:
    """For each tick of that time, how much of it has then passed."""
    ticks = round(seconds / TICK)
    return [tick / ticks for tick in range(1, ticks + 1)]


def as_hand(pose: Pose, state: HandState) -> Hand:
    thumb, index, middle, ring, little = state.curls.tolist()
    if math.isnan(thumb):  # the take was made with a controller that has only buttons
        return Hand(pose, bool(state.pressed), trigger=index, grip=middle)
    return Hand(pose, bool(state.pressed), curls=(thumb, index, middle, ring, little))
