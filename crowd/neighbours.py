"""Each agent's nearest few, found with a counting-sort grid."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crowd.agents import ABSENT, MAX_NEIGHBOURS
from crowd.arrays import Floats, Records
from crowd.compiled import kernel
from crowd.walls import Walls, separates

FURTHEST = 3.5
WANTED = 10
"""An agent looks as far as it takes to find about this many, which needs no sorting."""
AHEAD = 0.45
"""The share of its spare range by which it looks ahead rather than around."""
ELBOW = 0.35
"""Metres beyond touching within which nobody may be missed."""
STALE = 0.15
"""Metres that someone may have moved since the cells were filled."""
CELL = 1.5
CELLS_PER_SLOT = 4
LEFT, BOTTOM, PER_METRE, COLUMNS, ROWS, WIDEST = range(6)


class Cells(NamedTuple):
    layout: Floats
    first: NDArray[np.int32]
    slots: NDArray[np.int32]
    places: Floats
    """Where each was, and how clear of walls. In this order, a search reads a few straight runs."""
    found: NDArray[np.int32]


def empty_cells(slots: int) -> Cells:
    first, members = np.zeros(CELLS_PER_SLOT * slots + 8, np.int32), np.zeros(slots + 1, np.int32)
    return Cells(np.zeros(6), first, members, np.zeros((slots, 3)), members.copy())


@kernel
def sort_into_cells(agents: Records, cells: Cells) -> None:
    left, bottom, right, top, widest = math.inf, math.inf, -math.inf, -math.inf, 0.0
    for agent in agents:
        if agent.state != ABSENT:
            left, right = min(left, agent.x), max(right, agent.x)
            bottom, top = min(bottom, agent.y), max(top, agent.y)
            widest = max(widest, agent.radius)
    first, per_metre = cells.first, 1 / CELL
    # A few agents far apart must not cost a vast, empty grid.
    while ((right - left) * per_metre + 1) * ((top - bottom) * per_metre + 1) > len(first) - 2:
        per_metre *= 0.8
    columns, rows = int((right - left) * per_metre) + 1, int((top - bottom) * per_metre) + 1
    layout = cells.layout
    layout[LEFT], layout[BOTTOM], layout[PER_METRE] = left, bottom, per_metre
    layout[COLUMNS], layout[ROWS], layout[WIDEST] = columns, rows, widest
    for cell in range(columns * rows + 2):
        first[cell] = 0
    for slot in range(len(agents)):
        agent, cell = agents[slot], -1
        if agent.state != ABSENT:
            cell = int((agent.y - bottom) * per_metre) * columns + int((agent.x - left) * per_metre)
            first[cell + 2] += 1
        cells.found[slot] = cell
    for cell in range(2, columns * rows + 2):
        first[cell] += first[cell - 1]
    for slot in range(len(agents)):
        cell = cells.found[slot]
        if cell >= 0:
            member, first[cell + 1] = first[cell + 1], first[cell + 1] + 1
            cells.slots[member] = slot
            cells.places[member, 0], cells.places[member, 1] = agents[slot].x, agents[slot].y
            cells.places[member, 2] = max(agents[slot].clearance - STALE, 0.0)


@kernel
def gather(cells: Cells, x: float, y: float, reach: float) -> int:
    """Put the members within reach of a point first in `cells.found`, and return their number."""
    layout, count = cells.layout, 0
    columns, scale = int(layout[COLUMNS]), layout[PER_METRE]
    across, up, span = (x - layout[LEFT]) * scale, (y - layout[BOTTOM]) * scale, reach * scale
    start, end = (
        min(max(int(across - span), 0), columns),
        min(max(int(across + span) + 1, 0), columns),
    )
    for row in range(max(int(up - span), 0), min(int(up + span) + 1, int(layout[ROWS]))):
        for member in range(cells.first[row * columns + start], cells.first[row * columns + end]):
            dx, dy = cells.places[member, 0] - x, cells.places[member, 1] - y
            cells.found[count] = member
            count += dx * dx + dy * dy < reach * reach  # no branch to mispredict
    return count


@kernel
def find_neighbours(agents: Records, slot: int, cells: Cells, walls: Walls) -> None:
    agent = agents[slot]
    least = agent.radius + cells.layout[WIDEST] + ELBOW
    while True:
        reach = max(agent.range, least)
        shift = AHEAD * (reach - least)
        count = gather(cells, agent.x + shift * agent.way_x, agent.y + shift * agent.way_y, reach)
        agent.range = min(reach * math.sqrt(math.sqrt((WANTED + 1) / max(count, 1))), FURTHEST)
        if count <= MAX_NEIGHBOURS + 1 or reach <= least:
            break
    kept = 0
    for k in range(count):
        member = cells.found[k]
        x, y = cells.places[member, 0], cells.places[member, 1]
        apart = (x - agent.x) ** 2 + (y - agent.y) ** 2
        if cells.slots[member] == slot:
            continue
        other, clear = (
            agents[cells.slots[member]],
            max(agent.clearance, 0.0) + cells.places[member, 2],
        )
        if apart > clear * clear and separates(walls, agent.x, agent.y, other.x, other.y):
            continue
        place = kept if kept < MAX_NEIGHBOURS else _further_one(agents, slot, apart)
        if place >= 0:
            agent.neighbours[place], kept = cells.slots[member], max(kept, place + 1)
    agent.neighbour_count = kept


@kernel
def _further_one(agents: Records, slot: int, apart: float) -> int:
    """In a crush, which of a full list should make way for someone nearer."""
    agent, place = agents[slot], -1
    for k in range(MAX_NEIGHBOURS):
        other = agents[agent.neighbours[k]]
        square = (other.x - agent.x) ** 2 + (other.y - agent.y) ** 2
        if square > apart:
            apart, place = square, k
    return place
