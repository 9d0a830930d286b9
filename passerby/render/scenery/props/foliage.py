"""Leaves, as cards that turn to face the eye, over a dark core that stops the sky showing through.

A crown's cards are lit as the crown is, so that it stays one soft mass.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.materials import VERTEX, Finish, group, linear, quads
from passerby.render.scenery.props.solids import ball, tube
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

Shades = tuple[int, int]
"""The colour in the depths, and at the sunny tips."""
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class PlantTexture(IntEnum):
    """The textures that `leaf_textures.py` paints."""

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
    texture: PlantTexture,
    roll: ArrayLike = 0.0,
) -> Mesh:
    """Squares that face the eye. `sizes` are half their widths, and `roll` is in radians."""
    vertices = np.zeros((len(centres), 4), VERTEX)
    for name, values in (("position", centres), ("normal", outward), ("colour", colours)):
        vertices[name] = np.reshape(values, (-1, 1, 3))
    turn = np.reshape(sizes, (-1, 1)) * np.exp(1j * np.reshape(roll, (-1, 1)))
    corners = turn * (CORNERS @ (1, 1j))
    vertices["corner"] = np.dstack([corners.real, corners.imag])
    vertices["pattern"] = np.column_stack([(CORNERS + 1) / 2, np.full(4, texture)])
    vertices["openness"], vertices["finish"] = 1.0, Finish.FOLIAGE
    return Mesh(vertices.ravel(), quads(len(centres)).astype(np.uint32))


def tufts(
    roots: Floats, heights: Floats, colours: ArrayLike, texture: PlantTexture = PlantTexture.BLADES
) -> Mesh:
    """Cards that stand on their lower edge."""
    mesh = cards(roots, (0, 0, 1), heights / 2, colours, texture)
    mesh.vertices["corner"][:, 1] += 0.42 * heights.repeat(4)
    return mesh


def textured(mesh: Mesh, places: Floats, texture: PlantTexture) -> Mesh:
    """A solid part of a plant. `places` is where each vertex lies in the texture, which repeats."""
    mesh.vertices["finish"] = Finish.FOLIAGE
    mesh.vertices["pattern"] = np.column_stack([places, np.full(len(places), texture)])
    return mesh


def bough(points: ArrayLike, radii: ArrayLike, colour: int, sides: int, bark: PlantTexture) -> Mesh:
    path = np.asarray(points, float)
    along = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1))
    places = np.dstack(np.meshgrid(np.linspace(0, 1, sides + 1), along / 1.6)).reshape(-1, 2)
    return textured(tube(path, radii, colour, sides), places, bark)


def crown(
    rng: np.random.Generator,
    lobes: Floats,
    shades: Shades,
    size: float,
    texture: PlantTexture = PlantTexture.LEAVES,
    sides: int = 7,
) -> Mesh:
    """Cards of about `size` over balls, each a row of x, y, z and radius."""
    middle = lobes[:, :3].mean(axis=0) - (0, 0, 0.3 * lobes[:, 3].mean())
    parts = []
    for *centre, radius in lobes.tolist():
        steps = np.arange(round(7.5 * (radius / size) ** 2) + 3)
        # A spiral at the golden angle spreads them evenly.
        ways = directions(1 - 2 * (steps + 0.5) / len(steps), 2.4 * steps + rng.uniform(0, 7))
        spots = centre + ways * (1, 1, 0.8) * (radius - 0.4 * size)
        depths = np.linalg.norm((spots[:, None] - lobes[:, :3]) / (1, 1, 0.8), axis=2)
        kept = (depths > 0.9 * (lobes[:, 3] - 0.4 * size)).all(axis=1) & (spots[:, 2] > 0.3 * size)
        spots, ways, count = spots[kept], ways[kept], kept.sum()
        outward = unit(ways + 0.55 * unit(spots - middle))
        light = 0.52 + 0.45 * outward[:, 2] + rng.normal(0, 0.07) + rng.normal(0, 0.06, count)
        sizes, roll = size * rng.uniform(0.85, 1.15, count), rng.normal(0, 0.4, count)
        colours = shade_between(shades, light) * rng.normal(1 + 0.15 * ways[:, 2], 0.07)[:, None]
        parts.append(cards(spots, outward, sizes, colours, texture, roll))
        core = ball(centre, np.array([1, 1, 0.8]) * (radius - 0.62 * size), shades[0], sides)
        x, y, z = core.vertices["position"].T
        places = np.column_stack([x + z, y - z]) / (3 * size)
        parts.append(textured(core, places, PlantTexture.THICKET))
    return group(*parts)


def shade_between(shades: Shades, share: Floats) -> Floats:
    """(n, 3): linear colours, a share of the way from the dark shade to the light."""
    dark, light = linear(shades[0]), linear(shades[1])
    return dark + np.clip(share, 0, 1)[:, None] ** 1.5 * (light - dark)


def directions(up: Floats, angle: ArrayLike) -> Floats:
    """(n, 3): unit vectors that rise by `up`, at angles round the upright axis."""
    level = np.sqrt(1 - up**2)
    return np.column_stack([level * np.cos(angle), level * np.sin(angle), up])
