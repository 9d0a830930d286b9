"""Orders that change a run from outside. They are plain data, so that a run can be repeated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class SendTo:
    """Have an NPC walk to a point and stay there."""

    npc: str
    goal: tuple[float, float]


@dataclass(frozen=True)
class SetGestures:
    """Replace the world's gesture folder by these files' contents, each under its name."""

    files: Mapping[str, str]


Command: TypeAlias = SendTo | SetGestures
