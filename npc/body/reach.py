"""Holding out a hand: what describes a reach, how far one goes, and what legs and fingers do.

Lengths are in model space. `arm_ik` then puts the palm at its target.
"""

import math

import numpy as np

from npc.body.legs import LIFT, PITCH
from npc.body.pose_builder import PoseBuilder
from npc.body.skeleton import INDEX, JOINTS, SHOULDER, SIDES, with_children
from passerby_base.arrays import Bools, Floats
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import jitable, njit
from passerby_base.rotations import (
    from_matrices,
    from_yaw_pitch,
    multiply,
    nlerp,
    quaternion_at,
    set_quaternion,
)
from passerby_base.vectors import Vector

WEIGHT, TARGET, TURN, GRIP = 0, 1, 4, 7
REACH_CHANNELS = 8
"""A reach has a weight, up to 1 for the right arm and down to -1 for the left; the palm's target,
from ORIGIN; the hand's rotation from fingers ahead and thumb up, as a vector in half turns; and how
far the fingers close. So each number is from -1 to 1, and a byte can carry it."""
CARRYING = -0.6
"""The grip of a hand that has something in it: the left its owner's item, the right a parcel."""
ORIGIN = (0.0, 0.0, 1.35)

RADIUS = 0.58
"""Metres from the shoulder that a palm can always get to, with the help of the back."""
NEAREST, LOWEST, HIGHEST = 0.18, 0.5, 1.78
"""Metres ahead of the body's axis, and above the ground. The highest is on tiptoe."""
UPRIGHT, FLAT_FOOTED = 0.98, 1.64
"""Metres above the ground: below which a target takes a stoop, and above which it takes tiptoe."""
TIPTOE, HOP = 0.055, 0.4
"""Metres that each adds to someone's height."""
TIPTOE_PITCH = 0.8
BEND_PER_CROUCH, BACK_PER_CROUCH = 3.4, 0.7
"""Radians that the hips bend forward, and metres that they go back, for each metre of crouch."""
LEANS_FROM, FURTHEST, MOST_LEAN = 0.62, 0.95, 0.7
"""Metres ahead beyond which a target takes a bend at the hips, as over a counter, and to which a
palm then gets. Then the radians of that bend."""
LEANING_HIGHEST, LEANING_ASIDE = 1.25, 0.25
"""Metres above the ground, and to either side."""

_TRUNK = float(SHOULDER[2] - JOINTS[0, 2])
_NECK, _HEAD = INDEX["Neck"], INDEX["Head"]
_ARM_BONES = np.array([with_children(side + "Shoulder") for side in SIDES])


def _held_out() -> Floats:
    """(2, bone, 4): both arms held out, with open hands and with hands that clasp another."""
    body = PoseBuilder((2,))
    open_hand, clasping = (0.0, 0.02, 0.02, 0.04, 0.06), (0.7, 0.24, 0.34, 0.44, 0.52)
    for side in SIDES:
        body.arm(side, upper=(0.4, 0.3, -0.85), lower=(1.0, -0.2, 0.0), palm=(0.0, -1.0, 0.0))
        body.hand(side, list(np.transpose([open_hand, clasping])), spread=-0.2)
    return from_matrices(body.rotations)


_HELD_OUT = _held_out()


@jitable
def crouch_for(height: float) -> float:
    """Metres by which someone sinks, for a target at that height."""
    return min(max(0.42 * (UPRIGHT - height), 0.0), 0.21)


@jitable
def rise_for(height: float) -> float:
    """Metres by which someone rises: on tiptoe, and then off the ground."""
    return TIPTOE * ramp(height, FLAT_FOOTED, HIGHEST) + min(max(height - HIGHEST, 0.0), HOP)


