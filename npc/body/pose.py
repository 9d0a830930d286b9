"""From animation layers to a matrix per bone."""

from typing import NamedTuple

import numpy as np

from npc.body import clips
from npc.body.arm_ik import OUR_RIG, bend_arms
from npc.body.clips import SHIPPED_CLIPS, ClipFrames, ClipLibrary
from npc.body.legs import LIFT, STANDING, YAW, solve_legs
from npc.body.reach import REACH_CHANNELS, WEIGHT, hold_out_arm, shift_hips
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, with_children
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.easing import smoothstep
from passerby_base.jit import njit
from passerby_base.rotations import (
    from_yaw_pitch,
    multiply,
    nlerp,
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

_SHARES = np.array([
    (0.0, 0.0, 0.45, 0.0, 0.0),
    (0.0, 0.4, -0.25, 0.0, 0.4),
    (0.0, 0.6, -0.2, 0.0, 0.6),
    (0.4, -0.4, 0.0, 0.35, 0.3),
    (0.6, -0.6, 0.0, 0.65, -1.3),
])  # fmt: skip
"""How much Hips, Spine, Chest, Neck and Head each take of the turn of the head to the left, of the
chest's, of the feet's, of the head's turn upward, and of a stoop."""
_ABOVE_HIPS = np.isin(np.arange(len(BONES)), with_children("Spine"))
_ARMS = _ABOVE_HIPS & (np.arange(len(BONES)) > INDEX["Head"])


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
    )


def pose(postures: Postures, rows: Ints, library: ClipLibrary = SHIPPED_CLIPS) -> Floats32:
    """(row, bone, 3, 4): the matrices that take the rest pose to each NPC's, in model space."""
    matrices = np.empty((len(rows), len(BONES), 3, 4), np.float32)
    # Taking makes fresh arrays, so that read-only ones cost no second compilation.
    chosen = Postures._make(array.take(rows, axis=0) for array in postures)
    builds = clips.GIRTHS[:-1].searchsorted(chosen.manners[:, GIRTH])
    _pose(chosen, builds, library.frames, np.empty((len(BONES), 4)), matrices)
    bend_arms(matrices, OUR_RIG, chosen.reaches)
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
            offset = _blend_clip(frames, clip, build, phase, weights, False, offset, rotations)
        _turn_spine_bone(rotations, 0, postures, row)
        # The weight goes over the foot that stays down.
        sway = 0.4 * max(1.0 - 2 * walking, 0.0) * (feet[1, LIFT] - feet[0, LIFT])
        reach = postures.reaches[row]
        if reach[WEIGHT]:
            offset = shift_hips(reach, feet, offset, rotations)
        offset = solve_legs(feet, add_scaled(offset, sway, (0.0, 1.0, 0.0)), rotations)
        for layer in range(2):
            clip, weight = postures.clips[row, layer], smoothstep(postures.clip_weights[row, layer])
            if clip != NO_CLIP:
                phase = postures.clip_times[row, layer] / frames.seconds[clip]
                weights = weight * max(1.0 - 2 * walking, 0.0), weight, weight
                offset = _blend_clip(frames, clip, build, phase, weights, True, offset, rotations)
        if reach[WEIGHT]:
            hold_out_arm(reach, rotations)
        for bone in range(1, len(_SHARES)):
            _turn_spine_bone(rotations, bone, postures, row)
        _forward_kinematics(rotations, offset, matrices[row])


@njit(cache=True)
def _blend_clip(
    frames: ClipFrames,
    clip: int,
    build: int,
    phase: float,
    weights: Vector,
    on_top: bool,
    offset: Vector,
    rotations: Floats,
) -> Vector:
    """Blend a clip in, with a weight each for hips and legs, back and head, and arms."""
    if weights[2] < 1e-3:
        return offset
    position = min(phase, 1.0 - 1e-9) * frames.intervals[clip]
    frame = frames.starts[clip, build] + int(position)
    share = position % 1.0
    before, after = frames.rotations[frame], frames.rotations[frame + 1]
    for bone in range(len(rotations)):
        effect, weight = frames.effects[clip, bone], weights[_ABOVE_HIPS[bone] + int(_ARMS[bone])]
        if effect or not (on_top or _ARMS[bone]):
            rotation = nlerp(quaternion_at(before, bone), quaternion_at(after, bone), share)
            if effect == clips.ADDED and on_top:
                rotation = multiply(quaternion_at(rotations, bone), rotation)
            if weight != 1:
                rotation = nlerp(quaternion_at(rotations, bone), rotation, weight)
            set_quaternion(rotations, bone, rotation)
    if frames.effects[clip, 0] != clips.REPLACED:
        return offset
    a, b = vector_at(frames.shifts, frame), vector_at(frames.shifts, frame + 1)
    wanted = add_scaled(a, share, subtract(b, a))
    return add_scaled(offset, weights[0], subtract(wanted, offset))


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
