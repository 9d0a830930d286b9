"""The back and legs of someone on a seat or at a rail. Lengths are in model space."""

import math

from npc.body.legs import LIFT, PITCH, YAW, X, Y
from npc.body.shipped_clips.support_clips import RAIL
from npc.body.skeleton import ANKLE, BALL, HIP, INDEX, JOINTS, KNEE
from npc.body.support import placement
from npc.body.support.placement import BENDS, HIP_HEIGHT, SLOUCHES, Placement, Size
from passerby_base.arrays import Floats
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    IDENTITY,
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
STEEPEST_LAP = 0.4
"""Radians. Hands wait there for thighs that are steeper, and so out of reach."""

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
def place_feet(
    place: Placement, size: Size, is_wheeled: bool, sitting: float, height: float, feet: Floats
) -> None:
    """Put the feet on a footrest, or leave them where the body stood if its seat lets them."""
    if is_wheeled:
        _feet_on_footrest(place, size, feet)
        return
    for side in range(2):
        feet[side, X] -= place.eyes_ahead / size.legs
    if sitting > 0:
        _feet_before_seat(place, size, sitting, height, feet)


@njit(cache=True)
def _feet_before_seat(
    place: Placement, size: Size, progress: float, height: float, feet: Floats
) -> None:
    """Raise the feet as far as a seat needs, and in good time, or legs would fly up at its edge."""
    hips = (place.hips_ahead - place.eyes_ahead) / size.legs, place.hips_height / size.legs
    edge = (-placement.SEAT_GAP - place.eyes_ahead) / size.legs, height / size.legs
    seated = placement.on_seat(1.0, height, size).hips_height
    last = _steepest((0.0, seated / size.legs), (placement.SEAT_DEPTH, edge[1]), size.girth)
    early = 0.2 * ramp(edge[1], 0.5, 0.6)  # where feet will hang, the edge comes sooner
    eased = last + (math.pi / 2 - last) * (1 - smoothstep(ramp(progress, 0.2, 0.85 - early)))
    _raise_feet(feet, hips, min(_steepest(hips, edge, size.girth), eased))


@njit(cache=True)
def _feet_on_footrest(place: Placement, size: Size, feet: Floats) -> None:
    chair = size.scale / size.legs
    for side in range(2):
        feet[side, X] = chair * (placement.FOOTREST_AHEAD - 0.04)  # the ankle is behind the middle
        feet[side, Y] = (1 - 2 * side) * 0.075
        feet[side, LIFT] = chair * placement.FOOTREST_HEIGHT
        feet[side, YAW] = feet[side, PITCH] = 0.0
    edge = placement.SEAT_DEPTH, chair * placement.WHEELCHAIR_SEAT
    hips = 0.0, place.hips_height / size.legs
    _raise_feet(feet, hips, _steepest(hips, edge, size.girth))


@njit(cache=True)
def _steepest(hips: tuple[float, float], edge: tuple[float, float], girth: float) -> float:
    """Radians that a thigh may slope down, to pass over a seat's edge. Each is an x and a z."""
    x, z = edge[0] - hips[0], hips[1] - edge[1]
    flesh = min((PRESSED_THIGH + STOUT_THIGH * girth) / max(math.hypot(x, z), 1e-6), 1.0)
    return math.atan2(max(z, 0.0), x) - math.asin(flesh)


@njit(cache=True)
def _raise_feet(feet: Floats, hips: tuple[float, float], slope: float) -> None:
    """Raise the heels, and then let the feet hang, so that the thighs slope down by no more."""
    knee_x, knee_z = hips[0] + _THIGH * math.cos(slope), hips[1] - _THIGH * math.sin(slope)
    most = _heel_rise(HIGHEST_HEEL)
    for side in range(2):
        foot = feet[side]
        floor = foot[LIFT] + _ANKLE_HEIGHT
        hanging = smoothstep(ramp(knee_z - _SHIN - floor, most, most + 0.14))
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
    slope = min(math.atan2(-along[2], along[0]), STEEPEST_LAP)
    turn = from_yaw_pitch(0.0, slope)
    hips = add(vector_at(JOINTS, 0), rotate(pelvis, (0.0, 0.0, -_HIP_TO_PELVIS)))
    # On a low seat the thighs come up to the belly, so the hands move out toward the knees.
    return turn, subtract(hips, rotate(turn, (0.06 * min(slope, 0.0), 0.0, HIP_HEIGHT)))


@njit(cache=True)
def rail_frame(
    place: Placement, size: Size, progress: float, height: float
) -> tuple[Quaternion, Vector]:
    """What takes the rail of the clip to the real one, with the hips' offset left out."""
    trunk = placement.trunk_scale(size)
    tilt = place.bend * BENDS[0]
    x = (placement.RAIL_GAP - place.hips_ahead) / trunk - _HIP_TO_PELVIS * math.sin(tilt)
    z = (height - place.hips_height) / trunk + JOINTS[0, 2] - _HIP_TO_PELVIS * math.cos(tilt)
    # The hands come up close to the body, and then out and down, so as not to pass through it.
    early = 1 - smoothstep(ramp(progress, 0.3, 1.0))
    x, z = x - RAIL[0], z - RAIL[2]
    x -= early * (x + 0.1)
    z += early * max(0.08 - z, 0.03)
    return IDENTITY, (x, 0.0, z)
