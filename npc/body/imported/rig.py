"""A skeleton as its file has it, and the animations made for it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from npc.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Rig:
    """Arrays have a row for each node of the file."""

    names: tuple[str, ...]
    parents: Ints
    """-1 for a root."""
    rest: Floats
    """(node, 4, 4): where each lies in the file's space."""
    bones: tuple[int, ...]
    """The nodes that belong to the skeleton."""
    deforming: Bools
    """Whether flesh hangs on it. Controls and end markers have none."""
    declared: Mapping[str, int] = field(default_factory=dict)
    """Which of our bones the file itself says they are."""

    @property
    def joints(self) -> Floats:
        return self.rest[:, :3, 3]

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.names]
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                found[parent].append(node)
        return found

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on to the root."""
        found = []
        while node >= 0:
            found.append(node)
            node = int(self.parents[node])
        return found

    def common_ancestor(self, nodes: Iterable[int]) -> int:
        first, *others = map(self.lineage, nodes)
        return next((int(node) for node in first if all(node in it for it in others)), -1)

    def distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self.joints[a] - self.joints[b]))


class Animation(NamedTuple):
    name: str
    seconds: float
    local: Callable[[int, Floats], Floats]
    """For a node and some times, (time, 4, 4): where it lies from its parent."""

    def placed(self, rig: Rig, nodes: Iterable[int], times: Floats) -> Floats:
        """(time, node, 4, 4): where those nodes lie in the file's space."""
        nodes, known = list(nodes), {-1: np.eye(4)}
        for wanted in nodes:
            for node in reversed(rig.lineage(wanted)):
                if node not in known:
                    known[node] = known[int(rig.parents[node])] @ self.local(node, times)
        return np.stack([known[node] for node in nodes], axis=1)


class Performance(NamedTuple):
    """What a file of clips holds."""

    rig: Rig
    animations: tuple[Animation, ...]
    captured: bool
    """Motion capture faces any way, may have z up, and has no flesh to rest flat on its soles."""
