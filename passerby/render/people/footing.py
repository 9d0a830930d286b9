"""The ground under each foot, in a world that has slopes and steps."""

import math

import numpy as np

from npc.body.items import WHEELCHAIR
from npc.body.legs import LIFT, YAW, X, Y
from npc.body.pose import LEANING, LEGS, SCALE, SITTING
from npc.body.support.leg_ik import FACING, FOOTING_CHANNELS, LEVEL, RISE, TILT
from passerby_base.arrays import Floats, Ints
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from worlds import Snapshot

PROBES = np.array([-0.33, -0.24, -0.15, -0.06, 0.015, 0.09, 0.165, 0.25, 0.34, 0.43])
"""Metres ahead of the ankle at which the ground is sampled, for the skeleton."""
HEEL, TOE = 3, 6
"""The first and the last of them that are under the sole."""
FULL_LIFT, CLEARING_SLOPE = 0.04, 0.55
"""A foot that is so many metres up passes over a step's edge on a path this steep."""
SINK = 0.35
"""How far the hips sink for each metre that the ground varies by, ahead of the legs' need."""
MOST_RISE, STEEPEST = 0.55, 0.7
"""Metres, and a gradient. Ground beyond them is a wall or a drop beside the way."""


def footings(snapshot: Snapshot, npcs: Ints) -> Floats | None:
    """(npc, 2, FOOTING_CHANNELS): what `plant_feet` takes. A flat world has none."""
    if snapshot.ground.is_flat:
        return None
    postures = snapshot.postures
    feet, manners, positions = postures.feet[npcs], postures.manners[npcs], snapshot.positions[npcs]
    points = _probe_points(feet, manners, positions, snapshot.headings[npcs])
    heights = snapshot.ground.heights(points).reshape(points.shape[:-1])
    # A seat, a rail or wheels hold the body at their own height.
    shares = (1 - 2 * postures.support[npcs][:, [SITTING, LEANING]].max(axis=1)).clip(0, 1)
    shares[postures.held[npcs] == WHEELCHAIR] = 0.0
    return _footings(heights - positions[:, 2, None, None], feet, manners, shares)


def compile_footings() -> None:
    feet, manners = np.zeros((1, 2, 5)), np.ones((1, LEGS + 1))
    points = _probe_points(feet, manners, np.zeros((1, 3)), np.zeros(1))
    _footings(np.zeros(points.shape[:-1]), feet, manners, np.ones(1))


@njit(cache=True)
def _probe_points(feet: Floats, manners: Floats, positions: Floats, headings: Floats) -> Floats:
    points = np.empty((len(feet), 2, len(PROBES), 2))
    for row in range(len(feet)):
        legs = manners[row, LEGS]
        cos, sin = legs * math.cos(headings[row]), legs * math.sin(headings[row])
        for side in range(2):
            ahead, aside = math.cos(feet[row, side, YAW]), math.sin(feet[row, side, YAW])
            for k, along in enumerate(PROBES):
                x, y = feet[row, side, X] + along * ahead, feet[row, side, Y] + along * aside
                points[row, side, k, 0] = positions[row, 0] + cos * x - sin * y
                points[row, side, k, 1] = positions[row, 1] + sin * x + cos * y
    return points


@njit(cache=True, error_model="numpy")
def _footings(heights: Floats, feet: Floats, manners: Floats, shares: Floats) -> Floats:
    found = np.zeros((len(feet), 2, FOOTING_CHANNELS))
    for row in range(len(feet)):
        legs, share = manners[row, LEGS], shares[row]
        for side in range(2):
            ground = heights[row, side]
            slope = _slope(ground, legs)
            planted = swinging = -math.inf
            for k, along in enumerate(PROBES):
                # A planted foot rests on the highest ground under it. A swinging one looks further.
                beyond = max(along - PROBES[TOE], PROBES[HEEL] - along, 0.0)
                height = ground[k] - legs * slope * along
                swinging = max(swinging, height - legs * CLEARING_SLOPE * beyond)
                planted = planted if beyond else max(planted, height)
            lifted = smoothstep(ramp(feet[row, side, LIFT], 0.0, FULL_LIFT))
            rise = min(max(planted + lifted * (swinging - planted), -MOST_RISE), MOST_RISE)
            found[row, side, RISE] = share * rise / manners[row, SCALE]
            found[row, side, TILT] = share * math.atan(slope)
            found[row, side, FACING] = feet[row, side, YAW]
        # The ground round both feet changes smoothly on stairs, where that under either one jumps.
        level = heights[row].mean() - SINK * heights[row].std()
        found[row, :, LEVEL] = share * min(max(level, -MOST_RISE), MOST_RISE) / manners[row, SCALE]
    return found


@njit(cache=True, error_model="numpy")
def _slope(ground: Floats, legs: float) -> float:
    """The gentlest gradient along a sole, so that a foot lies along a ramp and level on a step."""
    least, most = STEEPEST, -STEEPEST
    for k in range(HEEL, TOE):
        slope = (ground[k + 1] - ground[k]) / (legs * (PROBES[k + 1] - PROBES[k]))
        least, most = min(least, slope), max(most, slope)
    return max(least, 0.0) + min(most, 0.0)
