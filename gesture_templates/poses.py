"""Generates the shipped poses and head gestures from a model of the body.

No person performed these. Points are metres from the eyes: x right, y up, z toward the performer.
The first take of each is a typical one, and the others span the ways in which people differ.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, product

import numpy as np
from numpy.typing import ArrayLike

from gestures.hand import Curls
from gestures.templates import Take, Template
from gestures.tracks import FACING_AHEAD, Track, take_of
from passerby_base.arrays import Floats
from passerby_base.rotations import axis_angle_matrices
from passerby_base.vectors import unit

SHOULDER = np.array([0.18, -0.24, 0.08])
LEFT, UP, AHEAD = np.array([[-1.0, 0, 0], [0, 1.0, 0], [0, 0, -1.0]])
ANY_THUMB = np.nan
OPEN = (ANY_THUMB, 0.1, 0.1, 0.1, 0.1)
POINTING = (ANY_THUMB, 0.0, 1.0, 1.0, 1.0)
THUMB_UP = (0.0, 1.0, 1.0, 1.0, 1.0)


def direction(right: float, up: float) -> Floats:
    """A unit vector, so many degrees from straight ahead."""
    yaw, pitch = np.radians([right, up])
    return np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)])


def held(place: ArrayLike, along: Floats, palm: Floats, curls: Curls) -> Take:
    """A right hand whose fingers lie along one direction, with its palm turned toward another."""
    palm = unit(palm - (palm @ along) * along)
    axes = np.column_stack([along, palm, np.cross(along, palm)])
    hand = Track(np.zeros(1), np.round([place], 2), axes[None], np.array([curls]))
    return take_of({"right": hand})


def handshakes() -> Iterator[Take]:
    """The hand is held out at the waist, edge-on."""
    for x, y, ahead in product((0.1, -0.03, 0.23), (-0.5, -0.38, -0.62), (0.5, 0.62)):
        if np.linalg.norm((x, y, -ahead) - SHOULDER) < 0.78:
            yield held((x, y, -ahead), direction(-10, 5), LEFT, OPEN)


def high_fives() -> Iterator[Take]:
    """The palm faces out, at the height of the head, on an arm that reaches forward."""
    for x, (y, ahead) in product((0.2, 0.05, 0.35), ((0.1, 0.48), (-0.04, 0.53), (0.25, 0.45))):
        yield held((x, y, -ahead), direction(0, 70), AHEAD, OPEN)


def raised_palms() -> Iterator[Take]:
    """The palm faces out, beside the shoulder or the head."""
    for x, y, ahead in product((0.3, 0.44), (-0.05, -0.2, 0.1, 0.26), (0.22, 0.06)):
        yield held((x, y, -ahead), direction(0, 80), AHEAD, OPEN)


def pointing_fingers() -> Iterator[Take]:
    """The forefinger is out on an arm that is straight or bent, and aimed anywhere."""
    straight = product([0.64], (5, -9, 19, -23, 33, -37, 50), (0, *range(-72, 110, 14)))
    # Any lower, a bent arm is merely holding a controller tight.
    bent = product([0.48], (-12, 8, 28, 50), range(-70, 110, 20))
    for reach, up, right in chain(straight, bent):
        place = SHOULDER + reach * direction(right, up)
        yield held(place, unit(place), LEFT - UP, POINTING)
    for up, right in product(range(-80, 90, 20), (0, -25, 25)):  # sighting along a bent arm
        aim = direction(right, up)
        yield held(0.44 * aim, aim, np.cross(UP, aim), POINTING)


def straight_arms() -> Iterator[Take]:
    """With a controller, people point with the whole arm, and squeeze nothing."""
    for up, right, palm in product((8, 28), range(-45, 90, 18), (LEFT, -UP)):
        aim = direction(right, up)
        edge_on = np.cross(UP, aim) if palm is LEFT else palm
        yield held(SHOULDER + 0.7 * aim, aim, edge_on, OPEN)


def thumbs_up() -> Iterator[Take]:
    for right, up in product((-20, 25, -65), (10, 35)):
        along = direction(right, up)
        yield held((0.16, -0.24, -0.42), along, np.cross(UP, along), THUMB_UP)


def head_swings(axis: Floats, degrees: float, *, dips: bool) -> Iterator[Take]:
    """The head swings about an axis, less each time. If it dips, it keeps to one side of rest."""
    for cycles, hertz in ((2, 2.0), (3, 2.6)):
        times = np.linspace(0, cycles / hertz, 12 * cycles + 1)
        phase = 2 * np.pi * hertz * times
        swing = (
            (1 - np.cos(phase)) / 2
            if dips
            else np.sin(phase) * np.sin(phase / cycles / 2).clip(0) ** 0.3
        )
        angles = np.radians(degrees) * swing * np.linspace(1, 0.75, len(times))
        axes = axis_angle_matrices(axis, angles) @ FACING_AHEAD
        still = np.zeros((len(times), 3))
        yield take_of({"head": Track(times, still, axes, np.full((len(times), 5), np.nan))})


def templates() -> list[Template]:
    def pose(
        name: str, takes: Iterable[Take], *, palm: bool = True, place: bool = True
    ) -> Template:
        return Template(
            name=name,
            source="generated",
            kind="pose",
            palm=palm,
            fingers=True,
            place=place,
            hands_free=True,
            takes=tuple(takes),
        )

    def head(name: str, takes: Iterable[Take]) -> Template:
        return Template(
            name=name, source="generated", kind="head", hands_free=True, takes=tuple(takes)
        )

    return [
        head("nod", head_swings(LEFT, 14, dips=True)),
        head("shake", head_swings(UP, 13, dips=False)),
        pose("point", pointing_fingers(), palm=False),
        pose("point", straight_arms()),
        pose("thumbs_up", thumbs_up(), place=False),
        pose("high_five", high_fives()),
        pose("handshake", handshakes()),
        pose("wave", raised_palms()),
    ]
