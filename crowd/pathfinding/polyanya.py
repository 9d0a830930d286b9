"""Exactly shortest any-angle paths, after Polyanya.

Cui, Harabor and Grastien (2017), "Compromise-free Pathfinding on a Navigation Mesh", IJCAI.

A* runs over search nodes. Each is a root and an interval: the stretch of one edge that is seen from
it. An interval is kept as its two bounding rays from the apex, which is where the root lies. They
pass through mesh vertices, so that rounding does not build up across triangles. A corner that a
ray grazes becomes a root in its turn. As usual, g is the length of the path to a root.
"""

import math
from typing import TypeAlias

from crowd.compiled import kernel
from crowd.geometry import Vector, cross, direction, distance_between, left_of, length, point_at
from crowd.navmesh.triangulation import (
    NOWHERE,
    TOLERANCE,
    WALL,
    Triangulation,
    in_wedge,
    next_edge,
    prev_edge,
    triangle_contains,
)
from crowd.pathfinding.search_state import FAILED, FOUND, UNDER_WAY, SearchState, pop, push
from passerby_base.arrays import Floats

Location: TypeAlias = tuple[int, float, float]
"""A triangle, and a point in it."""
AT_ROOT = -1
"""In place of a node's edge: its root has yet to be expanded."""


@kernel
def begin_search(
    mesh: Triangulation,
    search: SearchState,
    start: Location,
    goal: Location,
    closed: int,
    longest: float,
) -> None:
    """Start a search for a path that is at most `longest`, and avoids the edge `closed`, if any."""
    state = search.state[0]
    origin = len(mesh.twin)  # roots are numbered by their walls, and the start comes after them
    state.first, state.start_x, state.start_y = start
    state.last, state.goal_x, state.goal_y = goal
    state.closed, state.longest = closed, longest
    state.size, state.status = 0, UNDER_WAY
    state.stamp += 1
    _set_root(search, origin, 0.0, NOWHERE)
    if closed != NOWHERE:
        for corner in (mesh.corner[closed], mesh.corner[next_edge(closed)]):
            if corner != NOWHERE:  # or a path could slip round the edge's end
                _set_root(search, corner, -math.inf, NOWHERE)
    push(search, 0.0, origin, AT_ROOT, 0.0, (0.0, 0.0), (0.0, 0.0))


@kernel
def resume_search(mesh: Triangulation, search: SearchState, budget: int) -> int:
    """Search until it ends, has used its budget of nodes, or needs room. Returns what is left."""
    state = search.state[0]
    points = mesh.start
    start = _nudge_inside(points, state.first, (state.start_x, state.start_y))
    goal = _nudge_inside(points, state.last, (state.goal_x, state.goal_y))
    while budget > 0 and state.size < len(search.f_values) - 2 * len(mesh.twin):
        if state.size == 0 or search.f_values[0] > state.longest:
            state.status = FAILED
            break
        budget -= 1
        root, edge, g, right, left = pop(search)
        if g > search.roots[root].g:
            continue
        apex = start if root == len(mesh.twin) else point_at(points, root)
        if edge == AT_ROOT:
            sees_goal = _expand_root(mesh, search, root, apex, g, right, goal)
        else:
            sees_goal = edge // 3 == state.last and in_wedge(apex, right, left, goal)
            if not sees_goal:
                _expand_interval(mesh, search, root, apex, g, edge, right, left, goal)
        if sees_goal:
            state.status, state.end = FOUND, root
            break
    return budget


@kernel
def trace_path(mesh: Triangulation, search: SearchState) -> int:
    """Put the path that was found first in `search.path`, and return its number of points."""
    state, path = search.state[0], search.path
    count = 2
    root = state.end
    while search.roots[root].parent != NOWHERE:
        count += 1
        root = search.roots[root].parent
    path[0, 0], path[0, 1] = state.start_x, state.start_y
    path[count - 1, 0], path[count - 1, 1] = state.goal_x, state.goal_y
    root = state.end
    for k in range(count - 2, 0, -1):
        path[k, 0], path[k, 1] = point_at(mesh.start, root)
        root = search.roots[root].parent
    return count


