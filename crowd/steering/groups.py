"""Members of a group walk abreast where there is room, and wait for each other.

Each has a route of its own to the shared goal, so one who is parted from the rest still gets there.
Pairs and threes walk side by side: Moussaïd and others (2010), "The Walking Behaviour of Pedestrian
Social Groups and Its Impact on Crowd Dynamics", PLoS ONE 5.
"""

from crowd.agents import WALKING
from crowd.compiled import kernel
from crowd.geometry import length, unit
from crowd.navmesh.walls import Walls, nearest_wall, separates
from passerby_base.arrays import Records

SPACING = 0.25
"""Metres between their bodies."""
CATCH_UP_RATE = 0.7
"""Per second: how fast a member closes the gap to its place."""
MAX_PACE = 1.3
MAX_SEPARATION = 5.0
WAITS_FROM, STOPS_AT = 0.8, 4.0
"""Metres that a member is behind."""


@kernel
def keep_formation(agents: Records, slot: int, walls: Walls) -> None:
    """Bend a member's preferred velocity toward its place, and have its leader wait for it."""
    agent = agents[slot]
    leader = agents[agent.leader]
    shared = agent.goal_x == leader.goal_x and agent.goal_y == leader.goal_y
    if not (shared and agent.state == leader.state == WALKING):
        return
    dx, dy = leader.x - agent.x, leader.y - agent.y
    distance, behind = length(dx, dy), dx * leader.dir_x + dy * leader.dir_y
    wait = (behind - WAITS_FROM) / (STOPS_AT - WAITS_FROM)
    # A leader who stood still for someone on the move might be the very thing in their way.
    leader.group_wait = max(leader.group_wait, distance if agent.pinned else min(wait, 0.7))
    if agent.pref_speed == 0.0 or distance > MAX_SEPARATION or agent.stall_time > 1.0:
        return
    if separates(walls, agent.x, agent.y, leader.x, leader.y):
        return
    if leader.pinned:
        agent.pref_speed *= distance > 1.5
        return
    if leader.dir_x * agent.dir_x + leader.dir_y * agent.dir_y < 0.5:
        return
    # Three walk abreast, and any more in rows behind.
    step = agent.radius + leader.radius + SPACING
    row, column = divmod(agent.group_index, 3)
    aside, back = step * (0.0, -1.0, 1.0)[column], 1.5 * step * row
    x = leader.x - aside * leader.dir_y - back * leader.dir_x
    y = leader.y + aside * leader.dir_x - back * leader.dir_y
    soon_x, soon_y = x + 1.2 * leader.dir_x, y + 1.2 * leader.dir_y
    cramped = nearest_wall(walls, soon_x, soon_y)[0] < agent.radius + 0.05
    if cramped or separates(walls, agent.x, agent.y, soon_x, soon_y):
        # Single file, by its own route.
        agent.pref_speed *= min(max(1.0 + 0.5 * (behind - step * agent.group_index), 0.5), MAX_PACE)
        return
    pace = 0.5 * (leader.pref_speed + leader.vx * leader.dir_x + leader.vy * leader.dir_y)
    vx = pace * leader.dir_x + CATCH_UP_RATE * (x - agent.x)
    vy = pace * leader.dir_y + CATCH_UP_RATE * (y - agent.y)
    forward = vx * leader.dir_x + vy * leader.dir_y
    if forward > 0.1:
        agent.dir_x, agent.dir_y = unit(vx, vy)
        agent.pref_speed = min(length(vx, vy), MAX_PACE * agent.pref_speed)
    else:
        agent.pref_speed *= 0.1
