"""Orders that change a run from outside. They are plain data, so that a run can be repeated."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SendTo:
    """Have an NPC walk to a point and stay there."""

    npc: str
    goal: tuple[float, float]
