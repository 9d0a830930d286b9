"""Serves the agents who need a route, a little in each tick. A count, unlike a clock, repeats."""

import math

import numpy as np

from crowd.agents import ABSENT, AVOID_JAM, MAX_WAYPOINTS, NO_REQUEST, REPAIR, ROUTE, WALKING
from crowd.compiled import kernel
from crowd.geometry import length
from crowd.navmesh.obstacles import DynamicNavMesh
from crowd.navmesh.triangulation import NOWHERE, Triangulation, locate, nearest
from crowd.navmesh.walls import Walls, separates
from crowd.pathfinding.jams import assess_jam, length_to_go
from crowd.pathfinding.path_queue import FIRST, LENGTH, dequeue, enqueue
from crowd.pathfinding.polyanya import begin_search, resume_search, trace_path
from crowd.pathfinding.routes import build_route
from crowd.pathfinding.search_state import (
    FOUND,
    IDLE,
    UNDER_WAY,
    SearchState,
    new_search,
    with_room,
)
from crowd.slots import Slots
from crowd.steering.neighbours import ProximityGrid
from passerby_base.arrays import Ints, Records

JOB = np.dtype(
    [(name, "i8") for name in ("id", "request", "waypoint")]
    + [("x", "f8"), ("y", "f8"), ("on_paths", "?")],
    align=True,
)
"""What the search under way is for. x and y are the agent's goal when it began."""
BUDGET, PER_AGENT, PER_WAITING = 600, 0.3, 25
"""Search nodes that a tick may expand: always, for each agent, and for each that is queued."""
ROUTE_COST = 60
"""The work of beginning a search and building its route, counted in search nodes."""
MAX_OFF_PATH = 1.5
"""Metres off the preferred paths within which an agent still keeps to them."""


class Planner:
    """Serves the path queue, with a search that can carry over from tick to tick."""

    def __init__(self) -> None:
        self._search = new_search(0)
        self._job = np.zeros(1, JOB)

    def plan(self, slots: Slots, queue: Ints, navmeshes: list[DynamicNavMesh]) -> None:
        agents, routes, grid = slots.agents, slots.routes, slots.grid
        budget = int(BUDGET + PER_AGENT * len(agents) + PER_WAITING * queue[LENGTH])
        while budget > 0 and queue[LENGTH]:
            navmesh = navmeshes[agents["surface"][queue[FIRST]]]
            ground, paths = navmesh.layers(int(agents["layer"][queue[FIRST]]))
            meshes = ground, paths or ground, paths is not None
            edges = max(len(mesh.twin) for mesh in meshes[:2])
            if edges >= len(self._search.roots):
                self.abandon_search(agents, queue)
                self._search = new_search(edges)
            self._search = search = with_room(self._search, edges)
            budget = _serve_queue(
                agents, routes, queue, grid, navmesh.walls, *meshes, search, self._job, budget
            )

    def abandon_search(self, agents: Records, queue: Ints) -> None:
        """Drop the search under way, whose mesh is gone. Its agent stays first in the queue."""
        if self._search.state["status"][0] != IDLE:
            self._search.state["status"] = IDLE
            requests = agents["request"]
            requests[queue[FIRST]] = max(requests[queue[FIRST]], self._job["request"][0])


@kernel
def _serve_queue(
    agents: Records,
    routes: Records,
    queue: Ints,
    grid: ProximityGrid,
    walls: Walls,
    ground: Triangulation,
    paths: Triangulation,
    has_paths: bool,
    search: SearchState,
    jobs: Records,
    budget: int,
) -> int:
    """Plan routes until the budget is spent, and return what is left of it.

    It stops early at the first agent whose radius or surface needs other meshes.
    """
    state, job = search.state[0], jobs[0]
    layer = agents[queue[FIRST]].layer
    surface = agents[queue[FIRST]].surface
    while queue[LENGTH] and budget > 0:
        slot = queue[FIRST]
        agent = agents[slot]
        if agent.layer != layer or agent.surface != surface:
            break
        if agent.state != WALKING or (state.status != IDLE and agent.id != job.id):
            state.status = IDLE
        if state.status == IDLE and agent.state == WALKING and agent.request != NO_REQUEST:
            if agent.request == ROUTE:
                on_paths = has_paths and _is_on_paths(paths, agent, walls)
                agent.closed_edge = agent.closed_edge if on_paths == agent.on_paths else NOWHERE
                agent.on_paths = on_paths
            job.on_paths = agent.on_paths
            budget -= ROUTE_COST
            mesh = paths if job.on_paths else ground
            _begin_job(agents, slot, routes[slot], grid, mesh, search, job)
        mesh = paths if job.on_paths else ground
        if state.status == UNDER_WAY:
            budget = resume_search(mesh, search, budget)
            if state.status == UNDER_WAY:
                break
        if state.status != IDLE:
            _finish_job(agent, routes[slot], walls, mesh, search, job)
        state.status = IDLE
        dequeue(agents, queue)
        if agent.state == WALKING and agent.request != NO_REQUEST:
            enqueue(agents, queue, slot, agent.request)
    return budget


