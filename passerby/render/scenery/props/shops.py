"""Shop fronts, with each trade's wares in the window."""

from functools import cache

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.letters import words
from passerby.render.scenery.props.materials import Finish, group, linear, placed
from passerby.render.scenery.props.solids import arch, ball, box, cutout, pane, relief
from passerby.render.scenery.props.street import BRASS, FLAGS

WOODWORK = (0x2F6658, 0x35557C, 0x9C3E36, 0x5C7A48, 0x2E7C88, 0x6A4460)
TRIM, GILT, INSIDE = 0xF4ECDC, 0xF8E8B8, 0xA88458
BAKED, SWEET = (0xC8843C, 0xE0AC60, 0x9C5C2C), (0xF4B0C0, 0xF8ECC8, 0xA8D8B8, 0x7C4C34)
TRADES = (
    ("BAKERY", "loaf", BAKED),
    ("BOOKS", "book", FLAGS),
    ("CAFÉ", "cup", (TRIM, 0x4A8C88)),
    ("FLOWERS", "posy", (0xF0608A, 0xFAD648, 0xA981E6, TRIM)),
    ("CHEESE", "loaf", (0xF4D060, 0xF8E8B0, 0xD85038)),
    ("WINE", "bottle", (0x2C5434, 0x601C2C, 0xC8B858)),
    ("GROCER", "jar", (0xD8402F, 0xF29A2E, 0x8DBE3E)),
    ("TOYS", "posy", FLAGS),
    ("SWEETS", "jar", SWEET),
    ("TEA ROOM", "cup", SWEET),
    ("CHEMIST", "bottle", (TRIM, 0x68A8C8, 0xC8843C)),
)


def woodwork_of(number: int) -> int:
    return WOODWORK[number * 5 % len(WOODWORK)]


def shop_front(width: float, number: int) -> Mesh:
    name, ware, colours = TRADES[number % len(TRADES)]
    woodwork = woodwork_of(number)
    half = width / 2
    rng = np.random.default_rng(number)
    edges = np.linspace(0.15 - half, half - 1.4, max(round((width - 1.6) / 1.7), 1) + 1)
    lights = shapely.box(edges[:-1] + 0.04, 0.6, edges[1:] - 0.04, 2.2)
    transoms = shapely.box(edges[:-1] + 0.04, 2.28, edges[1:] - 0.04, 2.72)
    door = shapely.box(half - 1.12, (0.9, 2.28), half - 0.38, (2.05, 2.72))
    glass = shapely.union_all([*lights, *transoms, *door])
    parts = [
        relief(shapely.box(-half, 0, half, 2.9) - glass, 0.0, 0.15, woodwork),
        pane((0.05, -0.62, 1.37), (width - 1.4, 1.74), INSIDE, Finish.LANTERN),
        pane((0.05, half - 0.7, 1.37), (1.2, 1.74), INSIDE, Finish.GLASS),
        pane((0.05, 0, 2.5), (width - 0.1, 0.52), 0xFFCC80, Finish.GLASS),
        box((0.15, -0.625, 0.56), (0.1, width - 1.5, 0.06), TRIM),
        box((0.09, 0, 3.22), (0.2, width + 0.1, 0.64), woodwork),
        box((0.12, 0, 3.57), (0.3, width + 0.2, 0.07), TRIM),
        words(name, (0.21, 0, 3.22), 0.32, GILT, room=width - 0.6),
        ball((0.18, half - 1.2, 1.05), 0.035, BRASS, 6),
    ]
    for z in (0.62, 1.16, 1.7):
        parts.append(box((0.09, -0.625, z - 0.02), (0.08, width - 1.55, 0.035), TRIM))
        for y in np.arange(0.42 - half, half - 1.6, 0.33):
            thing = placed(_ware(ware), (0.1, y, z), scale=rng.uniform(0.8, 1.1))
            thing.vertices["colour"] = linear(rng.choice(colours))
            parts.append(thing)
    return group(*parts)


@cache
def _ware(kind: str) -> Mesh:
    """The silhouette of one thing for sale."""

    def mirrored(*half: tuple[float, float]) -> shapely.Geometry:
        return shapely.Polygon([*half, *((-y, z) for y, z in half[::-1])])

    ring = shapely.Point(0.09, 0.1).buffer(0.055, 2).exterior.buffer(0.012, 1)
    drawings = {
        "loaf": arch(0.29, 0.17).simplify(0.006),
        "book": mirrored((0.11, 0), (0.11, 0.32)),
        "cup": mirrored((0.11, 0), (0.05, 0.03), (0.085, 0.09), (0.09, 0.18))
        | ring.simplify(0.008),
        "posy": mirrored((0.05, 0), (0.07, 0.14), (0.02, 0.14), (0.02, 0.2))
        | shapely.Point(0, 0.28).buffer(0.11, 3),
        "bottle": mirrored((0.055, 0), (0.055, 0.22), (0.018, 0.29), (0.018, 0.39)),
        "jar": mirrored((0.07, 0), (0.1, 0.04), (0.1, 0.2), (0.06, 0.24), (0.07, 0.29)),
    }
    return cutout(drawings[kind], 0.0, 0)
