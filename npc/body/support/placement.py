"""Where the hips and eyes are of someone on a seat or at a rail, or on the way there.

The simulation and the pose both ask here, so the eyes that are drawn are the eyes that look.
"""

import math
from typing import NamedTuple

import numpy as np

from npc.body.skeleton import ELBOW, EYE_HEIGHT, HIP, JOINTS, SHOULDER
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit

SEAT_GAP = 0.14
"""Metres in front of a seat's edge at which someone stands to sit down."""
RAIL_GAP = 0.42
"""Metres from a rail at which someone stands to lean on it."""
SEAT_DEPTH = 0.22
"""Metres from a seat's edge to the hip joints, for the skeleton. It leaves room for a backpack."""
PADDING, STOUT_PADDING = 0.078, 0.016
"""Metres from a seat up to the hip joints, for the skeleton, and how many more for the stoutest."""
KNEES_UP = 0.034
"""Metres by which that is less on the lowest seats."""
LEVEL_SEAT, LOW_SEAT = 0.45, 0.17
"""Metres high, for the skeleton: where the knees begin to come up, and where they are fully so."""
WHEELCHAIR_SEAT, FOOTREST_AHEAD, FOOTREST_HEIGHT = 0.5, 0.4, 0.1
"""Metres, for the skeleton."""
ELBOW_SHORT_OF_RAIL, ELBOW_ABOVE_RAIL = 0.05, 0.04
HIP_HEIGHT = float(HIP[2])

BENDS = np.array([0.8, 1.05, 1.2, 0.8, 0.2])
"""How far Hips, Spine, Chest, Neck and Head each tip forward, for a radian of the trunk's bend."""
SLOUCHES = np.array([-0.16, 0.0, 0.1, 0.08, 0.0])
"""Radians that each is tipped forward on a seat, which rolls the pelvis back."""
_BACK = np.diff([HIP, *JOINTS[1:5], (0.0, 0.0, EYE_HEIGHT)], axis=0)
"""The same five, as vectors that lead from the hip joints to the eyes."""
_TO_SHOULDER = float(SHOULDER[2] - HIP[2])
_UPPER_ARM = 0.97 * math.dist(SHOULDER, ELBOW)
"""As seen from the side, with the elbow a little way out."""


class Size(NamedTuple):
    """How stout a body is, from 0 to 1, and its lengths against the skeleton's."""

    girth: float
    scale: float
    legs: float


class Placement(NamedTuple):
    """A trunk, in metres ahead of and above the spot where its owner stood."""

    hips_ahead: float
    hips_height: float
    bend: float
    """Radians forward."""
    slouch: float
    """From 0 to 1."""
    eyes_ahead: float
    eyes_height: float


@njit(cache=True)
def on_seat(progress: float, height: float, size: Size) -> Placement:
    """The trunk tips forward, the hips go back and down, and the trunk comes upright again."""
    standing = HIP_HEIGHT * size.legs
    # With the knees up, the weight is on the buttocks, which are nearer the joints.
    sunk = KNEES_UP * size.scale * knees_up(height, size)
    drop = standing - height - _padding(size) + sunk
    # Onto a seat as high as the hips, they have to be up before they go back.
    hop = ramp(drop / size.legs, 0.14, 0.02)
    down = smoothstep(ramp(progress, 0.03, 0.8 - 0.3 * hop))
    back = smoothstep(ramp(progress, 0.03 + 0.2 * hop, 0.8 + 0.15 * hop))
    settled = smoothstep(ramp(progress, 0.55, 1.0))
    deepest = 0.25 + 0.4 * ramp(drop / size.legs, 0.0, 0.35)
    bend = deepest * smoothstep(ramp(progress, 0.0, 0.5)) * (1 - settled)
    ahead = -back * (SEAT_GAP + SEAT_DEPTH * size.legs)
    return _with_eyes(ahead, standing - down * drop, bend, settled, size)


@njit(cache=True)
def at_rail(progress: float, height: float, size: Size) -> Placement:
    """The trunk bends until upper arms of its own length put the elbows level with the rail."""
    share = smoothstep(progress)
    trunk = trunk_scale(size)
    ahead = 0.16 * ramp(height / size.scale, 0.8, 1.3) - 0.07
    hips = math.sqrt((HIP_HEIGHT * size.legs) ** 2 - min(ahead**2, 0.1 * size.legs**2)) - 0.006
    x = (RAIL_GAP - ahead) / trunk - ELBOW_SHORT_OF_RAIL
    z = (height - hips) / trunk + ELBOW_ABOVE_RAIL
    span = math.hypot(x, z)
    cosine = (_TO_SHOULDER**2 + span**2 - _UPPER_ARM**2) / (2 * _TO_SHOULDER * span)
    bend = min(max(math.atan2(x, z) - math.acos(min(cosine, 1.0)), 0.0), 1.15)
    standing = HIP_HEIGHT * size.legs
    return _with_eyes(share * ahead, standing + share * (hips - standing), share * bend, 0.0, size)


@njit(cache=True)
def in_wheelchair(size: Size) -> Placement:
    """Seated over the spot itself."""
    seated = _with_eyes(0.0, WHEELCHAIR_SEAT * size.scale + _padding(size), 0.0, 1.0, size)
    return Placement(0.0, seated.hips_height, 0.0, 1.0, 0.0, seated.eyes_height)


@njit(cache=True)
def knees_up(height: float, size: Size) -> float:
    """How far a seat of that height has the knees above the hips, from 0 to 1."""
    return ramp(height / size.legs, LEVEL_SEAT, LOW_SEAT)


@njit(cache=True)
def trunk_scale(size: Size) -> float:
    """The length from hips to eyes, against the skeleton's."""
    return max((EYE_HEIGHT * size.scale - HIP_HEIGHT * size.legs) / (EYE_HEIGHT - HIP_HEIGHT), 0.05)


@njit(cache=True)
def _padding(size: Size) -> float:
    return (PADDING + STOUT_PADDING * size.girth) * size.scale


@njit(cache=True)
def _with_eyes(ahead: float, height: float, bend: float, slouch: float, size: Size) -> Placement:
    x = z = 0.0
    for bone in range(len(_BACK)):
        angle = bend * BENDS[bone] + slouch * SLOUCHES[bone]
        cos, sin = math.cos(angle), math.sin(angle)
        x += cos * _BACK[bone, 0] + sin * _BACK[bone, 2]
        z += cos * _BACK[bone, 2] - sin * _BACK[bone, 0]
    trunk = trunk_scale(size)
    return Placement(ahead, height, bend, slouch, ahead + trunk * x, height + trunk * z)
