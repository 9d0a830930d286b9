"""A mesh on the GPU, drawn many times over in one call."""

from collections.abc import Iterator
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from npc.arrays import Ints
from npc.body.meshes import Mesh

Records = NDArray[np.void]


class Batch:
    """Shader inputs take their names from the fields of the vertex and instance records."""

    def __init__(self, gl: moderngl.Context, mesh: Mesh, instance: np.dtype[Any]) -> None:
        self._gl, self._layouts = gl, (mesh.vertices.dtype, instance)
        self._vertices = gl.buffer(np.ascontiguousarray(mesh.vertices).view(np.uint8))
        self._triangles = gl.buffer(np.ascontiguousarray(mesh.triangles, np.uint32))
        self._instances = gl.buffer(reserve=instance.itemsize, dynamic=True)
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def draw(self, program: moderngl.Program, instances: Records) -> None:
        if not len(instances):
            return
        if program.glo not in self._arrays:
            self._arrays[program.glo] = self._bind(program)
        self._instances.orphan(instances.nbytes)
        self._instances.write(np.ascontiguousarray(instances).view(np.uint8))
        self._arrays[program.glo].render(instances=program.extra * len(instances))

    def _bind(self, program: moderngl.Program) -> moderngl.VertexArray:
        array = self._gl.vertex_array(program, [], self._triangles)
        buffers, divisors = (self._vertices, self._instances), (0, program.extra)
        for buffer, layout, divisor in zip(buffers, self._layouts, divisors, strict=True):
            for name, (field, offset, *_) in (layout.fields or {}).items():
                if name in program:  # a driver drops the inputs that a program does not use
                    kind, where = "f" if field.base.kind == "f" else "i", program[name].location
                    array.bind(
                        where, kind, buffer, _format(field), offset, layout.itemsize, divisor
                    )
        return array


class FullScreen:
    """Runs a program over every pixel."""

    def __init__(self, gl: moderngl.Context, program: moderngl.Program) -> None:
        self.program, self._once = program, np.zeros(1, [("unused", "f4")])
        self._batch = Batch(gl, quad(), self._once.dtype)

    def draw(self) -> None:
        self._batch.draw(self.program, self._once)


def quad() -> Mesh:
    """A square whose `corner` runs from -1 to 1."""
    vertices = np.zeros(4, [("corner", "f4", 2)])
    vertices["corner"] = (-1, -1), (1, -1), (1, 1), (-1, 1)
    return Mesh(vertices, np.array([[0, 1, 2], [0, 2, 3]], np.uint32))


def grouped(keys: Ints, instances: Records) -> Iterator[tuple[int, Records]]:
    """The instances of each key."""
    order = np.argsort(keys, kind="stable")
    ordered, start = instances.take(order), 0
    for key, count in enumerate(np.bincount(keys).tolist()):
        if count:
            yield key, ordered[start : start + count]
            start += count


def _format(field: np.dtype[Any]) -> str:
    return f"{field.itemsize // field.base.itemsize}{field.base.kind}{field.base.itemsize}"
