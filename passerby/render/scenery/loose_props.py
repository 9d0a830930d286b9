"""Draws the loose props, each at whatever angle it has tumbled to."""

from itertools import cycle

import numpy as np

from npc.body.meshes.surface import Mesh
from passerby.render.gl.batches import Batch
from passerby.render.gl.programs import Pass, Programs
from passerby.render.scenery.props.materials import Finish, group, linear
from passerby.render.scenery.props.solids import ball, rounded
from passerby.render.scenery.scenery import DYES
from passerby_base.arrays import Floats
from worlds.model.loose_props import LooseProp

INSTANCE = np.dtype([("place", "f4", 3), ("rotation", "f4", 4), ("scale", "f4"), ("dye", "f4", 3)])
WHITE, CREAM = 0xFFFFFF, 0xF6F0E2


class LoosePropRenderer:
    def __init__(self, programs: Programs, origin: Floats) -> None:
        self._programs = {
            Pass.SOLID: programs.load("scenery", "scenery", "TUMBLING"),
            Pass.SHADOW: programs.load("scenery", "shadow", "SHADOW", "TUMBLING"),
        }
        meshes = _meshes()
        self._batches = {kind: Batch(programs.gl, mesh, INSTANCE) for kind, mesh in meshes.items()}
        self._origin = origin
        self._instances = dict[str, bytes]()
        self._props: tuple[LooseProp, ...] = ()

    def update(self, props: tuple[LooseProp, ...]) -> None:
        if props is not self._props:
            self._props = props
            records = [
                (prop.position - self._origin, prop.rotation, prop.size, linear(dye))
                for prop, dye in zip(props, cycle(DYES))
            ]
            instances = np.array(records, INSTANCE)
            for kind in self._batches:
                self._instances[kind] = instances[[prop.kind == kind for prop in props]].tobytes()

    def draw(self, render_pass: Pass) -> None:
        for kind, instances in self._instances.items():
            self._batches[kind].draw(self._programs[render_pass], instances)


def _meshes() -> dict[str, Mesh]:
    """A ball and a box, a metre across. Without its band, a ball would not be seen to roll."""
    middle = (0, 0, 0)
    sphere = ball(middle, 0.5, WHITE, 28, Finish.DYED)
    band = ball(middle, (0.51, 0.51, 0.42), CREAM, 28)
    cube = rounded(middle, (1, 1, 1), 0.05, WHITE, Finish.DYED)
    strap = rounded(middle, (1.012, 0.22, 1.012), 0.05, CREAM)
    meshes = {"ball": group(sphere, band), "box": group(cube, strap)}
    for mesh in meshes.values():
        mesh.vertices["ground_z"] = -2.0  # or they would be shaded as if they lay on the ground
    return meshes
