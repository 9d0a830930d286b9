"""From animation layers to a matrix per bone."""

from typing import NamedTuple

import numpy as np

from npc.body import clips, support_clips
from npc.body.arm_ik import OUR_RIG, bend_arms
from npc.body.blending import ClipFrames, blend_clip
from npc.body.clips import SHIPPED_CLIPS, ClipLibrary
from npc.body.holding_pose import grip_items, hold_item
from npc.body.items import WHEELCHAIR
from npc.body.legs import LIFT, STANDING, YAW, solve_legs
from npc.body.reach import REACH_CHANNELS, WEIGHT, hold_out_arm, shift_hips
from npc.body.skeleton import BONES, JOINTS, PARENTS
from npc.body.support import placement, resting
from npc.body.support.arms import rest_hands
from npc.body.support.placement import Placement, Size
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.easing import smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    from_yaw_pitch,
    multiply,
    quaternion_at,
    rotate,
    set_quaternion,
    to_matrix,
)
from passerby_base.vectors import ZERO, Vector, add, add_scaled, subtract, vector_at

NO_CLIP = -1
GIRTH, STOOP, SWING, STANCE, SCALE, LEGS = range(6)
"""The columns of `Postures.manners`: build, radians of stoop, how freely the arms swing, which way
of standing, where 0 is with hanging arms, and the size of body and legs against the skeleton's."""
FACE_CHANNELS = 7
SITTING, LEANING, HEIGHT = range(3)
"""The columns of `Postures.support`."""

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


class Postures(NamedTuple):
    """All that it takes to pose people, a row each."""

    manners: Floats
    cycles: Floats
    """(n, 2): how many times the idle has played, and how many strides have been taken."""
    walking: Floats
    """The weight of the walk against the idle. A brisk walk has more than 1."""
    running: Floats
    settled: Floats
    """How far someone who has stood a while has taken up their own stance."""
    feet: Floats
    """(n, 2, 5): see `legs`. On a seat or at a rail, they are seen from where the body stood."""
    clips: Ints
    """(n, 2): upper-body clips, the later on top, or NO_CLIP."""
    clip_times: Floats
    clip_weights: Floats
    head_turns: Floats
    """(n, 3): radians from the heading. The head's to the left and up, and the chest's."""
    gaze_points: Floats
    """(n, 3): what the eyes rest on, in world space."""
    faces: Floats
    """(n, FACE_CHANNELS): see `npc.animation.face`."""
    reaches: Floats
    """(n, REACH_CHANNELS): a hand that is held out. See `reach`."""
    support: Floats
    """(n, 3): how far down on a seat, how far onto a rail, and its metres above the feet."""
    held: Ints
    """What is in hand: see `items`."""
    held_weights: Floats
    """How far it has been taken out."""


def at_rest(count: int) -> Postures:
    """People who stand idle, with blank faces."""
    return Postures(
        manners=np.tile((0.0, 0.0, 1.0, 0.0, 1.0, 1.0), (count, 1)),
        cycles=np.zeros((count, 2)),
        walking=np.zeros(count),
        running=np.zeros(count),
        settled=np.zeros(count),
        feet=np.tile(STANDING, (count, 1, 1)),
        clips=np.full((count, 2), NO_CLIP),
        clip_times=np.zeros((count, 2)),
        clip_weights=np.zeros((count, 2)),
        head_turns=np.zeros((count, 3)),
        gaze_points=np.zeros((count, 3)),
        faces=np.zeros((count, FACE_CHANNELS)),
        reaches=np.zeros((count, REACH_CHANNELS)),
        support=np.zeros((count, 3)),
        held=np.zeros(count, np.int64),
        held_weights=np.zeros(count),
    )


def rows_of(postures: Postures, rows: Ints) -> Postures:
    """Fresh arrays of some rows, so that read-only ones cost no second compilation."""
    return Postures._make(array.take(rows, axis=0) for array in postures)


