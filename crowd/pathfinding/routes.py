"""From a shortest path to a route that a person would take, and following it."""

from crowd.agents import AVOID_JAM, MAX_WAYPOINTS, NO_REQUEST, REPAIR, RESTING, ROUTE
from crowd.compiled import kernel
from crowd.geometry import length, unit
from crowd.navmesh.triangulation import Triangulation, free_share
from crowd.pathfinding.path_queue import enqueue
from passerby_base.arrays import Floats, Ints, Records

ARRIVED_WITHIN = 0.15
BRAKING_TIME = 0.9
"""Seconds: near its goal an agent slows to the speed that would take this long to get there."""
SWING_PER_METRE = 0.15
"""Metres of swing for each metre from a route's nearer end, so that a short one stays short."""
CHECK_EVERY = 8
"""Decisions between checks that the next waypoint is still in sight."""
PATIENCE = (3.0, 6.0)
"""Seconds in a jam before an agent looks for another way: the least, and how many more by rank."""


@kernel
def build_route(mesh: Triangulation, path: Floats, corner_margin: float, route: Records) -> None:
    """Fill `route` from a path, swinging wide of each corner where there is room."""
    count = min(len(path) - 1, MAX_WAYPOINTS)
    last_x, last_y = path[0, 0], path[0, 1]
    walked, total = 0.0, 0.0
    for k in range(1, len(path)):
        total += length(path[k, 0] - path[k - 1, 0], path[k, 1] - path[k - 1, 1])
    for k in range(1, count + 1):
        x, y = path[k, 0], path[k, 1]
        in_x, in_y = unit(x - path[k - 1, 0], y - path[k - 1, 1])
        walked += length(x - path[k - 1, 0], y - path[k - 1, 1])
        out_x, out_y = in_x, in_y
        swing = 0.0
        if k < len(path) - 1:
            next_x, next_y = path[k + 1, 0], path[k + 1, 1]
            out_x, out_y = unit(next_x - x, next_y - y)
            side_x, side_y = unit(in_x - out_x, in_y - out_y)
            # Of a wide way it takes its own share, and of a narrow one more nearly the middle.
            room = 4.0 * free_share(mesh, x, y, x + 4.0 * side_x, y + 4.0 * side_y)
            spare = min(max(0.8 * room - 0.5, 0.0), SWING_PER_METRE * min(walked, total - walked))
            wide = min(room / 2, 0.25) + corner_margin * spare
            for share in (1.0, 0.5, 0.2):
                wide_x, wide_y = x + share * wide * side_x, y + share * wide * side_y
                back = free_share(mesh, wide_x, wide_y, last_x, last_y)
                if back == 1.0 and free_share(mesh, wide_x, wide_y, next_x, next_y) == 1.0:
                    x, y, swing = wide_x, wide_y, share * wide
                    break
        waypoint = route[k - 1]
        waypoint.x, waypoint.y = x, y
        waypoint.lead = 0.1 + 0.8 * min(swing, 1.2)
        waypoint.onward_x, waypoint.onward_y = unit(in_x + out_x, in_y + out_y)
        last_x, last_y = x, y


