"""Who makes way for whom, when steering alone gets nobody anywhere."""

import math

from crowd.agents import RESTING
from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.model import Model
from crowd.plane import cross

BACKING = 0.85
"""Metres a second at which someone gets out of the way."""
MOST_HELD_UP = 4.0


@kernel
def give_way(agents: Records, slot: int, model: Model, dt: float) -> tuple[float, float, float]:
    """The wished direction and speed, or those that back out of the way of a stronger claim.

    Whoever gives way takes up that claim, so the people behind them give way too.
    """
    agent = agents[slot]
    _note_headway(agent, dt)
    way_x, way_y, speed = agent.way_x, agent.way_y, agent.wish
    strongest = 0.0 if agent.state == RESTING or speed == 0.0 else agent.rank
    agent.claim = strongest if agent.held_up > model.right_of_way else 0.0
    agent.claim_x, agent.claim_y = way_x, way_y
    # It yields to those who come against it, and to those who cross it only in a real deadlock.
    yields_below = 0.3 if speed == 0.0 or agent.held_up >= MOST_HELD_UP else -0.5
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        if other.claim <= strongest:
            continue
        dx, dy, touching = agent.x - other.x, agent.y - other.y, agent.radius + other.radius
        ahead = dx * other.claim_x + dy * other.claim_y
        aside = cross(other.claim_x, other.claim_y, dx, dy)
        opposed = agent.way_x * other.claim_x + agent.way_y * other.claim_y <= yields_below
        if opposed and 0.0 < ahead < touching + 0.4 and abs(aside) < touching + 0.05:
            strongest, side, speed = other.claim, math.copysign(0.707, aside), BACKING
            way_x = 0.707 * other.claim_x - side * other.claim_y
            way_y = 0.707 * other.claim_y + side * other.claim_x
            # Each hand-over weakens a claim, so that it cannot go round in a circle for ever.
            agent.claim = other.claim * 0.98 if other.claim > 0.05 else 0.0
            agent.claim_x, agent.claim_y = other.claim_x, other.claim_y
    return way_x, way_y, speed


@kernel
def _note_headway(agent: Records, dt: float) -> None:
    headway = agent.real_vx * agent.way_x + agent.real_vy * agent.way_y
    # A claim lasts until the way is really clear, or two in a passage would shove to and fro.
    enough = 0.55 if agent.claim == agent.rank else 0.2
    if headway < enough * agent.wish:
        agent.held_up = min(agent.held_up + dt, MOST_HELD_UP)
    else:
        agent.held_up = max(agent.held_up - 2 * dt, 0.0)
    agent.jammed = agent.jammed + dt if headway < 0.4 * agent.wish else max(agent.jammed - dt, 0.0)
