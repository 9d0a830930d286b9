"""Blending a clip's frames into a pose, and turning a pose into matrices."""

from typing import NamedTuple

import numpy as np

from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, with_children
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.jit import njit
from passerby_base.rotations import (
    multiply,
    nlerp,
    quaternion_at,
    rotate,
    set_quaternion,
    to_matrix,
)
from passerby_base.vectors import Vector, add, add_scaled, subtract, vector_at

UNMOVED, REPLACED, ADDED = range(3)
"""What a clip does to a bone."""
_ABOVE_HIPS = np.isin(np.arange(len(BONES)), with_children("Spine"))
_ARMS = _ABOVE_HIPS & (np.arange(len(BONES)) > INDEX["Head"])


class ClipFrames(NamedTuple):
    """The frames of all clips, end to end."""

    rotations: Floats
    """(frame, bone, 4): quaternions, w first."""
    shifts: Floats
    """(frame, 3): the hips' offset."""
    starts: Ints
    """(clip, girth): the first frame."""
    intervals: Ints
    """One fewer than each clip has frames."""
    effects: Ints
    """(clip, bone): UNMOVED, REPLACED or ADDED."""
    seconds: Floats


@njit(cache=True)
def blend_clip(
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
            if effect == ADDED and on_top:
                rotation = multiply(quaternion_at(rotations, bone), rotation)
            if weight != 1:
                rotation = nlerp(quaternion_at(rotations, bone), rotation, weight)
            set_quaternion(rotations, bone, rotation)
    if frames.effects[clip, 0] != REPLACED:
        return offset
    a, b = vector_at(frames.shifts, frame), vector_at(frames.shifts, frame + 1)
    wanted = add_scaled(a, share, subtract(b, a))
    return add_scaled(offset, weights[0], subtract(wanted, offset))


@njit(cache=True)
def forward_kinematics(rotations: Floats, offset: Vector, matrices: Floats32) -> None:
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
