"""Why each trigger was answered as it was: the trace that authors read."""

from collections import deque
from typing import NamedTuple

MOST_KEPT = 8
"""For one NPC."""


class Verdict(NamedTuple):
    """What became of one rule when a trigger came."""

    file: str
    rule: int
    shipped: bool
    obstacle: str | None
    """What stopped it, as in "distance is 3.0, not at most 1.25". None if it fired."""
    kind: str = "rule"
    """Or "answer", for one of a question's."""

    def __str__(self) -> str:
        return f"{self.kind} {self.rule} of {self.file} " + (
            "fires" if self.obstacle is None else f"does not fire: {self.obstacle}"
        )


class Decision(NamedTuple):
    """One trigger that came to one NPC, with a verdict for each of their rules on it, in order."""

    time: float
    npc: str
    trigger: str
    by: str | None
    """The name of the user or NPC who caused it."""
    verdicts: tuple[Verdict, ...]

    @property
    def fired(self) -> Verdict | None:
        return next((verdict for verdict in self.verdicts if verdict.obstacle is None), None)


class DecisionLog:
    def __init__(self) -> None:
        self.latest: list[Decision] = []
        """Everyone's, in this step."""
        self._by_row: dict[int, deque[Decision]] = {}

    def add(self, row: int, decision: Decision) -> None:
        self.latest.append(decision)
        self._by_row.setdefault(row, deque(maxlen=MOST_KEPT)).append(decision)

    def of(self, row: int) -> tuple[Decision, ...]:
        return tuple(self._by_row.get(row, ()))

    def forget(self, row: int) -> None:
        self._by_row.pop(row, None)
