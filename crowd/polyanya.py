"""Exactly shortest any-angle paths, after Polyanya.

Cui, Harabor and Grastien (2017), "Compromise-free Pathfinding on a Navigation Mesh", IJCAI.

A* runs over views: what can be seen from a root through a stretch of one edge. A view is kept as
its two bounding rays, which pass through mesh vertices, so that rounding does not build up as it
is carried across triangles. A corner that a view grazes becomes a root in its turn.
"""

import math
from typing import TypeAlias

from crowd.arrays import Floats
from crowd.compiled import kernel
from crowd.plane import cross, length, unit
from crowd.search import FAILED, FOUND, UNDER_WAY, Search, Vector, pop, push
from crowd.triangles import (
    NOWHERE,
    TOLERANCE,
    WALL,
    Triangles,
    following,
    holds,
    preceding,
)

Place: TypeAlias = tuple[int, float, float]
"""A triangle, and a point in it."""
TURN = -1
"""In place of the edge that a view looks through: the root has yet to look round."""


@kernel
def begin(
    mesh: Triangles, search: Search, start: Place, goal: Place, closed: int, longest: float
) -> None:
    """The path may not cross the edge `closed`, unless that is NOWHERE, nor be over `longest`."""
    state, origin = search.state[0], len(mesh.twin)  # roots are named by their wall; then the start
    state.first, state.start_x, state.start_y = start
    state.last, state.goal_x, state.goal_y = goal
    state.closed, state.longest, state.size, state.status = closed, longest, 0, UNDER_WAY
    state.stamp += 1
    _reach(search, origin, 0.0, NOWHERE)
    if closed != NOWHERE:
        for corner in (mesh.corner[closed], mesh.corner[following(closed)]):
            if corner != NOWHERE:  # or a path could slip round the edge's end
                _reach(search, corner, -math.inf, NOWHERE)
    push(search, 0.0, origin, TURN, 0.0, (0.0, 0.0), (0.0, 0.0))


@kernel
def resume(mesh: Triangles, search: Search, budget: int) -> int:
    """Search until it ends, has used its budget of views, or needs room. Returns what is left."""
    state, points = search.state[0], mesh.start
    start = _inside(points, state.first, (state.start_x, state.start_y))
    goal = _inside(points, state.last, (state.goal_x, state.goal_y))
    while budget > 0 and state.size < len(search.keys) - 2 * len(mesh.twin):
        if state.size == 0 or search.keys[0] > state.longest:
            state.status = FAILED
            break
        budget -= 1
        root, edge, so_far, right, left = pop(search)
        if so_far > search.roots[root].walked:
            continue
        eye = start if root == len(mesh.twin) else _point(points, root)
        if edge == TURN:
            sees_goal = _look_round(mesh, search, root, eye, so_far, right, goal)
        else:
            sees_goal = edge // 3 == state.last and _in_view(eye, right, left, goal)
            if not sees_goal:
                _look_through(mesh, search, root, eye, so_far, edge, right, left, goal)
        if sees_goal:
            state.status, state.end = FOUND, root
            break
    return budget


@kernel
def trace(mesh: Triangles, search: Search) -> int:
    """Put the path that was found first in `search.path`, and return its number of points."""
    state, path, count = search.state[0], search.path, 2
    root = state.end
    while search.roots[root].parent != NOWHERE:
        count, root = count + 1, search.roots[root].parent
    path[0, 0], path[0, 1] = state.start_x, state.start_y
    path[count - 1, 0], path[count - 1, 1] = state.goal_x, state.goal_y
    root = state.end
    for k in range(count - 2, 0, -1):
        path[k, 0], path[k, 1] = _point(mesh.start, root)
        root = search.roots[root].parent
    return count


