"""Companions walk abreast where there is room, and wait for each other.

Each has a route of its own to the shared goal, so one who is parted from the rest still gets there.
Pairs and threes walk side by side: Moussaïd and others (2010), "The Walking Behaviour of Pedestrian
Social Groups and Its Impact on Crowd Dynamics", PLoS ONE 5.
"""

from crowd.agents import WALKING
from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.plane import length, unit
from crowd.walls import Walls, nearest_wall, separates

BETWEEN = 0.25
"""Metres between their bodies."""
CATCHING_UP = 0.7
"""Per second: how fast a companion closes the gap to its place."""
HURRY = 1.3
TOGETHER = 5.0
WAITS_FROM, STOPS_AT = 0.8, 4.0
"""Metres that a companion is behind."""


@kernel
def keep_company(agents: Records, slot: int, walls: Walls) -> None:
    """Bend a companion's wish toward its place, and have its leader wait for it."""
    agent = agents[slot]
    leader = agents[agent.leader]
    shared = agent.goal_x == leader.goal_x and agent.goal_y == leader.goal_y
    if not (shared and agent.state == leader.state == WALKING):
        return
    dx, dy = leader.x - agent.x, leader.y - agent.y
    apart, behind = length(dx, dy), dx * leader.way_x + dy * leader.way_y
    waits = (behind - WAITS_FROM) / (STOPS_AT - WAITS_FROM)
    # A leader who stood still for someone on the move might be the very thing in their way.
    leader.waits = max(leader.waits, apart if agent.pinned else min(waits, 0.7))
    if agent.wish == 0.0 or apart > TOGETHER or agent.held_up > 1.0:
        return
    if separates(walls, agent.x, agent.y, leader.x, leader.y):
        return
    if leader.pinned:
        agent.wish *= apart > 1.5
        return
    if leader.way_x * agent.way_x + leader.way_y * agent.way_y < 0.5:
        return
    # Three walk abreast, and any more in rows behind.
    step, (row, column) = agent.radius + leader.radius + BETWEEN, divmod(agent.place, 3)
    aside, back = step * (0.0, -1.0, 1.0)[column], 1.5 * step * row
    x = leader.x - aside * leader.way_y - back * leader.way_x
    y = leader.y + aside * leader.way_x - back * leader.way_y
    soon_x, soon_y = x + 1.2 * leader.way_x, y + 1.2 * leader.way_y
    cramped = nearest_wall(walls, soon_x, soon_y)[0] < agent.radius + 0.05
    if cramped or separates(
        walls, agent.x, agent.y, soon_x, soon_y
    ):  # single file, by its own route
        agent.wish *= min(max(1.0 + 0.5 * (behind - step * agent.place), 0.5), HURRY)
        return
    pace = 0.5 * (leader.wish + leader.vx * leader.way_x + leader.vy * leader.way_y)
    vx = pace * leader.way_x + CATCHING_UP * (x - agent.x)
    vy = pace * leader.way_y + CATCHING_UP * (y - agent.y)
    forward = vx * leader.way_x + vy * leader.way_y
    if forward > 0.1:
        agent.way_x, agent.way_y = unit(vx, vy)
    agent.wish = min(length(vx, vy), HURRY * agent.wish) if forward > 0.1 else 0.1 * agent.wish
