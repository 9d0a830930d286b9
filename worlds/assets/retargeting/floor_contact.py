"""Keeps a retargeted clip on its spot and on the floor.

`world` is (frame, bone, 3, 3): how each of our bones is turned. `positions` are where their joints
are in each frame, and `rest` where those are at rest.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening

from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, SIDES
from passerby_base.arrays import Floats
from passerby_base.vectors import transform
from worlds.assets.retargeting.rest_pose import OUR_JOINTS, leg_length, stature
from worlds.assets.retargeting.retargeter import OUR_SOLES

FRAME_RATE = 30
"""Frames a second."""
MAX_STRAY = 0.3
"""Metres that someone may stray from their spot. Travel beyond that is taken out."""
LONGEST_LEAP = 1.2
"""Seconds. Whoever is off the floor for longer must be resting on something."""


def hip_shifts(world: Floats, positions: dict[str, Floats], rest: dict[str, Floats]) -> Floats:
    """(frame, 3): how far our hips move, to sway as theirs do and touch the floor when they do."""
    ours = our_joints(world)
    soles = [
        ours[:, INDEX[bone], 2] + transform(world[:, INDEX[bone]], point - OUR_JOINTS[bone])[:, 2]
        for bone, point in OUR_SOLES
    ]
    above_toes = [k for k, bone in enumerate(BONES) if not bone.name.endswith("Toes")]
    undersides = [ours[:, k, 2] - BONES[k].radius for k in above_toes]
    posed = {bone: points[0] for bone, points in positions.items()}
    scale = leg_length(OUR_JOINTS) / max(leg_length(posed), 1e-12)

    groin = (positions["LeftUpperLeg"] + positions["RightUpperLeg"]) / 2
    our_groin = (ours[:, INDEX["LeftUpperLeg"]] + ours[:, INDEX["RightUpperLeg"]]) / 2
    shifts = scale * groin - our_groin
    feet = [INDEX[side + "Foot"] for side in SIDES]
    stance = shifts + (ours[:, feet] - JOINTS[feet]).mean(axis=1)
    shifts[:, :2] = _on_the_spot((shifts - stance[: FRAME_RATE // 2].mean(axis=0))[:, :2])
    shifts[:, 2] = _leaps(positions, rest) - np.min(soles + undersides, axis=0)
    return shifts


def _on_the_spot(path: Floats) -> Floats:
    """A path without its travel. A sway is kept whole, so that planted feet stay planted."""
    longer = np.pad(path, ((2 * FRAME_RATE, 2 * FRAME_RATE), (0, 0)), "reflect", reflect_type="odd")
    drift = gaussian_filter1d(longer, 0.4 * FRAME_RATE, axis=0)[2 * FRAME_RATE : -2 * FRAME_RATE]
    travelling = np.clip(np.linalg.norm(path, axis=1).max() / MAX_STRAY - 1, 0, 1)
    return (path - travelling * drift).clip(-2 * MAX_STRAY, 2 * MAX_STRAY)


def _leaps(positions: dict[str, Floats], rest: dict[str, Floats]) -> Floats:
    """Metres by which they are off the floor, wherever that is, if they were as tall as we are."""
    size = stature({bone: points[0] for bone, points in positions.items()})
    floor = min(joint[2] for joint in rest.values())
    heights = []
    for bone, points in positions.items():
        ankle = (rest[bone][2] - floor) * size / stature(rest) if bone.endswith("Foot") else 0.0
        heights.append(points[:, 2] - ankle)
    lowest = np.min(heights, axis=0) * stature(OUR_JOINTS) / max(size, 1e-12)
    aloft = lowest - grey_opening(lowest, round(LONGEST_LEAP * FRAME_RATE) | 1, mode="nearest")
    return np.clip(aloft - 0.03, 0, 3)


def our_joints(world: Floats) -> Floats:
    """(frame, bone, 3): where our joints are, with the hips where they rest."""
    ours = np.empty((len(world), len(BONES), 3))
    ours[:, 0] = JOINTS[0]
    for index, parent in list(enumerate(PARENTS))[1:]:
        ours[:, index] = ours[:, parent] + world[:, parent] @ (JOINTS[index] - JOINTS[parent])
    return ours
