"""What is done to MuJoCo's arrays about each substep: the joints are driven, and the roots carried.

Three fixed hinges lock, and their ranges are not anatomy's. So the state is the angles of `angles`,
and before each substep the hinges are laid along the ways that those turn the bone, from zero.
"""

import math

import numpy as np
from numpy.typing import NDArray

from passerby.avatar.ik.geometry import clamp
from passerby.avatar.physics.angles import (
    ANGLES,
    ARMS,
    FIRST_BONES,
    FRAMES,
    LIMBS,
    STARTS,
    joint_rotation,
    sweep_excess,
)
from passerby_base.arrays import Bools, Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    conjugate,
    multiply,
    quaternion_at,
    set_quaternion,
    to_rotation_vector,
)
from passerby_base.vectors import length, scaled

BODIES, JOINTS, QPOS_SIZE, QVEL_SIZE = 4, 1 + ANGLES, 7 + ANGLES, 6 + ANGLES
"""A limb's share of the model's bodies, joints, `qpos` and `qvel`. Its root's come first."""
STIFFNESS, DAMPING, STRENGTH, INERTIA, LEAST, MOST = range(6)
"""The rows of `drives`, which is (6, limb, angle)."""
IN_THE_AIR = 10.0
"""Times its strength that a joint has while its limb touches nothing. A tracked limb changes speed
at once, and this much is needed to keep up. Against a wall, it would only make the hand shake."""
NUDGE, GIVE = 1e-5, math.radians(0.5)
"""Radians: the step of a finite difference, and how far a joint may pass its limit."""
FASTEST_JOINT, FASTEST_ROOT = 60.0, 12.0
"""Radians and metres a second. More is a fault of tracking, and would throw a hand about."""


@njit(cache=True)
def move_roots(joints: Floats, rotations: Floats, dt: float, qpos: Floats, qvel: Floats) -> None:
    """Set each shoulder and hip moving, so that after `dt` it is where the pose has it."""
    for limb in range(LIMBS):
        root, velocity = qpos[limb * QPOS_SIZE :], qvel[limb * QVEL_SIZE :]
        goal, rotation = joints[FIRST_BONES[limb]], quaternion_at(rotations, FRAMES[limb])
        offset = goal[0] - root[0], goal[1] - root[1], goal[2] - root[2]
        current = root[3], root[4], root[5], root[6]
        spin = to_rotation_vector(multiply(conjugate(current), rotation))
        if length(offset) > FASTEST_ROOT * dt or length(spin) > FASTEST_JOINT * dt:
            root[:3] = goal
            velocity[:6] = 0.0
            root[3], root[4], root[5], root[6] = rotation
        else:
            velocity[0], velocity[1], velocity[2] = scaled(1 / dt, offset)
            velocity[3], velocity[4], velocity[5] = scaled(1 / dt, spin)


@njit(cache=True)
def align_hinges(
    angles: Floats,
    drives: Floats,
    gears: Floats,
    body_quat: Floats,
    jnt_axis: Floats,
    jnt_range: Floats,
    wrap_prm: Floats,
    tendon_range: Floats,
) -> None:
    """Align the hinges with the angles. `gears` gets a hinge's radians for one of its angle."""
    for limb in range(LIMBS):
        own = angles[limb]
        for joint in range(3):
            rotation = joint_rotation(limb, joint, own)
            set_quaternion(body_quat, 2 + limb * BODIES + joint, rotation)
            for k in range(STARTS[joint], STARTS[joint + 1]):
                own[k] += NUDGE
                nudged = joint_rotation(limb, joint, own)
                own[k] -= NUDGE
                axis = to_rotation_vector(multiply(conjugate(rotation), nudged))
                row = limb * JOINTS + 1 + k
                size = max(length(axis), 0.05 * NUDGE)
                gears[limb, k] = size / NUDGE
                jnt_axis[row, 0], jnt_axis[row, 1], jnt_axis[row, 2] = scaled(1 / size, axis)
                jnt_range[row, 0] = gears[limb, k] * (drives[LEAST, limb, k] - own[k])
                jnt_range[row, 1] = gears[limb, k] * (drives[MOST, limb, k] - own[k])
        if limb < ARMS:  # the sweep bounds two angles together, which takes a tendon
            tendon_range[limb, 1] = -sweep_excess(own)
            up, ahead = _sweep_slopes(own)
            wrap_prm[2 * limb], wrap_prm[2 * limb + 1] = up / gears[limb, 0], ahead / gears[limb, 1]


