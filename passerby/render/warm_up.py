"""Builds the generated meshes and compiles the posing code before the first frame."""

import numpy as np

from npc.body.arm_ik import OUR_RIG
from npc.body.pose import at_rest, pose
from npc.body.support.leg_ik import FOOTING_CHANNELS
from passerby.render.mesh_cache import MeshCache, load_meshes
from passerby.render.people.baked_poses import nearest_frames
from passerby.render.people.footing import compile_footings
from passerby.render.people.item_placement import HAND, PARCEL_HAND, place_items, place_parcels
from passerby.runner.progress import progress


def prepare_meshes() -> MeshCache:
    with progress("Building people") as report:
        meshes = load_meshes(lambda done, total: report(f"{done} of {total}"))
    with progress("Compiling the animator"):
        postures, rows = at_rest(1), np.arange(1)
        matrices = pose(postures, rows, footings=np.zeros((1, 2, FOOTING_CHANNELS)))
        place_items(postures, matrices[:, HAND].copy(), OUR_RIG, np.ones(1))
        place_parcels(postures, matrices[:, PARCEL_HAND].copy(), OUR_RIG)
        nearest_frames(postures, rows)
        compile_footings()
    return meshes
