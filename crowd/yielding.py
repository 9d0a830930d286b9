"""Who makes way for whom, when steering alone gets nobody anywhere."""

import math

from crowd.agents import NOBODY, RESTING
from crowd.arrays import Records
from crowd.compiled import kernel
from crowd.model import Model
from crowd.plane import cross, length

BACKING = 0.85
"""Metres a second at which someone gets out of the way."""
PACING = 2.5
MOST_HELD_UP = 4.0
CORNERED_AFTER, BREAKING_OUT = 2.5, 3.0
"""Seconds."""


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
    if agent.cornered < 0.0:
        agent.claim = strongest = 1.0 + agent.rank
        way_x, way_y, speed = agent.claim_x, agent.claim_y, BACKING
    agent.claim_x, agent.claim_y = own_x, own_y = way_x, way_y
    # It yields to those who come against it, and to those who cross it only in a real deadlock.
    yields_below = 0.3 if speed == 0.0 or agent.held_up >= MOST_HELD_UP else -0.5
    asker = NOBODY
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        if other.claim <= strongest:
            continue
        dx, dy, touching = agent.x - other.x, agent.y - other.y, agent.radius + other.radius
        ahead = dx * other.claim_x + dy * other.claim_y
        aside = cross(other.claim_x, other.claim_y, dx, dy)
        opposed = other.claim > 1.0 or own_x * other.claim_x + own_y * other.claim_y <= yields_below
        if opposed and 0.0 < ahead < touching + 0.4 and abs(aside) < touching + 0.05:
            asker, strongest, speed = agent.neighbours[k], other.claim, BACKING
            side = math.copysign(0.707, aside)
            way_x = 0.707 * other.claim_x - side * other.claim_y
            way_y = 0.707 * other.claim_y + side * other.claim_x
            # Each hand-over weakens a claim, so that it cannot go round in a circle for ever.
            agent.claim = other.claim * 0.98 if other.claim > 0.05 else 0.0
            agent.claim_x, agent.claim_y, agent.cornered = (
                other.claim_x,
                other.claim_y,
                max(agent.cornered, 0.0),
            )
    _note_corner(agents, slot, asker, dt)
    return way_x, way_y, speed


@kernel
def _note_corner(agents: Records, slot: int, asker: int, dt: float) -> None:
    """Whoever is asked to make way and has nowhere to go comes out, past the one who asks."""
    agent = agents[slot]
    if agent.cornered < 0.0:
        agent.cornered = min(agent.cornered + dt, 0.0)
    elif asker == NOBODY or length(agent.real_vx, agent.real_vy) > 0.15:
        agent.cornered = max(agent.cornered - dt / 2, 0.0)
    else:
        agent.cornered += dt
    if agent.cornered > CORNERED_AFTER * (1.0 + agent.rank):
        other = agents[asker]
        # A little askew, and never the same twice, so that no deadlock can repeat itself.
        way = math.atan2(other.y - agent.y, other.x - agent.x) + 0.6 * math.sin(
            1e4 * (agent.x + other.jammed)
        )
        agent.cornered, agent.claim_x, agent.claim_y = -BREAKING_OUT, math.cos(way), math.sin(way)


@kernel
def _note_headway(agent: Records, dt: float) -> None:
    headway = agent.real_vx * agent.way_x + agent.real_vy * agent.way_y
    # A claim lasts until the way is really clear, or two in a passage would shove to and fro.
    enough = 0.55 if agent.claim == agent.rank else 0.2
    if headway < enough * agent.wish:
        agent.held_up = min(agent.held_up + dt, MOST_HELD_UP)
    else:
        agent.held_up = max(agent.held_up - 2 * dt, 0.0)
    # Someone who paces to and fro before a blocked door is always moving, and gets nowhere.
    agent.owed += agent.wish * dt
    if agent.wish == 0.0 or length(agent.x - agent.mark_x, agent.y - agent.mark_y) > PACING:
        agent.mark_x, agent.mark_y, agent.owed = agent.x, agent.y, 0.0
    slow = headway < 0.4 * agent.wish or agent.owed > 2.5 * PACING
    agent.jammed = agent.jammed + dt if slow else max(agent.jammed - dt, 0.0)
