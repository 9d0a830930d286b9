"""Street furniture."""

import numpy as np

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.materials import Finish, around, group, placed
from passerby.render.scenery.props.solids import ball, box, facet, lathe, tube, two_sided

WOOD, IRON, STEEL, BRASS, LAMPLIGHT = 0xB98250, 0x31443F, 0xB4BAC0, 0xD2A850, 0xFFE2A8
FLAGS = (0xE0564A, 0xF4C244, 0x3E9C9A, 0xF6F0E2, 0x4A78C0)


def bench() -> Mesh:
    parts = [box((0.22 - 0.125 * k, 0, 0.45), (0.105, 1.8, 0.035), WOOD) for k in range(4)]
    for k in range(3):
        slat = (-0.225 - 0.027 * k, 0, 0.58 + 0.125 * k)
        parts.append(box(slat, (0.03, 1.8, 0.105), WOOD, tilt=12))
    arm = [(0.29, 0), (0.24, 0.2), (0.27, 0.45), (0.28, 0.6), (0.2, 0.66), (-0.27, 0.66)]
    back = [(-0.3, 0), (-0.22, 0.22), (-0.23, 0.45), (-0.32, 0.89)]
    for y in (-0.78, 0.78):
        parts += [tube([(x, y, z) for x, z in line], 0.026, IRON) for line in (arm, back)]
        parts.append(box((0.01, y, 0.41), (0.5, 0.045, 0.045), IRON))
    return group(*parts)


def lamp() -> Mesh:
    post = [(0.13, 0), (0.12, 0.14), (0.08, 0.2), (0.07, 0.8), (0.085, 0.83), (0.04, 0.9)]
    post += [(0.03, 2.8), (0.055, 2.84), (0.03, 2.9), (0.125, 3)]
    bar = tube([(0.095, 0.055, 3), (0.168, 0.097, 3.38)], 0.009, IRON, 4)
    return group(
        lathe(post, IRON, 10),
        lathe([(0.11, 3), (0.19, 3.38)], LAMPLIGHT, 6, Finish.LANTERN),
        lathe([(0, 3.37), (0.26, 3.38), (0.06, 3.56), (0, 3.7)], IRON, 6),
        around(bar, 6),
    )


def litter_bin() -> Mesh:
    rim = [(0.2, 0.78), (0.255, 0.78), (0.255, 0.84), (0.2, 0.92), (0.13, 0.93), (0.13, 0.8)]
    return group(
        lathe([(0.24, 0), (0.24, 0.08), (0.21, 0.08), (0.21, 0.8), (0, 0.8)], 0x1E2826, 14),
        lathe(rim, IRON, 14),
        around(box((0.225, 0, 0.43), (0.025, 0.075, 0.7), WOOD), 14),
    )


def bollard() -> Mesh:
    post = [(0.1, 0), (0.1, 0.12), (0.075, 0.16), (0.06, 0.7), (0.08, 0.73), (0.04, 0.78)]
    return group(lathe(post, IRON, 10), ball((0, 0, 0.83), 0.07, IRON))


def railing() -> Mesh:
    parts = [box((0, 0, z), (0.05, 2.0, 0.04), IRON) for z in (0.14, 0.86)]
    parts += [box((0, y, 0.5), (0.02, 0.02, 0.72), IRON) for y in np.linspace(-0.8, 0.8, 9)]
    parts += [box((0, y, 0.5), (0.06, 0.06, 1.0), IRON) for y in (-0.97, 0.97)]
    return group(*parts, box((0, 0, 1.02), (0.09, 2.0, 0.045), WOOD))


def bunting() -> Mesh:
    """Flags and bulbs on a line between two poles."""
    y = np.linspace(-6, 6, 41)
    line = np.column_stack([0 * y, y, 3.75 + 0.024 * y**2])
    pole = group(
        lathe([(0.08, 0), (0.05, 0.6), (0.035, 4.7)], IRON, 8), ball((0, 0, 4.74), 0.07, BRASS)
    )
    parts = [tube(line[::2], 0.008, IRON, 3), placed(pole, (0, -6, 0)), placed(pole, (0, 6, 0))]
    for k in range(40):
        a, b = line[k : k + 2]
        if k % 3 == 0:
            parts.append(ball((a + b) / 2 - (0, 0, 0.06), 0.05, LAMPLIGHT, 5, Finish.LANTERN))
        else:
            tip = (a + b) / 2 + (0.07 * np.sin(2.1 * k), 0, -0.36)
            parts.append(two_sided(facet([a, b, tip], (1, 0, 0), FLAGS[k % 5])))
    return group(*parts)
