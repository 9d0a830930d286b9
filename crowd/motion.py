"""Moving the agents: integration, contact between bodies, and walls."""

import math

from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.plane import length
from crowd.walls import Walls, separates, slide

GIVE = 0.92
"""The share of two radii at which bodies stop giving. People are not hard discs."""
MAX_SHOVE = 3.0
"""Metres a second at which contact can move someone, so that an overlap is no catapult."""


@kernel
def move(agents: Records, visitors: Records, walls: Walls, dt: float) -> None:
    for row in range(len(agents)):
        _find_shove(agents, row, visitors, walls, dt)
    for agent in agents:
        agent.vx += agent.ax * dt
        agent.vy += agent.ay * dt
        if agent.wish_x == 0.0 and agent.wish_y == 0.0 and length(agent.vx, agent.vy) < 1e-3:
            agent.vx = agent.vy = 0.0
        dx, dy = agent.vx * dt + agent.shove_x, agent.vy * dt + agent.shove_y
        if dx == 0.0 and dy == 0.0:
            continue
        x, y = slide(walls, agent.x, agent.y, dx, dy, agent.radius)
        # What a wall or a body took from the move is soon gone from the velocity as well.
        agent.vx += 0.2 * ((x - agent.x) / dt - agent.vx)
        agent.vy += 0.2 * ((y - agent.y) / dt - agent.vy)
        agent.x, agent.y = x, y


@kernel
def _find_shove(agents: Records, row: int, visitors: Records, walls: Walls, dt: float) -> None:
    agent, x, y = agents[row], 0.0, 0.0
    if not agent.pinned:
        for k in range(agent.neighbour_count):
            other = agents[agent.neighbours[k]]
            dx, dy = _overlap(agent, other, GIVE * (agent.radius + other.radius))
            share = 0.8 if other.pinned else 0.4
            x, y = x + share * dx, y + share * dy
        for visitor in visitors:
            if not visitor.solid:
                continue
            dx, dy = _overlap(agent, visitor, agent.radius + visitor.radius)
            if (dx or dy) and not separates(walls, agent.x, agent.y, visitor.x, visitor.y):
                x, y = x + dx, y + dy
    limit = min(1.0, MAX_SHOVE * dt / max(length(x, y), 1e-12))
    agent.shove_x, agent.shove_y = x * limit, y * limit


@kernel
def _overlap(agent: Records, other: Records, reach: float) -> tuple[float, float]:
    """The move that would take the agent just clear of the other."""
    dx, dy = agent.x - other.x, agent.y - other.y
    if dx * dx + dy * dy >= reach * reach:
        return 0.0, 0.0
    apart = length(dx, dy)
    if apart < 1e-9:  # on one spot: any two directions will do, so long as they differ
        return reach * math.cos(2.4 * agent.id), reach * math.sin(2.4 * agent.id)
    return dx * (reach / apart - 1.0), dy * (reach / apart - 1.0)
