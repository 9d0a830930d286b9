"""Exactly shortest any-angle paths, after Polyanya.

Cui, Harabor and Grastien (2017), "Compromise-free Pathfinding on a Navigation Mesh", IJCAI.

A* runs over views: what can be seen from a root through a stretch of one edge. A view is kept as
its two bounding rays, which pass through mesh vertices, so that rounding does not build up as it
is carried across triangles. A corner that a view grazes becomes a root in its turn.
"""

import heapq
import math
from typing import TypeAlias

import numpy as np

from crowd.arrays import Floats, Ints
from crowd.compiled import compiled, kernel
from crowd.plane import cross, length, unit
from crowd.triangles import (
    NOWHERE,
    TOLERANCE,
    WALL,
    Triangles,
    following,
    holds,
    preceding,
)

Vector: TypeAlias = tuple[float, float]
Node: TypeAlias = tuple[float, int, int, float, Vector, Vector]
"""Least total length, root, edge looked through (or TURN), length so far, right and left ray."""
TURN = -1


@compiled
def shortest_path(
    mesh: Triangles, first: int, start_at: Vector, last: int, goal_at: Vector
) -> Floats:
    """The points of the shortest path between two triangles' points; none if there is no path."""
    points, twin = mesh.start, mesh.twin
    start, goal = _inside(points, first, start_at), _inside(points, last, goal_at)
    origin = len(twin)  # roots are named by their wall; the start comes after them all
    walked, parent = np.full(origin + 1, math.inf), np.full(origin + 1, NOWHERE)
    walked[origin] = 0.0
    heap = [(0.0, origin, TURN, 0.0, (0.0, 0.0), (0.0, 0.0))]
    while heap:
        _, root, edge, so_far, right, left = heapq.heappop(heap)
        if so_far > walked[root]:
            continue
        eye = start if root == origin else _point(points, root)
        if edge == TURN:
            spoke, wrap = 3 * first if root == origin else root, right
            while spoke != WALL:
                if holds(points, spoke // 3, goal[0], goal[1], 0.0):
                    return _trace(points, parent, root, start_at, goal_at)
                rim = following(spoke)
                _offer_corner(mesh, heap, walked, parent, root, eye, rim, goal)
                _offer_corner(mesh, heap, walked, parent, root, eye, following(rim), goal)
                right = _ray(eye, _point(points, rim))
                left = _ray(eye, _point(points, following(rim)))
                if not _bends_away(wrap, right, left):
                    _offer_view(mesh, heap, root, eye, so_far, rim, right, left, goal)
                if root == origin:
                    spoke = spoke + 1 if spoke % 3 < 2 else WALL
                else:
                    spoke = twin[preceding(spoke)]
            continue
        if edge // 3 == last and _in_view(eye, right, left, goal):
            return _trace(points, parent, root, start_at, goal_at)
        far = _point(points, preceding(edge))
        if _in_view(eye, right, left, far):
            _offer_corner(mesh, heap, walked, parent, root, eye, preceding(edge), goal)
        past_right, past_left = _side(eye, right, far), _side(eye, left, far)
        if past_right > TOLERANCE:
            narrowed = _ray(eye, far) if past_left < 0.0 else left
            _offer_view(mesh, heap, root, eye, so_far, following(edge), right, narrowed, goal)
        if past_left < -TOLERANCE:
            narrowed = _ray(eye, far) if past_right > 0.0 else right
            _offer_view(mesh, heap, root, eye, so_far, preceding(edge), narrowed, left, goal)
    return np.empty((0, 2))


@compiled
def _offer_corner(
    mesh: Triangles,
    heap: list[Node],
    walked: Floats,
    parent: Ints,
    root: int,
    eye: Vector,
    edge: int,
    goal: Vector,
) -> None:
    """Make the start of `edge` a root, if a taut string from the eye could bend there."""
    corner = mesh.corner[edge]
    if corner == NOWHERE:
        return
    at = _point(mesh.start, corner)
    so_far = walked[root] + _distance(eye, at)
    if so_far >= walked[corner] - TOLERANCE:
        return
    ray = _ray(eye, at)
    before = _side(at, ray, _point(mesh.start, mesh.wall_before[corner]))
    after = _side(at, ray, _point(mesh.start, following(corner)))
    if min(before, after) < -TOLERANCE and max(before, after) > TOLERANCE:
        return
    walked[corner], parent[corner] = so_far, root
    wrap = (-ray[1], ray[0]) if before + after > 0.0 else (ray[1], -ray[0])
    heapq.heappush(heap, (so_far + _distance(at, goal), corner, TURN, so_far, wrap, wrap))


@kernel
def _bends_away(wrap: Vector, right: Vector, left: Vector) -> bool:
    """A taut string bends toward its corner's obstacle, which lies in the direction `wrap`."""
    toward = max(wrap[0] * right[0] + wrap[1] * right[1], wrap[0] * left[0] + wrap[1] * left[1])
    return toward < -1e-6


@compiled
def _offer_view(
    mesh: Triangles,
    heap: list[Node],
    root: int,
    eye: Vector,
    so_far: float,
    edge: int,
    right: Vector,
    left: Vector,
    goal: Vector,
) -> None:
    """Queue the view out of a triangle through `edge`, by the least length of a path through it."""
    if mesh.twin[edge] == WALL:
        return
    a, b = _point(mesh.start, edge), _point(mesh.start, following(edge))
    along = _ray(a, b)
    eye_off, goal_off = abs(_side(a, along, eye)), abs(_side(a, along, goal))
    eye_at = (eye[0] - a[0]) * along[0] + (eye[1] - a[1]) * along[1]
    goal_at = (goal[0] - a[0]) * along[0] + (goal[1] - a[1]) * along[1]
    # Measured along the edge: where the straight (or mirrored) line would cross, held to the view.
    at = eye_at + (goal_at - eye_at) * eye_off / max(eye_off + goal_off, 1e-300)
    size = _distance(a, b)
    low, high = _meets(eye, right, a, along, 0.0), _meets(eye, left, a, along, size)
    at = min(max(at, low, 0.0), high, size)
    least = so_far + length(at - eye_at, eye_off) + length(at - goal_at, goal_off)
    heapq.heappush(heap, (least, root, mesh.twin[edge], so_far, right, left))


@kernel
def _meets(eye: Vector, ray: Vector, a: Vector, along: Vector, grazing: float) -> float:
    slant = cross(ray[0], ray[1], along[0], along[1])
    return -_side(eye, ray, a) / slant if slant > 1e-6 else grazing


@compiled
def _trace(points: Floats, parent: Ints, root: int, start: Vector, goal: Vector) -> Floats:
    found = [goal]
    while parent[root] != NOWHERE:
        found.append(_point(points, root))
        root = parent[root]
    found.append(start)
    path = np.empty((len(found), 2))
    for i in range(len(found)):
        path[i, 0], path[i, 1] = found[len(found) - 1 - i]
    return path


@kernel
def _inside(points: Floats, triangle: int, at: Vector) -> Vector:
    """The point, moved a hair off its triangle's edges, where views would have no depth."""
    h = 3 * triangle
    x = (points[h, 0] + points[h + 1, 0] + points[h + 2, 0]) / 3
    y = (points[h, 1] + points[h + 1, 1] + points[h + 2, 1]) / 3
    return at[0] + 1e-6 * (x - at[0]), at[1] + 1e-6 * (y - at[1])


@kernel
def _in_view(eye: Vector, right: Vector, left: Vector, at: Vector) -> bool:
    return _side(eye, right, at) >= -TOLERANCE and _side(eye, left, at) <= TOLERANCE


@kernel
def _side(eye: Vector, ray: Vector, at: Vector) -> float:
    """Metres to the left of a ray."""
    return cross(ray[0], ray[1], at[0] - eye[0], at[1] - eye[1])


@kernel
def _ray(eye: Vector, at: Vector) -> Vector:
    return unit(at[0] - eye[0], at[1] - eye[1])


@kernel
def _distance(a: Vector, b: Vector) -> float:
    return length(b[0] - a[0], b[1] - a[1])


@kernel
def _point(points: Floats, edge: int) -> Vector:
    return points[edge, 0], points[edge, 1]
