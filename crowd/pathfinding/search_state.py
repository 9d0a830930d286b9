"""The state of a path search, which can be paused after any node and resumed."""

from typing import NamedTuple

import numpy as np

from crowd.compiled import kernel
from crowd.geometry import Vector
from passerby_base.arrays import Floats, Ints, Records

IDLE, UNDER_WAY, FOUND, FAILED = range(4)
STATE = np.dtype(
    [(name, "i8") for name in ("status", "first", "last", "closed", "size", "stamp", "end")]
    + [(name, "f8") for name in ("start_x", "start_y", "goal_x", "goal_y", "longest")]
)
ROOT = np.dtype([("g", "f8"), ("parent", "i8"), ("stamp", "i8")])
"""Its stamp says which search wrote it, so that a short search need not clear a large mesh."""
NODE = np.dtype(
    [("root", "i8"), ("edge", "i8")]
    + [(name, "f8") for name in ("g", "right_x", "right_y", "left_x", "left_y")]
)


class SearchState(NamedTuple):
    state: Records
    roots: Records
    path: Floats
    f_values: Floats
    """The open list: a binary heap of the least length of any path through each node."""
    order: Ints
    """The rows of `nodes` that those are in, and after them the rows that are free."""
    nodes: Records


def new_search(edges: int) -> SearchState:
    room = 3 * edges + 256
    roots, path = np.zeros(edges + 1, ROOT), np.empty((edges + 2, 2))
    return SearchState(
        np.zeros(1, STATE), roots, path, np.empty(room), np.arange(room), np.empty(room, NODE)
    )


def with_room(search: SearchState, edges: int) -> SearchState:
    """The search, enlarged if need be. Expanding one root can add a node for most edges."""
    room = len(search.f_values)
    if search.state["size"][0] < room - 2 * edges:
        return search
    return search._replace(
        f_values=np.resize(search.f_values, 2 * room),
        order=np.append(search.order, np.arange(room, 2 * room)),
        nodes=np.resize(search.nodes, 2 * room),
    )


@kernel
def push(
    search: SearchState, f: float, root: int, edge: int, g: float, right: Vector, left: Vector
) -> None:
    f_values, order = search.f_values, search.order
    at = search.state[0].size
    row = order[at]
    search.state[0].size = at + 1
    node = search.nodes[row]
    node.root, node.edge, node.g = root, edge, g
    (node.right_x, node.right_y), (node.left_x, node.left_y) = right, left
    while at and f_values[(at - 1) >> 1] > f:
        parent = (at - 1) >> 1
        f_values[at], order[at] = f_values[parent], order[parent]
        at = parent
    f_values[at], order[at] = f, row


@kernel
def pop(search: SearchState) -> tuple[int, int, float, Vector, Vector]:
    f_values, order = search.f_values, search.order
    size = search.state[0].size - 1
    top = order[0]
    f, row = f_values[size], order[size]
    at = 0
    search.state[0].size = size
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += f_values[child + 1] < f_values[child]  # past the end lies `f`, which stops it
        if f_values[child] >= f:
            break
        f_values[at], order[at] = f_values[child], order[child]
        at = child
    f_values[at], order[at] = f, row
    order[size] = top
    node = search.nodes[top]
    return (node.root, node.edge, node.g, (node.right_x, node.right_y), (node.left_x, node.left_y))
