"""From animation layers to a matrix per bone."""

import numpy as np

from npc.body import clips
from npc.body.arm_ik import OUR_RIG, bend_arms
from npc.body.blending import ClipFrames, blend_clip, forward_kinematics
from npc.body.clips import SHIPPED_CLIPS, ClipLibrary
from npc.body.holding_pose import grip_items, hold_item
from npc.body.items import WHEELCHAIR
from npc.body.legs import LIFT, YAW, solve_legs
from npc.body.postures import (
    FACE_CHANNELS,
    GIRTH,
    HEIGHT,
    LEANING,
    LEGS,
    NO_CLIP,
    SCALE,
    SITTING,
    STANCE,
    STOOP,
    SWING,
    Postures,
    at_rest,
    placement_of,
    rows_of,
    size_of,
)
from npc.body.reach import WEIGHT, hold_out_arm, shift_hips
from npc.body.shipped_clips import support_clips
from npc.body.skeleton import BONES
from npc.body.support import resting
from npc.body.support.arms import rest_hands
from npc.body.support.leg_ik import plant_feet
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.easing import smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    from_yaw_pitch,
    multiply,
    quaternion_at,
    set_quaternion,
)
from passerby_base.vectors import ZERO, Vector, add_scaled, vector_at

__all__ = [
    "FACE_CHANNELS", "GIRTH", "HEIGHT", "LEANING", "LEGS", "NO_CLIP", "SCALE", "SITTING", "STANCE",
    "STOOP", "SWING", "Postures", "at_rest", "placement_of", "pose",
]  # fmt: skip

_BREATHE = clips.FIRST_SUPPORT + support_clips.BREATHE
_ARMS_ON_RAIL = clips.FIRST_SUPPORT + support_clips.ARMS_ON_RAIL
_FIRST_LAP = clips.FIRST_SUPPORT + support_clips.FIRST_LAP
_SHARES = np.array([
    (0.0, 0.0, 0.45, 0.0, 0.0),
    (0.0, 0.4, -0.25, 0.0, 0.4),
    (0.0, 0.6, -0.2, 0.0, 0.6),
    (0.4, -0.4, 0.0, 0.35, 0.3),
    (0.6, -0.6, 0.0, 0.65, -1.3),
])  # fmt: skip
"""How much Hips, Spine, Chest, Neck and Head each take of the turn of the head to the left, of the
chest's, of the feet's, of the head's turn upward, and of a stoop."""


def pose(
    postures: Postures,
    rows: Ints,
    library: ClipLibrary = SHIPPED_CLIPS,
    footings: Floats | None = None,
) -> Floats32:
    """(row, bone, 3, 4): the matrices that take the rest pose to each NPC's, in model space.

    Feet are on level ground, unless each of the rows has `footings`: see `support.leg_ik`.
    """
    matrices = np.empty((len(rows), len(BONES), 3, 4), np.float32)
    chosen = rows_of(postures, rows)
    builds = clips.GIRTHS[:-1].searchsorted(chosen.manners[:, GIRTH])
    _pose(chosen, builds, library.frames, np.empty((len(BONES), 4)), matrices)
    if footings is not None:
        plant_feet(matrices, OUR_RIG, footings)
    bend_arms(matrices, OUR_RIG, chosen.reaches)
    # Posing has moved the chosen feet.
    grip_items(matrices, OUR_RIG, chosen._replace(feet=postures.feet[rows]), library.frames)
    return matrices


