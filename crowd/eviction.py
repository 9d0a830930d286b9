"""Where someone goes when an obstacle lands on them."""

import shapely

from crowd.arrays import Floats
from crowd.navmesh import shrink
from crowd.scene import Scene


def way_out(scene: Scene, here: Floats, radius: float) -> Floats:
    """The nearest free spot that they could have walked to, or else the nearest of all."""
    point, blocked = shapely.Point(here), shapely.union_all(list(scene.obstacles.values()))
    reach = shapely.distance(point, blocked.boundary) + 3 * radius + 1.0
    for window in (point.buffer(reach, 2), point.buffer(4 * reach, 2), scene.bounds):
        parts = shapely.get_parts(scene.bare.area.intersection(window))
        own = min(parts, key=point.distance).difference(blocked)
        for free in (shrink(own, radius), shrink(own, radius / 4)):
            if not free.is_empty:
                return shapely.get_coordinates(shapely.shortest_line(free, point))[0]
    return here
