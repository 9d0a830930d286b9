"""From animation layers to a matrix per bone."""

from typing import NamedTuple

import numpy as np

from npc.body import clips
from npc.body.arm_ik import OUR_RIG, bend_arms
from npc.body.blending import ClipFrames, blend_clip
from npc.body.clips import SHIPPED_CLIPS, ClipLibrary
from npc.body.holding_pose import grip_items, hold_item
from npc.body.legs import LIFT, STANDING, YAW, solve_legs
from npc.body.reach import REACH_CHANNELS, WEIGHT, hold_out_arm, shift_hips
from npc.body.skeleton import BONES, JOINTS, PARENTS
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
GIRTH, STOOP, SWING, STANCE = range(4)
"""The columns of `Postures.manners`: build, radians of stoop, how freely the arms swing, and which
way of standing, where 0 is with hanging arms."""
FACE_CHANNELS = 7
SITTING, LEANING, HEIGHT = range(3)
"""The columns of `Postures.support`."""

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
    """(n, 2, 5): see `legs`."""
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
    """(n, 3): how far down on a seat, how far onto a rail, and its height above the feet."""
    held: Ints
    """What is in hand: see `items`."""
    held_weights: Floats
    """How far it has been taken out."""


def at_rest(count: int) -> Postures:
    """People who stand idle, with blank faces."""
    return Postures(
        manners=np.tile((0.0, 0.0, 1.0, 0.0), (count, 1)),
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
def _pose(
    postures: Postures, builds: Ints, frames: ClipFrames, rotations: Floats, matrices: Floats32
) -> None:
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
        # The weight goes over the foot that stays down.
        sway = 0.4 * max(1.0 - 2 * walking, 0.0) * (feet[1, LIFT] - feet[0, LIFT])
        reach = postures.reaches[row]
        if reach[WEIGHT]:
            offset = shift_hips(reach, feet, offset, rotations)
        offset = solve_legs(feet, add_scaled(offset, sway, (0.0, 1.0, 0.0)), rotations)
        if postures.held[row]:
            hold_item(postures, row, build, frames, False, rotations)
        for layer in range(2):
            clip, weight = postures.clips[row, layer], smoothstep(postures.clip_weights[row, layer])
            if clip != NO_CLIP:
                phase = postures.clip_times[row, layer] / frames.seconds[clip]
                weights = weight * max(1.0 - 2 * walking, 0.0), weight, weight
                offset = blend_clip(frames, clip, build, phase, weights, True, offset, rotations)
        if postures.held[row]:
            hold_item(postures, row, build, frames, True, rotations)
        if reach[WEIGHT]:
            hold_out_arm(reach, rotations)
        for bone in range(1, len(_SHARES)):
            _turn_spine_bone(rotations, bone, postures, row)
        _forward_kinematics(rotations, offset, matrices[row])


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