@kernel
def follow_route(
    agents: Records, slot: int, route: Records, queue: Ints, ground: Triangulation, turn: int
) -> None:
    """Set an agent's preferred velocity, and note whether it has arrived, is lost or is jammed."""
    agent = agents[slot]
    wait, agent.group_wait = min(agent.group_wait, 1.0), 0.0
    if agent.state == RESTING or agent.pinned or agent.waypoint_count == 0:
        agent.dir_x = agent.dir_y = agent.pref_speed = 0.0
        return
    last = agent.waypoint_count - 1
    while agent.waypoint < last and _has_passed(agent, route, ground):
        agent.waypoint += 1
    agent.target_x, agent.target_y = route[agent.waypoint].x, route[agent.waypoint].y
    dx, dy = agent.target_x - agent.x, agent.target_y - agent.y
    agent.dir_x, agent.dir_y = unit(dx, dy)
    agent.pref_speed = agent.speed * agent.pace * (1.0 - wait) * agent.slope_pace
    to_go = length(dx, dy)
    if agent.waypoint == last:
        agent.pref_speed = min(agent.pref_speed, to_go / BRAKING_TIME + 0.1)
    if agent.request == ROUTE:
        return
    final = agent.waypoint == last and agent.route_is_complete
    if (final and to_go < ARRIVED_WITHIN) or _settles(agents, slot, final and to_go < 2.0):
        agent.state = RESTING
        agent.request = NO_REQUEST
        agent.dir_x = agent.dir_y = agent.pref_speed = 0.0
    elif agent.waypoint == last and not agent.route_is_complete:
        enqueue(agents, queue, slot, ROUTE)
    elif turn % CHECK_EVERY == 0:
        if agent.jam_time == 0.0:
            agent.patience = PATIENCE[0] + PATIENCE[1] * agent.rank
        if agent.jam_time > agent.patience:
            agent.patience = agent.jam_time + PATIENCE[0]
            enqueue(agents, queue, slot, AVOID_JAM)
        elif _is_lost(agent, ground):
            enqueue(agents, queue, slot, REPAIR)


@kernel
def _is_lost(agent: Records, ground: Triangulation) -> bool:
    """Whether a wall is in the way of the next few metres, or may be catching its shoulder."""
    if agent.stall_time > 1.5 and agent.clearance < agent.radius + 0.1:
        return True
    near = min(length(agent.target_x - agent.x, agent.target_y - agent.y), 4.0)
    x, y = agent.x + near * agent.dir_x, agent.y + near * agent.dir_y
    return free_share(ground, agent.x, agent.y, x, y) < 1.0


@kernel
def _has_passed(agent: Records, route: Records, ground: Triangulation) -> bool:
    """Whether the agent has crossed its waypoint's line. A crowd would queue for a mere spot."""
    waypoint = route[agent.waypoint]
    dx, dy = agent.x - waypoint.x, agent.y - waypoint.y
    if length(dx, dy) < 0.1:
        return True
    ahead = -(dx * waypoint.onward_x + dy * waypoint.onward_y)
    # Whoever is stalled may have turned too early before, and caught on a door frame.
    lead = waypoint.lead if agent.stall_time < 1.0 else 0.0
    if ahead > lead or (ahead > -0.5 and length(dx, dy) > 1.5 + 2 * lead):
        return False
    next_waypoint = route[agent.waypoint + 1]
    return free_share(ground, agent.x, agent.y, next_waypoint.x, next_waypoint.y) == 1.0


@kernel
def _settles(agents: Records, slot: int, nearly_there: bool) -> bool:
    """Whether its goal is taken, and it is as near as those who rest there let it get."""
    agent = agents[slot]
    # Those who come later work their way round and into the group, for longer the further out.
    to_go = length(agent.target_x - agent.x, agent.target_y - agent.y)
    has_tried = agent.jam_time > 0.5 + min(1.5 * max(to_go - 1.0, 0.0) ** 2, 60.0)
    for k in range(agent.neighbour_count if nearly_there or has_tried else 0):
        other = agents[agent.neighbours[k]]
        touching = agent.radius + other.radius
        if other.state != RESTING and not other.pinned:
            continue
        if length(other.x - agent.x, other.y - agent.y) > touching + 0.3:
            continue
        from_target = length(agent.target_x - other.x, agent.target_y - other.y)
        if other.passable and from_target > other.radius:  # it has only the next seat
            continue
        if nearly_there and from_target < touching:
            return True
        shared = length(other.goal_x - agent.goal_x, other.goal_y - agent.goal_y) < 0.5
        if shared and other.has_goal and other.state == RESTING and has_tried:
            agent.unreachable = other.unreachable
            return True
    return False
