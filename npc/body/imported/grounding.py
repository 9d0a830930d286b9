"""Keeps a retargeted clip on its spot and on the floor.

`world` is (frame, bone, 3, 3): how each of our bones is turned. `places` are where their joints
are in each frame, and `rest` where those are at rest.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening

from npc.arrays import Floats
from npc.body.imported.fitting import OURS, leg_length, stature
from npc.body.imported.model import turned
from npc.body.imported.puppet import OUR_SOLES
from npc.body.skeleton import BONES, INDEX, JOINTS, PARENTS, SIDES

RATE = 30
"""Frames a second."""
ROAM = 0.3
"""Metres that a player may stray from their spot. Travel beyond that is taken out."""
LONGEST_LEAP = 1.2
"""Seconds. Whoever is off the floor for longer must be resting on something."""


def hip_shifts(world: Floats, places: dict[str, Floats], rest: dict[str, Floats]) -> Floats:
    """Moves our hips so that we sway as they do, and touch the floor whenever they do."""
    ours = our_joints(world)
    soles = [
        ours[:, INDEX[bone], 2] + turned(world[:, INDEX[bone]], point - OURS[bone])[:, 2]
        for bone, point in OUR_SOLES
    ]
    flesh = [
        ours[:, k, 2] - it.radius for k, it in enumerate(BONES) if not it.name.endswith("Toes")
    ]
    posed = {bone: points[0] for bone, points in places.items()}
    scale = leg_length(OURS) / max(leg_length(posed), 1e-12)

    groin = (places["LeftUpperLeg"] + places["RightUpperLeg"]) / 2
    our_groin = (ours[:, INDEX["LeftUpperLeg"]] + ours[:, INDEX["RightUpperLeg"]]) / 2
    shifts = scale * groin - our_groin
    feet = [INDEX[side + "Foot"] for side in SIDES]
    stance = shifts + (ours[:, feet] - JOINTS[feet]).mean(axis=1)
    shifts[:, :2] = _on_the_spot((shifts - stance[: RATE // 2].mean(axis=0))[:, :2])
    shifts[:, 2] = _leaps(places, rest) - np.min(soles + flesh, axis=0)
    return shifts


def _on_the_spot(path: Floats) -> Floats:
    """A sway is kept whole, so that planted feet stay planted. Of a journey only the sway is."""
    longer = np.pad(path, ((2 * RATE, 2 * RATE), (0, 0)), "reflect", reflect_type="odd")
    drift = gaussian_filter1d(longer, 0.4 * RATE, axis=0)[2 * RATE : -2 * RATE]
    travelling = np.clip(np.linalg.norm(path, axis=1).max() / ROAM - 1, 0, 1)
    return (path - travelling * drift).clip(-2 * ROAM, 2 * ROAM)


def _leaps(places: dict[str, Floats], rest: dict[str, Floats]) -> Floats:
    """Metres by which they are off the floor, wherever that is, if they were as tall as we are."""

    size = stature({bone: points[0] for bone, points in places.items()})
    floor = min(joint[2] for joint in rest.values())
    heights = [
        points[:, 2] - (rest[bone][2] - floor) * size / stature(rest) * bone.endswith("Foot")
        for bone, points in places.items()
    ]
    lowest = np.min(heights, axis=0) * stature(OURS) / max(size, 1e-12)
    aloft = lowest - grey_opening(lowest, round(LONGEST_LEAP * RATE) | 1, mode="nearest")
    return np.clip(aloft - 0.03, 0, 3)


def our_joints(world: Floats) -> Floats:
    """(frame, bone, 3), with the hips where they rest."""
    ours = np.empty((len(world), len(BONES), 3))
    ours[:, 0] = JOINTS[0]
    for index, parent in list(enumerate(PARENTS))[1:]:
        ours[:, index] = ours[:, parent] + world[:, parent] @ (JOINTS[index] - JOINTS[parent])
    return ours
