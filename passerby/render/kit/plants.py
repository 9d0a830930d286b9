"""Trees, bushes and flowers: soft clumps, with loose leaves to break their outline."""

import numpy as np

from npc.arrays import Floats
from npc.body.fields import Field, blend, ellipsoid, limb
from npc.body.meshes import Mesh, join
from npc.body.surface import contour, normals, openness, simplified
from passerby.render.kit.solids import Finish, lathe, linear, near_ground, painted, quads, sheet

Shades = tuple[int, int]
"""The colour in the depths, and at the sunny tips."""
Triple = tuple[float, float, float]
PETALS = (0xF2D24B, 0xF5F0E6, 0xE0607E, 0x9A78D0, 0xEE8445)


def tree() -> list[Mesh]:
    return _tree(1, 4.7, (2.3, 2.3, 1.5), 0.21, 0x6B5140, (0x3D7A38, 0x8FBC4A))


def birch() -> list[Mesh]:
    return _tree(2, 4.9, (1.25, 1.25, 2.0), 0.12, 0xDDD6C8, (0x66953C, 0xC2D060))


def blossom() -> list[Mesh]:
    return _tree(3, 3.5, (1.75, 1.75, 0.85), 0.14, 0x5A4038, (0xDE8CA6, 0xFBD5DE))


def bush() -> list[Mesh]:
    rng = np.random.default_rng(4)
    clumps = _clumps(rng, (0, 0, 0.42), (0.42, 0.42, 0.36), 0.34, 14)
    return _foliage(rng, clumps, 0.34, (0x336E3A, 0x74A848), leaf=0.05, budget=0.35)


def pine() -> list[Mesh]:
    levels = []
    for boughs in (14, 7):
        rng, tiers = (
            np.random.default_rng(5),
            [lathe([(0.24, 0), (0.15, 0.4), (0.1, 3)], 0x5E4636, 8)],
        )
        angle = np.linspace(0, 2 * np.pi, 2 * boughs + 1)
        for k in range(8):
            reach, base = 1.85 * (1 - k / 8.8), 2.05 + 0.68 * k
            tips = np.where(np.arange(len(angle)) % 2, 0.72, rng.uniform(0.92, 1.1, len(angle)))
            tips[-1] = tips[0]
            out = np.array([[0.05], [1.0], [0.92], [0.45], [0.0]]) * reach * tips
            height = base + np.array([[0.3], [0.0], [0.1], [0.55], [1.4]]) - 0.16 * out
            grid = np.stack([out * np.cos(angle + k), out * np.sin(angle + k), height], axis=2)
            light = np.array([[0.1], [0.9], [1.0], [0.65], [0.25 + 0.1 * k]]) * tips
            colour = _between((0x24553E, 0x4C8A52), light.ravel())
            tiers.append(sheet(grid, colour, light, Finish.FOLIAGE))
        levels.append(join(tiers))
    return levels


def flowers() -> list[Mesh]:
    rng = np.random.default_rng(6)
    clumps = _clumps(rng, (0, 0, 0.05), (0.3, 0.3, 0.1), 0.17, 12)
    levels = _foliage(rng, clumps, 0.17, (0x3A7438, 0x6FA548), leaf=0.04, budget=0.12)
    blooms = []
    for k in range(46):
        out, angle = 0.44 * np.sqrt((k + 0.5) / 46), 2.4 * k
        at = np.array([out * np.cos(angle), out * np.sin(angle), 0.38 - 0.9 * out**2])
        at += rng.uniform((-0.05, -0.05, -0.02), (0.05, 0.05, 0.04))
        blooms.append(_bloom(at, PETALS[int(angle % (2 * np.pi) * 0.6 + rng.uniform(0, 1.4)) % 5]))
    return [join([levels[0], *blooms]), join([levels[1], *blooms[::2]])]


def _bloom(at: Floats, colour: int) -> Mesh:
    facing = at * (2.5, 2.5, 1.0) + (0, 0, 0.4)
    facing /= np.linalg.norm(facing)
    u = np.cross(facing, (1.0, 0.0, 0.0))
    u /= np.linalg.norm(u)
    angle = np.linspace(0, 2 * np.pi, 10, endpoint=False)[:, None]
    rim = (np.cos(angle) * u + np.sin(angle) * np.cross(facing, u)) * np.tile(
        [[0.048], [0.034]], (5, 1)
    )
    fan = np.array([(0, 1 + k, 1 + (k + 1) % 10) for k in range(10)])
    colours = np.vstack([linear(0xE8B030), np.tile(linear(colour), (10, 1))])
    return painted(np.vstack([at - 0.018 * facing, at + rim]), facing, fan, colours)


