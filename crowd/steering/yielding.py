"""Who makes way for whom, when steering alone gets nobody anywhere."""

import math

from crowd.agents import NOBODY, RESTING
from crowd.compiled import kernel
from crowd.geometry import cross, length
from crowd.steering.parameters import SteeringParameters
from passerby_base.arrays import Records

BACKING_SPEED = 0.85
"""Metres a second at which someone gets out of the way."""
PROGRESS_DISTANCE = 2.5
MAX_STALL_TIME = 4.0
CORNERED_AFTER, BREAKING_OUT = 2.5, 3.0
"""Seconds."""


@kernel
def give_way(
    agents: Records, slot: int, params: SteeringParameters, dt: float
) -> tuple[float, float, float]:
    """The preferred direction and speed, or those that back out of the way of a stronger claim.

    Whoever gives way takes up that claim, so the people behind them give way too.
    """
    agent = agents[slot]
    _update_headway(agent, dt)
    dir_x, dir_y, speed = agent.dir_x, agent.dir_y, agent.pref_speed
    strongest = 0.0 if agent.state == RESTING or speed == 0.0 else agent.rank
    agent.claim = strongest if agent.stall_time > params.right_of_way else 0.0
    if agent.cornered_time < 0.0:
        agent.claim = strongest = 1.0 + agent.rank
        dir_x, dir_y, speed = agent.claim_x, agent.claim_y, BACKING_SPEED
    agent.claim_x, agent.claim_y = own_x, own_y = dir_x, dir_y
    # It yields to those who come against it, and to those who cross it only in a real deadlock.
    yields_below = 0.3 if speed == 0.0 or agent.stall_time >= MAX_STALL_TIME else -0.5
    claimant = NOBODY
    for k in range(agent.neighbour_count):
        other = agents[agent.neighbours[k]]
        if other.claim <= strongest:
            continue
        dx, dy = agent.x - other.x, agent.y - other.y
        touching = agent.radius + other.radius
        ahead = dx * other.claim_x + dy * other.claim_y
        aside = cross(other.claim_x, other.claim_y, dx, dy)
        opposed = other.claim > 1.0 or own_x * other.claim_x + own_y * other.claim_y <= yields_below
        if opposed and 0.0 < ahead < touching + 0.4 and abs(aside) < touching + 0.05:
            claimant = agent.neighbours[k]
            strongest = other.claim
            speed = BACKING_SPEED
            side = math.copysign(0.707, aside)
            dir_x = 0.707 * other.claim_x - side * other.claim_y
            dir_y = 0.707 * other.claim_y + side * other.claim_x
            # Each hand-over weakens a claim, so that it cannot go round in a circle for ever.
            agent.claim = other.claim * 0.98 if other.claim > 0.05 else 0.0
            agent.claim_x, agent.claim_y = other.claim_x, other.claim_y
            agent.cornered_time = max(agent.cornered_time, 0.0)
    _update_cornered(agents, slot, claimant, dt)
    return dir_x, dir_y, speed


@kernel
def _update_cornered(agents: Records, slot: int, claimant: int, dt: float) -> None:
    """Time how long an agent fails to make way. In the end it breaks out, past the claimant."""
    agent = agents[slot]
    if agent.cornered_time < 0.0:
        agent.cornered_time = min(agent.cornered_time + dt, 0.0)
    elif claimant == NOBODY or length(agent.real_vx, agent.real_vy) > 0.15:
        agent.cornered_time = max(agent.cornered_time - dt / 2, 0.0)
    else:
        agent.cornered_time += dt
    if agent.cornered_time > CORNERED_AFTER * (1.0 + agent.rank):
        other = agents[claimant]
        # A little askew, and never the same twice, so that no deadlock can repeat itself.
        askew = 0.6 * math.sin(1e4 * (agent.x + other.jam_time))
        heading = math.atan2(other.y - agent.y, other.x - agent.x) + askew
        agent.cornered_time = -BREAKING_OUT
        agent.claim_x, agent.claim_y = math.cos(heading), math.sin(heading)


@kernel
def _update_headway(agent: Records, dt: float) -> None:
    headway = agent.real_vx * agent.dir_x + agent.real_vy * agent.dir_y
    # A claim lasts until the way is really clear, or two in a passage would shove to and fro.
    enough = 0.55 if agent.claim == agent.rank else 0.2
    if headway < enough * agent.pref_speed:
        agent.stall_time = min(agent.stall_time + dt, MAX_STALL_TIME)
    else:
        agent.stall_time = max(agent.stall_time - 2 * dt, 0.0)
    # Someone who paces to and fro before a blocked door is always moving, and gets nowhere.
    agent.pref_distance += agent.pref_speed * dt
    progress = length(agent.x - agent.mark_x, agent.y - agent.mark_y)
    if agent.pref_speed == 0.0 or progress > PROGRESS_DISTANCE:
        agent.mark_x, agent.mark_y = agent.x, agent.y
        agent.pref_distance = 0.0
    slow = headway < 0.4 * agent.pref_speed or agent.pref_distance > 2.5 * PROGRESS_DISTANCE
    agent.jam_time = agent.jam_time + dt if slow else max(agent.jam_time - dt, 0.0)
