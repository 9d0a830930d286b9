"""Discs that walk to their goals, avoiding walls, each other and visitors."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from crowd.agents import AGENT, MAX_WAYPOINTS, PLANNING, RESTING, WALKING, WAYPOINT
from crowd.arrays import Bools, Floats, Ints, Records
from crowd.detours import take_detours
from crowd.errors import CrowdError
from crowd.inputs import as_point, within
from crowd.motion import move
from crowd.navmesh import NavMesh
from crowd.neighbours import find_neighbours
from crowd.polyanya import shortest_path
from crowd.routes import follow_routes, lay_route
from crowd.steering import steer
from crowd.triangles import NOWHERE, Triangles, nearest
from crowd.walls import MAX_RADIUS

RADIUS = 0.2
SPEED = 1.3
MAX_SPEED = 10.0
LONGEST_TICK = 1 / 80
DECIDE_EVERY = 3
"""Ticks between an agent's decisions. Agents take turns, so every tick costs the same."""
NEIGHBOURS_EVERY = 9
STRAY = 1.5
"""Metres off the preferred paths within which an agent still keeps to them."""


class Crowd:
    """Agents on a navmesh. The same seed and calls give the same walk.

    Given `paths`, a part of the ground, a journey that begins and ends on them is routed along
    them. Agents still step off them to dodge, and may be sent anywhere on the ground.
    """

    def __init__(self, mesh: NavMesh, seed: int = 0, *, paths: NavMesh | None = None) -> None:
        self._mesh, self._paths = mesh, paths
        self._rng = np.random.default_rng(seed)
        self._store = np.zeros(16, AGENT)
        self._agents: Records = self._store[:0]
        self._routes = np.zeros((16, MAX_WAYPOINTS), WAYPOINT)
        self._rows: dict[int, int] = {}
        self._next_id = self._tick = self._planned_last = 0
        self._rows_changed = False
        self._visitors: Records = np.zeros(0, AGENT)
        self._visitor_names: list[Hashable] = []

    @property
    def ids(self) -> Ints:
        """A row per agent, in the order added, as in every array here. Ids are never reused."""
        return self._agents["id"].copy()

    @property
    def positions(self) -> Floats:
        return _pairs(self._agents, "x", "y") + self._mesh._origin

    @property
    def velocities(self) -> Floats:
        return _pairs(self._agents, "vx", "vy")

    @property
    def arrived(self) -> Bools:
        """Who rests: at the goal, as near it as walls and others allow, or without one."""
        return self._agents["state"] == RESTING

    def add(
        self,
        position: ArrayLike,
        goal: ArrayLike | None = None,
        speed: float = SPEED,
        radius: float = RADIUS,
    ) -> int:
        """Add an agent and return its id. One that touches a wall is moved clear of it."""
        speed = within(speed, 0.0, MAX_SPEED, "speed")
        radius = within(radius, 0.01, MAX_RADIUS, "radius")
        position = as_point(position, "position")
        goal = None if goal is None else as_point(goal, "goal")
        spot = self._mesh.nearest(position, radius)
        if not self._mesh.contains(position) or math.dist(spot, position) > 3 * radius:
            raise CrowdError(
                f"nobody fits at {position.tolist()}. "
                f"The nearest free spot is {spot.round(2).tolist()}."
            )
        row = len(self._agents)
        if row == len(self._store):
            self._store = np.concatenate([self._store, np.zeros_like(self._store)])
            self._routes = np.concatenate([self._routes, np.zeros_like(self._routes)])
        self._agents = self._store[: row + 1]
        self._agents[row] = np.zeros((), AGENT)
        agent, self._next_id = self._next_id, self._next_id + 1
        self._rows[agent], self._rows_changed = row, True
        new = self._agents[row]
        new["x"], new["y"] = spot - self._mesh._origin
        new["id"], new["speed"], new["radius"], new["pace"] = agent, speed, radius, 1.0
        new["rank"], new["berth"] = self._rng.uniform((0.1, 0.25), (1.0, 1.5))
        self.set_goal(agent, goal)
        return agent

    def remove(self, agent: int) -> None:
        row, count = self._row(agent), len(self._agents)
        self._store[row : count - 1] = self._store[row + 1 : count]
        self._routes[row : count - 1] = self._routes[row + 1 : count]
        self._agents = self._store[: count - 1]
        self._rows = {agent: row for row, agent in enumerate(self._agents["id"].tolist())}
        self._rows_changed = True

    def set_goal(self, agent: int, goal: ArrayLike | None) -> None:
        """Send an agent to a goal, or as near as it can get. With None it stops where it is."""
        record = self._agents[self._row(agent)]
        if goal is None:
            record["has_goal"], record["state"] = False, RESTING
            return
        x, y = as_point(goal, "goal") - self._mesh._origin
        if record["has_goal"] and (x, y) == (record["goal_x"], record["goal_y"]):
            return
        if record["state"] == RESTING:
            record["waypoint_count"] = 0
        record["goal_x"], record["goal_y"] = x, y
        record["has_goal"], record["state"] = True, PLANNING

    def set_pace(self, agent: int, pace: float) -> None:
        """Have an agent use this share of its speed."""
        self._agents[self._row(agent)]["pace"] = within(pace, 0.0, 4.0, "pace")

    def pin(self, agent: int, pinned: bool = True) -> None:
        """A pinned agent comes to a stop and is never pushed. It keeps its goal for later."""
        self._agents[self._row(agent)]["pinned"] = pinned

    def route(self, agent: int) -> Floats:
        """(n, 2): the agent's position, then the waypoints planned ahead of it."""
        row = self._row(agent)
        record = self._agents[row]
        last = 0 if record["state"] == RESTING else record["waypoint_count"]
        ahead = _pairs(self._routes[row, record["waypoint"] : last], "x", "y")
        return np.vstack([(record["x"], record["y"]), ahead]) + self._mesh._origin

    def set_visitor(
        self, name: Hashable, position: ArrayLike, radius: float = 0.3, *, solid: bool = True
    ) -> None:
        """Place a disc that is moved from outside: agents avoid it and never push it.

        One that is not solid is only steered round, and does not push them either.
        """
        x, y = as_point(position, "position") - self._mesh._origin
        radius = within(radius, 0.0, 10.0, "radius")
        if name not in self._visitor_names:
            self._visitor_names.append(name)
            self._visitors = np.concatenate([self._visitors, np.zeros(1, AGENT)])
            self._visitors[-1]["goal_x"], self._visitors[-1]["goal_y"] = x, y
        visitor = self._visitors[self._visitor_names.index(name)]
        visitor["x"], visitor["y"], visitor["radius"], visitor["solid"] = x, y, radius, solid

    def remove_visitor(self, name: Hashable) -> None:
        if name in self._visitor_names:
            self._visitors = np.delete(self._visitors, self._visitor_names.index(name))
            self._visitor_names.remove(name)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds. A long step is taken as several short ones."""
        if within(dt, 0.0, 3600.0, "dt") == 0.0 or not len(self._agents):
            return
        self._watch_visitors(dt)
        ticks = math.ceil(dt / LONGEST_TICK)
        for _ in range(ticks):
            self._advance(dt / ticks)

    def _advance(self, dt: float) -> None:
        agents, walls, tick = self._agents, self._mesh._walls, self._tick
        self._plan_routes()
        find_neighbours(agents, walls, tick, 1 if self._rows_changed else NEIGHBOURS_EVERY)
        ground = self._mesh._layer(0.0)
        follow_routes(agents, self._routes, ground, tick, DECIDE_EVERY)
        take_detours(agents, self._routes, self._visitors, ground, tick, DECIDE_EVERY)
        steer(agents, self._visitors, walls, tick, DECIDE_EVERY, DECIDE_EVERY * dt)
        move(agents, self._visitors, walls, dt)
        self._tick, self._rows_changed = tick + 1, False

    def _watch_visitors(self, dt: float) -> None:
        """Estimate visitors' velocities. A visitor's goal fields hold where it last stood."""
        smoothing = 1.0 - math.exp(-dt / 0.15)
        for visitor in self._visitors:
            vx = (visitor["x"] - visitor["goal_x"]) / dt
            vy = (visitor["y"] - visitor["goal_y"]) / dt
            if math.hypot(vx, vy) <= MAX_SPEED:  # anything faster is a teleport
                visitor["vx"] += smoothing * (vx - visitor["vx"])
                visitor["vy"] += smoothing * (vy - visitor["vy"])
            visitor["goal_x"], visitor["goal_y"] = visitor["x"], visitor["y"]

    def _plan_routes(self) -> None:
        """Serve a few of those who wait for a route, in turn. A count, unlike a clock, repeats."""
        waiting = np.flatnonzero(self._agents["state"] == PLANNING)
        if len(waiting):
            first = np.searchsorted(waiting, self._planned_last, side="right")
            for k in range(min(len(waiting), 2 + len(self._agents) // 100)):
                self._planned_last = int(waiting[(first + k) % len(waiting)])
                self._plan(self._planned_last)

    def _plan(self, row: int) -> None:
        agent = self._agents[row]
        ends = np.array([(agent["x"], agent["y"]), (agent["goal_x"], agent["goal_y"])])
        mesh = self._choose_mesh(ends + self._mesh._origin, agent["radius"])
        shift = self._mesh._origin - mesh._origin
        layer = mesh._layer(agent["radius"])
        path = _path_toward(layer, ends + shift)
        route = self._routes[row]
        agent["waypoint"], agent["route_is_whole"] = 0, len(path) <= MAX_WAYPOINTS + 1
        agent["waypoint_count"] = lay_route(layer, path, agent["berth"], route) if len(path) else 0
        agent["state"] = WALKING if len(path) else RESTING
        route["x"] -= shift[0]
        route["y"] -= shift[1]

    def _choose_mesh(self, ends: Floats, radius: float) -> NavMesh:
        if self._paths is None or not self._paths.contains(ends[1], radius):
            return self._mesh
        layer, (start, goal) = self._paths._layer(radius), ends - self._paths._origin
        piece = layer.piece[nearest(layer, *goal, NOWHERE)[0]]
        joining = nearest(layer, *start, piece)[1:] + self._paths._origin
        near = math.dist(joining, ends[0]) < STRAY
        if near and math.dist(self._mesh.slide(ends[0], joining, radius), joining) < 0.01:
            return self._paths
        return self._mesh

    def _row(self, agent: int) -> int:
        if agent not in self._rows:
            raise CrowdError(f"there is no agent {agent!r}. Was it removed?")
        return self._rows[agent]


def _path_toward(layer: Triangles, ends: Floats) -> Floats:
    """The shortest path to the goal, or to the nearest point of it that can be reached."""
    first, *start = nearest(layer, *ends[0], NOWHERE)
    last, *goal = nearest(layer, *ends[1], layer.piece[first])
    return shortest_path(layer, first, tuple(start), last, tuple(goal))


def _pairs(records: Records, x: str, y: str) -> Floats:
    pairs = np.empty((len(records), 2))
    pairs[:, 0], pairs[:, 1] = records[x], records[y]
    return pairs
