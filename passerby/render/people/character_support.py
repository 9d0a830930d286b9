"""Puts an imported character on its seat or at its rail, by its own lengths of bone.

Retargeting copies our angles, which would leave other legs hovering, sunk or sliding.
"""

from typing import NamedTuple

import numpy as np

from npc.body.arm_ik import OUR_RIG, Rig, bend_elbow, joint_of, posed_point
from npc.body.items import WHEELCHAIR
from npc.body.pose import (
    GIRTH,
    HEIGHT,
    LEANING,
    LEGS,
    SCALE,
    SITTING,
    Postures,
    at_rest,
    placement_of,
    pose,
)
from npc.body.skeleton import INDEX, JOINTS
from npc.body.support.leg_ik import THIGHS, bend_leg
from npc.body.support.placement import (
    HIP_HEIGHT,
    KNEES_UP,
    LOW_SEAT,
    PADDING,
    STOUT_PADDING,
    Size,
    knees_up,
    trunk_scale,
)
from passerby.render.people.character_fit import sizes_of
from passerby_base.arrays import Floats, Floats32, Ints
from passerby_base.easing import ramp, smoothstep
from passerby_base.jit import njit
from passerby_base.vectors import Vector, add, add_scaled, scaled, subtract, vector_at
from worlds.assets.character import Character

PRESSED = 0.012
"""Metres by which the lowest of its flesh goes into a seat."""
_UPPER_ARMS = INDEX["LeftUpperArm"], INDEX["RightUpperArm"]
_FAR_AHEAD = np.array([[100.0, 0.0, 0.0]])


class Measures(NamedTuple):
    """How a character stands and sits, in metres."""

    hip_height: float
    ankles: Floats
    """(2, 3): from our ankles, scaled to its legs, to its own."""
    padding: float
    low_padding: float
    """From a seat up to its hip joints: with its thighs level, and with its knees up."""


class CharacterSupport:
    def __init__(self, character: Character, rig: Rig) -> None:
        self._rig = rig
        postures = at_rest(1)
        ours = pose(postures, np.arange(1))
        theirs = character.retargeter.pose(ours, _FAR_AHEAD)
        legs = character.retargeter.proportions.legs
        ankles = [
            add_scaled(joint_of(theirs[0], rig, thigh + 2), -legs, _our_joint(ours[0], thigh + 2))
            for thigh in THIGHS
        ]
        sunk = legs * (HIP_HEIGHT - _hips(ours[0], OUR_RIG)[2])
        hip_height = _hips(theirs[0], rig)[2] + sunk
        level, low = at_rest(1), at_rest(1)
        level.held[:] = WHEELCHAIR
        low.support[0, [SITTING, HEIGHT]] = 1.0, LOW_SEAT
        paddings = (_padding(character, rig, seated) for seated in (level, low))
        self._measures = Measures(hip_height, np.array(ankles), *paddings)
        self.fit(theirs, ours, postures, np.arange(1))  # so that it is compiled

    def fit(self, theirs: Floats32, ours: Floats32, postures: Postures, npcs: Ints) -> None:
        """Change the matrices that were retargeted from `ours`, for those who are supported."""
        support, manners = postures.support[npcs], postures.manners[npcs]
        sizes = sizes_of(manners, self._rig)
        # To one who is drawn larger, a seat or a rail is lower.
        support[:, HEIGHT] /= sizes
        manners[:, [SCALE, LEGS]] /= sizes[:, None]
        held, weights = postures.held[npcs], postures.clip_weights[npcs]
        _fit(theirs, ours, self._rig, self._measures, support, held, manners, weights)


