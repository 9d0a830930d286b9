"""Passing slower people who go the same way, where there is room beside them."""

import math

from crowd.agents import NOBODY
from crowd.compiled import kernel
from crowd.geometry import cross, length, unit
from crowd.navmesh.walls import Walls, nearest_wall, separates
from passerby_base.arrays import Records

SLOWER_BY = 0.12
"""Metres a second. Anyone less slow than that is simply followed."""
SLOWEST = 0.25
"""Metres a second under which someone is waiting, and may be the end of a queue."""
IN_LINE = 0.8
"""The cosine between two directions above which one agent walks behind the other."""
MARGIN = 0.22
"""Metres left between bodies."""
BEGINS_AT, LEAD_TIME = 1.4, 2.0
"""It pulls out at this many metres, and as many seconds of closing in, behind the other."""
FOLLOWS_AT = 1.2
"""Metres behind the other at which it keeps their pace, while it cannot pass."""
WIDEST = 1.7
"""Metres that it will go aside: enough to pass three abreast."""
MIN_RUN = 4.0
"""Metres beyond the other that it must still have to go. Nobody overtakes to stop or turn."""
SIDESTEP_TIME = 0.7
"""Seconds in which it means to get across."""
MAX_BEARING = 0.45
"""Metres aside for each metre forward."""


@kernel
def holds_up(agent: Records, other: Records, ahead: float, left: float, along: float) -> bool:
    """Whether the other walks in the agent's lane, not far ahead, and is slower."""
    speed = other.vx * other.dir_x + other.vy * other.dir_y
    closing = agent.pref_speed - speed
    # With `&` there is no branch to mispredict.
    in_lane = (along > IN_LINE) & (abs(left) < agent.radius + other.radius + MARGIN)
    is_near = (ahead > 0.0) & (ahead < BEGINS_AT + LEAD_TIME * closing)
    return in_lane & is_near & (closing > SLOWER_BY) & (speed > SLOWEST)


@kernel
def overtake(agents: Records, slot: int, walls: Walls) -> None:
    """Turn an agent's preferred direction toward the nearer free lane beside whoever is slower.

    With none, it falls in behind at their pace.
    """
    agent = agents[slot]
    agent.held_up = False
    nearest, slower = math.inf, NOBODY
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        ahead, left, along = _relative(agent, other)
        if ahead >= nearest or not holds_up(agent, other, ahead, left, along):
            continue
        # Someone who would walk as fast is only held up too.
        if other.pref_speed < agent.pref_speed - SLOWER_BY and other.leader != slot:
            nearest, slower = ahead, agent.neighbours[k]
    to_go = length(agent.target_x - agent.x, agent.target_y - agent.y)
    if slower == NOBODY or to_go < nearest + MIN_RUN:
        return
    to_left = _free_lane(agents, slot, agents[slower], 1.0, walls)
    to_right = _free_lane(agents, slot, agents[slower], -1.0, walls)
    if min(to_left, to_right) > WIDEST:
        pace = agents[slower].pref_speed + max(nearest - FOLLOWS_AT, 0.0) / LEAD_TIME
        agent.pref_speed = min(agent.pref_speed, pace)
        agent.held_up = True  # at that pace, steering would not notice
        return
    # The side that it is already moving toward counts too, so that it does not dither.
    drift = SIDESTEP_TIME * cross(agent.dir_x, agent.dir_y, agent.vx, agent.vy)
    aside = to_left if to_left - drift <= to_right + drift else -to_right
    bearing = min(max(aside / (SIDESTEP_TIME * agent.pref_speed), -MAX_BEARING), MAX_BEARING)
    dir_x, dir_y = agent.dir_x, agent.dir_y
    agent.dir_x, agent.dir_y = unit(dir_x - bearing * dir_y, dir_y + bearing * dir_x)


@kernel
def _free_lane(agents: Records, slot: int, slower: Records, side: float, walls: Walls) -> float:
    """How far to the left (1) or right (-1) there is a lane to pass in. Infinite with none."""
    agent = agents[slot]
    level, left, _ = _relative(agent, slower)
    aside = side * left + agent.radius + slower.radius + MARGIN
    for _ in range(3):  # each round gets beyond at least one more of those abreast
        before = aside
        for k in range(agent.neighbour_count):
            other = agents[agent.neighbours[k]]
            ahead, left, along = _relative(agent, other)
            touching = agent.radius + other.radius
            if ahead < -touching or abs(side * left - aside) > touching + MARGIN / 2:
                continue
            if along < -IN_LINE:
                return math.inf
            if ahead < level + 1.0:
                aside = side * left + touching + MARGIN
        if aside == before:
            break
    # Beside a wall it makes do with half the margin.
    least = aside - MARGIN / 2
    x = agent.x + level * agent.dir_x - side * least * agent.dir_y
    y = agent.y + level * agent.dir_y + side * least * agent.dir_x
    if aside > WIDEST or nearest_wall(walls, x, y)[0] < agent.radius:
        return math.inf
    return math.inf if separates(walls, agent.x, agent.y, x, y) else aside


@kernel
def _relative(agent: Records, other: Records) -> tuple[float, float, float]:
    """How far the other is ahead and to the left, and the cosine between their directions."""
    dx, dy = other.x - agent.x, other.y - agent.y
    along = other.dir_x * agent.dir_x + other.dir_y * agent.dir_y
    return dx * agent.dir_x + dy * agent.dir_y, cross(agent.dir_x, agent.dir_y, dx, dy), along