def pose(postures: Postures, rows: Ints, library: ClipLibrary = SHIPPED_CLIPS) -> Floats32:
    """(row, bone, 3, 4): the matrices that take the rest pose to each NPC's, in model space."""
    matrices = np.empty((len(rows), len(BONES), 3, 4), np.float32)
    chosen = rows_of(postures, rows)
    builds = clips.GIRTHS[:-1].searchsorted(chosen.manners[:, GIRTH])
    _pose(chosen, builds, library.frames, np.empty((len(BONES), 4)), matrices)
    bend_arms(matrices, OUR_RIG, chosen.reaches)
    grip_items(matrices, OUR_RIG, chosen, library.frames)
    return matrices


@njit(cache=True)
def placement_of(support: Floats, held: int, manners: Floats) -> Placement:
    """Where the trunk is of one person, who is on a seat, at a rail or in a wheelchair."""
    if held == WHEELCHAIR:
        return placement.in_wheelchair(_size_of(manners))
    if support[SITTING] > 0:
        return placement.on_seat(min(support[SITTING], 1.0), support[HEIGHT], _size_of(manners))
    return placement.at_rail(min(support[LEANING], 1.0), support[HEIGHT], _size_of(manners))


@njit(cache=True)
def _size_of(manners: Floats) -> Size:
    # Damaged data may give anyone no size at all.
    return Size(manners[GIRTH], max(manners[SCALE], 0.05), max(manners[LEGS], 0.05))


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
            offset = _take_support(support, postures.held[row], manners, feet, offset, rotations)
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
        _forward_kinematics(rotations, offset, matrices[row])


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
def _take_support(
    support: Floats, held: int, manners: Floats, feet: Floats, offset: Vector, rotations: Floats
) -> Vector:
    """Place the trunk and the feet, and return the hips' offset."""
    place, size = placement_of(support, held, manners), _size_of(manners)
    if held == WHEELCHAIR:
        resting.feet_on_footrest(place, size, feet)
    else:
        resting.leave_feet(place, size, feet)
        if support[SITTING] > 0:
            resting.feet_before_seat(place, size, support[HEIGHT], feet)
    return resting.place_trunk(place, size.legs, offset, rotations)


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
    weight = smoothstep(min(1.4 * progress, 1.0))
    if held == WHEELCHAIR or support[SITTING] > 0:
        # The swing of the arms serves as a random number, and is 1 for imported people.
        clip = _FIRST_LAP + int(abs(300 * manners[SWING])) % support_clips.LAPS
        frame = resting.lap_frame(rotations)
    else:
        clip = _ARMS_ON_RAIL
        place = placement_of(support, held, manners)
        frame = resting.rail_frame(place, _size_of(manners), support[HEIGHT])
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


@njit(cache=True)
def _forward_kinematics(rotations: Floats, offset: Vector, matrices: Floats32) -> None:
    """Fill the skinning matrices from the root down, and take `rotations` into model space."""
    for bone in range(len(rotations)):
        parent = PARENTS[bone]
        rotation = quaternion_at(rotations, bone)
        joint = JOINTS[bone, 0], JOINTS[bone, 1], JOINTS[bone, 2]
        position = add(joint, offset)
        if parent >= 0:
            parent_rotation = quaternion_at(rotations, parent)
            m = matrices[parent]
            rotation = multiply(parent_rotation, rotation)
            translation = np.float64(m[0, 3]), np.float64(m[1, 3]), np.float64(m[2, 3])
            position = add(rotate(parent_rotation, joint), translation)
        set_quaternion(rotations, bone, rotation)
        rows = to_matrix(rotation)
        m = matrices[bone]
        m[0, 0], m[0, 1], m[0, 2] = rows[0]
        m[1, 0], m[1, 1], m[1, 2] = rows[1]
        m[2, 0], m[2, 1], m[2, 2] = rows[2]
        m[0, 3], m[1, 3], m[2, 3] = subtract(position, rotate(rotation, joint))
