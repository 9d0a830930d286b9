"""Market stalls, café tables and the awnings over them."""

import numpy as np

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.materials import Finish, around, coursed, group, placed
from passerby.render.scenery.props.solids import ball, box, facet, lathe, tube, two_sided
from passerby.render.scenery.props.street import IRON, LAMPLIGHT, WOOD

CANVAS, WHITE, CRATE = 0xF6EEDC, 0xFFFFFF, 0xD0A670
PRODUCE = (0xD8402F, 0xF29A2E, 0x8DBE3E, 0xF2D340, 0x7C3E78)


def awning(width: float, reach: float, drop: float, colour: int = WHITE) -> Mesh:
    """Striped cloth that slopes forward from the origin. A white one is dyed."""
    edges = np.linspace(-width / 2, width / 2, 2 * round(width / 0.6) + 2)
    scallop = np.linspace(0, np.pi, 6)
    dyed = Finish.DYED if colour == WHITE else Finish.PLAIN
    parts = []
    for k in range(len(edges) - 1):
        a, b = edges[k : k + 2]
        cloth = (CANVAS, Finish.PLAIN) if k % 2 else (colour, dyed)
        slope = [(0, a, 0), (0, b, 0), (reach, b, -drop), (reach, a, -drop)]
        y, z = (a + b + (b - a) * np.cos(scallop)) / 2, -drop - 0.1 - 0.09 * np.sin(scallop)
        hem = [slope[3], slope[2], *zip(np.full(6, reach), y, z, strict=True)]
        parts += [facet(slope, (0, 0, 1), *cloth), facet(hem, (1, 0, 0), *cloth)]
    return two_sided(group(*parts))


def stall() -> list[Mesh]:
    parts = [
        coursed(box((0, 0, 0.39), (1.5, 2.7, 0.78), WOOD), 3.0, 0.13),
        box((0, 0, 0.8), (1.6, 2.8, 0.04), 0x8A5E3A),
        around(placed(awning(3.1, 1.2, 0.55), (0, 0, 2.9)), 2),
        box((0, 0, 2.86), (0.05, 2.8, 0.05), WOOD),
    ]
    for y in (-1.36, 1.36):
        parts += [box((x, y, 1.26), (0.06, 0.06, 2.52), WOOD) for x in (-0.76, 0.76)]
        parts.append(tube([(-0.76, y, 2.5), (0, y, 2.86), (0.76, y, 2.5)], 0.03, WOOD, 4))
        parts.append(ball((0, y / 2, 2.35), 0.06, LAMPLIGHT, 6, Finish.LANTERN))
        parts.append(tube([(0, y / 2, 2.4), (0, y / 2, 2.85)], 0.006, IRON, 3))
    levels = []
    for fruit in (True, False):
        crates = [placed(_crate(PRODUCE[k], fruit), (0.42, 0.65 * k - 0.975, 0)) for k in range(4)]
        levels.append(group(*parts, around(group(*crates), 2)))
    return levels


def cafe() -> Mesh:
    top = [(0.18, 0), (0.03, 0.05), (0.025, 0.7), (0.31, 0.71)]
    parts = [
        lathe(top, IRON, 14),
        lathe([(0.31, 0.71), (0.32, 0.74), (0, 0.74)], CANVAS, 20),
        around(placed(_bistro_chair(), (-0.74, 0, 0)), 3, 20),
        around(placed(_cup(), (0.18, 0, 0.74)), 2, 70),
        tube([(0, 0, 0.7), (0, 0, 2.85)], 0.02, WOOD),
    ]
    x, y = 1.3 * np.cos(np.pi / 8), 1.3 * np.sin(np.pi / 8)
    gore = facet([(0, 0, 2.78), (x, -y, 2.28), (x, y, 2.28)], (0, 0, 1), CANVAS)
    hem = [(x, -y, 2.28), (x, y, 2.28), (x, 0.92 * y, 2.14), (x, -0.92 * y, 2.14)]
    cloth = two_sided(group(gore, facet(hem, (1, 0, 0), WHITE, Finish.DYED)))
    rib = tube([(0, 0, 2.75), (x, y, 2.26)], 0.01, WOOD, 3)
    return group(*parts, around(group(cloth, rib), 8))


def _crate(colour: int, fruit: bool) -> Mesh:
    """A crate, tilted toward the customer. From afar, a slab of colour stands in for fruit."""
    depth, filling = (0.1, 0x402C1C) if fruit else (0.18, colour)
    parts = [
        box((0, 0, 0.92), (0.62, 0.58, 0.14), CRATE, tilt=-14),
        box((0, 0, 0.95), (0.56, 0.52, depth), filling, tilt=-14),
    ]
    rng = np.random.default_rng(colour)
    for k in range(20 if fruit else 0):
        x, y = 0.112 * (k // 4 - 2), 0.125 * (k % 4 - 1.5)
        piece = ball(rng.normal((x + 0.02, y, 1.03 - 0.25 * x), 0.008), 0.06, colour, 7)
        piece.vertices["colour"] *= rng.uniform(0.6, 0.8) + 0.3 * piece.vertices["normal"][:, 2:]
        parts.append(piece)
    return group(*parts)


def _bistro_chair() -> Mesh:
    hoop = np.linspace(0, np.pi, 7)
    back = [(-0.24, 0.17 * np.cos(a), 0.72 + 0.14 * np.sin(a)) for a in hoop]
    frame = [(-0.22, 0.19, 0), (-0.16, 0.16, 0.44), *back, (-0.16, -0.16, 0.44), (-0.22, -0.19, 0)]
    return group(
        tube(frame, 0.013, IRON, 5),
        box((-0.235, 0, 0.72), (0.015, 0.33, 0.09), WHITE, Finish.DYED),
        lathe([(0, 0.43), (0.2, 0.43), (0.2, 0.46), (0, 0.47)], WHITE, 12, Finish.DYED),
        *(tube([(0.18, y, 0), (0.12, 0.8 * y, 0.44)], 0.013, IRON, 5) for y in (-0.17, 0.17)),
    )


def _cup() -> Mesh:
    return lathe([(0.065, 0.008), (0.025, 0.01), (0.04, 0.07), (0, 0.04)], WHITE, 8)
