"""How each agent chooses to accelerate.

Avoidance looks ahead: its strength follows the time to a collision, not the distance, after
Karamouzas, Skinner and Guy (2014), "Universal Power Law Governing Pedestrian Interactions",
Physical Review Letters 113. To that come a time gap behind people going the same way, and a
right of way that clears deadlocks.
"""

import math

from crowd.agents import RESTING
from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.plane import cross, length, unit
from crowd.walls import Walls, nearest_wall, separates

RELAXATION = 0.5
"""Seconds in which an agent closes most of the gap to the velocity it wants."""
HORIZON = 3.0
"""Seconds beyond which a coming collision hardly matters."""
AVOIDANCE = 2.0
COMFORT = 0.12
"""Metres that an agent tries to leave between bodies when passing."""
TIME_GAP = 0.8
"""Seconds kept behind someone going the same way."""
MAX_ACCELERATION = 2.2
WALL_COMFORT = 0.2
PATIENCE = 0.8
"""Seconds without headway before an agent claims its right of way."""


@kernel
def steer(
    agents: Records, visitors: Records, walls: Walls, tick: int, every: int, dt: float
) -> None:
    """Set the acceleration of those whose turn it is. `dt` is the time between their turns."""
    for row in range(tick % every, len(agents), every):
        agent = agents[row]
        if agent.pinned:
            agent.ax, agent.ay = -agent.vx / (RELAXATION / 2), -agent.vy / (RELAXATION / 2)
            agent.held_up = agent.claim = 0.0
            continue
        _note_headway(agent, dt)
        wish_x, wish_y = _give_way(agents, row)
        share = _keep_time_gap(agents, row, wish_x, wish_y)
        ax, ay = (share * wish_x - agent.vx) / RELAXATION, (share * wish_y - agent.vy) / RELAXATION
        # The longer it has waited, the closer it dares to pass.
        caution = 1.0 / (1.0 + agent.held_up)
        for k in range(agent.neighbour_count):
            other = agents[agent.neighbours[k]]
            push_x, push_y = _anticipate(agent, other, COMFORT * caution)
            # Whoever stands lets the walker go round, unless the collision is close.
            weight = caution * (0.3 if agent.state == RESTING else 1.0)
            ax, ay = ax + weight * push_x, ay + weight * push_y
        for visitor in visitors:
            push_x, push_y = _anticipate(agent, visitor, 2.5 * COMFORT * caution)
            if (push_x or push_y) and not separates(walls, agent.x, agent.y, visitor.x, visitor.y):
                ax, ay = ax + 1.5 * push_x, ay + 1.5 * push_y
        push_x, push_y = _shun_walls(agent, walls)
        ax, ay = ax + push_x, ay + push_y
        limit = min(1.0, MAX_ACCELERATION / max(length(ax, ay), 1e-9))
        agent.ax, agent.ay = ax * limit, ay * limit


@kernel
def _note_headway(agent: Records, dt: float) -> None:
    wished = agent.wish_x**2 + agent.wish_y**2
    # A claim lasts until the way is really clear, or two in a passage would shove to and fro.
    enough = 0.55 if agent.claim == agent.rank else 0.2
    if agent.vx * agent.wish_x + agent.vy * agent.wish_y < enough * wished:
        agent.held_up = min(agent.held_up + dt, 4.0)
    else:
        agent.held_up = max(agent.held_up - 2 * dt, 0.0)