@kernel
def _expand_root(
    mesh: Triangulation,
    search: SearchState,
    root: int,
    apex: Vector,
    g: float,
    wrap: Vector,
    goal: Vector,
) -> bool:
    """Push the intervals and corners of the triangles at a root. True if one holds the goal."""
    points = mesh.start
    at_start = root == len(mesh.twin)
    spoke = 3 * search.state[0].first if at_start else root
    while spoke != WALL:
        if triangle_contains(points, spoke // 3, goal[0], goal[1], 0.0):
            return True
        rim = next_edge(spoke)
        _push_corner(mesh, search, root, apex, rim, goal)
        _push_corner(mesh, search, root, apex, next_edge(rim), goal)
        right = direction(apex, point_at(points, rim))
        left = direction(apex, point_at(points, next_edge(rim)))
        if not _bends_away(wrap, right, left):
            _push_interval(mesh, search, root, apex, g, rim, right, left, goal)
        within = spoke + 1 if spoke % 3 < 2 else WALL
        spoke = within if at_start else mesh.twin[prev_edge(spoke)]
    return False


@kernel
def _expand_interval(
    mesh: Triangulation,
    search: SearchState,
    root: int,
    apex: Vector,
    g: float,
    edge: int,
    right: Vector,
    left: Vector,
    goal: Vector,
) -> None:
    """Carry an interval across the triangle beyond its edge."""
    far = point_at(mesh.start, prev_edge(edge))
    past_right, past_left = left_of(apex, right, far), left_of(apex, left, far)
    if past_right >= -TOLERANCE and past_left <= TOLERANCE:
        _push_corner(mesh, search, root, apex, prev_edge(edge), goal)
    if past_right > TOLERANCE:
        narrowed = direction(apex, far) if past_left < 0.0 else left
        _push_interval(mesh, search, root, apex, g, next_edge(edge), right, narrowed, goal)
    if past_left < -TOLERANCE:
        narrowed = direction(apex, far) if past_right > 0.0 else right
        _push_interval(mesh, search, root, apex, g, prev_edge(edge), narrowed, left, goal)


@kernel
def _push_corner(
    mesh: Triangulation, search: SearchState, root: int, apex: Vector, edge: int, goal: Vector
) -> None:
    """Make the start of `edge` a root, if a taut string from the apex could bend there."""
    corner = mesh.corner[edge]
    if corner == NOWHERE:
        return
    at = point_at(mesh.start, corner)
    known = search.roots[corner]
    g = search.roots[root].g + distance_between(apex, at)
    if known.stamp == search.state[0].stamp and g >= known.g - TOLERANCE:
        return
    ray = direction(apex, at)
    before = left_of(at, ray, point_at(mesh.start, mesh.wall_before[corner]))
    after = left_of(at, ray, point_at(mesh.start, next_edge(corner)))
    if min(before, after) < -TOLERANCE and max(before, after) > TOLERANCE:
        return
    _set_root(search, corner, g, root)
    wrap = (-ray[1], ray[0]) if before + after > 0.0 else (ray[1], -ray[0])
    push(search, g + distance_between(at, goal), corner, AT_ROOT, g, wrap, wrap)


@kernel
def _set_root(search: SearchState, root: int, g: float, parent: int) -> None:
    known = search.roots[root]
    known.g, known.parent, known.stamp = g, parent, search.state[0].stamp


@kernel
def _bends_away(wrap: Vector, right: Vector, left: Vector) -> bool:
    """Whether an interval is out of reach: a taut string bends only toward its obstacle, `wrap`."""
    toward = max(wrap[0] * right[0] + wrap[1] * right[1], wrap[0] * left[0] + wrap[1] * left[1])
    return toward < -1e-6


@kernel
def _push_interval(
    mesh: Triangulation,
    search: SearchState,
    root: int,
    apex: Vector,
    g: float,
    edge: int,
    right: Vector,
    left: Vector,
    goal: Vector,
) -> None:
    """Push the interval on `edge`, keyed by f: the least length of a path through it."""
    closed = search.state[0].closed
    if mesh.twin[edge] == WALL or edge == closed or mesh.twin[edge] == closed:
        return
    a, b = point_at(mesh.start, edge), point_at(mesh.start, next_edge(edge))
    along = direction(a, b)
    apex_off, goal_off = abs(left_of(a, along, apex)), abs(left_of(a, along, goal))
    apex_at = (apex[0] - a[0]) * along[0] + (apex[1] - a[1]) * along[1]
    goal_at = (goal[0] - a[0]) * along[0] + (goal[1] - a[1]) * along[1]
    # Along the edge: where the straight (or mirrored) line would cross, kept in the interval.
    at = apex_at + (goal_at - apex_at) * apex_off / max(apex_off + goal_off, 1e-300)
    size = distance_between(a, b)
    low, high = _intersect(apex, right, a, along, 0.0), _intersect(apex, left, a, along, size)
    at = min(max(at, low, 0.0), high, size)
    f = g + length(at - apex_at, apex_off) + length(at - goal_at, goal_off)
    push(search, f, root, mesh.twin[edge], g, right, left)


@kernel
def _intersect(apex: Vector, ray: Vector, a: Vector, along: Vector, grazing: float) -> float:
    """How far along an edge from `a` a ray meets it, or `grazing` if they are parallel."""
    slant = cross(ray[0], ray[1], along[0], along[1])
    return -left_of(apex, ray, a) / slant if slant > 1e-6 else grazing


@kernel
def _nudge_inside(points: Floats, triangle: int, at: Vector) -> Vector:
    """The point, moved just off its triangle's edges, where intervals would have no depth."""
    h = 3 * triangle
    x = (points[h, 0] + points[h + 1, 0] + points[h + 2, 0]) / 3
    y = (points[h, 1] + points[h + 1, 1] + points[h + 2, 1]) / 3
    return at[0] + 1e-6 * (x - at[0]), at[1] + 1e-6 * (y - at[1])
