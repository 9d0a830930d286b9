"""Houses or a brick hall along a ground's outline, and a roof over it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery.props import houses
from passerby.render.scenery.props.materials import Finish, coursed, group, placed
from passerby.render.scenery.props.solids import (
    ball,
    box,
    facet,
    flat,
    inside_out,
    prism,
    raised,
    rightward,
    sheet,
    tube,
    two_sided,
)
from passerby.render.scenery.props.station import CREAM, IRONWORK
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

STUCCO = (0xF0CC84, 0xE8A088, 0xF2E4C8, 0xA8C4C8, 0xDC8C60, 0xC4CC9C, 0xF0BCA8, 0xE6B868, 0xC8BCD0)
SLATES = (0xB86040, 0xA4543C, 0x687080, 0xC47448)
HOUSE_WIDTH, HOUSE_DEPTH, BAY, VAULT = 7.2, 4.0, 6.0, 16.0


class Plot(NamedTuple):
    """A stretch of the outline, with the ground on its left."""

    ends: Floats
    behind: Floats
    """From each end to the back of what stands there. At a corner, that is along the mitre."""
    at_corner: bool

    @property
    def width(self) -> float:
        return math.dist(*self.ends)

    def is_near(self, points: shapely.Geometry) -> bool:
        return shapely.LineString(self.ends).dwithin(points, 0.8)

    def place_front(self, front: Mesh) -> Mesh:
        """A front, stood on the plot."""
        dx, dy = self.ends[1] - self.ends[0]
        return placed(front, (*self.ends.mean(axis=0), 0), math.degrees(math.atan2(dx, -dy)))


@lru_cache(1)  # it takes a second, and a world that is being edited asks again at every save
def terrace(area: shapely.Geometry, least_height: float, taken: shapely.Geometry) -> Mesh:
    """A row of houses round the area, with no shop or door where `taken` has a point."""
    rng = np.random.default_rng(1)
    parts = []
    for number, plot in enumerate(_plots(area, HOUSE_WIDTH, 0.14)):
        taller = 0 if plot.at_corner else houses.STOREY * (number % 3 == 1) + rng.uniform(0, 0.9)
        height = least_height + taller
        colour = STUCCO[number % len(STUCCO)]
        fittings = [houses.house_front(plot.width, height, number, rng, bare=plot.is_near(taken))]
        if plot.width > 5 and not plot.at_corner and np.hypot(*plot.behind[0]) > 3:
            gables = (-1.5, 1.5) if number % 2 else (0,)
            for y in gables:
                fittings.append(placed(houses.dormer(colour, y > 0), (-0.7, y, height + 0.6)))
            fittings.append(placed(houses.chimney(), (-2.8, plot.width / 2 - 0.8, height + 2.6)))
        parts.append(plot.place_front(group(*fittings)))
        parts.append(_shell(plot, height, colour, rng.choice(SLATES)))
    return group(*parts)


@lru_cache(1)
def hall(area: shapely.Geometry, height: float, taken: shapely.Geometry, *, indoors: bool) -> Mesh:
    walls = prism(area.buffer(0.5, join_style="mitre") - area, 0.0, height, houses.BRICK)
    parts = [coursed(walls, 0.3, 0.1)]
    for number, plot in enumerate(_plots(area, BAY, 0.0)):
        bare = plot.is_near(taken) or not indoors
        parts.append(plot.place_front(houses.hall_front(plot.width, height, number, bare=bare)))
    return group(*parts)


def ceiling(area: shapely.Geometry, height: float) -> Mesh:
    """A ceiling with panels of light. It has only an underside, so it casts no shadow."""
    inner = area.buffer(-0.9)
    middle = np.array(area.centroid.coords[0])
    reach = np.ptp(np.reshape(area.bounds, (2, 2)), axis=0).max()
    steps = np.arange(1.5, reach, 3.0)
    x, y = (axis.ravel() for axis in np.meshgrid(*np.add.outer(middle, np.append(-steps, steps))))
    inside = shapely.contains_xy(inner, x, y)
    frame = flat(shapely.box(-0.59, -0.34, 0.59, 0.34), height - 0.015, 0xC8C4BC)
    light = flat(shapely.box(-0.55, -0.3, 0.55, 0.3), height - 0.03, 0xFFFAEC, Finish.GLOWING)
    panel = group(frame, light)
    boards = coursed(flat(area, height, 0xF6F2EA), 30.0, 0.6, 0.3)
    panels = (placed(panel, at) for at in raised(np.column_stack([x, y])[inside], 0.0))
    return inside_out(group(boards, *panels))


def glass_roof(area: shapely.Geometry, height: float) -> Mesh:
    """Vaults side by side, along the smallest rectangle round the ground."""
    corners = shapely.get_coordinates(area.minimum_rotated_rectangle)
    across, along = sorted(np.diff(corners[:3], axis=0), key=lambda side: np.hypot(*side))
    width = np.hypot(*across)
    count = max(round(np.hypot(*across) / VAULT), 1)
    vault = _vault(np.hypot(*along), width / count)
    offsets = (np.arange(count) + 0.5) * width / count - width / 2
    roof = group(*(placed(vault, (0, y, height)) for y in offsets))
    return placed(roof, (*corners[:4].mean(axis=0), 0), math.degrees(math.atan2(*along[::-1])))


ROOFS = {"ceiling": ceiling, "glass": glass_roof}


def _vault(length: float, width: float) -> Mesh:
    """Lattice ribs under boarded haunches and a glazed crown, along x. Glass is not drawn."""
    angle = np.linspace(0, np.pi, 17)
    rise = 0.36 * width
    section = np.column_stack([0 * angle, width / 2 * np.cos(angle), rise * np.sin(angle)])
    chord = section * (0, 0.95, 0.87)
    ends = np.array([(-length / 2, 0, 0), (length / 2, 0, 0)])
    lattice = np.where(np.arange(17)[:, None] % 2, chord, section)
    braces = [tube(pair, 0.04, IRONWORK, 3) for pair in pairwise(lattice)]
    rib = group(tube(section, 0.11, IRONWORK, 4), tube(chord, 0.09, IRONWORK, 4), *braces)
    lamp = [tube([chord[8], (0, 0, -0.4)], 0.015, IRONWORK, 3)]
    lamp.append(ball((0, 0, -0.7), 0.32, 0xFFF0D0, 14, Finish.GLOWING))
    bar = tube(section[5:12], 0.035, CREAM, 3)
    bays = max(round(length / BAY), 1)
    parts = [tube(ends + point, 0.07, IRONWORK, 4) for point in section[[2, 5, 7, 9, 11, 14]]]
    parts += [box(point + (0, 0, 0.15), (length, 0.5, 0.5), IRONWORK) for point in section[::16]]
    for k, x in enumerate(np.linspace(-length / 2, length / 2, 4 * bays + 1)):
        parts.append(placed(bar if k % 4 else rib, (x, 0, 0)))
        if k % 8 == 4 and k < 4 * bays:
            parts.append(placed(group(*lamp), (x, 0, 0)))
    for haunch in (section[:6], section[11:]):
        parts.append(two_sided(sheet(haunch + ends[:, None], np.array([0.82, 0.76, 0.62]))))
    fan = [tube([0.3 * point, point], 0.06, IRONWORK, 4) for point in section[2:15:2]]
    fan += [tube(share * section, 0.06, IRONWORK, 4) for share in (0.3, 0.65)]
    return group(*parts, *(placed(group(*fan), end) for end in ends))


def _plots(area: shapely.Geometry, width: float, unevenness: float) -> Iterator[Plot]:
    rng = np.random.default_rng(0)
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))):
        corners = shapely.get_coordinates(shapely.remove_repeated_points(ring))
        depth = HOUSE_DEPTH
        if not ring.is_ccw:  # a block that the ground goes round may be thinner
            depth = min(depth, shapely.maximum_inscribed_circle(shapely.Polygon(ring)).length)
        back = rightward(np.diff(corners, axis=0))
        before = np.roll(back, 1, axis=0)
        mitres = (back + before) / (1 + (back * before).sum(axis=1, keepdims=True)).clip(0.4)
        for k, (a, b) in enumerate(pairwise(corners)):
            count = max(round(math.dist(a, b) / width), 1)
            shares = np.arange(count + 1.0)
            shares[1:-1] += rng.uniform(-unevenness, unevenness, count - 1)
            ends = a + np.outer(shares / count, b - a)
            behind = np.vstack([mitres[k], *[back[k]] * (count - 1), mitres[(k + 1) % len(back)]])
            for j in range(count):
                yield Plot(ends[j : j + 2], depth * behind[j : j + 2], j in (0, count - 1))


def _shell(plot: Plot, height: float, colour: int, slate: int) -> Mesh:
    """A house's walls, and a roof that slopes up from the front."""
    a, b = plot.ends
    back = plot.ends + plot.behind
    along = np.append(unit(b - a), 0.0)
    forward = np.array([-along[1], along[0], 0.0])
    ridge = height - 0.75 * forward[:2] @ plot.behind[0]
    foot, top = raised(plot.ends, 0.0), raised(plot.ends, height)
    heel, peak = raised(back, 0.0), raised(back, ridge)
    eaves = top - raised(unit(plot.behind), -0.05) * 0.42
    return group(
        facet([*foot, *top[::-1]], forward, colour),
        facet([*heel, *peak[::-1]], -forward, colour),
        coursed(facet([*eaves, *peak[::-1]], (0, 0, 1), slate), 0.3, 0.22, 1.3),
        *(facet([foot[k], heel[k], peak[k], top[k]], (2 * k - 1) * along, colour) for k in (0, 1)),
    )
