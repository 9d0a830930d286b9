"""Whether it is worth an agent's while to walk round the jam that it is in."""

import math

from crowd.compiled import kernel
from crowd.geometry import length
from crowd.navmesh.triangulation import (
    NOWHERE,
    Triangulation,
    closest_on_edge,
    edge_length,
    raycast,
)
from crowd.steering.neighbours import ProximityGrid, query_circle
from passerby_base.arrays import Records

LOOK_AHEAD = 12.0
FLOW = 1.6
"""People a second for each metre of a bottleneck's width."""
DETOUR_SHARE = 0.7
"""The share of the wait that it would rather spend walking. The other way may have a queue too."""


@kernel
def assess_jam(
    agents: Records,
    slot: int,
    route: Records,
    grid: ProximityGrid,
    mesh: Triangulation,
    x: float,
    y: float,
) -> tuple[int, float]:
    """The narrowest edge on the way ahead, and the seconds of walking that avoiding it is worth."""
    agent = agents[slot]
    bottleneck, width = NOWHERE, math.inf
    remaining = LOOK_AHEAD
    for k in range(agent.waypoint, agent.waypoint_count):
        leg = length(route[k].x - x, route[k].y - y)
        share = min(remaining / max(leg, 1e-9), 1.0)
        _, edge = raycast(mesh, x, y, x + share * (route[k].x - x), y + share * (route[k].y - y))
        if edge != NOWHERE and edge_length(mesh, edge) < width:
            bottleneck, width = edge, edge_length(mesh, edge)
        x, y = route[k].x, route[k].y
        remaining -= leg
        if remaining <= 0.0:
            break
    if bottleneck == NOWHERE:
        return NOWHERE, 0.0
    x, y = closest_on_edge(mesh.start, bottleneck, agent.x, agent.y)
    ahead = 0
    for k in range(query_circle(grid, x, y, length(x - agent.x, y - agent.y))):
        ahead += agents[grid.slots[grid.found[k]]].jam_time > 1.0
    # A queue moves on, but there is no telling when someone who stands in the way will.
    blocked = agent.stall_time > 3.0 or agent.near_visitor
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        blocked |= other.pinned and not other.passable
    stuck = agent.jam_time if blocked else 0.0
    return bottleneck, DETOUR_SHARE * max(ahead / (FLOW * (width + 2 * agent.radius)), stuck)


@kernel
def length_to_go(agent: Records, route: Records) -> float:
    x, y = agent.x, agent.y
    total = 0.0
    for k in range(agent.waypoint, agent.waypoint_count):
        total += length(route[k].x - x, route[k].y - y)
        x, y = route[k].x, route[k].y
    return total + length(agent.goal_x - x, agent.goal_y - y)
