"""Coloured meshes for scenery, from simple solids."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from npc.arrays import Floats, Ints
from npc.body.meshes import Mesh

VERTEX = np.dtype(
    [
        ("position", "f4", 3),
        ("normal", "f4", 3),
        ("colour", "f4", 3),
        ("openness", "f4"),
        ("finish", "f4"),
    ]
)


class Finish(IntEnum):
    """The scenery shader knows these by number."""

    PLAIN = 0
    FOLIAGE = 1
    WATER = 2
    GLOWING = 3


def linear(colour: int) -> Floats:
    """0xRRGGBB as a screen shows it, in the linear light that shading works in."""
    return (np.array([colour >> 16, colour >> 8 & 255, colour & 255]) / 255) ** 2.2


def painted(
    points: Floats,
    outward: ArrayLike,
    triangles: Ints,
    colour: ArrayLike,
    openness: ArrayLike = 1.0,
    finish: Finish = Finish.PLAIN,
) -> Mesh:
    vertices = np.zeros(len(points), VERTEX)
    vertices["position"], vertices["normal"], vertices["colour"] = points, outward, colour
    vertices["openness"], vertices["finish"] = openness, finish
    return Mesh(vertices, np.asarray(triangles, np.uint32))


def sheet(
    grid: Floats, colour: ArrayLike, openness: ArrayLike = 1.0, finish: Finish = Finish.PLAIN
) -> Mesh:
    """A smooth surface through (rows, columns, 3) points. It faces columns x rows."""
    rows, columns, _ = grid.shape
    along = np.gradient(grid, axis=1)
    if np.allclose(grid[:, 0], grid[:, -1]):
        along[:, 0] = along[:, -1] = along[:, 0] + along[:, -1]
    outward = np.cross(along, np.gradient(grid, axis=0)).reshape(-1, 3) + (0, 0, 1e-12)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    shade = np.broadcast_to(np.asarray(openness, float), (rows, columns)).ravel()
    return painted(grid.reshape(-1, 3), outward, triangles, colour, shade, finish)


def lathe(
    profile: Sequence[tuple[float, float]], colour: int, sides: int, finish: Finish = Finish.PLAIN
) -> Mesh:
    """A (radius, height) outline, listed from below, turned about the upright axis."""
    corners = np.array(profile, float)
    # A point close to each end of every stretch keeps it flat, and the bends tight.
    a, b = corners[:-1], corners[1:]
    radius, height = np.stack([a, 0.9 * a + 0.1 * b, 0.1 * a + 0.9 * b], 1).reshape(-1, 2).T
    radius, height = np.append(radius, b[-1, 0])[:, None], np.append(height, b[-1, 1])[:, None]
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    grid = np.stack([radius * np.cos(angle), radius * np.sin(angle), height + 0 * angle], axis=2)
    return sheet(grid, linear(colour), near_ground(height), finish)


def box(centre: ArrayLike, size: ArrayLike, colour: int, tilt: float = 0.0) -> Mesh:
    """`tilt` leans its top backward, in degrees."""
    points, outward = [], []
    for axis in range(3):
        out, u, v = np.roll(np.eye(3), -axis, axis=0)
        for sign in (1, -1):
            points += [
                sign * out + a * u + sign * b * v for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))
            ]
            outward += [sign * out] * 4
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    turn = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    placed = (np.array(points) * np.asarray(size) / 2) @ turn + centre
    openness = near_ground(placed[:, 2])
    return painted(placed, np.array(outward) @ turn, quads(6), linear(colour), openness)


def quads(count: int) -> Ints:
    """The triangles of separate quadrilaterals, four points each."""
    return (4 * np.arange(count)[:, None] + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)


def near_ground(height: Floats) -> Floats:
    """How open to the sky something is, so little above the ground."""
    return np.clip(0.55 + height / 0.7, 0.0, 1.0)
