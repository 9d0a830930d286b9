"""Which agent has which slot."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from crowd.agents import ABSENT, AGENT, FAR, MAX_WAYPOINTS, NOBODY, RESTING, WAYPOINT
from crowd.errors import CrowdError
from crowd.navmesh.triangulation import NOWHERE
from crowd.steering.neighbours import MAX_RANGE, empty_grid
from passerby_base.arrays import Ints, Records

CACHE_LINE = 64
NEW_AGENT = np.zeros((), AGENT)
NEW_AGENT["state"] = RESTING
NEW_AGENT["pace"] = 1.0
NEW_AGENT["is_new"] = True
NEW_AGENT["leader"] = NOBODY
NEW_AGENT["closed_edge"] = NOWHERE
NEW_AGENT["range"] = MAX_RANGE
NEW_AGENT["patience"] = np.inf
NEW_AGENT["slope_pace"] = 1.0


class Slots:
    """The arrays of agents and routes, in which a removed agent's slot is reused."""

    def __init__(self) -> None:
        self._store = np.zeros(0, AGENT)
        self.routes = np.zeros((0, MAX_WAYPOINTS), WAYPOINT)
        self._ids_and_slots = np.zeros((2, 0), np.int64)
        self._grow()
        self.agents: Records = self._store[:0]
        """A record for each slot that has ever been used."""
        self.ids: Ints = self._ids_and_slots[0, :0]
        self.in_use: Ints = self._ids_and_slots[1, :0]
        """The slot of each of `ids`, which are in the order that agents were added."""
        self._slot_of: dict[int, int] = {}
        self._free: list[int] = []
        self._next_id = 0

    def slot(self, agent: int) -> int:
        if agent not in self._slot_of:
            raise CrowdError(f"there is no agent {agent!r}. Was it removed?")
        return self._slot_of[agent]

    def record(self, agent: int) -> Records:
        return self.agents[self.slot(agent)]

    def column(self, field: str) -> NDArray[Any]:
        return self.agents[field][self.in_use]

    def allocate(self) -> tuple[int, Records]:
        """A new agent's id and record."""
        count = len(self.ids)
        agent = self._next_id
        self._next_id += 1
        slot = self._slot_of[agent] = self._free.pop() if self._free else count
        if slot == len(self._store):
            self._grow()
        self.agents = self._store[: max(slot + 1, len(self.agents))]
        self._ids_and_slots[:, count] = agent, slot
        self.ids, self.in_use = self._ids_and_slots[:, : count + 1]
        record = self.agents[slot]
        links = record["queued"], record["next_in_queue"]  # the path queue may run through it
        self.agents[slot] = NEW_AGENT
        record["id"] = agent
        record["queued"], record["next_in_queue"] = links
        return agent, record

    def release(self, agent: int) -> None:
        slot = self.slot(agent)
        count = len(self.ids)
        record, row = self.agents[slot], int(np.searchsorted(self.ids, agent))
        record["state"] = ABSENT
        record["x"] = FAR
        record["claim"] = 0.0
        record["pinned"] = False
        self.agents["leader"][self.agents["leader"] == slot] = NOBODY
        self._ids_and_slots[:, row : count - 1] = self._ids_and_slots[:, row + 1 : count]
        self.ids, self.in_use = self._ids_and_slots[:, : count - 1]
        self._free.append(self._slot_of.pop(agent))

    def _grow(self) -> None:
        more = max(len(self._store), 16)
        old, self._store = self._store, _aligned(len(self._store) + more)
        self._store[: len(old)] = old
        self.routes = np.concatenate(
            [self.routes, np.zeros((more, MAX_WAYPOINTS), WAYPOINT)], dtype=WAYPOINT
        )
        self._ids_and_slots = np.hstack([self._ids_and_slots, np.zeros((2, more), np.int64)])
        self.grid = empty_grid(len(self._store))


def _aligned(count: int) -> Records:
    """Records that begin on cache lines, so that reading a neighbour fetches one line, not two."""
    memory = np.zeros(count * AGENT.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + count * AGENT.itemsize].view(AGENT)
