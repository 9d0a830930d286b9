"""What an agent makes of the jam that it is in."""

import math

from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.neighbours import Cells, gather
from crowd.plane import closest_on_segment, length
from crowd.triangles import NOWHERE, Triangles, edge_length, following, walk_line

LOOKS_AHEAD = 12.0
FLOW = 1.6
"""People a second for each metre of a bottleneck's width."""
HOPE = 0.7
"""The share of the wait that it would rather spend walking. The other way may have a queue too."""


@kernel
def weigh_jam(
    agents: Records, slot: int, route: Records, cells: Cells, mesh: Triangles, x: float, y: float
) -> tuple[int, float]:
    """The narrowest edge on the way ahead, and the seconds of walking that avoiding it is worth."""
    agent, bottleneck, width, left = agents[slot], NOWHERE, math.inf, LOOKS_AHEAD
    for k in range(agent.waypoint, agent.waypoint_count):
        leg = length(route[k].x - x, route[k].y - y)
        share = min(left / max(leg, 1e-9), 1.0)
        _, edge = walk_line(mesh, x, y, x + share * (route[k].x - x), y + share * (route[k].y - y))
        if edge != NOWHERE and edge_length(mesh, edge) < width:
            bottleneck, width = edge, edge_length(mesh, edge)
        x, y, left = route[k].x, route[k].y, left - leg
        if left <= 0.0:
            break
    if bottleneck == NOWHERE:
        return NOWHERE, 0.0
    a, b = mesh.start[bottleneck], mesh.start[following(bottleneck)]
    x, y = closest_on_segment(agent.x, agent.y, a[0], a[1], b[0], b[1])
    ahead = 0
    for k in range(gather(cells, x, y, length(x - agent.x, y - agent.y))):
        ahead += agents[cells.slots[cells.found[k]]].jammed > 1.0
    # A queue moves on, but there is no telling when someone who stands in the way will.
    blocked = agent.held_up > 3.0 or agent.near_visitor
    for k in range(agent.neighbour_count):
        blocked |= agents[agent.neighbours[k]].pinned
    stuck = agent.jammed if blocked else 0.0
    return bottleneck, HOPE * max(ahead / (FLOW * (width + 2 * agent.radius)), stuck)


@kernel
def length_to_go(agent: Records, route: Records) -> float:
    x, y, total = agent.x, agent.y, 0.0
    for k in range(agent.waypoint, agent.waypoint_count):
        x, y, total = route[k].x, route[k].y, total + length(route[k].x - x, route[k].y - y)
    return total + length(agent.goal_x - x, agent.goal_y - y)
