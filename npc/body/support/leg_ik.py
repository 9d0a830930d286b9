"""Inverse kinematics that moves the hips and feet of a body that is already posed.

It works on skinning matrices, and so serves our skeleton and imported ones alike.
"""

import math

from npc.body.arm_ik import Rig, bone_length, bone_rotation, joint_of, turn_bone
from npc.body.skeleton import INDEX
from npc.body.support.arms import bent_joint
from passerby_base.arrays import Floats, Floats32
from passerby_base.jit import njit
from passerby_base.rotations import (
    conjugate,
    from_axis_angle,
    multiply,
    shortest_arc,
)
from passerby_base.vectors import Vector, add, add_scaled, length, subtract

RISE, TILT, FACING, LEVEL = range(4)
FOOTING_CHANNELS = 4
"""The ground under a foot, in model space: how high it is; the radians by which it climbs toward
the toes; the way that those point; and the level that the hips would rather be over."""
STRAIGHTEST = 0.985
"""The share of its length to which a leg is straightened, before the hips sink."""
THIGHS = INDEX["LeftUpperLeg"], INDEX["RightUpperLeg"]
"""The shin and the foot come next."""


@njit(cache=True)
def plant_feet(matrices: Floats32, rig: Rig, footings: Floats) -> None:
    """Change (n, bone, 3, 4) matrices, so that each foot is on its (n, 2, channel) footing."""
    for row in range(len(footings)):
        footing, bones = footings[row], matrices[row]
        unevenness = abs(footing[0, RISE]) + abs(footing[1, RISE]) + abs(footing[0, LEVEL])
        if unevenness + abs(footing[0, TILT]) + abs(footing[1, TILT]) < 1e-3:
            continue
        left = _ankle_on(bones, rig, THIGHS[0], footing[0])
        right = _ankle_on(bones, rig, THIGHS[1], footing[1])
        rise = min(
            _most_rise(bones, rig, THIGHS[0], left), _most_rise(bones, rig, THIGHS[1], right)
        )
        bones[:, 2, 3] += min(rise, rig.scale * min(footing[0, LEVEL], footing[1, LEVEL]))
        for side, ankle in enumerate((left, right)):
            bend_leg(bones, rig, THIGHS[side], ankle)
            facing = footing[side, FACING]
            tilt = from_axis_angle((math.sin(facing), -math.cos(facing), 0.0), footing[side, TILT])
            turn_bone(bones, rig, THIGHS[side] + 2, tilt)


@njit(cache=True)
def bend_leg(matrices: Floats32, rig: Rig, thigh: int, ankle: Vector) -> None:
    """Take an ankle as near to a point as it gets. The foot keeps its rotation."""
    foot = bone_rotation(matrices, thigh + 2)
    hip = joint_of(matrices, rig, thigh)
    before = subtract(joint_of(matrices, rig, thigh + 1), hip)
    to_ankle = subtract(ankle, hip)
    # The knee keeps to its side of the leg, and a straight one goes ahead.
    toward = add_scaled(before, -0.5, subtract(joint_of(matrices, rig, thigh + 2), hip))
    toward = add(toward, (0.03 * rig.scale, 0.0, 0.0))
    knee = bent_joint(to_ankle, toward, bone_length(rig, thigh), bone_length(rig, thigh + 1))
    turn_bone(matrices, rig, thigh, shortest_arc(before, knee))
    shin = subtract(joint_of(matrices, rig, thigh + 2), add(hip, knee))
    turn_bone(matrices, rig, thigh + 1, shortest_arc(shin, subtract(to_ankle, knee)))
    turn_bone(
        matrices, rig, thigh + 2, multiply(foot, conjugate(bone_rotation(matrices, thigh + 2)))
    )


@njit(cache=True)
def _ankle_on(matrices: Floats32, rig: Rig, thigh: int, footing: Floats) -> Vector:
    """Where an ankle goes when the level ground under it is raised and tilted."""
    x, y, z = joint_of(matrices, rig, thigh + 2)
    back = z * math.sin(footing[TILT])
    return (
        x - back * math.cos(footing[FACING]),
        y - back * math.sin(footing[FACING]),
        z * math.cos(footing[TILT]) + rig.scale * footing[RISE],
    )


@njit(cache=True)
def _most_rise(matrices: Floats32, rig: Rig, thigh: int, ankle: Vector) -> float:
    """How far the hips can rise with that ankle in reach. It is negative if they have to sink."""
    hip = joint_of(matrices, rig, thigh)
    longest = STRAIGHTEST * (bone_length(rig, thigh) + bone_length(rig, thigh + 1))
    longest = max(longest, length(subtract(joint_of(matrices, rig, thigh + 2), hip)))
    x, y, z = subtract(ankle, hip)
    return z + math.sqrt(max(longest * longest - x * x - y * y, 0.0))
