"""A plan of the light at ground level: where things shut out the sky, and where lamps shine."""

import math

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from passerby_base.arrays import Floats
from worlds import World
from worlds.model.props import SIZES, TREES, footprints

WIDEST, MARGIN, TEXEL = 300.0, 6.0, 0.2
"""Metres. In a wider world, the plan covers the part round the user's start."""
LAMPS = {"lamp": (7.5, 1.0), "stall": (4.5, 0.6), "kiosk": (6.0, 0.5), "bunting": (8.0, 0.45)}
"""How far each throws its light, in metres, and how strongly."""
SOLID, AIRY = 0, 150
"""The openness under a wall, and under a tree, out of 255."""


class GroundLight:
    """The plan's `pixels`, each of openness and lamplight, and where it lies."""

    def __init__(self, world: World, *, lamps_lit: bool) -> None:
        low, high = np.reshape(world.terrain.area.bounds, (2, 2)) + [[-MARGIN], [MARGIN]]
        span = min((high - low).max(), WIDEST)
        self._low = np.clip(np.subtract(world.start, span / 2), low, np.maximum(high - span, low))
        self._size = (round(span / TEXEL),) * 2
        middle = (self._low + span / 2).tolist()
        self._props = [prop for prop in world.props if math.dist(prop.position, middle) < span]
        lamps = self._lamps(world) if lamps_lit else Image.new("L", self._size)
        self.pixels = np.array(Image.merge("LA", (self._openness(world), lamps)))
        self.pixels[[0, -1]] = self.pixels[:, [0, -1]] = 255, 0  # the edge goes on for ever
        self.mapping = (*(self._low - world.origin), 1 / (self._size[0] * TEXEL))
        """Its corner, and the share of it that a metre is."""

    def _openness(self, world: World) -> Image.Image:
        near, overhead = Image.new("L", self._size, 255), Image.new("L", self._size, 255)
        pen = ImageDraw.Draw(near)
        terrain = world.terrain
        if terrain.wall_height > 0.3 and terrain.scene is None:
            self._trace(pen, terrain.area, SOLID, 2)
        for obstacle in world.obstacles:
            if obstacle.name is None and obstacle.height > 0.2:
                self._trace(pen, obstacle.area, SOLID, 2)
        for obstacle in footprints(self._props):
            for part in shapely.get_parts(obstacle.area) if obstacle.height > 0.3 else ():
                pen.polygon(self._pixels(shapely.get_coordinates(part)), 40)
        pen = ImageDraw.Draw(overhead)
        for prop in (prop for prop in self._props if prop.kind in TREES):
            radius = prop.scale * SIZES[prop.kind].spread / TEXEL
            pen.circle(self._pixels(np.array(prop.position)), radius, AIRY)
        return ImageChops.multiply(_blurred(near, 0.25), _blurred(overhead, 0.8))

    def _lamps(self, world: World) -> Image.Image:
        image = Image.new("L", self._size)
        if world.terrain.wall == "houses":  # from the shop windows
            self._trace(ImageDraw.Draw(image), world.terrain.area, 130, round(2.5 / TEXEL))
            image = _blurred(image, 1.6)
        glow = Image.radial_gradient("L").point(lambda away: 255 * max(1 - away / 181, 0) ** 2)
        for prop in (prop for prop in self._props if prop.kind in LAMPS):
            reach, strength = LAMPS[prop.kind]
            radius = round(reach * prop.scale / TEXEL)
            x, y = map(round, self._pixels(np.array(prop.position)))
            pool = glow.resize((2 * radius, 2 * radius))
            image.paste(255, (x - radius, y - radius), pool.point(np.arange(256) * strength))
        return image

    def _trace(
        self, pen: ImageDraw.ImageDraw, area: shapely.Geometry, ink: int, width: int
    ) -> None:
        for ring in shapely.get_rings(shapely.get_parts(area)):
            pen.line(self._pixels(shapely.get_coordinates(ring)), ink, width)

    def _pixels(self, points: Floats) -> list[float]:
        return ((points - self._low) / TEXEL).ravel().tolist()


def _blurred(image: Image.Image, metres: float) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(metres / TEXEL))
