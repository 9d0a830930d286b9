"""Builds the generated meshes and compiles the posing code before the first frame."""

import numpy as np

from npc.body.pose import at_rest, pose
from passerby.render.mesh_cache import MeshCache, load_meshes
from passerby.runner.progress import progress


def prepare_meshes() -> MeshCache:
    with progress("Building people") as report:
        meshes = load_meshes(lambda done, total: report(f"{done} of {total}"))
    with progress("Compiling the animator"):
        pose(at_rest(1), np.arange(1))
    return meshes
