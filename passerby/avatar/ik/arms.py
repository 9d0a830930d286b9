"""Two-bone inverse kinematics for an arm. All is for the left one, in the chest's frame.

Shoulder and wrist fix the elbow's bend but leave it free to swivel about the line between them
(Tolani, Goswami and Badler 2000). Of the swivels, we take the one that strains the joints least.
"""

import math

import numpy as np

from npc.body import skeleton
from passerby.avatar import limits
from passerby.avatar.ik.geometry import DOWN, FORWARD, LEFT, bend_for, clamp, limb_end
from passerby_base.arrays import Floats
from passerby_base.jit import njit
from passerby_base.rotations import (
    Quaternion,
    conjugate,
    from_axis_angle,
    from_rotation_vector,
    mirrored,
    multiply,
    rotate,
    set_quaternion,
    shortest_arc,
    to_rotation_vector,
    twist_angle,
)
from passerby_base.vectors import (
    Vector,
    add,
    add_scaled,
    dot,
    length,
    normalised,
    scaled,
    subtract,
    vector_at,
)

ALONG, BACK = tuple(skeleton.ALONG_ARM.tolist()), tuple(skeleton.BACK_OF_HAND.tolist())
HINGE = tuple(limits.ELBOW_HINGE.tolist())
REST_DROOP = math.acos(ALONG[1])
"""Radians by which an arm at rest hangs below one that is held out sideways."""
COLLAR, ELBOW = np.radians(limits.COLLAR), np.radians(limits.ELBOW)
SHOULDER_TWIST, FOREARM_TWIST = np.radians(limits.SHOULDER_TWIST), np.radians(limits.FOREARM_TWIST)
FLEXION, DEVIATION = np.radians(limits.WRIST_FLEXION), np.radians(limits.WRIST_DEVIATION)
SWEEP_MIDDLE = tuple(limits.SWEEP_MIDDLE.tolist())
SWEEP, HANGING = math.radians(limits.SWEEP), math.radians(limits.HANGING)
PREFERRED_ELBOW = (-0.35, 0.45, -0.82)
"""The direction in which an elbow points when nothing makes it do otherwise."""
FOREARM_SHARE = 0.6
"""The forearm's share of the hand's roll. The wrist has the rest, or the skin would wring."""
ATTEMPTS, RIGID_ATTEMPTS = 8, 4
"""Attempts to place the palm, and further ones with the wrist held as it is. For a hand bent nearly
double, the nearest wrist within the limits swings to and fro, and would never settle."""
LEFT_SHOULDER = skeleton.INDEX["LeftShoulder"]


@njit(cache=True)
def reach(
    offsets: Floats,
    to_palm: Vector,
    palm: Vector,
    hand: Quaternion,
    last_elbow: Vector,
    last_roll: float,
    rotations: Floats,
    first: int,
    flip: float,
) -> tuple[Vector, float, Vector]:
    """Set the rotations of an arm's four bones, from `first`, so that it reaches the palm.

    Returns the elbow's direction and the forearm's roll, for the next call, and the vector by which
    the shoulder's limits leave the hand aside.
    """
    upper, lower = vector_at(offsets, LEFT_SHOULDER + 2), vector_at(offsets, LEFT_SHOULDER + 3)
    root, collarbone = vector_at(offsets, LEFT_SHOULDER), vector_at(offsets, LEFT_SHOULDER + 1)
    wrist = subtract(palm, rotate(hand, to_palm))
    unshrugged = subtract(subtract(wrist, root), collarbone)
    collar = _shrug(unshrugged, length(upper) + length(lower))
    shoulder = add(root, rotate(collar, collarbone))
    aimed = to_wrist = subtract(wrist, shoulder)
    swivel = bend = roll = 0.0
    arm = wrist_bend = hand
    # A hand that the wrist cannot turn far enough moves the palm, so the arm makes that good.
    for attempt in range(ATTEMPTS + RIGID_ATTEMPTS):
        bend = bend_for(upper, lower, HINGE, length(to_wrist), ELBOW[1])
        straight = shortest_arc(limb_end(upper, lower, HINGE, bend), to_wrist)
        axis = normalised(to_wrist)
        if attempt < ATTEMPTS:
            swivel = _best_swivel(straight, axis, bend, hand, last_elbow, swivel, attempt == 0)
        arm = _clamp_shoulder(multiply(from_axis_angle(axis, swivel), straight))
        forearm = multiply(arm, from_axis_angle(HINGE, bend))
        if attempt < ATTEMPTS:
            roll, wrist_bend = _clamp_wrist(multiply(conjugate(forearm), hand), last_roll)
        last_roll = roll
        held = multiply(forearm, multiply(from_axis_angle(ALONG, roll), wrist_bend))
        aimed = to_wrist
        to_wrist = subtract(subtract(palm, rotate(held, to_palm)), shoulder)
        if length(subtract(to_wrist, aimed)) < 2e-4:
            break
    at_elbow = multiply(from_axis_angle(HINGE, bend), from_axis_angle(ALONG, FOREARM_SHARE * roll))
    at_wrist = multiply(from_axis_angle(ALONG, (1 - FOREARM_SHARE) * roll), wrist_bend)
    for k, rotation in enumerate((collar, multiply(conjugate(collar), arm), at_elbow, at_wrist)):
        set_quaternion(rotations, first + k, mirrored(rotation, flip))
    reached = rotate(arm, limb_end(upper, lower, HINGE, bend))
    aside = subtract(scaled(length(reached) / max(length(aimed), 1e-9), aimed), reached)
    return rotate(arm, (-1.0, 0.0, 0.0)), roll, aside


