"""Each agent's nearest few, found with a counting-sort grid."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crowd.agents import ABSENT, MAX_NEIGHBOURS
from crowd.compiled import kernel
from crowd.navmesh.walls import Walls, separates
from passerby_base.arrays import Floats, Records

MAX_RANGE = 3.5
WANTED = 10
"""An agent looks as far as it takes to find about this many, which needs no sorting."""
AHEAD = 0.45
"""The share of its spare range by which it looks ahead rather than around."""
MIN_RANGE = 0.35
"""Metres beyond touching within which nobody may be missed."""
MAX_DRIFT = 0.15
"""Metres that someone may have moved since the grid was filled."""
CELL = 1.5
CELLS_PER_SLOT = 4
LEFT, BOTTOM, PER_METRE, COLUMNS, ROWS, WIDEST = range(6)


class ProximityGrid(NamedTuple):
    """The agents, sorted by the cell that each lies in."""

    layout: Floats
    first: NDArray[np.int32]
    slots: NDArray[np.int32]
    positions: Floats
    """Where each was, and how clear of walls. In this order, a search reads a few straight runs."""
    found: NDArray[np.int32]


def empty_grid(slots: int) -> ProximityGrid:
    first, members = np.zeros(CELLS_PER_SLOT * slots + 8, np.int32), np.zeros(slots + 1, np.int32)
    return ProximityGrid(np.zeros(6), first, members, np.zeros((slots, 3)), members.copy())


@kernel
def fill_grid(agents: Records, grid: ProximityGrid) -> None:
    left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
    widest = 0.0
    for agent in agents:
        if agent.state != ABSENT:
            left, right = min(left, agent.x), max(right, agent.x)
            bottom, top = min(bottom, agent.y), max(top, agent.y)
            widest = max(widest, agent.radius)
    first = grid.first
    per_metre = 1 / CELL
    # A few agents far apart must not cost a vast, empty grid.
    while ((right - left) * per_metre + 1) * ((top - bottom) * per_metre + 1) > len(first) - 2:
        per_metre *= 0.8
    columns, rows = int((right - left) * per_metre) + 1, int((top - bottom) * per_metre) + 1
    layout = grid.layout
    layout[LEFT], layout[BOTTOM], layout[PER_METRE] = left, bottom, per_metre
    layout[COLUMNS], layout[ROWS], layout[WIDEST] = columns, rows, widest
    for cell in range(columns * rows + 2):
        first[cell] = 0
    for slot in range(len(agents)):
        agent = agents[slot]
        cell = -1
        if agent.state != ABSENT:
            cell = int((agent.y - bottom) * per_metre) * columns + int((agent.x - left) * per_metre)
            first[cell + 2] += 1
        grid.found[slot] = cell
    for cell in range(2, columns * rows + 2):
        first[cell] += first[cell - 1]
    for slot in range(len(agents)):
        cell = grid.found[slot]
        if cell >= 0:
            member = first[cell + 1]
            first[cell + 1] += 1
            grid.slots[member] = slot
            grid.positions[member, 0], grid.positions[member, 1] = agents[slot].x, agents[slot].y
            grid.positions[member, 2] = max(agents[slot].clearance - MAX_DRIFT, 0.0)


@kernel
def query_circle(grid: ProximityGrid, x: float, y: float, reach: float) -> int:
    """Put the members within reach of a point first in `grid.found`, and count them."""
    layout = grid.layout
    count = 0
    columns, scale = int(layout[COLUMNS]), layout[PER_METRE]
    across, up = (x - layout[LEFT]) * scale, (y - layout[BOTTOM]) * scale
    span = reach * scale
    start = min(max(int(across - span), 0), columns)
    end = min(max(int(across + span) + 1, 0), columns)
    for row in range(max(int(up - span), 0), min(int(up + span) + 1, int(layout[ROWS]))):
        for member in range(grid.first[row * columns + start], grid.first[row * columns + end]):
            dx, dy = grid.positions[member, 0] - x, grid.positions[member, 1] - y
            grid.found[count] = member
            count += dx * dx + dy * dy < reach * reach  # no branch to mispredict
    return count


@kernel
def search_period(agent: Records) -> int:
    """Decisions from one search to the next. The further it sees, the longer its list holds."""
    return 4 if agent.range > 2.5 else 3 if agent.range > 1.5 else 2


@kernel
def find_neighbours(agents: Records, slot: int, grid: ProximityGrid, walls: Walls) -> None:
    agent = agents[slot]
    least = agent.radius + grid.layout[WIDEST] + MIN_RANGE
    while True:
        reach = max(agent.range, least)
        shift = AHEAD * (reach - least)
        x, y = agent.x + shift * agent.dir_x, agent.y + shift * agent.dir_y
        count = query_circle(grid, x, y, reach)
        agent.range = min(reach * math.sqrt(math.sqrt((WANTED + 1) / max(count, 1))), MAX_RANGE)
        if count <= MAX_NEIGHBOURS + 1 or reach <= least:
            break
    kept = 0
    for k in range(count):
        member = grid.found[k]
        x, y = grid.positions[member, 0], grid.positions[member, 1]
        squared = (x - agent.x) ** 2 + (y - agent.y) ** 2
        if grid.slots[member] == slot:
            continue
        other = agents[grid.slots[member]]
        clear = max(agent.clearance, 0.0) + grid.positions[member, 2]
        if squared > clear * clear and separates(walls, agent.x, agent.y, other.x, other.y):
            continue
        index = kept if kept < MAX_NEIGHBOURS else _furthest_beyond(agents, slot, squared)
        if index >= 0:
            agent.neighbours[index] = grid.slots[member]
            kept = max(kept, index + 1)
    agent.neighbour_count = kept


@kernel
def _furthest_beyond(agents: Records, slot: int, squared: float) -> int:
    """The index of the furthest neighbour, if it is further than that, or else -1."""
    agent = agents[slot]
    index = -1
    for k in range(MAX_NEIGHBOURS):
        other = agents[agent.neighbours[k]]
        other_squared = (other.x - agent.x) ** 2 + (other.y - agent.y) ** 2
        if other_squared > squared:
            squared, index = other_squared, k
    return index
