"""A world event under way: something that a crowd may turn to look at."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["bang", "fall", "performer", "lookers", "signal"]
Marker: TypeAlias = Literal["ball", "ring"]
"""The targets of a study's task. They are only drawn, and nobody in the crowd sees them."""
BALL_RADIUS, RING_RADIUS = 0.05, 0.25
GRAVITY = 9.81


@dataclass(frozen=True)
class WorldEvent:
    """A bang, a fall, a performer, some lookers or a signal, from its beginning to its end."""

    name: str
    kind: Kind | Marker
    position: tuple[float, float, float]
    """The point on the ground under it."""
    height: float
    """Metres above that. A falling object starts there."""
    began: float
    ends: float

    @property
    def sounds_at(self) -> float:
        """The time at which it is first heard. A falling object has to land."""
        return self.began + (math.sqrt(2 * self.height / GRAVITY) if self.kind == "fall" else 0.0)

    def point(self, time: float) -> tuple[float, float, float]:
        """Where it is to be seen."""
        x, y, z = self.position
        fallen = GRAVITY * (time - self.began) ** 2 / 2 if self.kind == "fall" else 0.0
        return x, y, z + max(self.height - fallen, 0.0)


@dataclass(frozen=True, kw_only=True)
class Attraction:
    """How a world event acts on the crowd."""

    at: tuple[float, float]
    """Where people make for. Lookers stand there, and look at something further off."""
    reach: float
    """Metres within which it is noticed."""
    gathers: float
    """The share of those within reach who gather round."""
    lookers: int
    facing: float
    by: int | None
    """The row of whoever raised it, or performs."""