@njit(cache=True)
def past_sweep(direction: Vector) -> float:
    """Radians by which an upper arm points outside the directions that it can. Negative within."""
    aside = math.acos(clamp(dot(direction, SWEEP_MIDDLE), -1.0, 1.0)) - SWEEP
    return min(aside, math.acos(clamp(-direction[2], -1.0, 1.0)) - HANGING)


@njit(cache=True)
def twist_and_swing(hand: Quaternion) -> tuple[float, Vector]:
    """A hand's roll about the forearm, and the rotation vector of the bend that follows it."""
    roll = twist_angle(hand, ALONG)
    return roll, to_rotation_vector(multiply(from_axis_angle(ALONG, -roll), hand))


@njit(cache=True)
def _shrug(to_wrist: Vector, arm_length: float) -> Quaternion:
    """The collarbone's rotation. It rises with a raised hand, and follows a far one."""
    x, y, z = to_wrist
    span = max(length(to_wrist), 1e-9)
    straining = clamp((span / arm_length - 0.93) * 3.0, 0.0, 0.6)
    lift = 0.32 * max(z / arm_length + 0.25, 0.0) + straining * z / span
    ahead = 0.2 * (x + 0.8 * max(-y, 0.0)) / arm_length + straining * x / span
    lift = clamp(lift, COLLAR[0, 0], COLLAR[0, 1])
    return from_rotation_vector((lift, 0.0, clamp(-ahead, COLLAR[2, 0], COLLAR[2, 1])))


@njit(cache=True)
def _best_swivel(
    straight: Quaternion,
    axis: Vector,
    bend: float,
    hand: Quaternion,
    last_elbow: Vector,
    swivel: float,
    all_round: bool,
) -> float:
    """The swivel of least strain, by a coarse search and then ever finer ones about the best."""
    step, count = (math.pi / 12, 12) if all_round else (0.15, 1)
    elbow = from_axis_angle(HINGE, bend)
    least = math.inf
    for search in range(9):
        best = swivel
        middle, least = least, math.inf
        for k in range(-count, count + 1):
            strain = middle  # known from the last search
            if k or not search:
                arm = multiply(from_axis_angle(axis, swivel + k * step), straight)
                strain = _strain(arm, elbow, hand, last_elbow)
            if strain < least:
                best = swivel + k * step
                least = strain
        swivel = best
        step /= 2
        count = 1
    return swivel


@njit(cache=True)
def _strain(arm: Quaternion, bend: Quaternion, hand: Quaternion, last_elbow: Vector) -> float:
    elbow = rotate(arm, (-1.0, 0.0, 0.0))
    direction = rotate(arm, ALONG)
    past = max(past_sweep(direction), 0.0) + abs(_twist_into_limits(arm))
    roll, swing = twist_and_swing(multiply(conjugate(multiply(arm, bend)), hand))
    awkward = 0.25 * dot(swing, FORWARD) ** 2 + 0.6 * dot(swing, BACK) ** 2
    awkward += 0.05 * roll * roll + 0.5 * max(abs(roll) - FOREARM_TWIST[1], 0.0) ** 2
    into_ribs = max(0.12 - direction[1] - 0.7 * max(direction[0], 0.0), 0.0)
    habit = -dot(elbow, PREFERRED_ELBOW) - 4.0 * dot(elbow, last_elbow)
    return 60.0 * past + min(awkward, 3.0) + 6.0 * into_ribs**2 + habit


@njit(cache=True)
def _twist_into_limits(arm: Quaternion) -> float:
    """The angle about its own length that brings an upper arm's twist within its limits."""
    twist = twist_angle(multiply(arm, from_axis_angle(FORWARD, -REST_DROOP)), LEFT)
    return clamp(twist, SHOULDER_TWIST[0], SHOULDER_TWIST[1]) - twist


@njit(cache=True)
def _clamp_shoulder(arm: Quaternion) -> Quaternion:
    direction = rotate(arm, ALONG)
    past = past_sweep(direction)
    if past > 0.0:
        hangs = math.acos(clamp(-direction[2], -1.0, 1.0)) - HANGING <= past
        back = to_rotation_vector(shortest_arc(direction, DOWN if hangs else SWEEP_MIDDLE))
        arm = multiply(from_rotation_vector(scaled(past / length(back), back)), arm)
    return multiply(arm, from_axis_angle(ALONG, _twist_into_limits(arm)))


@njit(cache=True)
def _clamp_wrist(wanted: Quaternion, last_roll: float) -> tuple[float, Quaternion]:
    """The forearm's roll, and the bend that follows it, each within its limits."""
    roll, swing = twist_and_swing(wanted)
    flexion = clamp(-dot(swing, FORWARD), FLEXION[0], FLEXION[1])
    deviation = clamp(-dot(swing, BACK), DEVIATION[0], DEVIATION[1])
    bent = from_rotation_vector(add_scaled(scaled(-flexion, FORWARD), -deviation, BACK))
    # Half a turn from rest, either limit is as near. It keeps to the one that it is at.
    if abs(roll) > 2.2 and roll * last_roll < 0.0:
        roll = -roll
    return clamp(roll, FOREARM_TWIST[0], FOREARM_TWIST[1]), bent
