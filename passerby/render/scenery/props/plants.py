"""Trees, bushes and flowers. Trees and bushes have a near and a far level of detail."""

from typing import NamedTuple

import numpy as np

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props import foliage
from passerby.render.scenery.props.foliage import PlantTexture, Shades
from passerby.render.scenery.props.materials import group, linear, placed
from passerby.render.scenery.props.solids import lathe
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

PETALS = (0xFAD648, 0xFFF8EE, 0xF0608A, 0xA981E6, 0xFA8A3C)
BIRCH_BARK = PlantTexture.BIRCH_BARK
SHRUB = (0x35703C, 0x84B84E)


class Species(NamedTuple):
    """The shape and colours of one kind of broadleaf tree."""

    seed: int
    height: float
    """Metres to the middle of the crown."""
    radii: tuple[float, float]
    """From there to the middles of its lobes, across and up."""
    lobe: float
    """The radius of each lobe."""
    girth: float
    bark: int
    shades: Shades
    texture: PlantTexture = PlantTexture.LEAVES
    bark_texture: PlantTexture = PlantTexture.BARK


SPECIES = {
    "tree": Species(1, 4.6, (2.15, 1.9), 1.2, 0.22, 0x7A5E48, (0x37733A, 0x9CC650)),
    "birch": Species(
        2, 4.6, (1.15, 2.6), 0.85, 0.12, 0xEEE8DC, (0x5E9440, 0xCADA66), bark_texture=BIRCH_BARK
    ),
    "blossom": Species(
        3, 3.4, (1.8, 1.15), 0.85, 0.15, 0x684A42, (0xE88CAC, 0xFFDCE4), PlantTexture.PETALS
    ),
    "maple": Species(7, 3.8, (1.6, 1.7), 0.98, 0.16, 0x6C5446, (0xB04A2C, 0xFAB648)),
}


def broadleaf(species: Species) -> list[Mesh]:
    rng = np.random.default_rng(species.seed)
    count = 15
    up = 1 - 1.3 * (np.arange(count) + 0.3) / count
    ways = foliage.directions(up, 2.4 * np.arange(count))
    centres = ways * np.repeat(species.radii, (2, 1)) * rng.uniform(0.8, 1.1, (count, 1))
    lobes = np.column_stack([centres, species.lobe * rng.uniform(0.8, 1.15, count)])
    lobes = np.vstack([lobes, (0, 0, 0.3, 1.25 * species.lobe)]) + (0, 0, species.height, 0)
    size = 0.2 + 0.22 * species.lobe
    levels = []
    for coarseness, sides, boughs in ((1.0, 7, 7), (1.7, 4, 3)):
        crown = foliage.crown(rng, lobes, species.shades, coarseness * size, species.texture, sides)
        levels.append(group(crown, _wood(species, lobes[-boughs - 1 : -1, :3], sides + 2)))
    return levels


def pine() -> list[Mesh]:
    levels = []
    shades = (0x24583F, 0x5E9E5E)
    stem = [(0, 0, -0.1), (0, 0, 0.4), (0, 0, 2.6)]
    for count, size in ((330, 0.46), (130, 0.68)):
        rng = np.random.default_rng(5)
        down = np.sqrt((np.arange(count) + 0.3) / count)
        tier = np.ceil(7 * down) / 7
        angle, reach = 2.4 * np.arange(count), 1.75 * down * (1 - 2.6 * (tier - down) * down)
        ways = np.column_stack([np.cos(angle), np.sin(angle), np.full(count, 0.45)])
        spots = ways * reach[:, None] * (1, 1, 0) + np.outer(8.3 - 5.9 * down, (0, 0, 1))
        light = 0.9 - 4.5 * (tier - down) + rng.normal(0, 0.06, count)
        sizes, roll = size * (0.55 + 0.5 * down), rng.normal(0, 0.15, count)
        colours = foliage.shade_between(shades, light)
        boughs = foliage.cards(spots, unit(ways), sizes, colours, PlantTexture.NEEDLES, roll)
        core = lathe([(0, 2.5), (1.35, 2.3), (0.6, 5.2), (0, 8.6)], shades[0], 8)
        core = foliage.textured(core, core.vertices["position"][:, :2] * 2, PlantTexture.THICKET)
        trunk = foliage.bough(stem, [0.27, 0.17, 0.14], 0x70523E, 8, PlantTexture.BARK)
        levels.append(group(boughs, core, trunk))
    return levels


