"""Which of some places is nearest on foot, from anywhere on a navmesh.

A shortest path bends only at corners. So Dijkstra's algorithm, run once from the places over the
corners that see each other, leaves an agent only the corners in sight to compare. What is in sight
is found by triangular expansion: Bungiu, Hemmer, Hershberger, Huang and Kröller (2014), "Efficient
Computation of Visibility Polygons".
"""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from crowd.compiled import compiled, kernel
from crowd.geometry import Vector, direction, distance_between, left_of, length, point_at
from crowd.goals import Place
from crowd.navmesh.mesh import NavMesh
from crowd.navmesh.triangulation import (
    NOWHERE,
    TOLERANCE,
    WALL,
    Triangulation,
    closest_on_edge,
    in_wedge,
    locate,
    nearest,
    next_edge,
    prev_edge,
)
from passerby_base.arrays import Floats, Ints

SPACING = 0.5
"""Metres between the points along an area's edge that stand for it."""
MAX_POINTS = 400


class _Nodes(NamedTuple):
    """The mesh's corners, numbered as their walls are, and after them the places' points."""

    position: Floats
    distance: Floats
    """On foot, to the nearest of those points."""
    target: Ints
    """Which of them that is."""
    first: Ints
    """The points in triangle t are numbered from first[t] up to first[t + 1]."""