@kernel
def _look_round(
    mesh: Triangles,
    search: Search,
    root: int,
    eye: Vector,
    so_far: float,
    wrap: Vector,
    goal: Vector,
) -> bool:
    points, at_start = mesh.start, root == len(mesh.twin)
    spoke = 3 * search.state[0].first if at_start else root
    while spoke != WALL:
        if holds(points, spoke // 3, goal[0], goal[1], 0.0):
            return True
        rim = following(spoke)
        _offer_corner(mesh, search, root, eye, rim, goal)
        _offer_corner(mesh, search, root, eye, following(rim), goal)
        right, left = _ray(eye, _point(points, rim)), _ray(eye, _point(points, following(rim)))
        if not _bends_away(wrap, right, left):
            _offer_view(mesh, search, root, eye, so_far, rim, right, left, goal)
        within = spoke + 1 if spoke % 3 < 2 else WALL
        spoke = within if at_start else mesh.twin[preceding(spoke)]
    return False


@kernel
def _look_through(
    mesh: Triangles,
    search: Search,
    root: int,
    eye: Vector,
    so_far: float,
    edge: int,
    right: Vector,
    left: Vector,
    goal: Vector,
) -> None:
    far = _point(mesh.start, preceding(edge))
    past_right, past_left = _side(eye, right, far), _side(eye, left, far)
    if past_right >= -TOLERANCE and past_left <= TOLERANCE:
        _offer_corner(mesh, search, root, eye, preceding(edge), goal)
    if past_right > TOLERANCE:
        narrowed = _ray(eye, far) if past_left < 0.0 else left
        _offer_view(mesh, search, root, eye, so_far, following(edge), right, narrowed, goal)
    if past_left < -TOLERANCE:
        narrowed = _ray(eye, far) if past_right > 0.0 else right
        _offer_view(mesh, search, root, eye, so_far, preceding(edge), narrowed, left, goal)


@kernel
def _offer_corner(
    mesh: Triangles, search: Search, root: int, eye: Vector, edge: int, goal: Vector
) -> None:
    """Make the start of `edge` a root, if a taut string from the eye could bend there."""
    corner = mesh.corner[edge]
    if corner == NOWHERE:
        return
    at, known = _point(mesh.start, corner), search.roots[corner]
    so_far = search.roots[root].walked + _distance(eye, at)
    if known.stamp == search.state[0].stamp and so_far >= known.walked - TOLERANCE:
        return
    ray = _ray(eye, at)
    before = _side(at, ray, _point(mesh.start, mesh.wall_before[corner]))
    after = _side(at, ray, _point(mesh.start, following(corner)))
    if min(before, after) < -TOLERANCE and max(before, after) > TOLERANCE:
        return
    _reach(search, corner, so_far, root)
    wrap = (-ray[1], ray[0]) if before + after > 0.0 else (ray[1], -ray[0])
    push(search, so_far + _distance(at, goal), corner, TURN, so_far, wrap, wrap)


@kernel
def _reach(search: Search, root: int, walked: float, parent: int) -> None:
    known = search.roots[root]
    known.walked, known.parent, known.stamp = walked, parent, search.state[0].stamp


@kernel
def _bends_away(wrap: Vector, right: Vector, left: Vector) -> bool:
    """A taut string bends toward its corner's obstacle, which lies in the direction `wrap`."""
    toward = max(wrap[0] * right[0] + wrap[1] * right[1], wrap[0] * left[0] + wrap[1] * left[1])
    return toward < -1e-6


@kernel
def _offer_view(
    mesh: Triangles,
    search: Search,
    root: int,
    eye: Vector,
    so_far: float,
    edge: int,
    right: Vector,
    left: Vector,
    goal: Vector,
) -> None:
    """Queue the view out of a triangle through `edge`, by the least length of a path through it."""
    closed = search.state[0].closed
    if mesh.twin[edge] == WALL or edge == closed or mesh.twin[edge] == closed:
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
    push(search, least, root, mesh.twin[edge], so_far, right, left)


@kernel
def _meets(eye: Vector, ray: Vector, a: Vector, along: Vector, grazing: float) -> float:
    slant = cross(ray[0], ray[1], along[0], along[1])
    return -_side(eye, ray, a) / slant if slant > 1e-6 else grazing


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
