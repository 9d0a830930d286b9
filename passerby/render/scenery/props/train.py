"""A railcar at its buffers. Its wheels are below the platform, and so out of sight."""

import numpy as np

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props.market import WHITE
from passerby.render.scenery.props.materials import Finish, group, linear, placed
from passerby.render.scenery.props.solids import ball, box, pane, rounded, sheet

BODY, ROOF, GLASS, DOOR, LIT = 0xF0ECE2, 0x8C9298, 0x1C2630, 0xF2C23C, 0xC8A870
SECTION = np.array([(1.36, 0), (1.42, 0.3), (1.42, 0.95), (1.42, 2.05), (1.34, 2.45), (1.0, 2.85)])
"""Half of it, as width and height, up to the roof."""
NOSE = np.array([(8.6, 1, 1), (9.6, 0.97, 0.93), (10.5, 0.9, 0.68), (11.1, 0.76, 0.44)])
"""Along its length, and how much of the section's width and height are left there."""


def train() -> Mesh:
    lamps = [(11.17, y, 0.85) for y in (-0.62, 0.62)]
    parts = [
        _shell(),
        box((0, 0, 0), (24.0, 3.4, 0.03), 0x3A3634),
        box((11.75, 0, 0.55), (0.25, 2.2, 0.3), 0xC83C30),
        *(box((11.8, y, 0.25), (0.2, 0.16, 0.6), GLASS) for y in (-0.75, 0.75)),
        *(ball(lamp, (0.1, 0.17, 0.1), 0xFFF4D0, 8, Finish.GLOWING) for lamp in lamps),
        *(rounded((x, 0, 3.0), (2.6, 1.3, 0.35), 0.12, ROOF) for x in (-7, 3)),
    ]
    for side in (1, -1):
        parts.append(box((0, side * 1.62, 0.01), (24.0, 0.16, 0.03), DOOR))
        for k, x in enumerate(np.arange(-10.6, 8, 1.65)):
            fitting = _door() if k % 5 == 1 else _window()
            parts.append(placed(fitting, (x, side * 1.42, 0), side * 90))
    return group(*parts)


def _shell() -> Mesh:
    half = np.vstack([SECTION, (0.0, 3.0)])
    ring = np.vstack([half, half[-2::-1] * (-1, 1)])
    stations = np.vstack([(-12, 0, 0.5), (-11.99, 1, 1), NOSE, (11.35, 0.4, 0.25), (11.4, 0, 0.1)])
    x, width, height = stations.T[..., None]
    grid = np.dstack([x + 0 * ring[:, 0], width * ring[:, 0], height * ring[:, 1]])[:, ::-1]
    whole = sheet(grid[::-1], linear(BODY))
    # Each triangle gets corners of its own, so that the livery has sharp edges.
    rows, columns = np.divmod(whole.triangles.min(axis=1).repeat(3), len(ring))
    rows = len(stations) - 2 - rows
    rise = np.minimum(columns, len(ring) - 2 - columns)
    vertices = whole.vertices[whole.triangles.ravel()]
    livery, windscreen = (rise == 1) | (rows > 3), (rows == 3) & (rise > 2)
    vertices["colour"][livery], vertices["finish"][livery] = linear(WHITE), Finish.DYED
    vertices["colour"][(rise > 4) & (rows < 2)] = linear(ROOF)
    vertices["colour"][windscreen], vertices["finish"][windscreen] = 0.0, Finish.GLASS
    return Mesh(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3))


def _window() -> Mesh:
    frame = pane((0.015, 0, 1.55), (1.65, 0.9), GLASS)
    return group(frame, pane((0.03, 0, 1.55), (1.3, 0.72), LIT, Finish.GLASS))


def _door() -> Mesh:
    leaves = [box((0, y, 1.08), (0.06, 0.66, 2.06), DOOR) for y in (-0.34, 0.34)]
    panes = [pane((0.045, y, 1.5), (0.36, 0.85), LIT, Finish.GLASS) for y in (-0.34, 0.34)]
    return group(*leaves, *panes)
