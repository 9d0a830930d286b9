"""Builds the generated meshes and compiles the posing code before the first frame."""

import numpy as np

from npc.body.arm_ik import OUR_RIG
from npc.body.pose import at_rest, pose
from passerby.render.mesh_cache import MeshCache, load_meshes
from passerby.render.people.item_placement import HAND, place_items
from passerby.runner.progress import progress


def prepare_meshes() -> MeshCache:
    with progress("Building people") as report:
        meshes = load_meshes(lambda done, total: report(f"{done} of {total}"))
    with progress("Compiling the animator"):
        hands = pose(at_rest(1), np.arange(1))[:, HAND].copy()
        place_items(at_rest(1), hands, OUR_RIG, np.ones(1))
    return meshes
