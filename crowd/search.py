"""What a path search remembers, so that it can be put down after any view and taken up again."""

from typing import NamedTuple, TypeAlias

import numpy as np

from crowd.arrays import Floats, Ints, Records
from crowd.compiled import kernel

Vector: TypeAlias = tuple[float, float]
IDLE, UNDER_WAY, FOUND, FAILED = range(4)
STATE = np.dtype(
    [(name, "i8") for name in ("status", "first", "last", "closed", "size", "stamp", "end")]
    + [(name, "f8") for name in ("start_x", "start_y", "goal_x", "goal_y", "longest")]
)
ROOT = np.dtype([("walked", "f8"), ("parent", "i8"), ("stamp", "i8")])
"""Its stamp says which search wrote it, so that a short search need not clear a large mesh."""
VIEW = np.dtype(
    [("root", "i8"), ("edge", "i8")]
    + [(name, "f8") for name in ("so_far", "right_x", "right_y", "left_x", "left_y")]
)


class Search(NamedTuple):
    state: Records
    roots: Records
    path: Floats
    keys: Floats
    """A binary heap of the least length of any path through each view."""
    order: Ints
    """Where those views are kept, and after them the places that are free."""
    views: Records


def new_search(edges: int) -> Search:
    room = 3 * edges + 256
    roots, path = np.zeros(edges + 1, ROOT), np.empty((edges + 2, 2))
    return Search(
        np.zeros(1, STATE), roots, path, np.empty(room), np.arange(room), np.empty(room, VIEW)
    )


def with_room(search: Search, edges: int) -> Search:
    """One look round a corner can add a view for most edges of the mesh."""
    room = len(search.keys)
    if search.state["size"][0] < room - 2 * edges:
        return search
    return search._replace(
        keys=np.resize(search.keys, 2 * room),
        order=np.append(search.order, np.arange(room, 2 * room)),
        views=np.resize(search.views, 2 * room),
    )


@kernel
def push(
    search: Search, key: float, root: int, edge: int, so_far: float, right: Vector, left: Vector
) -> None:
    keys, order, at = search.keys, search.order, search.state[0].size
    place, search.state[0].size = order[at], at + 1
    view = search.views[place]
    view.root, view.edge, view.so_far = root, edge, so_far
    (view.right_x, view.right_y), (view.left_x, view.left_y) = right, left
    while at and keys[(at - 1) >> 1] > key:
        above = (at - 1) >> 1
        keys[at], order[at], at = keys[above], order[above], above
    keys[at], order[at] = key, place


@kernel
def pop(search: Search) -> tuple[int, int, float, Vector, Vector]:
    keys, order, size = search.keys, search.order, search.state[0].size - 1
    top, key, place, at = order[0], keys[size], order[size], 0
    search.state[0].size = size
    while 2 * at + 1 < size:
        below = 2 * at + 1
        below += keys[below + 1] < keys[below]  # past the end lies `key` itself, which stops it
        if keys[below] >= key:
            break
        keys[at], order[at], at = keys[below], order[below], below
    keys[at], order[at] = key, place
    order[size] = top
    view = search.views[top]
    return (
        view.root,
        view.edge,
        view.so_far,
        (view.right_x, view.right_y),
        (view.left_x, view.left_y),
    )
