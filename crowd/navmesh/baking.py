"""Finds the ground that can be walked on in a 3D scene."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage, sparse

from crowd.errors import CrowdError
from crowd.navmesh.height_field import HeightField
from crowd.navmesh.outline import outline
from crowd.navmesh.roofs import find_roofs
from crowd.navmesh.solid_blocks import ground_outside
from crowd.navmesh.spans import NONE, SPAN, link, rasterise
from passerby_base.arrays import Bools, Floats, Floats32, Ints, Records

MIN_CELL = 0.08
MAX_CELLS = 1_500_000
MAX_CELL = 0.5
MAX_SPANS = 12_000_000
MIN_REGION_AREA = 4.0
"""Square metres. A smaller region is the top of a table or a post."""
MIN_SHARE = 0.4
"""The lowest floor is the main one, among those with this share of the largest's area."""
SAME_LEVEL = 0.01
"""Metres within which two floors lie at one height."""


class AgentShape(NamedTuple):
    """What an agent can climb and pass under. Lengths are in metres."""

    slope: float
    """The steepest that it climbs, in radians."""
    step: float
    head_room: float


class OmittedFloor(NamedTuple):
    """A floor that lies over or under the one in use, or a roof."""

    area: float
    heights: tuple[float, float]
    around: tuple[float, float]
    is_roof: bool


class BakedGround(NamedTuple):
    """A scene's walkable area and heights, and the floors that are not used."""

    area: shapely.Geometry
    height_field: HeightField
    left_out: list[OmittedFloor]
    roofs: shapely.Geometry


def facing_up(triangles: Floats) -> Floats:
    """(n, 3, 3) triangles, turned over if nearly all that are level face down."""
    level = _normals(triangles)[:, 2]
    upside_down = level.clip(0).sum() < 0.1 * np.abs(level).sum()
    return triangles[:, ::-1] if upside_down else triangles


def bake(
    triangles: Floats,
    agent: AgentShape,
    floor: float | None = None,
    *,
    glass: Bools | None = None,
    avoid_roofs: bool = True,
) -> BakedGround:
    """The ground that can be walked on among (n, 3, 3) triangles.

    Where floors overlap, the one nearest the height `floor` is used, or else the lowest. A roof is
    used only if `floor` asks for it. `glass` says which triangles can be seen through.
    """
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    width, depth, _ = (high - low).tolist()
    cell = max(MIN_CELL, math.sqrt(width * depth / MAX_CELLS), max(width, depth) / 20_000)
    if cell > MAX_CELL:
        raise CrowdError(
            f"the scene is {width:,.0f} by {depth:,.0f} m, over the limit of "
            f"{MAX_CELLS * MAX_CELL**2:,.0f} m². Are its units metres? If not, set its scale."
        )
    # Off by an odd share of a cell, so that round-numbered walls do not lie between two cells.
    corner = low[:2] - 1.37 * cell
    shape = (int(depth / cell) + 4, int(width / cell) + 4)
    spans, lowest = _rasterise(triangles, corner, cell, shape, agent)
    max_climb = max(agent.step, 1.5 * cell * math.tan(agent.slope))
    floors, links = link(spans, lowest, max_climb, agent.head_room)
    regions = _regions(links)
    roofs = np.zeros_like(floors)
    if avoid_roofs:
        is_roof = find_roofs(spans, floors, links, regions, shape, cell, agent.head_room)
        roofs = floors & is_roof[regions]
    floors &= np.bincount(regions)[regions] * cell**2 >= MIN_REGION_AREA
    if floor is not None and floors.any():
        offset = np.abs(spans["high"] - floor)
        roofs &= ~np.isin(regions, regions[floors & (offset <= offset[floors].min() + agent.step)])
    if not (floors & ~roofs).any():  # all that lies under them is too small to walk on
        roofs[:] = False
    if not floors.any():
        raise CrowdError(
            f"nowhere in it can be walked on. It is {width:.3g} by {depth:.3g} m, and "
            f"{high[2] - low[2]:.3g} m high. Are its up axis and its scale right?"
        )
    chosen = _choose_floors(spans, floors & ~roofs, regions, floor, shape, avoid_roofs)
    if avoid_roofs and floor is None:
        outside = ground_outside(triangles, spans, floors & ~roofs, regions, chosen, corner, cell)
        if outside is not None:
            chosen = _choose_floors(spans, outside, regions, floor, shape, avoid_roofs)
    area = outline(_without_cliffs(chosen, spans, links), corner, cell)
    floors[chosen[chosen != NONE]] = False
    left_out = _omitted(spans[floors], regions[floors], roofs[floors], corner, cell, shape[1])
    roofed = np.zeros(shape, bool)
    roofed.flat[spans["cell"][roofs & floors]] = True
    heights = _heights(spans, chosen)
    tops = opaque_tops = _tops(spans, heights, agent.head_room)
    if glass is not None and glass.any():
        opaque, _ = _rasterise(triangles[~glass], corner, cell, shape, agent)
        opaque_tops = _tops(opaque, heights, agent.head_room)
    height_field = HeightField(tuple(corner.tolist()), cell, heights, tops, opaque_tops)
    return BakedGround(area, height_field, left_out, outline(roofed, corner, cell))