@njit(cache=True)
def _pose(
    postures: Postures, builds: Ints, frames: ClipFrames, rotations: Floats, matrices: Floats32
) -> None:
    spare = np.empty_like(rotations)
    for row in range(len(matrices)):
        build = builds[row]
        feet = postures.feet[row]
        walking = postures.walking[row]
        running = smoothstep(postures.running[row])
        stride = postures.cycles[row, 1] % 1.0
        stance, swing = postures.manners[row, STANCE], postures.manners[row, SWING]
        settled = smoothstep(postures.settled[row]) if stance else 0.0
        offset = ZERO
        for clip, phase, weights in (
            (clips.IDLE, postures.cycles[row, 0] % 1.0, (1.0, 1.0, 1.0)),
            (clips.FIRST_STANCE + int(stance) - 1, 0.0, (0.0, 0.0, settled)),
            (clips.WALK, stride, (walking * walking, walking, walking * swing)),
            (clips.RUN, stride, (running, running, running)),
        ):
            offset = blend_clip(frames, clip, build, phase, weights, False, offset, rotations)
        _turn_spine_bone(rotations, 0, postures, row)
        support, manners = postures.support[row], postures.manners[row]
        is_wheeled = postures.held[row] == WHEELCHAIR
        progress = 1.0 if is_wheeled else max(support[SITTING], support[LEANING])
        freedom = 1.0 - smoothstep(min(max(1.6 * progress, 0.0), 1.0))
        if progress > 0:
            weights = 1 - freedom, 1 - freedom, 1 - freedom
            phase = 4 * postures.cycles[row, 0] % 1.0
            offset = blend_clip(frames, _BREATHE, build, phase, weights, False, offset, rotations)
            place, size = placement_of(support, postures.held[row], manners), size_of(manners)
            resting.place_feet(place, size, is_wheeled, support[SITTING], support[HEIGHT], feet)
            offset = resting.place_trunk(place, size.legs, offset, rotations)
        # The weight goes over the foot that stays down.
        freedom *= max(1.0 - 2 * walking, 0.0)
        sway = 0.4 * freedom * (feet[1, LIFT] - feet[0, LIFT])
        reach = postures.reaches[row]
        if reach[WEIGHT]:
            offset = shift_hips(reach, max(1.0 - 1.6 * progress, 0.0), feet, offset, rotations)
        offset = solve_legs(feet, add_scaled(offset, sway, (0.0, 1.0, 0.0)), rotations)
        if progress > 0:
            _rest_arms(postures, row, build, frames, min(progress, 1.0), spare, rotations)
        if postures.held[row]:
            hold_item(postures, row, build, frames, False, rotations)
        if postures.clips[row, 0] != NO_CLIP or postures.clips[row, 1] != NO_CLIP:
            offset = _play_clips(postures, row, build, frames, freedom, offset, rotations)
        if postures.held[row]:
            hold_item(postures, row, build, frames, True, rotations)
        if reach[WEIGHT]:
            hold_out_arm(reach, rotations)
        for bone in range(1, len(_SHARES)):
            _turn_spine_bone(rotations, bone, postures, row)
        forward_kinematics(rotations, offset, matrices[row])


@njit(cache=True)
def _play_clips(
    postures: Postures,
    row: int,
    build: int,
    frames: ClipFrames,
    freedom: float,
    offset: Vector,
    rotations: Floats,
) -> Vector:
    """Blend in both layers. They move the hips and legs only as far as those have `freedom`."""
    for layer in range(2):
        clip, weight = postures.clips[row, layer], smoothstep(postures.clip_weights[row, layer])
        if clip != NO_CLIP:
            phase = postures.clip_times[row, layer] / frames.seconds[clip]
            weights = weight * freedom, weight, weight
            offset = blend_clip(frames, clip, build, phase, weights, True, offset, rotations)
    return offset


@njit(cache=True)
def _rest_arms(
    postures: Postures,
    row: int,
    build: int,
    frames: ClipFrames,
    progress: float,
    back: Floats,
    rotations: Floats,
) -> None:
    """Lay the arms in the lap or on the rail, where they stay as the back bends and turns."""
    support, manners, held = postures.support[row], postures.manners[row], postures.held[row]
    if held == WHEELCHAIR or support[SITTING] > 0:
        # The swing of the arms serves as a random number, and is 1 for imported people.
        clip = _FIRST_LAP + int(abs(300 * manners[SWING])) % support_clips.LAPS
        weight = smoothstep(min(1.4 * progress, 1.0))
        frame = resting.lap_frame(rotations)
    else:
        clip = _ARMS_ON_RAIL
        weight = smoothstep(min(2.0 * progress, 1.0))
        place = placement_of(support, held, manners)
        frame = resting.rail_frame(place, size_of(manners), progress, support[HEIGHT])
    blend_clip(frames, clip, build, 0.0, (0.0, 0.0, weight), False, ZERO, rotations)
    back[:] = rotations
    _play_clips(postures, row, build, frames, 0.0, ZERO, back)
    for bone in (1, 2):
        _turn_spine_bone(back, bone, postures, row)
    rest_hands(frame, weight, back, rotations)


@njit(cache=True)
def _turn_spine_bone(rotations: Floats, bone: int, postures: Postures, row: int) -> None:
    """Turn a bone of the back by its share of the gaze, of the feet's lag, and of a stoop."""
    feet = (postures.feet[row, 0, YAW] + postures.feet[row, 1, YAW]) / 2
    head_left, head_up, chest_left = vector_at(postures.head_turns, row)
    yaw = _SHARES[bone, 0] * head_left + _SHARES[bone, 1] * chest_left
    bend = _SHARES[bone, 4] * postures.manners[row, STOOP] - _SHARES[bone, 3] * head_up
    rotation = from_yaw_pitch(yaw + _SHARES[bone, 2] * feet, bend)
    set_quaternion(rotations, bone, multiply(rotation, quaternion_at(rotations, bone)))
