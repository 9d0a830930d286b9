"""Furniture, and what goes on a room's walls. Those stand with their backs on the wall's face."""

from itertools import pairwise

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.market import WHITE
from passerby.render.scenery.props.materials import Finish, group, placed
from passerby.render.scenery.props.solids import box, flat, lathe, pane, relief, rounded, tube
from passerby.render.scenery.props.station import NAVY, poster
from passerby.render.scenery.props.street import STEEL

OAK, TRIM, FABRIC = 0xCFA570, 0xF8F4EC, 0x4F7F8C
GLASS_CENTRE, GLASS_SIZE = (0.02, 0.0, 1.26), (1.4, 2.2)
"""A mirror's."""
BOOKS = (0xC8604C, 0xE2B452, 0x4A8C88, 0xEEE4D0, 0x40587C, 0x8C9C64)


def table() -> Mesh:
    legs = [
        tube([(1.1 * x, 1.05 * y, 0), (x, y, 0.72)], [0.018, 0.032], OAK, 8)
        for x in (-0.35, 0.35)
        for y in (-0.78, 0.78)
    ]
    bowl = lathe([(0.06, 0.75), (0.13, 0.78), (0.16, 0.84), (0.12, 0.79), (0, 0.77)], BOOKS[2], 16)
    return group(rounded((0, 0, 0.73), (0.9, 1.8, 0.04), 0.015, OAK), *legs, bowl)


def chair() -> Mesh:
    parts = [
        rounded((0.01, 0, 0.45), (0.44, 0.44, 0.05), 0.022, WHITE, Finish.DYED),
        rounded((-0.21, 0, 0.73), (0.035, 0.42, 0.24), 0.017, WHITE, Finish.DYED, tilt=9),
    ]
    for y in (-0.18, 0.18):
        parts.append(tube([(0.21, y, 0), (0.17, y, 0.44)], [0.012, 0.018], OAK))
        parts.append(tube([(-0.24, y, 0), (-0.19, y, 0.44), (-0.245, y, 0.8)], 0.016, OAK))
    return group(*parts)


def sofa() -> Mesh:
    parts = [
        rounded((0, 0, 0.23), (0.86, 2.0, 0.2), 0.04, FABRIC),
        rounded((-0.36, 0, 0.5), (0.18, 2.0, 0.6), 0.06, FABRIC),
    ]
    legs = -0.35, 0.35
    for side, cushion in ((-1, BOOKS[1]), (1, BOOKS[3])):
        parts += [
            rounded((0, side * 0.96, 0.39), (0.9, 0.18, 0.52), 0.07, FABRIC),
            rounded((0.09, side * 0.435, 0.4), (0.72, 0.86, 0.16), 0.06, 0x5C8E9A),
            rounded((-0.22, side * 0.435, 0.67), (0.18, 0.85, 0.44), 0.08, 0x5C8E9A, tilt=10),
            rounded((-0.04, side * 0.64, 0.65), (0.13, 0.38, 0.36), 0.06, cushion, tilt=22),
            *(tube([(x, side * 0.92, 0), (x, side * 0.9, 0.14)], 0.025, OAK) for x in legs),
        ]
    return group(*parts)


def shelf() -> Mesh:
    rng = np.random.default_rng(2)
    levels = np.linspace(0.08, 1.88, 6)
    parts = [box((0, y, 0.95), (0.36, 0.03, 1.9), OAK) for y in (-0.785, 0, 0.785)]
    parts += [box((0, 0, z), (0.35, 1.56, 0.03), OAK) for z in levels]
    parts.append(box((-0.17, 0, 0.98), (0.01, 1.56, 1.8), 0xA07C50))
    for z in levels[:-1]:
        for side in (-1, 1):
            y = 0.76
            for thickness in rng.uniform(0.03, 0.06, rng.integers(5, 15)):
                height = rng.uniform(0.19, 0.29)
                y -= thickness
                at = (0.02, side * (y + thickness / 2), z + height / 2)
                parts.append(box(at, (0.2, 0.92 * thickness, height), rng.choice(BOOKS)))
    return group(*parts)


def rug() -> Mesh:
    whole = shapely.box(-1.1, -1.6, 1.1, 1.6).buffer(0.1, 3)
    insets = 0, 0.16, 0.22, 0.3, 9
    colours = 0xB8644C, 0xEADCC0, 0x40607C, 0xDCCBAA
    rings = (whole.buffer(-outer) - whole.buffer(-inner) for outer, inner in pairwise(insets))
    return group(*(flat(ring, 0.008, colour) for ring, colour in zip(rings, colours, strict=True)))


def door() -> Mesh:
    """A pair of glazed doors, under a board for a text."""
    frame = shapely.box(-1.1, 0, 1.1, 2.25) - shapely.box(-1.0, 0, 1.0, 2.15)
    parts = [relief(frame, 0.0, 0.1, TRIM), box((0.04, 0, 2.41), (0.08, 2.2, 0.3), NAVY)]
    for side in (-1, 1):
        parts += [
            box((0.03, side * 0.5, 1.075), (0.06, 0.99, 2.15), 0xA87848),
            pane((0.075, side * 0.5, 1.42), (0.66, 1.12), 0, Finish.OUTLOOK),
            pane((0.075, side * 0.5, 0.44), (0.66, 0.5), 0x94683C),
            tube([(0.11, side * 0.08, 0.9), (0.11, side * 0.08, 1.3)], 0.014, STEEL),
        ]
    return group(*parts)


def window() -> Mesh:
    opening = shapely.box(-0.92, 0.9, 0.92, 2.42)
    mullions = [[(y, 0.9), (y, 2.42)] for y in (-0.31, 0.31)]
    bars = shapely.MultiLineString([[(-1, 1.98), (1, 1.98)], *mullions])
    frame = opening.buffer(0.08, join_style="mitre") - (opening - bars.buffer(0.02, 1))
    return group(
        relief(frame, 0.0, 0.06, TRIM),
        pane((0.02, 0, 1.66), (1.84, 1.52), 0, Finish.OUTLOOK),
        box((0.07, 0, 0.82), (0.14, 2.12, 0.04), TRIM),
    )


def mirror() -> Mesh:
    """A frame with dull glass. The renderer lays the reflection over it."""
    z = GLASS_CENTRE[2]
    width, height = GLASS_SIZE
    opening = shapely.box(-width / 2, z - height / 2, width / 2, z + height / 2)
    frame = opening.buffer(0.06, join_style="mitre") - opening.buffer(-0.01)
    return group(relief(frame, 0.0, 0.05, OAK), pane(GLASS_CENTRE, GLASS_SIZE, 0xB4C2C6))


def picture() -> Mesh:
    return placed(poster(np.random.default_rng(11), 1.2, 0.8), (0, 0, 1.65))
