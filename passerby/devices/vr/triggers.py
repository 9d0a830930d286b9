"""When a held trigger is a stroke, through every way in which a controller drops out."""

from collections import deque
from collections.abc import Mapping

from npc.arrays import Floats
from passerby.devices.vr.headset import SIDES, Controller, Side
from worlds import Pose

PULLED, RELEASED = 0.6, 0.35
GLIMPSE = 0.25
"""Seconds. A stroke that ends after a longer time unseen is dropped: part of it would misread."""
PATIENCE = 5.0
"""Seconds for which a stroke waits for its controller, while the other hand can start none."""
TRAIL_POINTS = 1500


class Triggers:
    def __init__(self) -> None:
        self.drawing: dict[Side, Pose] = {}
        """Where each hand that is in mid-stroke was last seen."""
        self.trails: list[deque[Floats]] = []
        """Of the gesture under way or the last one, in the playspace."""
        self.idle_seconds = 0.0
        self._trail: dict[Side, deque[Floats]] = {}
        self._unseen = dict.fromkeys(SIDES, 0.0)
        self._waited = dict.fromkeys(SIDES, 0.0)
        self._armed: set[Side] = set()
        """A trigger still held from a click elsewhere starts nothing."""

    def step(self, controllers: Mapping[Side, Controller], elapsed: float, paused: bool) -> bool:
        """Returns whether the gesture under way has to be dropped."""
        spoilt = False
        for side in SIDES:
            controller = None if paused else controllers.get(side)
            if side in self.drawing:
                spoilt |= self._continue(side, controller, elapsed, paused)
            elif controller and controller.trigger < RELEASED:
                self._armed.add(side)
            elif controller is None:
                self._armed.discard(side)
            elif controller.trigger > PULLED and controller.palm and side in self._armed:
                self._begin(side, controller.palm)
        self.idle_seconds = 0.0 if self.drawing else self.idle_seconds + elapsed
        if spoilt:
            self.drop()
        return spoilt

    def drop(self) -> None:
        self.drawing, self.trails, self._armed = {}, [], set()

    def _begin(self, side: Side, palm: Pose) -> None:
        if not self.drawing:
            self.trails = []
        self._trail[side] = deque(maxlen=TRAIL_POINTS)
        self.trails.append(self._trail[side])
        self._see(side, palm)

    def _continue(
        self, side: Side, controller: Controller | None, elapsed: float, paused: bool
    ) -> bool:
        if controller and controller.trigger < RELEASED:
            del self.drawing[side]
            return self._unseen[side] > GLIMPSE
        if controller and controller.palm:
            self._see(side, controller.palm)
            return False
        self._unseen[side] += elapsed
        self._waited[side] += 0.0 if paused else elapsed
        return self._waited[side] > PATIENCE

    def _see(self, side: Side, palm: Pose) -> None:
        self.drawing[side], self._unseen[side], self._waited[side] = palm, 0.0, 0.0
        self._trail[side].append(palm.position)
