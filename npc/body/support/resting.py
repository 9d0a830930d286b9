"""The back and legs of someone on a seat or at a rail. Lengths are in model space."""

import math

from npc.body.legs import LIFT, PITCH, YAW, X, Y
from npc.body.skeleton import ANKLE, BALL, HIP, INDEX, JOINTS, KNEE
from npc.body.support import placement
from npc.body.support.placement import BENDS, HIP_HEIGHT, SLOUCHES, Placement, Size
from npc.body.support_clips import RAIL
from passerby_base.arrays import Floats
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    from_yaw_pitch,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
)
from passerby_base.vectors import (
    Vector,
    add,
    subtract,
    vector_at,
)

PRESSED_THIGH, STOUT_THIGH = 0.051, 0.014
"""Metres from a thigh's axis to a seat's edge that presses into it, and more for the stoutest."""
HIGHEST_HEEL, HANGING_PITCH = 0.65, 0.3
"""Radians: how far a heel rises before the toes leave the ground, and how a foot then hangs."""

_THIGH, _SHIN = math.dist(HIP, KNEE), math.dist(KNEE, ANKLE)
_ANKLE_HEIGHT = float(ANKLE[2])
_BALL_TO_ANKLE = math.dist(BALL[::2], ANKLE[::2])
_INSTEP = math.atan2(ANKLE[2] - BALL[2], BALL[0] - ANKLE[0])
_HIP_TO_PELVIS = float(JOINTS[0, 2]) - HIP_HEIGHT
_THIGHS = INDEX["LeftUpperLeg"], INDEX["RightUpperLeg"]


@njit(cache=True)
def place_trunk(place: Placement, legs: float, offset: Vector, rotations: Floats) -> Vector:
    """Bend the back, and return the hips' offset. Model space has its origin under the eyes."""
    below = 0.0
    for bone in range(len(BENDS)):
        angle = place.bend * BENDS[bone] + place.slouch * SLOUCHES[bone]
        bend = from_yaw_pitch(0.0, angle - below)
        set_quaternion(rotations, bone, multiply(bend, quaternion_at(rotations, bone)))
        below = angle
    tilt = place.bend * BENDS[0] + place.slouch * SLOUCHES[0]
    x = (place.hips_ahead - place.eyes_ahead) / legs + _HIP_TO_PELVIS * math.sin(tilt)
    z = place.hips_height / legs - HIP_HEIGHT + _HIP_TO_PELVIS * (math.cos(tilt) - 1)
    return add(offset, (x, 0.0, z))


@njit(cache=True)
def leave_feet(place: Placement, size: Size, feet: Floats) -> None:
    """Leave the feet where the body stood."""
    for side in range(2):
        feet[side, X] -= place.eyes_ahead / size.legs


@njit(cache=True)
def feet_before_seat(place: Placement, size: Size, height: float, feet: Floats) -> None:
    hips = (place.hips_ahead - place.eyes_ahead) / size.legs, place.hips_height / size.legs
    edge = (-placement.SEAT_GAP - place.eyes_ahead) / size.legs, height / size.legs
    _clear_edge(feet, hips, edge, size.girth)


@njit(cache=True)
def feet_on_footrest(place: Placement, size: Size, feet: Floats) -> None:
    chair = size.scale / size.legs
    for side in range(2):
        feet[side, X] = chair * (placement.FOOTREST_AHEAD - 0.04)  # the ankle is behind the middle
        feet[side, Y] = (1 - 2 * side) * 0.075
        feet[side, LIFT] = chair * placement.FOOTREST_HEIGHT
        feet[side, YAW] = feet[side, PITCH] = 0.0
    edge = placement.SEAT_DEPTH, chair * placement.WHEELCHAIR_SEAT
    _clear_edge(feet, (0.0, place.hips_height / size.legs), edge, size.girth)


@njit(cache=True)
def _clear_edge(
    feet: Floats, hips: tuple[float, float], edge: tuple[float, float], girth: float
) -> None:
    """Raise the heels, and then let the feet hang, so that the thighs pass over a seat's edge.

    `hips` and `edge` are each an x and a z.
    """
    x, z = edge[0] - hips[0], hips[1] - edge[1]
    flesh = min((PRESSED_THIGH + STOUT_THIGH * girth) / max(math.hypot(x, z), 1e-6), 1.0)
    slope = min(math.atan2(max(z, 0.0), x) - math.asin(flesh), math.pi / 2)
    knee_x, knee_z = hips[0] + _THIGH * math.cos(slope), hips[1] - _THIGH * math.sin(slope)
    most = _heel_rise(HIGHEST_HEEL)
    for side in range(2):
        foot = feet[side]
        floor = foot[LIFT] + _ANKLE_HEIGHT
        hanging = smoothstep(ramp(knee_z - _SHIN - floor, most, most + 0.08))
        foot[X] += hanging * (knee_x - 0.04 + 0.05 * side - foot[X])
        shin = math.sqrt(max(_SHIN**2 - (foot[X] - knee_x) ** 2, 0.5 * _SHIN**2))
        rise = knee_z - shin - floor
        if rise > 0:
            sine = math.sin(_INSTEP) + min(rise, most) / _BALL_TO_ANKLE
            pitch = math.asin(sine) - _INSTEP
            foot[PITCH] = pitch + hanging * (HANGING_PITCH - pitch)
            foot[LIFT] += max(rise - _heel_rise(foot[PITCH]), 0.0)


@njit(cache=True)
def _heel_rise(pitch: float) -> float:
    return _BALL_TO_ANKLE * (math.sin(_INSTEP + pitch) - math.sin(_INSTEP))


@njit(cache=True)
def lap_frame(rotations: Floats) -> tuple[Quaternion, Vector]:
    """What takes a level lap to the lap as posed, with the hips' offset left out."""
    pelvis = quaternion_at(rotations, 0)
    along = (0.0, 0.0, 0.0)
    for bone in _THIGHS:
        thigh = multiply(pelvis, quaternion_at(rotations, bone))
        along = add(along, rotate(thigh, (0.0, 0.0, -1.0)))
    slope = math.atan2(-along[2], along[0])
    turn = from_yaw_pitch(0.0, slope)
    hips = add(vector_at(JOINTS, 0), rotate(pelvis, (0.0, 0.0, -_HIP_TO_PELVIS)))
    # On a low seat the thighs come up to the belly, so the hands move out toward the knees.
    return turn, subtract(hips, rotate(turn, (0.2 * min(slope, 0.0), 0.0, HIP_HEIGHT)))


@njit(cache=True)
def rail_frame(place: Placement, size: Size, height: float) -> tuple[Quaternion, Vector]:
    """What takes the rail of the clip to the real one, with the hips' offset left out."""
    trunk = placement.trunk_scale(size)
    tilt = place.bend * BENDS[0]
    x = (placement.RAIL_GAP - place.hips_ahead) / trunk - _HIP_TO_PELVIS * math.sin(tilt)
    z = (height - place.hips_height) / trunk + JOINTS[0, 2] - _HIP_TO_PELVIS * math.cos(tilt)
    return from_yaw_pitch(0.0, 0.0), subtract((x, 0.0, z), RAIL)
