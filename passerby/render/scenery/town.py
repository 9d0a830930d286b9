"""The buildings and water of a map, as offsets from the world's origin."""

from collections.abc import Sequence

import numpy as np
import shapely

from crowd.navmesh.walls import boundary_edges
from npc.body.meshes.surface import Mesh
from passerby.render.scenery.buildings import STUCCO
from passerby.render.scenery.props.houses import LIT, STONE, TRIM, UNLIT
from passerby.render.scenery.props.materials import Finish, group, linear, painted
from passerby.render.scenery.props.solids import flat, prism, raised, uprights
from passerby.render.scenery.props.waterside import POND
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

ROOFING = 0x847870
PLINTH = 0xB0A48E
STOREY = 3.0
BAY = 2.8
"""Metres from one window to the next."""
MOST_WINDOWS = 30_000


def buildings(areas: Sequence[shapely.Geometry], heights: Floats, viewer: Floats) -> Mesh:
    """Flat-roofed blocks. If they have too many windows, those far from `viewer` go without."""
    outlines = [boundary_edges(area) for area in areas]
    owners = np.repeat(np.arange(len(areas)), [len(edges) for edges in outlines])
    edges, tops = np.vstack(outlines), heights[owners]
    colours = np.array([linear(colour) for colour in STUCCO])[owners % len(STUCCO)]
    plinth, cornice = np.minimum(0.6, tops / 4), tops - np.minimum(0.35, tops / 4)
    bands = (0.0, plinth, linear(PLINTH)), (plinth, cornice, colours), (cornice, tops, linear(TRIM))
    walls = [uprights(edges, low, high, colour) for low, high, colour in bands]
    return group(*walls, _roofs(areas, heights), *_windows(edges, tops, viewer))


def water(area: shapely.Geometry) -> list[Mesh]:
    """A water surface, inside a low stone edge."""
    surface = area.buffer(-0.2, quad_segs=2)
    return [flat(surface, 0.02, POND, Finish.WATER), prism(area - surface, 0.0, 0.07, STONE)]


def _roofs(areas: Sequence[shapely.Geometry], heights: Floats) -> Mesh:
    meshes = shapely.constrained_delaunay_triangles(areas)
    triangles, owners = shapely.get_parts(meshes, return_index=True)
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    points = raised(corners, heights[owners].repeat(3))
    return painted(points, (0, 0, 1), np.arange(len(points)).reshape(-1, 3), linear(ROOFING))


def _windows(edges: Floats, tops: Floats, viewer: Floats) -> list[Mesh]:
    """A row to each storey of each wall: frames, and panes just in front of them."""
    lengths = np.hypot(*(edges[:, 2:] - edges[:, :2]).T)
    bays, storeys = (lengths // BAY).astype(int), ((tops + 0.1) // STOREY).astype(int)
    lines = shapely.linestrings(edges.reshape(-1, 2, 2))
    order = np.argsort(shapely.distance(lines, shapely.Point(viewer)))
    order = order[np.cumsum((bays * storeys)[order]) <= MOST_WINDOWS]
    counts = (bays * storeys)[order]
    wall = order.repeat(counts)
    firsts = (np.cumsum(counts) - counts).repeat(counts)
    storey, bay = np.divmod(np.arange(len(wall)) - firsts, bays[wall])
    along = unit(edges[wall, 2:] - edges[wall, :2])
    middles = edges[wall, :2] + along * ((bay + 0.5) * lengths[wall] / bays[wall])[:, None]
    sills = storey * tops[wall] / storeys[wall] + 0.95
    lit = np.random.default_rng(0).random((len(wall), 1)) < 0.55

    def panels(left: float, right: float, offset: float) -> Floats:
        centres = middles + offset * along[:, ::-1] * (1, -1)
        return np.hstack([centres + left * along, centres + right * along])

    panes = np.where(lit, linear(LIT), linear(UNLIT))
    return [
        uprights(panels(-0.62, 0.62, 0.03), sills - 0.1, sills + 1.5, linear(TRIM)),
        uprights(panels(-0.52, 0.52, 0.06), sills, sills + 1.4, panes, Finish.GLASS),
    ]
