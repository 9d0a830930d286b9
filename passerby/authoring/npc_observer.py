"""What one NPC can be seen to do, beyond what events report."""

import math
from collections.abc import Iterator, Mapping

from passerby_base.arrays import Floats
from worlds import TICK
from worlds.snapshot import NpcState

GAITS = ("idle", "walk", "run")
START_SPEED, STOP_SPEED = 0.25, 0.05
"""Metres a second above which an NPC has set off, and below which they have stopped."""
SHUFFLE = 0.6
"""Metres that someone in a crowd may move only to let another by."""
NEAR = 2.5
"""Metres within which someone is at a place, or near someone else."""


def coordinates(point: Floats) -> str:
    return f"[{point[0]:.1f}, {point[1]:.1f}]"


class NpcObserver:
    """Puts changes of mood, face, clip, posture and movement into words."""

    def __init__(
        self, npc: NpcState, places: Mapping[str, tuple[float, float]], *, in_scene: bool
    ) -> None:
        """`in_scene` gives places by x and y too, and passes over making way for others."""
        self._before = npc
        self._places = places
        self._in_scene = in_scene
        self._is_told = False
        """Whether their setting off has been told."""
        self.walked: float | None = None
        """Metres since they set off, while they are moving."""

    def observe(self, npc: NpcState, user: Floats | None) -> Iterator[str]:
        """What has changed since the last tick. `user` is where the user stands, if anywhere."""
        before, self._before = self._before, npc
        if npc.mood != before.mood:
            yield f"{npc.name}'s mood is now {npc.mood}"
        if npc.expression not in (before.expression, "neutral"):
            yield f"{npc.name}'s face shows {npc.expression}"
        if npc.clip not in (before.clip, *GAITS):
            yield f"{npc.name} plays {npc.clip}"
        if npc.posture != before.posture:
            yield f"{npc.name} {'sits down' if npc.posture == 'sit' else 'gets up'}"
        here, there = npc.position[:2], before.position[:2]
        speed = math.dist(here, there) / TICK
        if self.walked is not None and speed < STOP_SPEED:
            if self._is_told:
                where = self._where(here, user)
                yield f"{npc.name} has gone {self.walked:.1f} m, and {npc.posture}s {where}"
            self.walked = None
            self._is_told = False
        elif self.walked is not None or speed > START_SPEED:
            self.walked = 0.0 if self.walked is None else self.walked + speed * TICK
            if not self._is_told and self.walked >= SHUFFLE * self._in_scene:
                self._is_told = True
                yield f"{npc.name} moves {_way(there, here, user)}"

    def _where(self, here: Floats, user: Floats | None) -> str:
        near = [f"at the {name}" for name, at in self._places.items() if math.dist(at, here) < NEAR]
        place = near[:1] or [f"at {coordinates(here)}"] * self._in_scene
        apart = [] if user is None else [f"{math.dist(here, user):.1f} m away"]
        return ", ".join(place + apart)


def _way(start: Floats, end: Floats, user: Floats | None) -> str:
    if user is None:
        return "off"
    closing = (math.dist(start, user) - math.dist(end, user)) / math.dist(start, end)
    return "closer" if closing > 0.5 else "away" if closing < -0.5 else "aside"