@njit(cache=True)
def drive(
    angles: Floats,
    goals: Floats,
    rates: Floats,
    remaining: float,
    pressing: Bools,
    drives: Floats,
    gears: Floats,
    qvel: Floats,
    qfrc_applied: Floats,
) -> None:
    """Apply PD torques toward moving targets, which reach `goals` in the `remaining` seconds.

    The joints' own damping is integrated implicitly. Adding it back here leaves the wanted torque,
    and keeps any gain stable, as in Tan, Liu and Turk (2011).
    """
    errors = np.empty(ANGLES)
    torques = np.empty(ANGLES)
    for limb in range(LIMBS):
        first = limb * QVEL_SIZE + 6
        for joint in range(3):
            stiffness, damping, strength, inertia = drives[:LEAST, limb, STARTS[joint]]
            strength *= 1.0 if pressing[limb] else IN_THE_AIR
            own = range(STARTS[joint], STARTS[joint + 1])
            apart = total = 1e-12
            for k in own:
                errors[k] = goals[limb, k] - remaining * rates[limb, k] - angles[limb, k]
                apart += (gears[limb, k] * errors[k]) ** 2
            # From far off, it closes in no faster than its strength can stop it.
            stiffness = min(stiffness, damping * math.sqrt(strength / inertia / math.sqrt(apart)))
            for k in own:
                torques[k] = gears[limb, k] * (stiffness * errors[k] + damping * rates[limb, k])
                torques[k] -= damping * qvel[first + k]
                total += torques[k] ** 2
            share = min(strength / math.sqrt(total), 1.0)
            for k in own:
                qfrc_applied[first + k] = share * torques[k] + damping * qvel[first + k]


@njit(cache=True)
def absorb_hinges(
    angles: Floats, drives: Floats, gears: Floats, qpos: Floats, qvel: Floats
) -> None:
    """Move what the hinges have turned into the angles.

    MuJoCo heeds a limit only once it is passed, so a fast joint is stopped dead just beyond it.
    """
    for limb in range(LIMBS):
        for k in range(ANGLES):
            position, speed = limb * QPOS_SIZE + 7 + k, limb * QVEL_SIZE + 6 + k
            angle = angles[limb, k] + qpos[position] / gears[limb, k]
            low, high = drives[LEAST, limb, k] - GIVE, drives[MOST, limb, k] + GIVE
            angles[limb, k] = clamp(angle, low, high)
            if not low <= angle <= high:
                qvel[speed] = 0.0
            qpos[position] = 0.0
            qvel[speed] = clamp(qvel[speed], -FASTEST_JOINT, FASTEST_JOINT)
    for arm in range(ARMS):
        _keep_to_sweep(angles[arm])


@njit(cache=True)
def mark_contacts(pairs: NDArray[np.int32], untouched_for: Floats) -> None:
    """Mark the limbs among the pairs of geoms in contact. Each has three, and theirs come first."""
    for geom in pairs.flat:
        if geom < 3 * LIMBS:
            untouched_for[geom // 3] = 0.0


@njit(cache=True)
def _keep_to_sweep(angles: Floats) -> None:
    for _ in range(3):
        past = sweep_excess(angles) - GIVE
        if past > 0.0:
            up, ahead = _sweep_slopes(angles)
            share = past / max(up * up + ahead * ahead, 0.1)
            angles[0], angles[1] = angles[0] - share * up, angles[1] - share * ahead


@njit(cache=True)
def _sweep_slopes(angles: Floats) -> tuple[float, float]:
    up, ahead = angles[0], angles[1]
    here = sweep_excess(angles)
    angles[0] = up + NUDGE
    raised = sweep_excess(angles)
    angles[0], angles[1] = up, ahead + NUDGE
    forward = sweep_excess(angles)
    angles[1] = ahead
    return (raised - here) / NUDGE, (forward - here) / NUDGE