def _normals(triangles: Floats) -> Floats:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def _rasterise(
    triangles: Floats, corner: Floats, cell: float, shape: tuple[int, int], agent: AgentShape
) -> tuple[Records, Ints]:
    normals = _normals(triangles)
    walkable = normals[:, 2] > math.cos(agent.slope) * np.linalg.norm(normals, axis=1)
    in_cells = np.ascontiguousarray((triangles - (*corner, 0)) / (cell, cell, 1))
    if np.abs(normals[:, 2]).sum() / 2 / cell**2 < 40 * MAX_SPANS:
        lowest = np.full(shape, NONE)
        spans = np.empty(MAX_SPANS, SPAN)
        count = rasterise(in_cells, walkable, agent.step, lowest, spans, np.empty((6, 2)))
        if count >= 0:
            return spans[:count], lowest
    raise CrowdError(
        "the scene has too many layers over each other. Export only the floors in use."
    )


def _regions(links: Ints) -> Ints:
    """The number of the connected region that each span lies in."""
    span, direction = np.nonzero(links != NONE)
    edges = span, links[span, direction]
    graph = sparse.coo_array((np.ones(len(span), bool), edges), (len(links),) * 2)
    return sparse.csgraph.connected_components(graph, directed=False)[1]


def _choose_floors(
    spans: Records,
    floors: Bools,
    regions: Ints,
    wanted: float | None,
    shape: tuple[int, int],
    settle_ties: bool,
) -> Ints:
    """The span that each cell is walked on at. The main floor comes first, and islands fill in."""
    rows = np.flatnonzero(floors)
    heights, region = spans["high"][rows], regions[rows]
    sizes = np.bincount(region)
    offset = heights if wanted is None else np.abs(heights - wanted)
    large = np.flatnonzero(sizes >= (MIN_SHARE if wanted is None else MIN_SHARE / 8) * sizes.max())
    means = np.bincount(region, offset)[large] / sizes[large]
    main = large[np.argmin(means)]
    if settle_ties and np.mean(spans["above"][rows[region == main]] != NONE) > 0.5:
        # The largest that reaches this storey: one of its rooms, or else the ground round a
        # terrace, since the inside of a solid block looks like a room too.
        reaching = np.bincount(region, offset <= means.min() + SAME_LEVEL)[large]
        on_storey = means <= means.min() + SAME_LEVEL
        level = large[on_storey | (reaching >= MIN_SHARE / 2 * sizes[main])]
        main = level[sizes[level].argmax()]
    order = np.lexsort((offset, region != main))
    cells, first = np.unique(spans["cell"][rows[order]], return_index=True)
    kept = rows[order[first]]
    # People start on the largest region, so an island must not outgrow the main floor.
    used = np.bincount(regions[kept], minlength=len(sizes))
    chosen = np.full(shape, NONE)
    chosen.flat[cells] = np.where(used[regions[kept]] <= used[main], kept, NONE)
    return chosen


def _without_cliffs(chosen: Ints, spans: Records, links: Ints) -> Bools:
    """Which cells are ground. Of two that are not one step apart, the upper becomes a wall."""
    ground = chosen != NONE
    heights = spans["high"][chosen]
    walls = np.zeros_like(ground)
    pairs = (np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1, :], np.s_[1:, :])
    for direction, (here, there) in enumerate(pairs):
        cliff = ground[here] & ground[there] & (links[chosen[here], direction] != chosen[there])
        walls[here] |= cliff & (heights[here] >= heights[there])
        walls[there] |= cliff & (heights[here] < heights[there])
    return ground & ~walls


def _heights(spans: Records, chosen: Ints) -> Floats32:
    nearest = ndimage.distance_transform_edt(
        chosen == NONE, return_distances=False, return_indices=True
    )
    return spans["high"][chosen[tuple(nearest)]]


def _tops(spans: Records, floor: Floats32, head_room: float) -> Floats32:
    solid = spans[spans["cell"] != NONE]
    solid = solid[solid["low"] < floor.flat[solid["cell"]] + head_room]
    tops = np.full(floor.size, -1e6, np.float32)
    np.maximum.at(tops, solid["cell"], solid["high"])
    return tops.reshape(floor.shape)


def _omitted(
    spans: Records, regions: Ints, roofs: Bools, corner: Floats, cell: float, columns: int
) -> list[OmittedFloor]:
    found = []
    sizes = np.bincount(regions)
    for region in np.argsort(-sizes, kind="stable")[:100].tolist():
        if sizes[region] * cell**2 >= MIN_REGION_AREA:
            own = spans[regions == region]
            row, column = divmod(int(np.sort(own["cell"])[len(own) // 2]), columns)
            x, y = (corner + cell * np.array([column, row])).tolist()
            heights = own["high"].min().item(), own["high"].max().item()
            is_roof = bool(roofs[regions == region].any())
            found.append(OmittedFloor(len(own) * cell**2, heights, (x, y), is_roof))
    return found