def level_reach(height: float) -> tuple[float, float]:
    """For a target at a height: how far ahead the shoulder is, and how far from it a palm gets."""
    crouch = crouch_for(height)
    bend = BEND_PER_CROUCH * crouch
    shoulder = JOINTS[0, 2] + _TRUNK * math.cos(bend) - crouch + rise_for(height)
    radius = math.sqrt(max(RADIUS**2 - (height - shoulder) ** 2, 0.0))
    return _TRUNK * math.sin(bend) - BACK_PER_CROUCH * crouch, radius


def within_reach(point: Floats, flip: float, *, hopping: bool = False) -> Floats:
    """The nearest to a point that a palm gets. `flip` is 1 for the left, and -1 for the right."""
    height = min(max(point[2], LOWEST), HIGHEST + HOP * hopping)
    ahead, radius = level_reach(height)
    aside = flip * SHOULDER[1]
    x = min(max(point[0], NEAREST), ahead + radius)
    y = point[1]
    share = min(radius / max(math.hypot(x - ahead, y - aside), 1e-9), 1.0)
    return np.array([ahead + share * (x - ahead), aside + share * (y - aside), height])


def within_supported_reach(point: Floats, flip: float, drop: float) -> Floats:
    """The same for one who can neither crouch nor rise, with eyes `drop` lower than standing."""
    height = min(max(point[2] + drop, UPRIGHT), FLAT_FOOTED)
    return within_reach(np.array([point[0], point[1], height]), flip) - (0.0, 0.0, drop)


def within_leaning_reach(point: Floats) -> Floats:
    """The same for one who leans forward as far as it takes."""
    least = NEAREST, -LEANING_ASIDE, UPRIGHT
    return np.clip(point, least, (FURTHEST, LEANING_ASIDE, LEANING_HIGHEST))


@jitable
def is_carrying(grip: Floats) -> Bools:
    """Whether a hand that is held out has something in it, for one grip or many."""
    return grip < CARRYING / 2


@njit(cache=True)
def weight_of(reach: Floats) -> float:
    """How far a reach has taken over the pose, from 0 to 1."""
    return smoothstep(min(abs(reach[WEIGHT]), 1.0))


@njit(cache=True)
def shift_hips(
    reach: Floats, freedom: float, feet: Floats, offset: Vector, rotations: Floats
) -> Vector:
    """Crouch for a low target, rise for a high one or lean for a far one. Returns the hips' offset.

    `freedom` is 1 for hips that may move, and 0 on a seat or at a rail.
    """
    weight = freedom * weight_of(reach)
    height = ORIGIN[2] + reach[TARGET + 2]
    crouch = weight * crouch_for(height)
    rise = weight * rise_for(height)
    lean = weight * MOST_LEAN * ramp(ORIGIN[0] + reach[TARGET], LEANS_FROM, FURTHEST)
    for side in range(2):
        feet[side, PITCH] += (TIPTOE_PITCH - feet[side, PITCH]) * min(rise / TIPTOE, 1.0)
        feet[side, LIFT] += max(rise - TIPTOE, 0.0)
    # The neck and the head undo the hips' bend, so that the face stays on whom it is greeting.
    for bone, share in ((0, 1.0), (_NECK, -0.5), (_HEAD, -0.6)):
        bend = from_yaw_pitch(0.0, share * (BEND_PER_CROUCH * crouch + lean))
        set_quaternion(rotations, bone, multiply(bend, quaternion_at(rotations, bone)))
    return offset[0] - BACK_PER_CROUCH * crouch, offset[1], offset[2] - crouch + rise


@njit(cache=True)
def hold_out_arm(reach: Floats, rotations: Floats) -> None:
    """Blend in an arm that is held out, with its fingers closed as far as the reach says."""
    weight = weight_of(reach)
    grip = min(abs(reach[GRIP]), 1.0)
    for bone in _ARM_BONES[int(reach[WEIGHT] > 0)]:
        held = nlerp(quaternion_at(_HELD_OUT[0], bone), quaternion_at(_HELD_OUT[1], bone), grip)
        set_quaternion(rotations, bone, nlerp(quaternion_at(rotations, bone), held, weight))
