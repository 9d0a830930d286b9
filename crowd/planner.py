"""Gives the planning kernels their meshes, their memory and their budget."""

import numpy as np

from crowd.arrays import Ints, Records
from crowd.line import FIRST, LENGTH
from crowd.neighbours import Cells
from crowd.planning import JOB, serve
from crowd.scene import Scene
from crowd.search import IDLE, new_search, with_room

BUDGET, PER_AGENT, PER_WAITING = 600, 0.3, 25
"""Views that a tick may search: always, for each agent, and for each who waits for a route."""


class Planner:
    def __init__(self) -> None:
        self._search, self._job = new_search(0), np.zeros(1, JOB)

    def plan(
        self, agents: Records, routes: Records, line: Ints, cells: Cells, scene: Scene
    ) -> None:
        budget = int(BUDGET + PER_AGENT * len(agents) + PER_WAITING * line[LENGTH])
        while budget > 0 and line[LENGTH]:
            ground, paths = scene.layers(int(agents["layer"][line[FIRST]]))
            meshes = ground, paths or ground, paths is not None
            edges = max(len(mesh.twin) for mesh in meshes[:2])
            if edges >= len(self._search.roots):
                self.forget(agents, line)
                self._search = new_search(edges)
            self._search = search = with_room(self._search, edges)
            budget = serve(
                agents, routes, line, cells, scene.walls, *meshes, search, self._job, budget
            )

    def forget(self, agents: Records, line: Ints) -> None:
        """Drop the search under way, whose mesh is no more. Its agent is still first in line."""
        if self._search.state["status"][0] != IDLE:
            self._search.state["status"], needs = IDLE, agents["need"]
            needs[line[FIRST]] = max(needs[line[FIRST]], self._job["need"][0])
