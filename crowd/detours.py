"""Walking round people who will not move: pinned agents, and visitors who stand still.

Avoidance by time to collision alone would have a walker slow down and brush along them.
"""

import math

from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.plane import cross, length
from crowd.triangles import Triangles, free_share

BERTH = 0.3
"""Metres left between bodies."""
LOOK_AHEAD = 3.5
STANDING = 0.4
"""Metres a second under which a visitor counts as standing."""


@kernel
def take_detour(
    agents: Records, slot: int, route: Records, visitors: Records, ground: Triangles
) -> None:
    """Turn an agent's wish, to pass the first thing in its way."""
    agent = agents[slot]
    if agent.wish == 0.0 or agent.held_up > 1.5:
        return
    first, blocker = LOOK_AHEAD, agent
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        distance = _distance_to_edge(agent, other) if other.pinned else math.inf
        if distance < first:
            first, blocker = distance, other
    for visitor in visitors:
        distance = _distance_to_edge(agent, visitor)
        if distance < first and length(visitor.vx, visitor.vy) < STANDING:
            first, blocker = distance, visitor
    if first == LOOK_AHEAD or free_share(ground, agent.x, agent.y, blocker.x, blocker.y) < 1.0:
        return
    if _can_do_without_room(agent, route, blocker, ground):
        _pass_beside(agent, blocker, ground)


@kernel
def _can_do_without_room(agent: Records, route: Records, other: Records, ground: Triangles) -> bool:
    """Drop a waypoint that lies in the other's room, if the next is in sight.

    An agent that has to go there takes no detour, or it would circle for ever.
    """
    waypoint = route[agent.waypoint]
    if length(waypoint.x - other.x, waypoint.y - other.y) > agent.radius + other.radius + BERTH:
        return True
    if agent.waypoint + 1 >= agent.waypoint_count:
        return False
    following = route[agent.waypoint + 1]
    if free_share(ground, agent.x, agent.y, following.x, following.y) < 1.0:
        return False
    agent.waypoint += 1
    return True


@kernel
def _distance_to_edge(agent: Records, other: Records) -> float:
    """How far the agent is from the room that it should leave the other, if it is heading there."""
    dx, dy, room = other.x - agent.x, other.y - agent.y, agent.radius + other.radius + BERTH
    ahead, aside = dx * agent.way_x + dy * agent.way_y, cross(agent.way_x, agent.way_y, dx, dy)
    if ahead <= 0.0 or abs(aside) >= room:
        return math.inf
    stops_short = length(agent.goal_x - agent.x, agent.goal_y - agent.y) < length(dx, dy) - room
    belongs_there = length(agent.goal_x - other.x, agent.goal_y - other.y) < room
    return math.inf if stops_short or belongs_there else length(dx, dy) - room


@kernel
def _pass_beside(agent: Records, other: Records, ground: Triangles) -> None:
    """Head along the tangent on the nearer side, or on the other if a wall closes that one."""
    dx, dy, room = other.x - agent.x, other.y - agent.y, agent.radius + other.radius + BERTH
    apart = max(length(dx, dy), 1e-9)
    # Whoever is already too close heads outward as well as round.
    turn = math.asin(min(room / apart, 1.0)) + max(1.0 - apart / room, 0.0)
    # The side that it is already moving toward counts too, so that it does not dither.
    leaning = cross(dx, dy, agent.way_x + agent.vx, agent.way_y + agent.vy)
    nearer, gap = 1.0 if leaning > 0.0 else -1.0, (room + agent.radius) / apart
    for side in (nearer, -nearer):
        beside_x, beside_y = other.x - side * gap * dy, other.y + side * gap * dx
        if free_share(ground, other.x, other.y, beside_x, beside_y) == 1.0:
            way = math.atan2(dy, dx) + side * turn
            agent.way_x, agent.way_y = math.cos(way), math.sin(way)
            return
