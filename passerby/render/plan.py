"""A world from above, drawn without OpenGL."""

from collections.abc import Sequence

import numpy as np
import shapely
from PIL import Image, ImageDraw

from passerby_base.arrays import Floats
from worlds import Snapshot, World

GRASS, FLOOR, SOLID, WALK = "#a9c98a", "#e2dbcd", "#4b5560", "#d9531e"
OVERSAMPLING = 3


def draw_plan(
    world: World, snapshot: Snapshot, walk: Sequence[Floats], size: tuple[int, int]
) -> Image.Image:
    """The ground, everyone on it, and the line that a user walked."""
    pixels = OVERSAMPLING * np.array(size)
    low, high = np.reshape(world.terrain.area.bounds, (2, 2))
    scale = 0.92 * (pixels / (high - low)).min()
    image = Image.new("RGB", (int(pixels[0]), int(pixels[1])), SOLID)
    pen = ImageDraw.Draw(image)

    def to_pixels(points: Floats) -> list[float]:
        return ((points - (low + high) / 2) * (scale, -scale) + pixels / 2).ravel().tolist()

    paved = world.mesh.area.intersection(world.terrain.paths)
    open_ground = GRASS if world.terrain.surface == "grass" else FLOOR
    for area, colour in ((world.mesh.area, open_ground), (paved, FLOOR)):
        for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(area)):
            pen.polygon(to_pixels(shapely.get_coordinates(triangle)), colour)
    if len(walk) > 1:
        pen.line(to_pixels(np.array(walk)), WALK, 3 * OVERSAMPLING, "curve")
    radius = max(0.28 * scale, 2 * OVERSAMPLING)
    for position, top in zip(snapshot.positions, snapshot.looks["top_colour"], strict=True):
        pen.circle(to_pixels(position[:2]), radius, f"#{top:06x}", "#20242a", OVERSAMPLING)
    return image.reduce(OVERSAMPLING)
