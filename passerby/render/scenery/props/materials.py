"""What a scenery mesh is made of, and ways to move and recolour a finished one."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from npc.body.meshes.surface import Mesh, join
from passerby_base.arrays import Floats, Ints

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("colour", "f4", 3),
        ("openness", "f4"),
        ("finish", "f4"),
        ("ground_z", "f4"),  # the height of the ground, near which less light arrives
        ("pattern", "f4", 3),  # foliage: where in which texture. Courses: their size and strength.
        ("corner", "f4", 2),  # of a card that turns to face the eye, in metres from `position`
    ]
)


class Finish(IntEnum):
    """How a surface is shaded. finishes.glsl knows these by number."""

    PLAIN = 0
    DYED = 1
    """Each copy of the prop gets a colour of its own."""
    COURSED = 2
    GLOWING = 3
    LANTERN = 4
    """It glows once the lamps are lit."""
    WATER = 5
    GLASS = 6
    """It mirrors the sky, and shows its own colour once the lamps are lit."""
    OUTLOOK = 7
    """A pane seen from indoors, which shows sky and treetops as if the wall were not there."""
    FOLIAGE = 8


def linear(colour: int) -> Floats:
    """0xRRGGBB as a screen shows it, in the linear light that shading works in."""
    return (np.array([colour >> 16, colour >> 8 & 255, colour & 255]) / 255) ** 2.2


def painted(
    points: Floats,
    outward: ArrayLike,
    triangles: Ints,
    colour: ArrayLike,
    finish: Finish = Finish.PLAIN,
) -> Mesh:
    """A mesh in one finish. Triangles are wound to face as their normals do: backs are culled."""
    vertices = np.zeros(len(points), VERTEX)
    vertices["position"], vertices["normal"], vertices["colour"] = points, outward, colour
    vertices["openness"], vertices["finish"] = 1.0, finish
    a, b, c = points[triangles].transpose(1, 0, 2)
    backward = (np.cross(b - a, c - a) * vertices["normal"][triangles].sum(1)).sum(1) < 0
    return Mesh(vertices, np.where(backward[:, None], triangles[:, ::-1], triangles).astype("u4"))


def group(*parts: Mesh) -> Mesh:
    """Any number of meshes as one."""
    return join([Mesh(np.zeros(0, VERTEX), np.zeros((0, 3), np.uint32)), *parts])


def placed(mesh: Mesh, at: ArrayLike = 0.0, facing: float = 0.0, scale: float = 1.0) -> Mesh:
    """A copy, turned by `facing` degrees about the upright axis, then moved."""
    cos, sin = np.cos(np.radians(facing)), np.sin(np.radians(facing))
    return turned(mesh, np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]), at, scale)


def turned(mesh: Mesh, axes: Floats, at: ArrayLike = 0.0, scale: float = 1.0) -> Mesh:
    """A copy whose x, y and z point along the rows of `axes`."""
    vertices = mesh.vertices.view(np.uint8).copy().view(VERTEX)
    vertices["position"] = vertices["position"] @ (scale * axes) + at
    vertices["normal"] = vertices["normal"] @ axes
    vertices["corner"] *= scale
    return Mesh(vertices, mesh.triangles)


def around(mesh: Mesh, count: int, start: float = 0.0) -> Mesh:
    """Copies at even turns about the upright axis."""
    return group(*(placed(mesh, facing=start + 360 * k / count) for k in range(count)))


def coursed(mesh: Mesh, length: float, height: float, strength: float = 1.0) -> Mesh:
    """The same mesh, laid in rows of bricks, blocks, tiles or planks of this size."""
    mesh.vertices["finish"], mesh.vertices["pattern"] = Finish.COURSED, (length, height, strength)
    return mesh


def only(mesh: Mesh, finishes: Sequence[Finish]) -> Mesh:
    """The part of a mesh that has these finishes."""
    kept = np.isin(mesh.vertices["finish"], finishes)
    triangles = (np.cumsum(kept) - 1)[mesh.triangles[kept[mesh.triangles[:, 0]]]]
    return Mesh(mesh.vertices.compress(kept), triangles.astype(np.uint32))


def quads(count: int) -> Ints:
    """The triangles of separate quadrilaterals, four points each."""
    return (4 * np.arange(count)[:, None] + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)
