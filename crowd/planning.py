"""Serves the agents who need a route, a little in each tick. A count, unlike a clock, repeats."""

import math

import numpy as np

from crowd.agents import ABSENT, MAX_WAYPOINTS, NO_NEED, REPAIR, ROUTE, WALKING, WAY_ROUND
from crowd.arrays import Ints, Records
from crowd.compiled import kernel
from crowd.jams import length_to_go, weigh_jam
from crowd.line import FIRST, LENGTH, ask, leave
from crowd.neighbours import Cells
from crowd.plane import length
from crowd.polyanya import begin, resume, trace
from crowd.routes import lay_route
from crowd.search import FOUND, IDLE, UNDER_WAY, Search
from crowd.triangles import NOWHERE, Triangles, locate, nearest
from crowd.walls import Walls, separates

JOB = np.dtype(
    [("id", "i8"), ("need", "i8"), ("waypoint", "i8"), ("on_paths", "?"), ("x", "f8"), ("y", "f8")],
    align=True,
)
"""What the search under way is for. x and y are the agent's goal when it began."""
PER_ROUTE = 60
"""The work of beginning a search and laying its route, counted in views."""
STRAY = 1.5
"""Metres off the preferred paths within which an agent still keeps to them."""


@kernel
def serve(
    agents: Records,
    routes: Records,
    line: Ints,
    cells: Cells,
    walls: Walls,
    ground: Triangles,
    paths: Triangles,
    has_paths: bool,
    search: Search,
    jobs: Records,
    budget: int,
) -> int:
    """Stops at the first whose radius needs other meshes. Returns what is left of the budget."""
    state, job, layer = search.state[0], jobs[0], agents[line[FIRST]].layer
    while line[LENGTH] and budget > 0 and agents[line[FIRST]].layer == layer:
        slot = line[FIRST]
        agent = agents[slot]
        if agent.state != WALKING or (state.status != IDLE and agent.id != job.id):
            state.status = IDLE
        if state.status == IDLE and agent.state == WALKING and agent.need != NO_NEED:
            if agent.need == ROUTE:
                on_paths = has_paths and _keeps_to(paths, agent, walls)
                agent.shunned = agent.shunned if on_paths == agent.on_paths else NOWHERE
                agent.on_paths = on_paths
            job.on_paths, budget = agent.on_paths, budget - PER_ROUTE
            _begin(
                agents, slot, routes[slot], cells, paths if job.on_paths else ground, search, job
            )
        mesh = paths if job.on_paths else ground
        if state.status == UNDER_WAY:
            budget = resume(mesh, search, budget)
            if state.status == UNDER_WAY:
                break
        if state.status != IDLE:
            _finish(agent, routes[slot], walls, mesh, search, job)
        state.status = IDLE
        leave(agents, line)
        if agent.state == WALKING and agent.need != NO_NEED:
            ask(agents, line, slot, agent.need)
    return budget


@kernel
def _keeps_to(paths: Triangles, agent: Records, walls: Walls) -> bool:
    last = locate(paths, agent.goal_x, agent.goal_y)
    if last == NOWHERE:
        return False
    _, x, y = nearest(paths, agent.x, agent.y, paths.piece[last])
    return length(x - agent.x, y - agent.y) < STRAY and not separates(walls, agent.x, agent.y, x, y)


@kernel
def _begin(
    agents: Records,
    slot: int,
    route: Records,
    cells: Cells,
    mesh: Triangles,
    search: Search,
    job: Records,
) -> None:
    agent = agents[slot]
    job.id, job.need, job.x, job.y = agent.id, agent.need, agent.goal_x, agent.goal_y
    x, y, closed, longest = agent.goal_x, agent.goal_y, agent.shunned, math.inf
    agent.need = NO_NEED
    piece = mesh.piece[max(locate(mesh, x, y), 0)] if job.on_paths else NOWHERE
    start = nearest(mesh, agent.x, agent.y, piece)
    if job.need == REPAIR:  # only as far as the waypoint after the lost one
        job.waypoint = min(agent.waypoint + 1, agent.waypoint_count - 1)
        x, y = route[job.waypoint].x, route[job.waypoint].y
    elif job.need == WAY_ROUND:
        closed, wait = weigh_jam(agents, slot, route, cells, mesh, start[1], start[2])
        longest = length_to_go(agent, route) + wait * agent.speed
        if closed == NOWHERE:
            return
    begin(mesh, search, start, nearest(mesh, x, y, mesh.piece[start[0]]), closed, longest)


@kernel
def _finish(
    agent: Records, route: Records, walls: Walls, mesh: Triangles, search: Search, job: Records
) -> None:
    state = search.state[0]
    if state.status != FOUND:
        if job.need != WAY_ROUND and agent.shunned != NOWHERE:
            agent.shunned, agent.need = NOWHERE, ROUTE
        elif job.need == ROUTE:  # rounding has beaten the search: head straight there, and repair
            route[0].x, route[0].y = state.goal_x, state.goal_y
            agent.waypoint, agent.waypoint_count, agent.route_is_whole = 0, 1, True
        return
    points, kept = trace(mesh, search), 0
    laid = min(points - 1, MAX_WAYPOINTS)
    if job.need == REPAIR:
        rest = agent.waypoint_count - job.waypoint
        if points - 2 + rest > MAX_WAYPOINTS:
            agent.need = ROUTE
            return
        kept = rest - 1
        for k in range(rest):  # in the order that overwrites nothing still to be moved
            step = k if laid - 1 <= job.waypoint else rest - 1 - k
            route[laid - 1 + step] = route[job.waypoint + step]
        joint = route[laid - 1]
        onward_x, onward_y, lead = joint.onward_x, joint.onward_y, joint.lead
        lay_route(mesh, search.path[:points], agent.berth, route)
        joint.onward_x, joint.onward_y, joint.lead = onward_x, onward_y, lead
    else:
        lay_route(mesh, search.path[:points], agent.berth, route)
        agent.route_is_whole = points - 1 <= MAX_WAYPOINTS
        short = length(state.goal_x - job.x, state.goal_y - job.y) > 2 * agent.radius + 0.05
        agent.unreachable = short or separates(walls, state.goal_x, state.goal_y, job.x, job.y)
    if job.need == WAY_ROUND:
        agent.shunned, agent.jammed = state.closed, 0.0
    agent.waypoint, agent.waypoint_count = 0, laid + kept


@kernel
def reconsider(
    agents: Records, routes: Records, line: Ints, x: float, y: float, reach: float
) -> None:
    """The ground has changed within a circle. Plan again for all to whom that could matter."""
    for slot in range(len(agents)):
        agent = agents[slot]
        agent.shunned = NOWHERE  # it numbered an edge of the old mesh
        if agent.state == ABSENT or not agent.has_goal:
            continue
        by_there = length(agent.x - x, agent.y - y) + length(agent.goal_x - x, agent.goal_y - y)
        to_go = length_to_go(agent, routes[slot]) if agent.route_is_whole else math.inf
        if agent.unreachable or (agent.state == WALKING and by_there - 2 * reach < to_go):
            agent.state = WALKING
            ask(agents, line, slot, ROUTE)
