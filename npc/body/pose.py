"""From animation layers to a matrix per bone."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit

from npc.arrays import Floats, Floats32, Ints
from npc.body.clips import FRAMES, IDLE, WALK, Library, sample_clips
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS

NO_CLIP = -1
Quaternion: TypeAlias = tuple[float, float, float, float]

_TURN_SHARES = np.zeros((len(BONES), 2))
"""How much of the head's yaw and pitch each bone contributes."""
_TURN_SHARES[[INDEX["Chest"], INDEX["Neck"], INDEX["Head"]]] = (0.2, 0), (0.3, 0.35), (0.5, 0.65)


class Postures(NamedTuple):
    """All that it takes to pose people, a row each."""

    cycles: Floats
    """(n, 2): how many times the idle and the walk have played."""
    walking: Floats
    """The weight of the walk against the idle."""
    clips: Ints
    """(n, 2): upper-body clips, the later on top, or NO_CLIP."""
    clip_times: Floats
    clip_weights: Floats
    head_turns: Floats
    """(n, 2): radians to the left and up."""
    gaze_points: Floats
    """(n, 3): what the eyes rest on, in world space."""
    faces: Floats
    """(n, 4): smile, brows, mouth and blink."""


def at_rest(count: int) -> Postures:
    """People who stand idle, with blank faces."""
    cycles, times, weights, turns = np.zeros((4, count, 2))
    clips, points, faces = np.full((count, 2), NO_CLIP), np.zeros((count, 3)), np.zeros((count, 4))
    return Postures(cycles, np.zeros(count), clips, times, weights, turns, points, faces)


def pose(postures: Postures, rows: Ints, library: Library | None = None) -> Floats32:
    """(row, bone, 3, 4): the matrices that take the rest pose to each person's, in model space."""
    matrices = np.empty((len(rows), len(BONES), 3, 4), np.float32)
    # Indexing makes fresh arrays, so that read-only ones cost no second compilation.
    chosen = Postures._make(array[rows] for array in postures)
    _pose(chosen, library or sample_clips(), PARENTS, JOINTS, _TURN_SHARES, matrices)
    return matrices


@njit(cache=True)
def _pose(
    postures: Postures,
    library: Library,
    parents: Ints,
    joints: Floats,
    turn_shares: Floats,
    matrices: Floats32,
) -> None:
    world, rotations = np.empty((len(parents), 4)), library.rotations
    for row in range(len(matrices)):
        idle, walk = postures.cycles[row, 0] % 1.0, postures.cycles[row, 1] % 1.0
        walking = postures.walking[row]
        for bone in range(len(parents)):
            turn = _mix(
                _sample(rotations, IDLE, idle, bone), _sample(rotations, WALK, walk, bone), walking
            )
            for layer in range(2):
                clip, weight = postures.clips[row, layer], postures.clip_weights[row, layer]
                if clip != NO_CLIP and library.masks[clip, bone]:
                    phase = postures.clip_times[row, layer] / library.seconds[clip]
                    eased = weight * weight * (3 - 2 * weight)
                    turn = _mix(turn, _sample(rotations, clip, phase, bone), eased)
            if turn_shares[bone, 0]:
                yaw = turn_shares[bone, 0] * postures.head_turns[row, 0] / 2
                pitch = turn_shares[bone, 1] * postures.head_turns[row, 1] / 2
                turn = _times((math.cos(pitch), 0.0, -math.sin(pitch), 0.0), turn)
                turn = _times((math.cos(yaw), 0.0, 0.0, math.sin(yaw)), turn)
            parent = parents[bone]
            if parent >= 0:
                above = world[parent, 0], world[parent, 1], world[parent, 2], world[parent, 3]
                turn = _times(above, turn)
            world[bone, 0], world[bone, 1], world[bone, 2], world[bone, 3] = turn
            _write_rotation(turn, matrices[row, bone])
            for axis in range(3):
                # The joint must end up where its parent carries it.
                if parent >= 0:
                    place = _carried(matrices, row, parent, axis, joints, bone)
                else:
                    standing = _shift(library.shifts, IDLE, idle, axis)
                    stepping = _shift(library.shifts, WALK, walk, axis)
                    place = joints[bone, axis] + standing + walking * (stepping - standing)
                matrices[row, bone, axis, 3] = 0.0
                matrices[row, bone, axis, 3] = place - _carried(
                    matrices, row, bone, axis, joints, bone
                )


@njit(cache=True)
def _carried(matrices: Floats32, row: int, by: int, axis: int, joints: Floats, bone: int) -> float:
    total = float(matrices[row, by, axis, 3])
    for k in range(3):
        total += matrices[row, by, axis, k] * joints[bone, k]
    return total


@njit(cache=True)
def _sample(rotations: Floats, clip: int, phase: float, bone: int) -> Quaternion:
    frame = min(int(phase * FRAMES), FRAMES - 1)
    a, b = rotations[clip, frame, bone], rotations[clip, frame + 1, bone]
    return _mix((a[0], a[1], a[2], a[3]), (b[0], b[1], b[2], b[3]), phase * FRAMES - frame)


@njit(cache=True)
def _shift(shifts: Floats, clip: int, phase: float, axis: int) -> float:
    frame = min(int(phase * FRAMES), FRAMES - 1)
    a, b = shifts[clip, frame, axis], shifts[clip, frame + 1, axis]
    return a + (phase * FRAMES - frame) * (b - a)


@njit(cache=True)
def _mix(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    rest = 1.0 - share
    if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0.0:
        share = -share
    w, x = rest * a[0] + share * b[0], rest * a[1] + share * b[1]
    y, z = rest * a[2] + share * b[2], rest * a[3] + share * b[3]
    scale = 1.0 / math.sqrt(w * w + x * x + y * y + z * z)
    return w * scale, x * scale, y * scale, z * scale


@njit(cache=True)
def _times(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


@njit(cache=True)
def _write_rotation(turn: Quaternion, m: Floats32) -> None:
    w, x, y, z = turn
    m[0, 0], m[0, 1], m[0, 2] = 1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)
    m[1, 0], m[1, 1], m[1, 2] = 2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)
    m[2, 0], m[2, 1], m[2, 2] = 2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)
