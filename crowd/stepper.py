"""The order of a tick: obstacles, slopes, steering and moving, and then routes."""

from typing import TYPE_CHECKING

from crowd.agents import ROUTE, WALKING
from crowd.navmesh.surfaces import WHOLE, Surfaces
from crowd.navmesh.walls import MAX_RADIUS
from crowd.pathfinding.path_queue import LENGTH, empty_queue, enqueue
from crowd.pathfinding.planning import Planner, replan_near
from crowd.slots import Slots
from crowd.steering.parameters import PARAMETERS
from crowd.steering.slopes import set_slope_paces
from crowd.tick import DECIDE_EVERY, advance
from crowd.visitors import Visitors

if TYPE_CHECKING:
    from crowd.navmesh.height_field import HeightField


class Stepper:
    """Advances a crowd's agents, and keeps the queue of those who need a route."""

    def __init__(
        self,
        slots: Slots,
        surfaces: Surfaces,
        visitors: Visitors,
        height_field: "HeightField | None",
    ) -> None:
        self._slots = slots
        self._surfaces = surfaces
        self._visitors = visitors
        self._height_field = height_field
        self._planner = Planner()
        self._queue = empty_queue()
        self._tick = 0
        self.has_new_agents = False

    def request_route(self, slot: int) -> None:
        self._slots.agents[slot]["state"] = WALKING
        enqueue(self._slots.agents, self._queue, slot, ROUTE)

    def abandon_search(self) -> None:
        self._planner.abandon_search(self._slots.agents, self._queue)

    def advance(self, dt: float) -> None:
        slots = self._slots
        navmeshes = self._surfaces.navmeshes
        for surface, navmesh in enumerate(navmeshes):
            for x, y, reach in navmesh.update():
                self.abandon_search()
                reach += MAX_RADIUS
                replan_near(slots.agents, slots.routes, self._queue, surface, x, y, reach)
        if len(slots.ids):
            self._walk(dt)
        if self._queue[LENGTH]:
            self._planner.plan(slots, self._queue, navmeshes)

    def _walk(self, dt: float) -> None:
        slots = self._slots
        if self._height_field:
            deciding = slots.agents[self._tick % DECIDE_EVERY :: DECIDE_EVERY]
            set_slope_paces(deciding, self._height_field, self._surfaces.navmeshes[WHOLE].origin)
        for surface in self._surfaces.in_use:
            navmesh = self._surfaces.navmeshes[surface]
            advance(
                slots.agents,
                slots.routes,
                self._queue,
                slots.grid,
                self._visitors.records,
                navmesh.walls,
                navmesh.ground,
                PARAMETERS,
                surface,
                self._tick,
                self.has_new_agents,
                dt,
            )
        self._tick += 1
        self.has_new_agents = False
