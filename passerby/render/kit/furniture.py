"""Benches, lamps and a fountain. They face +x."""

import numpy as np

from npc.body.meshes import Mesh, join
from passerby.render.kit.solids import Finish, box, lathe, linear, sheet

WOOD, IRON, STONE, WATER, SPRAY = 0xB07A48, 0x33433F, 0xC9C0B0, 0x4F9BB0, 0xCFE8F0


def bench() -> list[Mesh]:
    parts = [box((0.22 - 0.125 * k, 0, 0.45), (0.105, 1.8, 0.035), WOOD) for k in range(4)]
    for k in range(3):
        parts.append(box((-0.225 - 0.027 * k, 0, 0.58 + 0.125 * k), (0.03, 1.8, 0.105), WOOD, 12))
    for y in (-0.76, 0.76):
        parts += [
            box((0.23, y, 0.32), (0.05, 0.05, 0.64), IRON),
            box((-0.21, y, 0.21), (0.05, 0.05, 0.44), IRON, -8),
            box((-0.275, y, 0.64), (0.045, 0.05, 0.48), IRON, 12),
            box((0.01, y, 0.41), (0.48, 0.05, 0.045), IRON),
            box((0.0, y, 0.65), (0.55, 0.06, 0.03), IRON),
        ]
    return [join(parts)] * 2


def lamp() -> list[Mesh]:
    post = [(0.13, 0), (0.12, 0.14), (0.08, 0.2), (0.07, 0.8), (0.04, 0.9), (0.03, 2.9), (0.12, 3)]
    glass = [(0.11, 3), (0.19, 3.38)]
    roof = [(0, 3.37), (0.26, 3.38), (0.06, 3.56), (0, 3.7)]
    return [
        join(
            [lathe(post, IRON, n), lathe(glass, 0xFFF0CE, n, Finish.GLOWING), lathe(roof, IRON, n)]
        )
        for n in (12, 6)
    ]


def fountain() -> list[Mesh]:
    basin = [(2.5, 0), (2.48, 0.08), (2.38, 0.1), (2.38, 0.42), (2.5, 0.46), (2.5, 0.55)]
    basin += [(2.15, 0.55), (2.15, 0.3)]
    column = [(0.55, 0.3), (0.5, 0.6), (0.24, 0.75), (0.18, 1.15), (0.7, 1.3), (1.0, 1.52)]
    column += [(0.93, 1.53), (0.9, 1.45)]
    finial = [
        (0.2, 1.45),
        (0.09, 1.7),
        (0.09, 1.95),
        (0.4, 2.12),
        (0.1, 2.13),
        (0.05, 2.35),
        (0, 2.4),
    ]
    pools = ([(2.16, 0.42), (0, 0.42)], [(0.93, 1.49), (0, 1.49)])
    return [
        join(
            [lathe(outline, STONE, sides) for outline in (basin, column, finial)]
            + [lathe(pool, WATER, sides, Finish.WATER) for pool in pools]
            + [_jet(2 * np.pi * k / 12, (0.98, 1.52), (1.55, 0.42), 0.2) for k in range(12)]
            + [_jet(2 * np.pi * k / 6, (0.02, 2.38), (0.72, 1.49), 0.5) for k in range(6)]
        )
        for sides in (40, 16)
    ]


def _jet(angle: float, start: tuple[float, float], end: tuple[float, float], arch: float) -> Mesh:
    """A thin stream that arcs outward from one (radius, height) to another."""
    t, around = np.linspace(0, 1, 10)[:, None], np.linspace(0, 2 * np.pi, 5)
    thickness = 0.01 + 0.006 * t
    radius = start[0] + t * (end[0] - start[0]) + thickness * np.cos(around)
    height = (
        start[1] + t**2 * (end[1] - start[1]) + 4 * arch * t * (1 - t) + thickness * np.cos(around)
    )
    aside, cos, sin = thickness * np.sin(around), np.cos(angle), np.sin(angle)
    grid = np.stack([radius * cos - aside * sin, radius * sin + aside * cos, height], axis=2)
    return sheet(grid, linear(SPRAY), finish=Finish.GLOWING)
