"""From a shortest path to a route that a walker would take, and following it."""

from crowd.agents import MAX_WAYPOINTS, PLANNING, RESTING, WALKING
from crowd.arrays import Floats, Records
from crowd.compiled import kernel
from crowd.plane import length, unit
from crowd.triangles import Triangles, free_share

ARRIVED_WITHIN = 0.15
BRAKING_TIME = 0.9
"""Seconds: near its goal an agent slows to the speed that would take this long to get there."""
SETTLE_WITHIN = 3.0
"""Metres from a taken goal within which an agent settles for standing beside those there."""
LOOK_EVERY = 10
"""Decisions between checks that the next waypoint is still in sight."""


@kernel
def lay_route(mesh: Triangles, path: Floats, berth: float, route: Records) -> int:
    """Fill `route` from a path, swinging wide of each corner where there is room."""
    count = min(len(path) - 1, MAX_WAYPOINTS)
    last_x, last_y = path[0, 0], path[0, 1]
    for k in range(1, count + 1):
        x, y = path[k, 0], path[k, 1]
        in_x, in_y = unit(x - path[k - 1, 0], y - path[k - 1, 1])
        out_x, out_y, swing = in_x, in_y, 0.0
        if k < len(path) - 1:
            next_x, next_y = path[k + 1, 0], path[k + 1, 1]
            out_x, out_y = unit(next_x - x, next_y - y)
            side_x, side_y = unit(in_x - out_x, in_y - out_y)
            room = free_share(mesh, x, y, x + 2 * berth * side_x, y + 2 * berth * side_y)
            for share in (1.0, 0.5, 0.2):
                wide_x = x + share * room * berth * side_x
                wide_y = y + share * room * berth * side_y
                back = free_share(mesh, wide_x, wide_y, last_x, last_y)
                if min(back, free_share(mesh, wide_x, wide_y, next_x, next_y)) == 1.0:
                    x, y, swing = wide_x, wide_y, share * room * berth
                    break
        waypoint = route[k - 1]
        waypoint.x, waypoint.y, waypoint.lead = x, y, 0.1 + 0.8 * swing
        waypoint.onward_x, waypoint.onward_y = unit(in_x + out_x, in_y + out_y)
        last_x, last_y = x, y
    return count


@kernel
def follow_routes(
    agents: Records, routes: Records, ground: Triangles, tick: int, every: int
) -> None:
    """Set the wished velocity of those whose turn it is, and note who has arrived or is lost."""
    for row in range(tick % every, len(agents), every):
        agent = agents[row]
        if agent.state == RESTING or agent.pinned or agent.waypoint_count == 0:
            agent.wish_x = agent.wish_y = 0.0
            continue
        last = agent.waypoint_count - 1
        while agent.waypoint < last and _has_passed(agent, routes[row], ground):
            agent.waypoint += 1
        target = routes[row, agent.waypoint]
        dx, dy = target.x - agent.x, target.y - agent.y
        speed = agent.speed * agent.pace
        if agent.state == WALKING:
            if agent.waypoint == last and not agent.route_is_whole:
                agent.state = PLANNING
            elif agent.waypoint == last:
                speed = min(speed, length(dx, dy) / BRAKING_TIME + 0.1)
                if length(dx, dy) < ARRIVED_WITHIN or _goal_is_taken(agents, row, target):
                    agent.state, speed = RESTING, 0.0
        if agent.state == WALKING and (tick // every + row) % LOOK_EVERY == 0:
            hidden = free_share(ground, agent.x, agent.y, target.x, target.y) < 1.0
            if hidden or agent.held_up > 3.0:
                agent.state = PLANNING
        dx, dy = unit(dx, dy)
        agent.wish_x, agent.wish_y = speed * dx, speed * dy


@kernel
def _has_passed(agent: Records, route: Records, ground: Triangles) -> bool:
    """A waypoint is a line to cross, not a spot to reach, or a crowd would queue for it."""
    waypoint, following = route[agent.waypoint], route[agent.waypoint + 1]
    dx, dy = agent.x - waypoint.x, agent.y - waypoint.y
    if length(dx, dy) < 0.1:
        return True
    ahead = -(dx * waypoint.onward_x + dy * waypoint.onward_y)
    # Whoever is held up may have turned too early before, and caught on a door frame.
    lead = waypoint.lead if agent.held_up < 1.0 else 0.0
    if ahead > lead or length(dx, dy) > 1.5 + 2 * lead:
        return False
    return free_share(ground, agent.x, agent.y, following.x, following.y) == 1.0


@kernel
def _goal_is_taken(agents: Records, row: int, goal: Records) -> bool:
    agent = agents[row]
    to_go = length(goal.x - agent.x, goal.y - agent.y)
    if to_go > SETTLE_WITHIN:
        return False
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        touching = agent.radius + other.radius
        if other.state != RESTING and not other.pinned:
            continue
        theirs = length(goal.x - other.x, goal.y - other.y)
        same_goal = other.has_goal and length(other.goal_x - goal.x, other.goal_y - goal.y) < 0.5
        beside = length(other.x - agent.x, other.y - agent.y) < touching + 0.3
        # Those who come later work their way round the group until they get no further.
        if beside and (theirs < touching or (same_goal and agent.held_up > 0.5)):
            return True
    return False
