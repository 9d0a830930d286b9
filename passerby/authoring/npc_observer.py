"""What one NPC can be seen to do, beyond what events report."""

import math
from collections.abc import Iterator, Mapping

from passerby_base.arrays import Floats
from worlds import TICK
from worlds.snapshot import NpcState

GAITS = ("idle", "walk", "run")
START_SPEED, STOP_SPEED = 0.25, 0.05
"""Metres a second above which an NPC has set off, and below which they have stopped."""
GOAL_RADIUS = 2.5


class NpcObserver:
    """Puts changes of mood, face, clip and movement into words."""

    def __init__(self, npc: NpcState, places: Mapping[str, tuple[float, float]]) -> None:
        self._before = npc
        self._places = places
        self.walked: float | None = None
        """Metres since they set off, while they are moving."""

    def observe(self, npc: NpcState, user: Floats) -> Iterator[str]:
        """What has changed since the last tick. `user` is where the user stands."""
        before, self._before = self._before, npc
        if npc.mood != before.mood:
            yield f"{npc.name}'s mood is now {npc.mood}"
        if npc.expression not in (before.expression, "neutral"):
            yield f"{npc.name}'s face shows {npc.expression}"
        if npc.clip not in (before.clip, *GAITS):
            yield f"{npc.name} plays {npc.clip}"
        here, there = npc.position[:2], before.position[:2]
        speed = math.dist(here, there) / TICK
        apart = math.dist(here, user)
        if self.walked is not None and speed < STOP_SPEED:
            near = [name for name, at in self._places.items() if math.dist(at, here) < GOAL_RADIUS]
            where = f"at the {near[0]}, " if near else ""
            yield f"{npc.name} has gone {self.walked:.1f} m, and stands {where}{apart:.1f} m away"
            self.walked = None
        elif self.walked is not None:
            self.walked += speed * TICK
        elif speed > START_SPEED:
            self.walked = 0.0
            closing = (math.dist(there, user) - apart) / TICK / speed
            way = "closer" if closing > 0.5 else "away" if closing < -0.5 else "aside"
            yield f"{npc.name} moves {way}"
