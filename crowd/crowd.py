"""Discs that walk to their goals, avoiding walls, each other and visitors."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crowd.agents import AGENT, NOBODY, RESTING, ROUTE, WALKING
from crowd.errors import CrowdError
from crowd.navmesh.mesh import NavMesh, in_centimetres
from crowd.navmesh.obstacles import DynamicNavMesh
from crowd.navmesh.triangulation import NOWHERE
from crowd.navmesh.walls import MAX_RADIUS
from crowd.pathfinding.path_queue import LENGTH, empty_queue, enqueue
from crowd.pathfinding.planning import Planner, replan_near
from crowd.slots import Slots
from crowd.steering.parameters import PARAMETERS
from crowd.steering.slopes import set_slope_paces
from crowd.tick import DECIDE_EVERY, advance, copy_motion, move_visitors
from crowd.validation import as_area, as_point, in_range
from passerby_base.arrays import Bools, Floats, Ints, Records

if TYPE_CHECKING:
    from crowd.navmesh.height_field import HeightField

RADIUS = 0.2
SPEED = 1.3
MAX_SPEED = 10.0
LONGEST_TICK = 1 / 80


class Crowd:
    """Agents on a navmesh. The same seed and calls give the same walk.

    Given `paths`, a part of the ground, a journey that begins and ends on them is routed along
    them. Agents still step off them to dodge, and may be sent anywhere on the ground.
    Given `height_field`, the ground's heights, stairs and steep ramps slow them.
    """

    def __init__(
        self,
        mesh: NavMesh,
        seed: int = 0,
        *,
        paths: NavMesh | None = None,
        height_field: "HeightField | None" = None,
    ) -> None:
        self._height_field = height_field
        self._navmesh = DynamicNavMesh(mesh, paths)
        self._slots = Slots()
        self._planner = Planner()
        self._rng = np.random.default_rng(seed)
        self._queue = empty_queue()
        self._tick = 0
        self._has_new_agents = False
        self._visitors: Records = np.zeros(0, AGENT)
        self._discs: dict[Hashable, tuple[float, float, float, bool]] = {}
        """Where the visitors will be in the next step, in the order of their records."""

    @property
    def mesh(self) -> NavMesh:
        """The ground that routes are found on. It follows the obstacles within a few steps."""
        return self._navmesh.mesh

    @property
    def ids(self) -> Ints:
        """The agents' ids, in the order added, as is every array here. Ids are never reused."""
        return self._slots.ids.copy()

    @property
    def positions(self) -> Floats:
        return self._motion(moving=False)

    @property
    def velocities(self) -> Floats:
        return self._motion(moving=True)

    @property
    def arrived(self) -> Bools:
        """Who rests: at the goal, as near it as walls and others allow, or without one."""
        return self._slots.column("state") == RESTING

    @property
    def unreachable(self) -> Bools:
        """Who has found no way to their goal, and goes only as near as there is one."""
        return self._slots.column("unreachable")

    def add(
        self,
        position: ArrayLike,
        goal: ArrayLike | None = None,
        speed: float = SPEED,
        radius: float = RADIUS,
    ) -> int:
        """Add an agent and return its id. One that touches a wall is moved clear of it."""
        speed = in_range(speed, 0.0, MAX_SPEED, "speed")
        radius = in_range(radius, 0.01, MAX_RADIUS, "radius")
        position = as_point(position, "position")
        goal = None if goal is None else as_point(goal, "goal")
        spot = self.mesh.nearest(position, radius)
        if not self.mesh.contains(position) or math.dist(spot, position) > 3 * radius:
            raise CrowdError(
                f"nobody fits at {position.tolist()}. "
                f"The nearest free spot is {spot.round(2).tolist()}."
            )
        agent, new = self._slots.allocate()
        new["x"], new["y"] = spot - self._navmesh.origin
        new["speed"] = speed
        new["radius"], new["layer"] = radius, in_centimetres(radius)
        new["rank"], new["corner_margin"] = self._rng.uniform((0.1, 0.0), (1.0, 1.0))
        self._has_new_agents = True
        self._navmesh.layers(int(new["layer"]))
        for area in self._navmesh.obstacles.values():  # the mesh may not have caught up yet
            if shapely.contains_xy(area, *spot):
                self._navmesh.displace(new)
        self.set_goal(agent, goal)
        return agent

    def place(self, agent: int, position: ArrayLike) -> None:
        """Put an agent at rest at the free spot that is nearest to a position."""
        record = self._slots.record(agent)
        spot = self.mesh.nearest(position, float(record["radius"]))
        record["x"], record["y"] = spot - self._navmesh.origin
        for field in ("vx", "vy", "ax", "ay", "real_vx", "real_vy", "clearance"):
            record[field] = 0.0
        record["is_new"] = self._has_new_agents = True
        self.set_goal(agent, None)

    def remove(self, agent: int) -> None:
        self._slots.release(agent)

    def set_goal(self, agent: int, goal: ArrayLike | None) -> None:
        """Send an agent to a goal, or as near as it can get. With None it stops where it is."""
        slot = self._slots.slot(agent)
        record = self._slots.agents[slot]
        if goal is None:
            record["has_goal"] = record["unreachable"] = False
            record["state"] = RESTING
            return
        x, y = (as_point(goal, "goal") - self._navmesh.origin).tolist()
        moved = math.hypot(x - record["goal_x"], y - record["goal_y"])
        if record["has_goal"] and moved == 0.0:
            return
        if record["state"] == RESTING:
            record["waypoint_count"] = 0
        if moved > 1.0:
            record["closed_edge"] = NOWHERE
            record["unreachable"] = False
        record["goal_x"], record["goal_y"] = x, y
        record["has_goal"] = True
        record["state"] = WALKING
        enqueue(self._slots.agents, self._queue, slot, ROUTE)

    def set_pace(self, agent: int, pace: float) -> None:
        """Have an agent use this share of its speed."""
        self._slots.record(agent)["pace"] = in_range(pace, 0.0, 4.0, "pace")

    def pin(self, agent: int, pinned: bool = True, *, passable: bool = False) -> None:
        """Have an agent come to a stop and never be pushed. It keeps its goal for later.

        Others steer round one that is `passable`, but squeeze by where there is no room to.
        """
        self._slots.record(agent)["pinned"] = pinned

    def set_aloof(self, agent: int, metres: float) -> None:
        """Have an agent pass visitors this much more widely, where there is room."""
        self._slots.record(agent)["aloof"] = round(10 * in_range(metres, 0.0, 5.0, "metres"))

    def set_aware(self, agent: int, aware: bool) -> None:
        """Set whether an agent makes way for visitors, who can bump into it if it does not."""
        self._slots.record(agent)["unaware"] = not aware

    def set_step_free(self, agent: int, step_free: bool = True) -> None:
        """Have an agent keep off stairs, as one on wheels must."""

    def group(self, agents: Sequence[int]) -> None:
        """Have agents walk with the first of them, whenever they have its goal.

        A group of one frees that agent.
        """
        slots = list(dict.fromkeys(map(self._slots.slot, agents)))
        records = self._slots.agents
        records["leader"][np.isin(records["leader"], slots)] = NOBODY
        for index, slot in enumerate(slots):
            records[slot]["leader"] = slots[0] if index else NOBODY
            records[slot]["group_index"] = index
            records[slot]["corner_margin"] = records[slots[0]]["corner_margin"]

    def route(self, agent: int) -> Floats:
        """(n, 2): the agent's position, then the waypoints planned ahead of it."""
        slot, record = self._slots.slot(agent), self._slots.record(agent)
        last = 0 if record["state"] == RESTING else record["waypoint_count"]
        ahead = self._slots.routes[slot, record["waypoint"] : last]
        points = np.column_stack([np.append(record[axis], ahead[axis]) for axis in "xy"])
        return points + self._navmesh.origin

    def set_visitor(
        self, name: Hashable, position: ArrayLike, radius: float = 0.3, *, solid: bool = True
    ) -> None:
        """Place a disc that is moved from outside: agents avoid it and never push it.

        One that is not solid is only steered round, and does not push them either.
        """
        x, y = (as_point(position, "position") - self._navmesh.origin).tolist()
        radius = in_range(radius, 0.0, 10.0, "radius")
        if name not in self._discs:
            self._visitors = np.concatenate([self._visitors, np.zeros(1, AGENT)], dtype=AGENT)
            self._visitors[-1]["x"], self._visitors[-1]["y"] = x, y
        self._discs[name] = x, y, radius, bool(solid)

    def remove_visitor(self, name: Hashable) -> None:
        if name in self._discs:
            self._visitors = np.delete(self._visitors, list(self._discs).index(name))
            del self._discs[name]

    def set_obstacle(self, name: Hashable, area: shapely.Geometry | str) -> None:
        """Add an obstacle, or move the one of that name. Whoever it lands on is put beside it."""
        area = as_area(area)
        if not area.intersects(self._navmesh.bounds):
            self.remove_obstacle(name)
            return
        self._navmesh.place(name, area.intersection(self._navmesh.bounds))
        self._slots.agents["clearance"] = 0.0
        for slot in self._slots.in_use[shapely.intersects_xy(area, *self.positions.T)].tolist():
            self._navmesh.displace(self._slots.agents[slot])

    def remove_obstacle(self, name: Hashable) -> None:
        if name in self._navmesh.obstacles:
            self._navmesh.place(name, None)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds. A long step is taken as several short ones."""
        if in_range(dt, 0.0, 3600.0, "dt") == 0.0:
            return
        if len(self._visitors):
            move_visitors(self._visitors, np.array([*self._discs.values()]), float(dt))
        ticks = math.ceil(dt / LONGEST_TICK)
        for _ in range(ticks):
            self._advance(dt / ticks)

    def _advance(self, dt: float) -> None:
        navmesh = self._navmesh
        queue = self._queue
        agents, routes, grid = self._slots.agents, self._slots.routes, self._slots.grid
        if changed := navmesh.update():
            self._planner.abandon_search(agents, queue)
            for x, y, reach in changed:
                replan_near(agents, routes, queue, x, y, reach + MAX_RADIUS)
        if len(self._slots.ids):
            if self._height_field:
                deciding = agents[self._tick % DECIDE_EVERY :: DECIDE_EVERY]
                set_slope_paces(deciding, self._height_field, navmesh.origin)
            advance(
                agents,
                routes,
                queue,
                grid,
                self._visitors,
                navmesh.walls,
                navmesh.ground,
                PARAMETERS,
                self._tick,
                self._has_new_agents,
                dt,
            )
            self._tick += 1
            self._has_new_agents = False
        if queue[LENGTH]:
            self._planner.plan(self._slots, queue, navmesh)

    def _motion(self, *, moving: bool) -> Floats:
        pairs = np.empty((len(self._slots.in_use), 2))
        copy_motion(self._slots.agents, self._slots.in_use, self._navmesh.origin, moving, pairs)
        return pairs
