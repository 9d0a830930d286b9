"""Rocks, a pond and a fountain."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.foliage import PlantTexture, cards, shade_between, tufts
from passerby.render.scenery.props.materials import Finish, around, group, linear, placed
from passerby.render.scenery.props.solids import ball, faceted, flat, lathe, raised, sheet, tube
from passerby_base.vectors import unit

STONE, GRANITE, MOSS = 0xD2C6B0, 0xA29C92, 0x7C9450
WATER, POND, SPRAY = 0x4FA6B8, 0x3C7F86, 0xDDF0F6


def rock() -> Mesh:
    rng = np.random.default_rng(3)
    stones = (
        ((-0.05, -0.15, 0.2), (0.68, 0.75, 0.68)),
        ((0.12, 0.52, 0.08), (0.42, 0.4, 0.36)),
        ((0.48, 0.12, 0.03), (0.2, 0.24, 0.17)),
    )
    roots = raised(rng.normal(0, 0.03, (3, 2)) + [(0.55, -0.45), (-0.4, 0.5), (0.4, 0.75)], 0)
    grass = tufts(roots, np.full(3, 0.32), linear(0x7CAA48))
    return group(grass, *(_boulder(at, radii, rng, 12) for at, radii in stones))


def pond() -> Mesh:
    rng = np.random.default_rng(2)
    angle = np.linspace(0, 2 * np.pi, 49)
    reach = 0.93 + 0.05 * np.sin(3 * angle + 1) + 0.025 * np.sin(5 * angle)
    shore = np.column_stack([2.65 * reach * np.cos(angle), 4.1 * reach * np.sin(angle)])
    rings = ((1.12, 0.0), (1.06, 0.07), (1.0, 0.06), (0.95, 0.02))
    bank = np.array([raised(shore * out, up) for out, up in rings])
    earth = np.repeat([linear(c) for c in (0x6C9440, 0x8C9858, 0x9C8A68, 0x60604A)], 49, axis=0)
    depths = np.array([raised(shore * out, 0.03) for out in (0.98, 0.75, 0.0)])
    hues = np.repeat([linear(c) for c in (0x6C9C80, POND, 0x2F6C80)], 49, axis=0)
    parts = [sheet(bank, earth), sheet(depths, hues, Finish.WATER)]
    for at in shore[:-1][np.sin(2 * angle[:-1] + 2) > -0.55]:
        size = rng.uniform(0.2, 0.36)
        parts.append(_boulder((*at * 1.02, 0.03), (size, size, 0.62 * size), rng, 7))
    beds = shore[np.sin(2 * angle + 2) < -0.7].repeat(4, axis=0)
    roots = raised(beds * rng.uniform(0.88, 1.04, (len(beds), 1)), 0.02)
    roots[:, :2] += rng.normal(0, 0.1, beds.shape)
    reeds = shade_between((0x4E8844, 0xA6C05C), rng.uniform(0, 1, len(roots)))
    parts.append(tufts(roots, rng.uniform(0.5, 1.05, len(roots)), reeds))
    parts += [_lilies((-0.7, 2.0), rng), _lilies((0.9, -1.9), rng)]
    parts.append(placed(_duck(0xF6F2E8), (0.8, 0.1, 0), 20))
    parts.append(placed(_duck(0x2C6E50), (-0.2, -0.5, 0), 5))
    return group(*parts)


def fountain() -> Mesh:
    basin = [(2.5, 0), (2.5, 0.08), (2.38, 0.1), (2.38, 0.42), (2.5, 0.46), (2.5, 0.53)]
    basin += [(2.47, 0.55), (2.15, 0.55), (2.15, 0.3)]
    column = [(0.55, 0.3), (0.5, 0.6), (0.24, 0.75), (0.18, 1.15), (0.45, 1.2), (0.8, 1.34)]
    column += [(1.0, 1.52), (0.93, 1.53), (0.9, 1.45)]
    finial = [(0.2, 1.45), (0.09, 1.7), (0.09, 1.95), (0.4, 2.12), (0.1, 2.13), (0, 2.4)]
    pools = ([(2.16, 0.42), (0, 0.42)], [(0.93, 1.49), (0, 1.49)])
    parts = [lathe(outline, STONE, 40) for outline in (basin, column, finial)]
    parts += [lathe(pool, WATER, 40, Finish.WATER) for pool in pools]
    parts += [around(_jet((0.98, 1.52), (1.55, 0.42), 0.2), 12)]
    parts += [around(_jet((0.02, 2.38), (0.72, 1.49), 0.5), 6)]
    return group(*parts)


def _jet(start: tuple[float, float], end: tuple[float, float], arch: float) -> Mesh:
    """A thin stream that arcs outward from one (radius, height) to another, and its splash."""
    t = np.linspace(0, 1, 10)
    radius = start[0] + t * (end[0] - start[0])
    height = start[1] + t**2 * (end[1] - start[1]) + 4 * arch * t * (1 - t)
    stream = tube(np.column_stack([radius, 0 * t, height]), 0.009 + 0.007 * t, SPRAY, 4)
    splash = ball((end[0], 0, end[1]), (0.09, 0.09, 0.025), SPRAY, 6)
    water = group(stream, splash)
    water.vertices["normal"] = 0, 0, 1  # water scatters light, so it has no dark side
    return water


def _boulder(at: ArrayLike, radii: ArrayLike, rng: np.random.Generator, sides: int) -> Mesh:
    """A ball with slices cut off it."""
    stone = ball(0.0, 1.0, GRANITE, sides)
    points = stone.vertices["position"]
    for way in unit(rng.normal(size=(16, 3))):
        points -= np.outer(np.maximum(points @ way - rng.uniform(0.62, 0.85), 0), way)
    stone.vertices["position"] = points * radii + at
    cut = faceted(stone)
    moss = 0.6 * np.clip(3 * cut.vertices["normal"][:, 2:] - 2.1, 0, 1) * rng.uniform()
    cut.vertices["colour"] += moss * (linear(MOSS) - cut.vertices["colour"])
    cut.vertices["colour"] *= rng.uniform(0.8, 1.15)
    return cut


def _lilies(at: tuple[float, float], rng: np.random.Generator) -> Mesh:
    pad = shapely.Point(0, 0).buffer(1, 4) - shapely.Polygon([(0, 0), (2, -0.5), (2, 0.5)])
    spiral = 0.27 * np.sqrt(np.arange(8) + 0.3) * np.exp(2.4j * np.arange(8))
    spots = raised(np.column_stack([spiral.real, spiral.imag]) + at, 0.04)
    leaf = flat(pad, 0.0, 0x6CA850)
    pads = [placed(leaf, spot, rng.uniform(0, 360), rng.uniform(0.12, 0.2)) for spot in spots]
    centres = spots[::3] + (0, 0, 0.05)
    blooms = cards(centres, (0, 0, 1), 0.09, linear(0xFFC4D8), PlantTexture.PETALS)
    return group(*pads, blooms)


def _duck(head: int) -> Mesh:
    body = head if head > 0xF00000 else 0x9C8468
    return group(
        ball((0, 0, 0.08), (0.19, 0.115, 0.1), body, 10),
        tube([(-0.1, 0, 0.1), (-0.25, 0, 0.19)], [0.07, 0.0], body),
        tube([(0.11, 0, 0.1), (0.14, 0, 0.24)], [0.05, 0.035], head),
        ball((0.15, 0, 0.255), (0.058, 0.048, 0.05), head),
        ball((0.22, 0, 0.243), (0.045, 0.026, 0.012), 0xF0A030),
        *(ball((0.175, y, 0.27), 0.008, 0x101010, 4) for y in (-0.04, 0.04)),
    )