def bush() -> list[Mesh]:
    rng = np.random.default_rng(4)
    lobes = np.array([(0, 0, 0.62, 0.55), *(_lobe(k * 1.26, 0.4, 0.3, rng) for k in range(5))])
    levels = (0.2, 7), (0.32, 4)
    return [foliage.crown(rng, lobes, SHRUB, size, sides=sides) for size, sides in levels]


def flowers() -> Mesh:
    rng = np.random.default_rng(6)
    mound = foliage.crown(rng, np.array([(0, 0, 0.06, 0.42)]), SHRUB, 0.15)
    out, angle = 0.44 * np.sqrt((np.arange(26) + 0.5) / 26), 2.4 * np.arange(26)
    spots = np.column_stack([out * np.cos(angle), out * np.sin(angle), 0.47 - 1.3 * out**2])
    colours = [linear(PETALS[int(turn % (2 * np.pi) * 0.5)]) for turn in angle + out]
    outward = unit(spots + (0, 0, 0.5))
    blooms = foliage.cards(spots, outward, 0.125, colours, PlantTexture.BLOOMS, angle)
    return group(mound, blooms)


def planter() -> Mesh:
    pot = [(0.26, 0), (0.34, 0.25), (0.36, 0.5), (0.4, 0.5), (0.4, 0.58), (0.33, 0.58), (0.33, 0.5)]
    lobes = np.array([(0, 0, 0.86, 0.42), (0.03, 0, 1.25, 0.32), (0, 0.02, 1.53, 0.22)])
    return group(
        lathe(pot, 0xC4744C, 20),
        lathe([(0.33, 0.52), (0, 0.52)], 0x4A382C, 20),
        foliage.crown(np.random.default_rng(8), lobes, SHRUB, 0.15),
    )


def window_box(width: float, rng: np.random.Generator) -> Mesh:
    """What trails from a sill, about the origin."""
    count = round(7 * width)
    spots = np.outer(np.linspace(-0.42, 0.42, count), (0, width, 0))
    spots += rng.normal(0, 0.03, (count, 3))
    leaves = foliage.cards(spots, (0.7, 0, 0.7), 0.2, linear(0x62A048), PlantTexture.LEAVES)
    colour = linear(rng.choice([0xF0486A, 0xFA6A3C, 0xF58CB8]))
    roll = rng.uniform(0, 7, count)
    blooms = foliage.cards(spots, (0.7, 0, 0.7), 0.15, colour, PlantTexture.BLOOMS, roll)
    return group(leaves, placed(blooms, (0.08, 0, 0.06)))


def _lobe(angle: float, out: float, up: float, rng: np.random.Generator) -> Floats:
    return np.array([out * np.cos(angle), out * np.sin(angle), up, rng.uniform(0.38, 0.48)])


def _wood(species: Species, tips: Floats, sides: int) -> Mesh:
    girth = species.girth
    fork = np.array([0.07, -0.04, 0.5 * species.height])
    top = (0, 0.1, species.height + 0.3)
    stem = np.array([(0, 0, -0.1), (0, 0, 0.12), (0.01, 0, 0.5), fork, top])
    radii = girth * np.array([1.7, 1.25, 1.0, 0.85, 0.35])
    parts = [foliage.bough(stem, radii, species.bark, sides, species.bark_texture)]
    t = np.linspace(0, 1, 4)[:, None]
    for k, tip in enumerate(tips[::-1]):
        start = fork + (0, 0, 0.13 * k - 0.3)
        path = start + (tip - start) * np.hstack([t**1.25, t**1.25, t**0.85])
        radii = girth * (0.55 - 0.35 * t)
        parts.append(foliage.bough(path, radii, species.bark, sides - 3, species.bark_texture))
    wood = group(*parts)
    wood.vertices["openness"] = np.interp(wood.vertices["position"][:, 2], (0, 0.5), (0.5, 1))
    return wood
