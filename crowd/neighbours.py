"""Each agent's nearest few, found with a counting-sort grid."""

import math

import numpy as np

from crowd.agents import MAX_NEIGHBOURS
from crowd.arrays import Ints, Records
from crowd.compiled import compiled
from crowd.walls import Walls, separates

RANGE = 4.5


@compiled
def find_neighbours(agents: Records, walls: Walls, tick: int, every: int) -> None:
    """Refresh the lists of those whose turn it is, so that no one step bears the whole cost."""
    cell, columns, rows, first, members = _sort_into_cells(agents)
    gaps = np.empty(MAX_NEIGHBOURS)
    for row in range(tick % every, len(agents), every):
        agent, count = agents[row], 0
        line, column = divmod(cell[row], columns)
        for near_line in range(max(line - 1, 0), min(line + 2, rows)):
            low = first[near_line * columns + max(column - 1, 0)]
            high = first[near_line * columns + min(column + 2, columns)]
            for member in range(low, high):
                other = agents[members[member]]
                gap = (other.x - agent.x) ** 2 + (other.y - agent.y) ** 2
                farthest = gaps[count - 1] if count == MAX_NEIGHBOURS else RANGE**2
                if gap >= farthest or members[member] == row:
                    continue
                if separates(walls, agent.x, agent.y, other.x, other.y):
                    continue
                count = min(count + 1, MAX_NEIGHBOURS)
                place = count - 1
                while place > 0 and gaps[place - 1] > gap:
                    gaps[place] = gaps[place - 1]
                    agent.neighbours[place] = agent.neighbours[place - 1]
                    place -= 1
                gaps[place], agent.neighbours[place] = gap, members[member]
        agent.neighbour_count = count


@compiled
def _sort_into_cells(agents: Records) -> tuple[Ints, int, int, Ints, Ints]:
    left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
    for agent in agents:
        left, right = min(left, agent.x), max(right, agent.x)
        bottom, top = min(bottom, agent.y), max(top, agent.y)
    # A few agents far apart must not cost a vast, empty grid.
    size = max(RANGE, max(right - left, top - bottom) / (4 * math.sqrt(len(agents))))
    columns, rows = int((right - left) / size) + 1, int((top - bottom) / size) + 1
    cell, members = np.empty(len(agents), np.int64), np.empty(len(agents), np.int64)
    first = np.zeros(columns * rows + 2, np.int64)
    for row in range(len(agents)):
        agent = agents[row]
        cell[row] = int((agent.y - bottom) / size) * columns + int((agent.x - left) / size)
        first[cell[row] + 2] += 1
    for k in range(2, len(first)):
        first[k] += first[k - 1]
    for row in range(len(agents)):
        members[first[cell[row] + 1]] = row
        first[cell[row] + 1] += 1
    return cell, columns, rows, first, members
