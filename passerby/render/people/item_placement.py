"""Where each thing that is held goes, given its holder's posture and left hand."""

import math

import numpy as np

from npc.body import items
from npc.body.arm_ik import Rig, bone_rotation, posed_point
from npc.body.holding_pose import (
    IN_POCKET,
    handle_grip,
    held_out,
    let_go,
    set_down,
    spot_ahead,
    stick_tip,
    taken_out,
)
from npc.body.items import PHONE, PRAM, SHOPPING, SIP, STICK, WHEELCHAIR
from npc.body.postures import GIRTH, Postures
from npc.body.skeleton import INDEX
from passerby_base.arrays import Floats, Floats32
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
    Quaternion,
    conjugate,
    from_yaw_pitch,
    multiply,
    quaternion_at,
    rotate,
    shortest_arc,
    to_matrix,
)
from passerby_base.vectors import ZERO, Vector, add_scaled, scaled, subtract, vector_at

HAND, PARCEL_HAND = INDEX["LeftHand"], INDEX["RightHand"]
LUGGAGE_TILT = math.radians(36)
PRAM_MIDDLE = 0.65
"""Metres ahead, between its axles."""
BAG_SWING = 0.11
"""Radians to either side, in a walk."""
_IN_HAND = (
    (items.PHONE_IN_HAND, items.PHONE_SLANT),
    (items.CALL_IN_HAND, items.CALL_SLANT),
    *[(items.CUP_IN_HAND, 0.0)] * 2,
)
"""For each item from PHONE to SIP."""


@njit(cache=True)
def place_items(postures: Postures, hands: Floats32, rig: Rig, rises: Floats) -> Floats32:
    """(n, 5, 3): where each item's axes and origin go, and how far its handle is drawn out.

    They are in the space of the (n, 3, 4) matrices of the left hands. So are `rises`, the
    heights of the ground under the items.
    """
    placed = np.empty((len(hands), 5, 3), np.float32)
    for row in range(len(hands)):
        item, size = postures.held[row], rig.scale
        palm = posed_point(hands, row, vector_at(rig.palms, 0))
        turn = multiply(bone_rotation(hands, row), conjugate(quaternion_at(rig.hands, 0)))
        grown = smoothstep(ramp(postures.held_weights[row], 0.0, IN_POCKET if item < SIP else 1.0))
        pull = ZERO
        if item <= SIP:
            grown = (1.0 if item == SIP else grown) * (1.0 - let_go(postures, row))
            in_hand, slant = _IN_HAND[item - PHONE]
            origin = add_scaled(palm, size * grown, rotate(turn, in_hand))
            turn = multiply(turn, from_yaw_pitch(0.0, slant))
        else:
            fist = add_scaled(palm, size, rotate(turn, items.IN_FIST))
            if item == SHOPPING:
                origin, turn = _hang_bag(postures, row, fist, size)
            else:
                origin, turn, pull = _stand(postures, row, fist, size, rises[row])
        _set_place(placed[row], origin, turn, size * grown, scaled(grown, pull))
    return placed


@njit(cache=True)
def place_parcels(postures: Postures, hands: Floats32, rig: Rig) -> Floats32:
    """The same for parcels, by right hands. Each comes out of a pocket as its arm rises."""
    placed = np.empty((len(hands), 5, 3), np.float32)
    for row in range(len(hands)):
        palm = posed_point(hands, row, vector_at(rig.palms, 1))
        turn = multiply(bone_rotation(hands, row), conjugate(quaternion_at(rig.hands, 1)))
        size = rig.scale * smoothstep(ramp(held_out(postures, row, 1), 0.0, IN_POCKET))
        origin = add_scaled(palm, size, rotate(turn, items.PARCEL_IN_HAND))
        _set_place(placed[row], origin, turn, size, ZERO)
    return placed


@njit(cache=True)
def _set_place(
    place: Floats32, origin: Vector, turn: Quaternion, size: float, pull: Vector
) -> None:
    rows = to_matrix(turn)
    for axis in range(3):
        for column in range(3):
            place[column, axis] = size * rows[axis][column]
        place[3, axis] = origin[axis]
        place[4, axis] = pull[axis]


@njit(cache=True)
def _hang_bag(postures: Postures, row: int, fist: Vector, size: float) -> tuple[Vector, Quaternion]:
    down = max(set_down(postures, row) * (1.0 - held_out(postures, row, 0)), let_go(postures, row))
    aside = 0.29 + 0.04 * postures.manners[row, GIRTH]
    spot = 0.06 + spot_ahead(postures, row), aside, items.BAG_DROP
    x, y, z = add_scaled(scaled(1 - down, fist), down * size, spot)
    swing = BAG_SWING * postures.walking[row] * math.cos(math.tau * postures.cycles[row, 1] - 0.9)
    return (x, y, max(z, size * items.BAG_DROP)), from_yaw_pitch(0.0, swing * (1 - down))


@njit(cache=True)
def _stand(
    postures: Postures, row: int, fist: Vector, size: float, rise: float
) -> tuple[Vector, Quaternion, Vector]:
    """The origin, turn and pull of a thing on the ground. Its handle comes to a short arm."""
    item = postures.held[row]
    if item == WHEELCHAIR:
        return ZERO, IDENTITY, ZERO
    holds = taken_out(postures, row) ** 2 * (1.0 - let_go(postures, row))
    grip = scaled(size, handle_grip(postures, row)[0])
    grip = add_scaled(grip, holds**8, subtract(fist, grip))
    if item == PRAM:
        turn = from_yaw_pitch(0.0, -math.atan2(rise, size * PRAM_MIDDLE))
        x, _, z = add_scaled(grip, -size, rotate(turn, items.PRAM_HANDLE))
        return ZERO, turn, (x, 0.0, z)
    if item == STICK:
        origin = add_scaled((0.0, 0.0, rise), size, stick_tip(postures, row))
        length = items.STICK_LENGTH
    else:
        tilt = LUGGAGE_TILT * min(postures.walking[row], 1.0)
        axle, length = size * items.LUGGAGE_WHEEL, items.LUGGAGE_HANDLE
        origin = grip[0] - (grip[2] - axle) * math.tan(tilt), grip[1], axle + rise
    # When it is held out, a stick hangs from the hand, and a case is wheeled under it.
    under = grip[0], grip[1], max(grip[2] - size * length, rise) if item == STICK else origin[2]
    origin = add_scaled(origin, held_out(postures, row, 0), subtract(under, origin))
    shaft = subtract(grip, origin)
    turn = shortest_arc((0.0, 0.0, 1.0), shaft)
    return origin, turn, subtract(shaft, rotate(turn, (0.0, 0.0, size * length)))