@kernel
def _is_on_paths(paths: Triangulation, agent: Records, walls: Walls) -> bool:
    """Whether an agent's goal is on the preferred paths, and the agent on or beside them."""
    last = locate(paths, agent.goal_x, agent.goal_y)
    if last == NOWHERE:
        return False
    _, x, y = nearest(paths, agent.x, agent.y, paths.region[last])
    is_near = length(x - agent.x, y - agent.y) < MAX_OFF_PATH
    return is_near and not separates(walls, agent.x, agent.y, x, y)


@kernel
def _begin_job(
    agents: Records,
    slot: int,
    route: Records,
    grid: ProximityGrid,
    mesh: Triangulation,
    search: SearchState,
    job: Records,
) -> None:
    agent = agents[slot]
    job.id, job.request = agent.id, agent.request
    job.x, job.y = agent.goal_x, agent.goal_y
    x, y = agent.goal_x, agent.goal_y
    closed = agent.closed_edge
    longest = math.inf
    agent.request = NO_REQUEST
    region = mesh.region[max(locate(mesh, x, y), 0)] if job.on_paths else NOWHERE
    start = nearest(mesh, agent.x, agent.y, region)
    if job.request == REPAIR:  # only as far as the waypoint after the lost one
        job.waypoint = min(agent.waypoint + 1, agent.waypoint_count - 1)
        x, y = route[job.waypoint].x, route[job.waypoint].y
    elif job.request == AVOID_JAM:
        closed, wait = assess_jam(agents, slot, route, grid, mesh, start[1], start[2])
        longest = length_to_go(agent, route) + wait * agent.speed
        if closed == NOWHERE:
            return
    begin_search(mesh, search, start, nearest(mesh, x, y, mesh.region[start[0]]), closed, longest)


@kernel
def _finish_job(
    agent: Records,
    route: Records,
    walls: Walls,
    mesh: Triangulation,
    search: SearchState,
    job: Records,
) -> None:
    state = search.state[0]
    if state.status != FOUND:
        if job.request != AVOID_JAM and agent.closed_edge != NOWHERE:
            agent.closed_edge = NOWHERE
            agent.request = ROUTE
        elif job.request == ROUTE:  # rounding beat the search: head straight there, and repair
            route[0].x, route[0].y = state.goal_x, state.goal_y
            agent.waypoint, agent.waypoint_count = 0, 1
            agent.route_is_complete = True
        return
    points = trace_path(mesh, search)
    kept = 0
    added = min(points - 1, MAX_WAYPOINTS)
    if job.request == REPAIR:
        rest = agent.waypoint_count - job.waypoint
        if points - 2 + rest > MAX_WAYPOINTS:
            agent.request = ROUTE
            return
        kept = rest - 1
        for k in range(rest):  # in the order that overwrites nothing still to be moved
            step = k if added - 1 <= job.waypoint else rest - 1 - k
            route[added - 1 + step] = route[job.waypoint + step]
        joint = route[added - 1]
        onward_x, onward_y, lead = joint.onward_x, joint.onward_y, joint.lead
        build_route(mesh, search.path[:points], agent.corner_margin, route)
        joint.onward_x, joint.onward_y, joint.lead = onward_x, onward_y, lead
    else:
        build_route(mesh, search.path[:points], agent.corner_margin, route)
        agent.route_is_complete = points - 1 <= MAX_WAYPOINTS
        short = length(state.goal_x - job.x, state.goal_y - job.y) > 2 * agent.radius + 0.05
        agent.unreachable = short or separates(walls, state.goal_x, state.goal_y, job.x, job.y)
    if job.request == AVOID_JAM:
        agent.closed_edge = state.closed
        agent.jam_time = 0.0
    agent.waypoint, agent.waypoint_count = 0, added + kept


@kernel
def replan_near(
    agents: Records, routes: Records, queue: Ints, surface: int, x: float, y: float, reach: float
) -> None:
    """Queue every agent on a surface whose route could be changed by new ground within a circle."""
    for slot in range(len(agents)):
        agent = agents[slot]
        if agent.surface != surface:
            continue
        agent.closed_edge = NOWHERE  # it numbered an edge of the old mesh
        if agent.state == ABSENT or not agent.has_goal:
            continue
        via_circle = length(agent.x - x, agent.y - y) + length(agent.goal_x - x, agent.goal_y - y)
        to_go = length_to_go(agent, routes[slot]) if agent.route_is_complete else math.inf
        if agent.unreachable or (agent.state == WALKING and via_circle - 2 * reach < to_go):
            agent.state = WALKING
            enqueue(agents, queue, slot, ROUTE)
