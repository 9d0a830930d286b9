"""Leaves, as cards that turn to face the eye, over a dark core that stops the sky showing through.

A crown's cards are lit as the crown is, so that it stays one soft mass.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from npc.arrays import Floats
from npc.body.meshes import Mesh
from passerby.render.kit.paint import VERTEX, Finish, group, linear, quads, unit
from passerby.render.kit.solids import ball, tube

Shades = tuple[int, int]
"""The colour in the depths, and at the sunny tips."""
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class Spray(IntEnum):
    """The textures that `sprays.py` paints."""

    BARK = 0
    BIRCH_BARK = 1
    THICKET = 2
    LEAVES = 3
    PETALS = 4
    NEEDLES = 5
    BLADES = 6
    BLOOMS = 7
    FAR_TREE = 8


def cards(
    centres: Floats,
    outward: ArrayLike,
    sizes: ArrayLike,
    colours: ArrayLike,
    spray: Spray,
    roll: ArrayLike = 0.0,
) -> Mesh:
    """`sizes` are half their widths, and `roll` turns each in its own plane, in radians."""
    vertices = np.zeros((len(centres), 4), VERTEX)
    for name, values in (("position", centres), ("normal", outward), ("colour", colours)):
        vertices[name] = np.reshape(values, (-1, 1, 3))
    turn = np.reshape(sizes, (-1, 1)) * np.exp(1j * np.reshape(roll, (-1, 1)))
    corners = turn * (CORNERS @ (1, 1j))
    vertices["corner"] = np.dstack([corners.real, corners.imag])
    vertices["pattern"] = np.column_stack([(CORNERS + 1) / 2, np.full(4, spray)])
    vertices["openness"], vertices["finish"] = 1.0, Finish.FOLIAGE
    return Mesh(vertices.ravel(), quads(len(centres)).astype(np.uint32))


def tufts(roots: Floats, heights: Floats, colours: ArrayLike, spray: Spray = Spray.BLADES) -> Mesh:
    """Cards that stand on their lower edge."""
    mesh = cards(roots, (0, 0, 1), heights / 2, colours, spray)
    mesh.vertices["corner"][:, 1] += 0.42 * heights.repeat(4)
    return mesh


def textured(mesh: Mesh, places: Floats, spray: Spray) -> Mesh:
    """A solid part of a plant. `places` is where each vertex lies in the texture, which repeats."""
    mesh.vertices["finish"] = Finish.FOLIAGE
    mesh.vertices["pattern"] = np.column_stack([places, np.full(len(places), spray)])
    return mesh


def bough(points: ArrayLike, radii: ArrayLike, colour: int, sides: int, bark: Spray) -> Mesh:
    path = np.asarray(points, float)
    along = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1))
    places = np.dstack(np.meshgrid(np.linspace(0, 1, sides + 1), along / 1.6)).reshape(-1, 2)
    return textured(tube(path, radii, colour, sides), places, bark)


def crown(
    rng: np.random.Generator,
    lobes: Floats,
    shades: Shades,
    size: float,
    spray: Spray = Spray.LEAVES,
    sides: int = 7,
) -> Mesh:
    """Cards of about `size` over balls, each a row of x, y, z and radius."""
    middle, parts = lobes[:, :3].mean(axis=0) - (0, 0, 0.3 * lobes[:, 3].mean()), []
    for *centre, radius in lobes.tolist():
        ways = _spread(round(7.5 * (radius / size) ** 2) + 3, rng)
        spots = centre + ways * (1, 1, 0.8) * (radius - 0.4 * size)
        depths = np.linalg.norm((spots[:, None] - lobes[:, :3]) / (1, 1, 0.8), axis=2)
        kept = (depths > 0.9 * (lobes[:, 3] - 0.4 * size)).all(axis=1) & (spots[:, 2] > 0.3 * size)
        spots, ways, count = spots[kept], ways[kept], kept.sum()
        outward = unit(ways + 0.55 * unit(spots - middle))
        light = 0.52 + 0.45 * outward[:, 2] + rng.normal(0, 0.07) + rng.normal(0, 0.06, count)
        sizes, roll = size * rng.uniform(0.85, 1.15, count), rng.normal(0, 0.4, count)
        colours = between(shades, light) * rng.normal(1 + 0.15 * ways[:, 2], 0.07)[:, None]
        parts.append(cards(spots, outward, sizes, colours, spray, roll))
        core = ball(centre, np.array([1, 1, 0.8]) * (radius - 0.62 * size), shades[0], sides)
        x, y, z = core.vertices["position"].T
        parts.append(textured(core, np.column_stack([x + z, y - z]) / (3 * size), Spray.THICKET))
    return group(parts)


def between(shades: Shades, share: Floats) -> Floats:
    dark, light = linear(shades[0]), linear(shades[1])
    return dark + np.clip(share, 0, 1)[:, None] ** 1.5 * (light - dark)


def _spread(count: int, rng: np.random.Generator) -> Floats:
    """Directions spread evenly, along a spiral at the golden angle."""
    up = 1 - 2 * (np.arange(count) + 0.5) / count
    angle, level = 2.4 * np.arange(count) + rng.uniform(0, 7), np.sqrt(1 - up**2)
    return np.column_stack([level * np.cos(angle), level * np.sin(angle), up])