def _tree(
    seed: int, height: float, radii: Triple, girth: float, bark: int, shades: Shades
) -> list[Mesh]:
    rng, size = np.random.default_rng(seed), 0.3 * radii[0] + 0.2
    clumps = _clumps(rng, (0, 0, height), radii, size, 46)
    fork = np.array([0.08, -0.05, height - radii[2] - 1.0])
    stem = [(0, 0, -0.1), (0, 0, 0.3), tuple(fork), (0, 0.1, height)]
    wood = [limb(stem, [1.5 * girth, 1.05 * girth, 0.85 * girth, 0.4 * girth])]
    for angle in (0.4, 2.0, 3.5, 5.1):
        out = radii[0] * np.array([np.cos(angle), np.sin(angle), 0.0])
        start = fork + (0, 0, rng.uniform(-0.15, 0.35))
        bough = [start, start + 0.3 * out + (0, 0, 0.6), 0.6 * out + (0, 0, height - 0.3)]
        wood.append(limb(bough, [0.6 * girth, 0.45 * girth, 0.3 * girth]))
    field = blend(0.12, *wood)
    surface = contour(field, (-1.8, -1.8, -0.1), (1.8, 1.8, height), 0.035)
    levels = []
    for crown, count in zip(
        _foliage(rng, clumps, size, shades, 0.105, 1.0), (420, 110), strict=True
    ):
        points, triangles = surface = simplified(surface, count)
        shade = near_ground(points[:, 2]) - 0.5 * np.clip(points[:, 2] - fork[2], 0, 1)
        trunk = painted(points, normals(field, points, 0.03), triangles, linear(bark), shade)
        levels.append(join([trunk, crown]))
    return levels


def _clumps(
    rng: np.random.Generator, centre: Triple, radii: Triple, size: float, count: int
) -> Floats:
    """(count, 4): the centres and radii of balls spread over an ellipsoid."""
    up = 1 - 1.75 * (np.arange(count) + 0.5) / count
    angle, across = 2.4 * np.arange(count), np.sqrt(1 - up**2)
    outward = np.column_stack([across * np.cos(angle), across * np.sin(angle), up])
    centres = centre + outward * radii * rng.uniform(0.72, 1.05, (count, 1))
    return np.column_stack([centres, size * rng.uniform(0.75, 1.15, count)])


def _foliage(
    rng: np.random.Generator,
    clumps: Floats,
    size: float,
    shades: Shades,
    leaf: float,
    budget: float,
) -> list[Mesh]:
    low, high = clumps[:, :3].min(axis=0), clumps[:, :3].max(axis=0)
    core = ellipsoid((low + high) / 2, 0.45 * (high - low) + 0.01)
    balls = (ellipsoid(ball[:3], ball[3] * np.array([1, 1, 0.8])) for ball in clumps)
    field: Field = blend(0.2 * size, core, *balls)
    surface = contour(field, low - 1.4 * size, high + 1.4 * size, size / 8)
    levels = []
    for count, leaves, leaf_size in ((1700, 2200, leaf), (420, 330, 1.9 * leaf)):
        points, triangles = surface = simplified(surface, round(budget * count))
        outward = normals(field, points, 0.3 * size)
        light = openness(field, surface, outward, (0.4 * size, size))
        colour = _between(shades, light * (0.55 + 0.45 * outward[:, 2]))
        crown = painted(points, outward, triangles, colour, light, Finish.FOLIAGE)
        levels.append(join([crown, _leaves(rng, crown, round(budget * leaves), leaf_size)]))
    return levels


def _leaves(rng: np.random.Generator, crown: Mesh, count: int, size: float) -> Mesh:
    """Small diamonds on a crown. They are lit as the crown is, so that it stays one soft mass."""
    corners = crown.vertices[crown.triangles[rng.integers(len(crown.triangles), size=count)]]
    shares = rng.dirichlet((1, 1, 1), count)
    at, outward, colour = (
        np.einsum("nk,nkd->nd", shares, corners[name]) for name in ("position", "normal", "colour")
    )
    along = rng.normal(size=(count, 3)) + 0.5 * outward
    along *= size / np.linalg.norm(along, axis=1, keepdims=True)
    across = np.cross(along, outward + 0.6 * rng.normal(size=(count, 3)))
    across *= 0.55 * size / np.linalg.norm(across, axis=1, keepdims=True)
    at += 0.45 * size * outward
    points = np.stack([at - along, at - across, at + along, at + across], axis=1).reshape(-1, 3)
    colour *= rng.uniform(0.85, 1.35, (count, 1))
    light = corners["openness"].mean(axis=1).repeat(4)
    return painted(
        points, outward.repeat(4, 0), quads(count), colour.repeat(4, 0), light, Finish.FOLIAGE
    )


def _between(shades: Shades, share: Floats) -> Floats:
    dark, light = linear(shades[0]), linear(shades[1])
    return dark + np.clip(share, 0, 1)[:, None] * (light - dark)