class DistanceField:
    """Walking distances to the nearest of some places, on one mesh, for discs of one radius."""

    def __init__(self, mesh: NavMesh, places: Sequence[Place], radius: float) -> None:
        self._places = places
        self._origin = mesh._origin
        self._mesh = mesh._find_layer(radius) or mesh._layer(0.0)
        found = [self._points_of(place, radius) for place in places]
        points = np.vstack(found)
        triangles = _locate(self._mesh, points)
        order = np.argsort(triangles, kind="stable")
        self._points = points[order]
        self._owners = np.repeat(np.arange(len(places)), [len(own) for own in found])[order]
        corners = len(self._mesh.twin)
        self._nodes = _Nodes(
            position=np.vstack([self._mesh.start, self._points]),
            distance=np.append(np.full(corners, math.inf), np.zeros(len(points))),
            target=np.append(np.full(corners, NOWHERE), np.arange(len(points))),
            first=corners + np.searchsorted(triangles[order], np.arange(corners // 3 + 1)),
        )
        _dijkstra(self._mesh, self._nodes)

    def nearest(self, positions: Floats) -> tuple[Ints, Floats]:
        """The number of the nearest place to each of (n, 2) positions, and where it is reached.

        The number is NOWHERE for those who can reach none.
        """
        targets = _nearest_targets(self._mesh, self._nodes, positions - self._origin)
        numbers, spots = np.full(len(positions), NOWHERE), positions.copy()
        reached = targets != NOWHERE
        numbers[reached] = self._owners[targets[reached]]
        spots[reached] = self._points[targets[reached]] + self._origin
        for number, place in enumerate(self._places):
            if isinstance(place.where, NavMesh):
                inside = place.contains(positions, 0.0)
                numbers[inside], spots[inside] = number, positions[inside]
        return numbers, spots

    def _points_of(self, place: Place, radius: float) -> Floats:
        """The points of a place that no obstacle covers, in the mesh's own coordinates."""
        if isinstance(place.where, NavMesh):
            edge = shapely.segmentize(place.shape, max(SPACING, place.shape.length / MAX_POINTS))
            points = shapely.get_coordinates(edge) - self._origin
            return points[[locate(self._mesh, x, y) != NOWHERE for x, y in points.tolist()]]
        point = place.where - self._origin
        spot = nearest(self._mesh, point[0], point[1], NOWHERE)[1:]
        return np.array([spot]) if math.dist(spot, point) <= radius else np.empty((0, 2))


@compiled
def _locate(mesh: Triangulation, points: Floats) -> Ints:
    """The nearest triangle to each point, which is moved just inside it."""
    triangles = np.empty(len(points), np.int64)
    for k in range(len(points)):
        triangles[k], points[k, 0], points[k, 1] = _nudge_inside(mesh, points[k, 0], points[k, 1])
    return triangles


@kernel
def _nudge_inside(mesh: Triangulation, x: float, y: float) -> tuple[int, float, float]:
    """The nearest triangle and a point in it, off its edges, where a view would have no depth."""
    triangle, x, y = nearest(mesh, x, y, NOWHERE)
    for edge in range(3 * triangle, 3 * triangle + 3):
        x += 1e-6 * (mesh.start[edge, 0] - x)
        y += 1e-6 * (mesh.start[edge, 1] - y)
    return triangle, x, y


@compiled
def _dijkstra(mesh: Triangulation, nodes: _Nodes) -> None:
    """Give every corner its distance and its target."""
    corners = len(mesh.twin)
    views, seen = np.empty((corners, 5)), np.empty(2 * len(nodes.distance), np.int64)
    queue = [(0.0, node) for node in range(corners, len(nodes.distance))]
    while queue:
        distance, node = heapq.heappop(queue)
        if distance > nodes.distance[node]:
            continue
        x, y = nodes.position[node, 0], nodes.position[node, 1]
        at_corner = node < corners
        spoke = node if at_corner else 3 * (np.searchsorted(nodes.first, node, "right") - 1)
        count = _find_visible(mesh, nodes, x, y, spoke, at_corner, math.inf, views, seen)
        for other in seen[:count]:
            walked = distance + length(nodes.position[other, 0] - x, nodes.position[other, 1] - y)
            if walked < nodes.distance[other]:
                nodes.distance[other], nodes.target[other] = walked, nodes.target[node]
                heapq.heappush(queue, (walked, other))


@compiled
def _nearest_targets(mesh: Triangulation, nodes: _Nodes, positions: Floats) -> Ints:
    targets = np.full(len(positions), NOWHERE)
    views, seen = np.empty((len(mesh.twin), 5)), np.empty(2 * len(nodes.distance), np.int64)
    for k in range(len(positions)):
        triangle, x, y = _nudge_inside(mesh, positions[k, 0], positions[k, 1])
        least = math.inf
        for attempt in range(2):  # a way by the nearest corners limits the second's reach
            reach = least if attempt else 0.0
            count = _find_visible(mesh, nodes, x, y, 3 * triangle, False, reach, views, seen)
            for node in seen[:count]:
                straight = length(nodes.position[node, 0] - x, nodes.position[node, 1] - y)
                if straight + nodes.distance[node] < least:
                    least, targets[k] = straight + nodes.distance[node], nodes.target[node]
    return targets


@kernel
def _find_visible(
    mesh: Triangulation,
    nodes: _Nodes,
    x: float,
    y: float,
    spoke: int,
    at_corner: bool,
    reach: float,
    views: Floats,
    seen: Ints,
) -> int:
    """Put the nodes in sight of (x, y) first in `seen`, and return their number.

    The point lies at the start of the wall `spoke`, or else in the triangle whose first edge that
    is. Nodes beyond `reach` may be missed.
    """
    apex = x, y
    count = depth = 0
    while spoke != WALL:
        rim = next_edge(spoke)
        count = _append(seen, count, mesh.corner[rim])
        count = _append(seen, count, mesh.corner[next_edge(rim)])
        for node in range(nodes.first[spoke // 3], nodes.first[spoke // 3 + 1]):
            count = _append(seen, count, node)
        right = direction(apex, point_at(mesh.start, rim))
        left = direction(apex, point_at(mesh.start, next_edge(rim)))
        depth = _push_view(mesh, views, depth, rim, right, left)
        onward = spoke + 1 if spoke % 3 < 2 else WALL
        spoke = mesh.twin[prev_edge(spoke)] if at_corner else onward
    while depth:
        depth -= 1
        view = views[depth]
        edge, right, left = int(view[0]), (view[1], view[2]), (view[3], view[4])
        if reach < math.inf:
            closest = closest_on_edge(mesh.start, edge, x, y)
            if distance_between(apex, closest) > reach:
                continue
        for node in range(nodes.first[edge // 3], nodes.first[edge // 3 + 1]):
            if in_wedge(apex, right, left, point_at(nodes.position, node)):
                count = _append(seen, count, node)
        far = prev_edge(edge)
        vertex = point_at(mesh.start, far)
        past_right, past_left = left_of(apex, right, vertex), left_of(apex, left, vertex)
        if past_right >= -TOLERANCE and past_left <= TOLERANCE:
            count = _append(seen, count, mesh.corner[far])
        if past_right > TOLERANCE:
            narrowed = direction(apex, vertex) if past_left < 0.0 else left
            depth = _push_view(mesh, views, depth, next_edge(edge), right, narrowed)
        if past_left < -TOLERANCE:
            narrowed = direction(apex, vertex) if past_right > 0.0 else right
            depth = _push_view(mesh, views, depth, far, narrowed, left)
    return count


@kernel
def _append(seen: Ints, count: int, node: int) -> int:
    if node == NOWHERE or count == len(seen):
        return count
    seen[count] = node
    return count + 1


@kernel
def _push_view(
    mesh: Triangulation, views: Floats, depth: int, edge: int, right: Vector, left: Vector
) -> int:
    """Push the view out of a triangle through `edge`, between two rays. Returns the new depth."""
    if mesh.twin[edge] == WALL or depth == len(views):
        return depth
    view = views[depth]
    view[0] = mesh.twin[edge]
    view[1], view[2] = right
    view[3], view[4] = left
    return depth + 1