def _padding(character: Character, rig: Rig, postures: Postures) -> float:
    """How far its flesh is below its hip joints, in a seated posture."""
    (matrices,) = character.retargeter.pose(pose(postures, np.arange(1)), _FAR_AHEAD)
    vertices = np.concatenate([submesh.vertices for submesh in character.submeshes])
    vertices = vertices[np.isin(vertices["joints"][:, 0], (0, *THIGHS))]
    skins = np.einsum("vk,vkij->vij", vertices["weights"], matrices[vertices["joints"]])
    points = np.einsum("vij,vj->vi", skins[..., :3], vertices["position"]) + skins[..., 3]
    x, _, z = (points - _hips(matrices, rig)).T
    under = -z[x < 0.2 * character.retargeter.proportions.legs]
    lowest = np.quantile(under, 0.99) - PRESSED if len(under) else PADDING * rig.scale
    # A cloak or a scabbard may hang far lower, and is no cushion.
    return float(np.clip(lowest, 0.03 * rig.scale, 0.15 * rig.scale))


@njit(cache=True)
def _fit(
    theirs: Floats32,
    ours: Floats32,
    rig: Rig,
    measures: Measures,
    support: Floats,
    held: Ints,
    manners: Floats,
    clip_weights: Floats,
) -> None:
    for row in range(len(theirs)):
        sitting = 1.0 if held[row] == WHEELCHAIR else support[row, SITTING]
        progress = max(sitting, support[row, LEANING])
        if progress <= 0:
            continue
        bones = theirs[row]
        size = Size(manners[row, GIRTH], manners[row, SCALE], manners[row, LEGS])
        weight = smoothstep(ramp(progress, 0.0, 0.3))
        standing = measures.hip_height - HIP_HEIGHT * size.legs
        seated = measures.padding - (PADDING + STOUT_PADDING * size.girth) * size.scale
        if support[row, SITTING] > 0:
            lower = measures.low_padding - measures.padding + KNEES_UP * size.scale
            seated += knees_up(support[row, HEIGHT], size) * lower
        height = placement_of(support[row], held[row], manners[row]).hips_height + standing
        height += smoothstep(ramp(sitting, 0.03, 0.8)) * (seated - standing)
        rise = weight * (height - _hips(bones, rig)[2])
        bones[:, 2, 3] += rise
        for side, thigh in enumerate(THIGHS):
            x, y, z = joint_of(bones, rig, thigh + 2)
            planted = add_scaled(
                vector_at(measures.ankles, side), size.legs, _our_joint(ours[row], thigh + 2)
            )
            ankle = x + weight * (planted[0] - x), y + weight * (planted[1] - y), z - rise
            bend_leg(bones, rig, thigh, ankle)
        if sitting <= 0:
            free = 1 - min(clip_weights[row, 0] + clip_weights[row, 1], 1.0)
            _arms_to_rail(bones, ours[row], rig, size, smoothstep(progress) * smoothstep(free))


@njit(cache=True)
def _arms_to_rail(theirs: Floats32, ours: Floats32, rig: Rig, size: Size, weight: float) -> None:
    """Take its wrists to where ours would be, were our trunk as long as its own."""
    our_hips = scaled(0.5, add(_our_joint(ours, THIGHS[0]), _our_joint(ours, THIGHS[1])))
    trunk = trunk_scale(size)
    origin = scaled(size.legs - trunk, our_hips)
    for upper in _UPPER_ARMS:
        wrist = joint_of(theirs, rig, upper + 2)
        wanted = add_scaled(origin, trunk, _our_joint(ours, upper + 2))
        elbow = add_scaled(origin, trunk, _our_joint(ours, upper + 1))
        outward = subtract(elbow, joint_of(theirs, rig, upper))
        wrist = add_scaled(wrist, weight, subtract(wanted, wrist))
        bend_elbow(theirs, rig, upper, wrist, outward, weight)


@njit(cache=True)
def _hips(matrices: Floats32, rig: Rig) -> Vector:
    """The point between the hip joints."""
    return scaled(0.5, add(joint_of(matrices, rig, THIGHS[0]), joint_of(matrices, rig, THIGHS[1])))


@njit(cache=True)
def _our_joint(matrices: Floats32, bone: int) -> Vector:
    return posed_point(matrices, bone, vector_at(JOINTS, bone))
