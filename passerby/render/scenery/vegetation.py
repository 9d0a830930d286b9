"""The plants that are not props: hedges, long grass, and woods and hills out to the horizon."""

import numpy as np
import shapely

from crowd import NavMesh
from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props import foliage
from passerby.render.scenery.props.foliage import PlantTexture
from passerby.render.scenery.props.materials import group, linear
from passerby.render.scenery.props.solids import raised, rightward, sheet
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

HEDGE, WOODS, GRASS = (0x356F3C, 0x7CB04C), (0x3C7448, 0x88B452), (0x5E9440, 0x94B850)
MOST_CARDS = 5000
WOOD_RINGS = ((30, 4.5), (42, 5.5), (62, 6.5), (100, 8.0))
"""Metres beyond the ground, and half the height of the trees there."""


def hedge(area: shapely.Geometry, height: float, detail: float) -> Mesh:
    """A rounded section swept along the outside of every ring, with loose leaves on it."""
    rng = np.random.default_rng(0)
    parts = []
    depth = np.array([[1.05], [1.05], [0.9], [0.24], [0.1], [0.14]])
    rise = np.array([[0.0], [0.7], [0.93], [0.93], [0.7], [0.0]]) * height
    spacing = max(1.0, area.length / 10_000)
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))):
        points = shapely.get_coordinates(shapely.segmentize(ring, spacing))[:-1]
        outward = rightward(np.roll(points, -1, 0) - np.roll(points, 1, 0))
        plan = points + depth[..., None] * outward
        grid = np.dstack([plan, np.broadcast_to(rise, plan.shape[:2])])
        core = sheet(np.concatenate([grid, grid[:, :1]], axis=1), linear(0x4A8840))
        core.vertices["openness"] = 0.55 + 0.45 * core.vertices["position"][:, 2] / height
        along = np.append(0, np.hypot(*(np.roll(points, -1, 0) - points).T)).cumsum()
        over = np.append(0, np.hypot(*np.diff(np.hstack([depth, rise]), axis=0).T)).cumsum()
        places = np.dstack(np.meshgrid(along, over)).reshape(-1, 2)
        parts.append(foliage.textured(core, places, PlantTexture.THICKET))
        count = min(ring.length * (8 + 14 * height), MOST_CARDS * ring.length / area.length)
        parts.append(_leaves_on(core, round(detail * count), rng))
    return group(*parts)


def meadow(area: shapely.Geometry, paths: shapely.Geometry, detail: float) -> Mesh:
    """Long grass along the verges, and tufts and daisies on the lawns."""
    rng = np.random.default_rng(0)
    lawn = area - paths.buffer(0.22, quad_segs=2)
    if lawn.area < 1:
        return group()
    edge = lawn.boundary
    shares = rng.uniform(size=round(detail * min(5 * edge.length, MOST_CARDS / 2)))
    verge = _along(edge, shares)
    patches = NavMesh(lawn).sample(rng, round(detail * min(lawn.area / 5, MOST_CARDS / 12)) + 1)
    strewn = patches.repeat(6, axis=0) + rng.normal(0, 0.35, (6 * len(patches), 2))
    shapely.prepare(lawn)
    strewn = strewn[shapely.contains_xy(lawn, *strewn.T)]
    daisies = strewn[: len(strewn) // 4]
    roots = raised(np.vstack([verge + rng.normal(0, 0.035, verge.shape), strewn]), 0.0)
    heights, shades = rng.uniform(0.1, 0.24, len(roots)), rng.uniform(size=len(roots))
    is_white = np.arange(len(daisies))[:, None] % 18 < 12
    petals = np.where(is_white, linear(0xFFFCF0), linear(0xFAD648))
    roll = daisies[:, 0] * 99
    blooms = foliage.cards(raised(daisies, 0.1), (0, 0, 1), 0.07, petals, PlantTexture.BLOOMS, roll)
    return group(foliage.tufts(roots, heights, foliage.shade_between(GRASS, shades)), blooms)


def surroundings(area: shapely.Geometry, wall_height: float) -> list[Mesh]:
    """Rings of far trees, and hills behind them."""
    rng = np.random.default_rng(0)
    hull = area.convex_hull
    if wall_height > 6:  # none of it would show
        return []
    parts = []
    for away, size in WOOD_RINGS:
        ring = hull.buffer(away).exterior
        count = min(round(ring.length / (0.8 * size)), MOST_CARDS // 8)
        spots = _along(ring, np.arange(count) / count)
        spots += rng.normal(0, 0.09 * away, spots.shape)
        sizes = size * rng.uniform(0.7, 1.15, len(spots))
        facing = unit(raised(unit(hull.centroid.coords[0] - spots), 1.3))
        colours = foliage.shade_between(WOODS, rng.uniform(0.1, 0.9, len(spots)))
        centres = raised(spots, 0.62 * sizes)
        parts.append(foliage.cards(centres, facing, sizes, colours, PlantTexture.FAR_TREE))
    return [*parts, _hills(hull)]


def _hills(hull: shapely.Geometry) -> Mesh:
    middle = np.array(hull.centroid.coords[0])
    angle = np.linspace(0, 2 * np.pi, 61)
    start = np.linalg.norm(shapely.get_coordinates(hull) - middle, axis=1).max()
    rows = []
    for k, (away, height) in enumerate(((640, 85), (470, 38), (340, 36), (230, 12), (150, -1))):
        swell = 1 + 0.3 * np.sin(3 * angle + 2 * k) + 0.2 * np.sin(7 * angle + 5 * k)
        ring = middle + (start + away) * np.column_stack([np.cos(angle), np.sin(angle)])
        rows.append(raised(ring, height * swell))
    return sheet(np.array(rows), linear(0x6C9858))


def _along(line: shapely.Geometry, shares: Floats) -> Floats:
    return shapely.get_coordinates(shapely.line_interpolate_point(line, shares, normalized=True))


def _leaves_on(core: Mesh, count: int, rng: np.random.Generator) -> Mesh:
    chosen = np.linspace(0, len(core.triangles) - 1, count, dtype=int)
    corners = core.vertices[core.triangles[chosen]]
    shares = rng.dirichlet((2, 2, 2), count)
    at = np.einsum("nk,nkd->nd", shares, corners["position"])
    outward = np.einsum("nk,nkd->nd", shares, corners["normal"])
    light = 0.45 + 0.4 * outward[:, 2] + rng.normal(0, 0.12, count)
    colours, roll = foliage.shade_between(HEDGE, light), rng.normal(0, 0.5, count)
    centres = at + 0.06 * outward
    return foliage.cards(centres, unit(outward), 0.25, colours, PlantTexture.LEAVES, roll)