@kernel
def _give_way(agents: Records, row: int) -> tuple[float, float]:
    """The wished velocity, or one that backs out of the way of a stronger claim.

    Whoever gives way takes up that claim, so the people behind them give way too.
    """
    agent = agents[row]
    wish_x, wish_y = agent.wish_x, agent.wish_y
    own_x, own_y = unit(wish_x, wish_y)
    strongest = 0.0 if agent.state == RESTING else agent.rank
    agent.claim = strongest if agent.held_up > PATIENCE else 0.0
    agent.claim_x, agent.claim_y = own_x, own_y
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        if other.claim <= strongest or own_x * other.claim_x + own_y * other.claim_y > 0.3:
            continue
        dx, dy, touching = agent.x - other.x, agent.y - other.y, agent.radius + other.radius
        ahead = dx * other.claim_x + dy * other.claim_y
        aside = cross(other.claim_x, other.claim_y, dx, dy)
        if 0.0 < ahead < touching + 0.4 and abs(aside) < touching + 0.05:
            strongest, side = other.claim, math.copysign(0.6, aside)
            wish_x = 0.6 * other.claim_x - side * other.claim_y
            wish_y = 0.6 * other.claim_y + side * other.claim_x
            # Each hand-over weakens a claim, so that it cannot go round in a circle for ever.
            agent.claim = other.claim * 0.98
            agent.claim_x, agent.claim_y = other.claim_x, other.claim_y
    return wish_x, wish_y


@kernel
def _keep_time_gap(agents: Records, row: int, wish_x: float, wish_y: float) -> float:
    """The share of its wished speed that keeps an agent a time gap behind whoever leads it."""
    agent, wished = agents[row], length(wish_x, wish_y)
    if wished == 0.0:
        return 1.0
    way_x, way_y, speed = wish_x / wished, wish_y / wished, wished
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        dx, dy, touching = other.x - agent.x, other.y - agent.y, agent.radius + other.radius
        same_way = other.wish_x * way_x + other.wish_y * way_y > 0.8 * other.speed * other.pace
        # Of two who converge on a door, only the one that both see as behind holds back.
        leads = dx * way_x + dy * way_y > 0.0 and dx * other.wish_x + dy * other.wish_y > 0.0
        if same_way and leads and abs(cross(way_x, way_y, dx, dy)) < 0.9 * touching:
            speed = min(speed, max(length(dx, dy) - 0.8 * touching, 0.05) / TIME_GAP)
    return speed / wished


@kernel
def _anticipate(agent: Records, other: Records, comfort: float) -> tuple[float, float]:
    """The acceleration away from a collision that would come if neither changed course."""
    dx, dy = other.x - agent.x, other.y - agent.y
    vx, vy = agent.vx - other.vx, agent.vy - other.vy
    closing = dx * vx + dy * vy
    if closing <= 0.0:
        return 0.0, 0.0
    apart, speed_squared = length(dx, dy), vx * vx + vy * vy
    reach = min(agent.radius + other.radius + comfort, 0.98 * apart)
    discriminant = closing * closing - speed_squared * (apart * apart - reach * reach)
    if discriminant <= 0.0 or speed_squared < 1e-12:
        return 0.0, 0.0
    time = (closing - math.sqrt(discriminant)) / speed_squared
    speed = math.sqrt(speed_squared)
    strength = AVOIDANCE * math.exp(-time / HORIZON) / (time + 0.5) ** 2 * min(speed, 1.0)
    away_x, away_y = (vx * time - dx) / reach, (vy * time - dy) / reach
    # Braking alone solves nothing head-on: step aside too, to the right if in doubt.
    offset = cross(vx, vy, dx, dy) / (speed * reach)
    aside = math.copysign(1.0 - abs(offset), offset + 0.1) / speed
    return strength * (0.4 * away_x + aside * vy), strength * (0.4 * away_y - aside * vx)


@kernel
def _shun_walls(agent: Records, walls: Walls) -> tuple[float, float]:
    """Brake toward a wall in time, and lean away from one that is uncomfortably near."""
    gap, away_x, away_y = nearest_wall(walls, agent.x, agent.y)
    gap = max(gap - agent.radius, 0.0)
    closing = -(agent.vx * away_x + agent.vy * away_y)
    strength = 3.0 * max(closing - 2.0 * gap, 0.0)
    strength += max(1.0 - gap / WALL_COMFORT, 0.0) * length(agent.vx, agent.vy)
    return strength * away_x, strength * away_y
