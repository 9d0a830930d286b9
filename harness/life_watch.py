"""Watches a simulation from outside, for people who are stuck, shared seats and stopped queues."""

from collections import Counter, defaultdict

import numpy as np
from scipy.spatial import cKDTree

from npc.body.pose import SITTING
from passerby_base.arrays import Floats
from worlds import TICK, Event, Simulation

STUCK_AFTER, HEADWAY = 45.0, 1.0
"""Seconds in which someone with a way still to go has not got that many metres further."""
SAME_SEAT = 0.4
"""Metres between two who sit."""
AT_A_SHOW = 6.0
"""Metres from a performance within which people may stand, as the performer's companions do."""
STOPPED_AFTER = 45.0
"""Seconds for which a queue has had people in it, and has served nobody."""


class LifeWatch:
    """Looks once a second, by snapshots, routes and events alone."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.faults: list[str] = []
        self.counts = Counter[str]()
        """Events by their kinds, and "sat" for each time that someone was seen to sit down."""
        self.seated: list[int] = []
        self.longest_stop = self.longest_hold_up = 0.0
        self._lines = defaultdict[str, list[str | None]](list)
        self._served_at: dict[str, float] = {}
        self._marks: dict[str, tuple[Floats, float]] = {}
        self._sitters: set[str] = set()

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds)):
            for _ in range(round(1 / TICK)):
                self.hear(self._simulation.step({}))
            self._look()

    def hear(self, events: list[Event]) -> None:
        for event in events:
            self._hear(event)

    def summary(self) -> str:
        counts = self.counts
        return (
            f"{min(self.seated)} to {max(self.seated)} seated, {counts['sat']:,} sat down, "
            f"{counts['served']:,} served, {counts['left_queue']:,} left a queue, "
            f"longest pause of a queue {self.longest_stop:.0f} s, "
            f"longest hold-up {self.longest_hold_up:.0f} s, {counts['unreachable']} unreachable"
        )

    def _hear(self, event: Event) -> None:
        self.counts[event.kind] += 1
        if event.kind not in ("queued", "served", "left_queue"):
            return
        name = event.detail["queue"]
        line = self._lines[name]
        if event.kind == "queued":
            if not line:
                self._served_at[name] = event.time
            line.append(event.npc)
            return
        if event.kind == "served":
            self._served_at[name] = event.time
            if line[0] != event.npc:
                self._fault(f"{event.npc} is served at {name} before {line[0]}")
        line.remove(event.npc)

    def _look(self) -> None:
        snapshot = self._simulation.snapshot()
        time = snapshot.time
        rows = np.flatnonzero(snapshot.postures.support[:, SITTING] > 0.5)
        self.seated.append(len(rows))
        sitters = {snapshot.names[row] for row in rows}
        self.counts["sat"] += len(sitters - self._sitters)
        self._sitters = sitters
        for pair in cKDTree(snapshot.positions[rows]).query_pairs(SAME_SEAT):
            self._fault(" and ".join(snapshot.names[rows[k]] for k in pair) + " share a seat")
        for name, line in self._lines.items():
            stop = time - self._served_at[name] if line else 0.0
            self.longest_stop = max(self.longest_stop, stop)
            if stop > STOPPED_AFTER:
                self._served_at[name] = time
                self._fault(f"the queue at {name} has stopped")
        marks = {}
        stages = [event.position[:2] for event in snapshot.world_events]
        for name, at in zip(snapshot.names, snapshot.positions, strict=True):
            mark, since = self._marks.get(name, (at, time))
            has_moved = np.abs(at - mark).max() > HEADWAY
            attends = any(np.hypot(*(at[:2] - stage)) < AT_A_SHOW for stage in stages)
            if has_moved or attends or (time - since > 4 and self._is_there(name)):
                mark, since = at, time
            self.longest_hold_up = max(self.longest_hold_up, time - since)
            if time - since > STUCK_AFTER:
                since = time
                self._fault(f"{name} is stuck at {at[:2].round(1).tolist()}")
            marks[name] = mark, since
        self._marks = marks

    def _is_there(self, name: str) -> bool:
        route = self._simulation.route(name)
        return bool(np.hypot(*(route[-1] - route[0])) < HEADWAY / 2)

    def _fault(self, text: str) -> None:
        self.faults.append(f"{self._simulation.time:.0f} s: {text}")
