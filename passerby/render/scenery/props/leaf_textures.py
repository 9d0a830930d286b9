"""Paints the textures of foliage: how light each leaf is, and where there is one at all."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from passerby.render.scenery.props.foliage import PlantTexture

SIZE = 256
Shape = NDArray[np.complexfloating]
Strokes = Iterator[tuple[Shape, float]]
"""Outlines between -1 and 1, each with its lightness, from back to front."""
Random = np.random.Generator

_ALONG = np.linspace(0, 1, 8)
_HALF_LEAF = _ALONG + 0.29j * np.sin(np.pi * _ALONG**0.8)
_LEAF = np.concatenate([_HALF_LEAF, _HALF_LEAF[::-1].conj()])
_DISC = np.exp(2j * np.pi * np.arange(30) / 30)
_FLOWER = _DISC * (0.55 + 0.45 * np.abs(np.cos(2.5 * np.angle(_DISC))) ** 0.6)


@cache
def paint_plant_textures() -> NDArray[np.uint8]:
    """(texture, row, column, 2): lightness and cover."""
    return np.array([_paint(texture) for texture in PlantTexture])


def _paint(texture: PlantTexture) -> NDArray[np.uint8]:
    painter, background = _PAINTERS[texture]
    tiles = texture <= PlantTexture.THICKET
    size = (2 * SIZE, 2 * SIZE)
    layers = Image.new("L", size, round(255 * background)), Image.new("L", size, 255 * tiles)
    light, cover = map(ImageDraw.Draw, layers)
    for shape, lightness in painter(np.random.default_rng(int(texture))):
        pixels = SIZE * (shape + 1 + 1j)
        for shift in product((-2 * SIZE, 0, 2 * SIZE), repeat=2) if tiles else [(0, 0)]:
            corners = (pixels + complex(*shift)).view(float).tolist()
            light.polygon(corners, round(255 * min(max(lightness, 0), 1)))
            if not tiles:
                cover.polygon(corners, 255)
    return np.dstack([np.array(layer.reduce(2)) for layer in layers])


def _spiral(count: int, reach: float, rng: Random) -> Shape:
    """Points spread evenly over a disc, from the lowest up, so that they overlap like tiles."""
    points = reach * np.sqrt((np.arange(count) + 0.5) / count) * np.exp(2.4j * np.arange(count))
    points += rng.normal(0, 0.03, (count, 2)) @ (1, 1j)
    return points[np.argsort(points.imag + rng.normal(0, 0.15, count))]


def _leaf(stalk: complex, length: complex, lightness: float) -> Strokes:
    yield stalk + length * _LEAF, lightness
    yield stalk + length * _HALF_LEAF, lightness - 0.05


def _leaves(rng: Random) -> Strokes:
    for stalk in _spiral(52, 0.62, rng):
        way = np.exp(1j * (np.angle(stalk - 0.25j) + rng.normal(0, 0.45)))
        lightness = 0.78 + 0.2 * stalk.imag + rng.normal(0, 0.07)
        yield from _leaf(stalk, rng.uniform(0.26, 0.33) * way, lightness)


def _thicket(rng: Random) -> Strokes:
    for k, stalk in enumerate(rng.uniform(-1, 1, (260, 2)) @ (1, 1j)):
        way = np.exp(1j * rng.uniform(0, 7))
        yield stalk + 0.24 * way * _LEAF, 0.62 + k / 1200 + rng.normal(0, 0.06)


def _petals(rng: Random) -> Strokes:
    for at in _spiral(58, 0.78, rng):
        lightness = 0.82 + 0.17 * at.imag + rng.normal(0, 0.075)
        yield at + rng.uniform(0.1, 0.145) * np.exp(1j * rng.uniform(0, 7)) * _FLOWER, lightness
        yield at + 0.02 * _DISC, lightness + 0.15


def _blooms(rng: Random) -> Strokes:
    for at in _spiral(5, 0.68, rng):
        yield at + rng.uniform(0.22, 0.28) * np.exp(1j * rng.uniform(0, 7)) * _FLOWER, 0.95
        yield at + 0.07 * _DISC, 0.45


def _needles(rng: Random) -> Strokes:
    for angle in (-1.05, 1.05, -0.7, 0.7, -0.35, 0.35, 0.0):
        way = -1j * np.exp(1j * angle)
        for along, side in product(np.linspace(1, 0.05, 11), (-0.55, 0.55, 0)):
            stalk = 0.6j + along * way * (1.25 - 0.48 * abs(angle))
            needle = 0.27 * way * np.exp(1j * side) * (_LEAF.real + 0.45j * _LEAF.imag)
            yield stalk + needle, 0.55 + 0.4 * along + rng.normal(0, 0.04)


def _blades(rng: Random) -> Strokes:
    for lean in rng.uniform(-1, 1, 17):
        height = rng.uniform(1.05, 1.8) * (1 - 0.3 * abs(lean))
        spine = -0.9j + lean * (0.3 + 0.62 * _ALONG**2) + 1j * height * _ALONG
        width = 0.05 * (1 - _ALONG**2)
        yield np.concatenate([spine - width, (spine + width)[::-1]]), rng.uniform(0.68, 1.0)


def _far_tree(rng: Random) -> Strokes:
    yield 0.62 * _DISC - 0.26j, 0.55
    for lobe in _spiral(15, 0.62, rng)[::-1]:
        for at in _spiral(22, 0.24, rng):
            lightness = 0.74 + 0.16 * lobe.imag + 0.55 * at.imag + rng.normal(0, 0.025)
            yield 0.95 * (lobe + at) + 0.085 * _DISC, lightness


def _bark(rng: Random) -> Strokes:
    for at in rng.uniform(-1, 1, (110, 2)) @ (1, 1j):
        furrow = rng.uniform(0.4, 0.9) * 1j * _LEAF.real + 0.13 * _LEAF.imag
        yield at + furrow, rng.uniform(0.62, 0.95)


def _birch_bark(rng: Random) -> Strokes:
    for at in rng.uniform(-1, 1, (46, 2)) @ (1, 1j):
        scar = rng.uniform(0.2, 0.7) * _LEAF.real + rng.uniform(0.02, 0.09) * 1j * _LEAF.imag
        yield at + scar, rng.choice([0.0, 0.3, 0.75])


_PAINTERS: dict[PlantTexture, tuple[Callable[[Random], Strokes], float]] = {
    PlantTexture.BARK: (_bark, 0.8),
    PlantTexture.BIRCH_BARK: (_birch_bark, 0.92),
    PlantTexture.THICKET: (_thicket, 0.55),
    PlantTexture.LEAVES: (_leaves, 0.75),
    PlantTexture.PETALS: (_petals, 0.85),
    PlantTexture.NEEDLES: (_needles, 0.8),
    PlantTexture.BLADES: (_blades, 0.85),
    PlantTexture.BLOOMS: (_blooms, 0.95),
    PlantTexture.FAR_TREE: (_far_tree, 0.75),
}
"""With the lightness of what lies between the strokes."""
