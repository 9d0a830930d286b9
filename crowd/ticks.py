"""A tick of the whole crowd. Agents take turns to decide, so that every tick costs the same."""

import math

from crowd.agents import ABSENT, AGENT, NOBODY, RESTING
from crowd.arrays import Floats, Ints, Records
from crowd.company import keep_company
from crowd.compiled import kernel, prefetch
from crowd.detours import take_detour
from crowd.model import Model
from crowd.motion import move
from crowd.neighbours import Cells, find_neighbours, sort_into_cells
from crowd.plane import length
from crowd.routes import follow_route
from crowd.steering import steer
from crowd.triangles import Triangles
from crowd.walls import Walls

DECIDE_EVERY = 6
"""Ticks. At 90 a second, that is well within a person's reaction time."""
SORT_EVERY = 4
AGENT_BYTES = AGENT.itemsize
TELEPORT = 10.0
"""Metres a second above which a visitor has jumped rather than run."""


@kernel
def advance(
    agents: Records,
    routes: Records,
    line: Ints,
    cells: Cells,
    visitors: Records,
    walls: Walls,
    ground: Triangles,
    model: Model,
    tick: int,
    newcomers: bool,
    dt: float,
) -> None:
    if newcomers or tick % SORT_EVERY == 0:
        sort_into_cells(agents, cells)
    for slot in range(tick % DECIDE_EVERY, len(agents), DECIDE_EVERY):
        agent, turn = agents[slot], tick // DECIDE_EVERY + slot // DECIDE_EVERY
        if agent.state == ABSENT:
            continue
        _fetch_ahead(agents, routes, slot + DECIDE_EVERY)
        follow_route(agents, slot, routes[slot], line, ground, turn)
        if agent.is_new or turn % 2 == 0:
            find_neighbours(agents, slot, cells, walls)
            agent.is_new = False
        if agent.leader != NOBODY:
            keep_company(agents, slot, walls)
        take_detour(agents, slot, routes[slot], visitors, ground)
        steer(agents, slot, visitors, walls, model, DECIDE_EVERY * dt)
        if (
            agent.state == RESTING
            and length(agent.vx, agent.vy) + length(agent.ax, agent.ay) < 0.01
        ):
            agent.vx = agent.vy = agent.ax = agent.ay = 0.0
        if abs(agent.real_vx) + abs(agent.real_vy) < 1e-6:  # denormal numbers are slow
            agent.real_vx = agent.real_vy = 0.0
    move(agents, visitors, walls, model, dt)


@kernel
def _fetch_ahead(agents: Records, routes: Records, slot: int) -> None:
    """A large crowd outgrows the cache, and each agent's neighbours lie all over it."""
    if slot + DECIDE_EVERY < len(agents):
        for offset in range(0, AGENT_BYTES, 64):
            prefetch(agents, slot + DECIDE_EVERY, offset)
        prefetch(routes[slot], agents[slot].waypoint, 0)
        for k in range(agents[slot].neighbour_count):
            prefetch(agents, agents[slot].neighbours[k], 0)


@kernel
def move_visitors(visitors: Records, discs: Floats, dt: float) -> None:
    """Each to its (x, y, radius, solid). Their velocities are estimated from that."""
    smoothing = 1.0 - math.exp(-dt / 0.15)
    for k, visitor in enumerate(visitors):
        x, y, radius, solid = discs[k]
        vx, vy = (x - visitor.x) / dt, (y - visitor.y) / dt
        if length(vx, vy) <= TELEPORT:
            visitor.vx += smoothing * (vx - visitor.vx)
            visitor.vy += smoothing * (vy - visitor.vy)
        visitor.x, visitor.y, visitor.radius, visitor.solid = x, y, radius, solid != 0.0


@kernel
def copy_motion(agents: Records, slots: Ints, origin: Floats, moving: bool, pairs: Floats) -> None:
    """Positions, or velocities, a row for each slot."""
    for row in range(len(slots)):
        agent = agents[slots[row]]
        pairs[row, 0] = agent.real_vx if moving else agent.x + origin[0]
        pairs[row, 1] = agent.real_vy if moving else agent.y + origin[1]
