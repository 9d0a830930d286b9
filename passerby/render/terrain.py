"""Meshes for a world's ground, paths, walls and plain obstacles, as offsets from its origin."""

import numpy as np
import shapely

from crowd.walls import outline
from npc.arrays import Floats
from npc.body.meshes import Mesh, join
from passerby.render.kit.solids import Finish, linear, painted, quads, sheet
from worlds import World
from worlds.props import Obstacle

HORIZON = 700.0
WALL_THICKNESS = 0.25
PLASTER, SKIRTING, BLOCK, KERB, HEDGE = 0xE9E1D2, 0x9A8F80, 0xC9B9A4, 0xD8D0C0, 0x4A8440
TIMBER = 0xB08554


def build_terrain(world: World) -> dict[str, Mesh]:
    """A mesh for each of "grass", "paving" and "solid" that the world has."""

    def local(area: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(area, lambda points: points - world.origin)

    ground, fixed = world.ground, [it for it in world.obstacles if it.name is None]
    solids = [build_obstacle(world, obstacle) for obstacle in fixed]
    if ground.scene is not None:
        return _scene(ground.scene - (*world.origin, 0.0), ground.surface, solids)
    area, paths = local(ground.area), local(ground.paths)
    paved = paths.union(area) if ground.surface == "paving" else paths
    left, bottom, right, top = area.bounds
    land = shapely.box(left - HORIZON, bottom - HORIZON, right + HORIZON, top + HORIZON)
    # Depth loses precision across very long triangles, so the near land has its own.
    near = shapely.box(left - 20, bottom - 20, right + 20, top + 20)
    if not paths.is_empty:
        solids.append(_block(paths.buffer(0.13, quad_segs=2).difference(paths), 0.025, KERB))
    if ground.wall_height > 0 and ground.wall == "hedge":
        solids.append(_hedge(area, ground.wall_height))
    elif ground.wall_height > 0:
        walls = area.buffer(WALL_THICKNESS, join_style="mitre").difference(area)
        solids.append(_block(walls, ground.wall_height, PLASTER))
        skirting = area.difference(area.buffer(-0.012, join_style="mitre"))
        solids.append(_block(skirting, min(0.1, ground.wall_height), SKIRTING))
    meshes = {
        "grass": [_flat(part.difference(paved), 0.0) for part in (near, land.difference(near))],
        "paving": [_flat(paved, 0.0)],
        "solid": solids,
    }
    joined = {name: join(parts) for name, parts in meshes.items() if parts}
    return {name: mesh for name, mesh in joined.items() if len(mesh.triangles)}


def build_obstacle(world: World, obstacle: Obstacle) -> Mesh:
    heights = world.ground.onto(shapely.get_coordinates(obstacle.area))[:, 2]
    area = shapely.transform(obstacle.area, lambda points: points - world.origin)
    colour = BLOCK if obstacle.name is None else TIMBER
    block = _block(area, max(obstacle.height, 0.01) + np.ptp(heights), colour)
    block.vertices["position"][:, 2] += heights.min()
    return block


def _scene(triangles: Floats, surface: str, solids: list[Mesh]) -> dict[str, Mesh]:
    """Flat-shaded, with the ground's own surface on whatever is nearly level."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-12)
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    land = shapely.box(*(low[:2] - HORIZON), *(high[:2] + HORIZON))
    meshes = {"grass": [_flat(land, low[2] - 0.3)], "paving": [], "solid": solids}
    for name, faces in ((surface, normals[:, 2] > 0.75), ("solid", normals[:, 2] <= 0.75)):
        corners, indices = (
            triangles[faces].reshape(-1, 3),
            np.arange(3 * faces.sum()).reshape(-1, 3),
        )
        meshes[name].append(painted(corners, normals[faces].repeat(3, 0), indices, linear(BLOCK)))
    joined = {name: join(parts) for name, parts in meshes.items() if parts}
    return {name: mesh for name, mesh in joined.items() if len(mesh.triangles)}


def _flat(area: shapely.Geometry, height: float, colour: int = 0xFFFFFF) -> Mesh:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    indices = np.arange(len(corners)).reshape(-1, 3)
    return painted(_raised(corners, height), (0, 0, 1), indices, linear(colour))


def _block(area: shapely.Geometry, height: float, colour: int) -> Mesh:
    edges = outline(area)
    a, b = edges[:, :2], edges[:, 2:]
    outward = (b - a)[:, ::-1] * (1, -1)
    outward = _raised(outward / np.linalg.norm(outward, axis=1, keepdims=True).clip(1e-12), 0.0)
    parts, knee = [_flat(area, height, colour)], min(0.7, height)
    for low, high, dim in ((0.0, knee, 0.6 if height > 0.2 else 1.0), (knee, height, 1.0)):
        if high > low:
            points = np.stack(
                [_raised(a, low), _raised(b, low), _raised(b, high), _raised(a, high)], 1
            )
            light = np.tile([dim, dim, 1.0, 1.0], len(a))
            sides = points.reshape(-1, 3), outward.repeat(4, 0), quads(len(a))
            parts.append(painted(*sides, linear(colour), light))
    return join(parts)


def _hedge(area: shapely.Geometry, height: float) -> Mesh:
    """A rounded, lumpy section swept along the outside of every ring."""
    rng, parts = np.random.default_rng(0), []
    depth = np.array([[1.0], [1.05], [0.9], [0.5], [0.14], [0.0], [0.0], [0.08]])
    rise = np.array([[0.0], [0.6], [0.95], [1.02], [0.96], [0.75], [0.4], [0.0]]) * height
    spacing = max(0.35, area.length / 10_000)
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))):
        points = shapely.get_coordinates(shapely.segmentize(ring, spacing))[:-1]
        outward = (np.roll(points, -1, 0) - np.roll(points, 1, 0))[:, ::-1] * (1, -1)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True).clip(1e-12)
        plan = points + depth[..., None] * outward
        grid = np.dstack([plan, np.broadcast_to(rise, plan.shape[:2])])
        grid[1:-1] += rng.normal(0, 0.03, grid[1:-1].shape)
        closed = np.concatenate([grid, grid[:, :1]], axis=1)
        parts.append(sheet(closed, linear(HEDGE), 0.3 + 0.7 * rise / height, Finish.FOLIAGE))
    return join(parts)


def _raised(points: Floats, height: float) -> Floats:
    return np.column_stack([points, np.full(len(points), height)])
