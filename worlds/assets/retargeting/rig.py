"""A skeleton as its file has it, and the animations made for it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from passerby_base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Rig:
    """A file's skeleton. Arrays have a row for each node of the file."""

    names: tuple[str, ...]
    parents: Ints
    """Each node's parent, or -1 for a root."""
    rest: Floats
    """(node, 4, 4): where each lies in the file's space."""
    bones: tuple[int, ...]
    """The nodes that belong to the skeleton."""
    deforming: Bools
    """Whether it moves any vertex. Controls and end markers do not."""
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

    def ancestry(self, node: int) -> list[int]:
        """The node, its parent, and so on to the root."""
        found = []
        while node >= 0:
            found.append(node)
            node = int(self.parents[node])
        return found

    def common_ancestor(self, nodes: Iterable[int]) -> int:
        first, *others = map(self.ancestry, nodes)
        return next((int(node) for node in first if all(node in other for other in others)), -1)

    def distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self.joints[a] - self.joints[b]))


class Animation(NamedTuple):
    """One named motion of a rig."""

    name: str
    seconds: float
    local: Callable[[int, Floats], Floats]
    """For a node and some times, (time, 4, 4): where it lies from its parent."""

    def placed(self, rig: Rig, nodes: Iterable[int], times: Floats) -> Floats:
        """(time, node, 4, 4): where those nodes lie in the file's space."""
        nodes = list(nodes)
        known = {-1: np.eye(4)}
        for wanted in nodes:
            for node in reversed(rig.ancestry(wanted)):
                if node not in known:
                    known[node] = known[int(rig.parents[node])] @ self.local(node, times)
        return np.stack([known[node] for node in nodes], axis=1)


class AnimatedRig(NamedTuple):
    """What a file of clips holds."""

    rig: Rig
    animations: tuple[Animation, ...]
    captured: bool
    """Whether it is motion capture, which faces any way, may have z up, and has no mesh to rest
    flat on its soles."""
