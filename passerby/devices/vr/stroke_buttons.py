"""When a held trigger is a stroke, through every way in which a controller drops out."""

from collections import deque
from collections.abc import Mapping

from gestures.hand import Curls
from passerby.codec.joints import on_grid
from passerby.devices.vr.curls import eased
from passerby.devices.vr.headset import SIDES, Controller, Side
from passerby.devices.vr.poses import compose
from passerby_base.arrays import Floats
from worlds import Hand, Pose

PULLED, RELEASED = 0.6, 0.35
LONGEST_UNSEEN = 0.25
"""Seconds. A stroke that ends after a longer time unseen is dropped: part of it would misread."""
LONGEST_WAIT = 5.0
"""Seconds for which a stroke waits for its controller, while the other hand can start none."""
REMEMBERED = 1.0
"""Seconds for which any other hand that is lost stays where it was last seen."""
TRAIL_POINTS = 1500


class StrokeButtons:
    """Which hands are drawing a stroke, and the trails that they leave."""

    def __init__(self) -> None:
        self.drawing: dict[Side, Pose] = {}
        """Where each hand that is in mid-stroke was last seen."""
        self.trails: list[deque[Floats]] = []
        """The strokes of the gesture under way or the last one, in the playspace."""
        self.idle_seconds = 0.0
        self._trail: dict[Side, deque[Floats]] = {}
        self._unseen = dict.fromkeys(SIDES, 0.0)
        self._waited = dict.fromkeys(SIDES, 0.0)
        self._lost_at: dict[Side, Pose] = {}
        self._lost_for = dict.fromkeys(SIDES, 0.0)
        self._curls: dict[Side, Curls | None] = {}
        self._armed: set[Side] = set()
        """Triggers that have been seen released. One still held from a click starts nothing."""

    def step(self, controllers: Mapping[Side, Controller], elapsed: float, paused: bool) -> bool:
        """Follow the triggers for a frame. Returns whether to drop the gesture under way."""
        spoilt = False
        for side in SIDES:
            self._follow(side, controllers.get(side), elapsed)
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

    def hand(self, side: Side, controller: Controller | None, room: Pose) -> Hand | None:
        """A controller as a hand in the world. One that is lost stays a while, untracked."""
        drawn_at = self.drawing.get(side)
        if not (controller and controller.palm):
            last_seen = drawn_at or self._lost_at.get(side)
            return Hand(compose(room, last_seen), bool(drawn_at), False) if last_seen else None
        pose = compose(room, controller.palm)
        if controller.joints is not None:
            joints = on_grid(room.position + controller.joints @ room.axes)
            return Hand(pose, bool(drawn_at), joints=joints)
        return Hand(
            pose,
            bool(drawn_at),
            trigger=controller.trigger,
            grip=controller.grip,
            curls=self._curls.get(side),
        )

    def disarm(self, side: Side) -> None:
        """Have a trigger start nothing until it has been let go."""
        self._armed.discard(side)

    def drop(self) -> None:
        self.drawing = {}
        self.trails = []
        self._armed = set()

    def _follow(self, side: Side, controller: Controller | None, elapsed: float) -> None:
        curls = controller.curls if controller else None
        self._curls[side] = eased(self._curls.get(side), curls, elapsed) if curls else None
        if controller and controller.palm:
            self._lost_at[side] = controller.palm
            self._lost_for[side] = 0.0
        else:
            self._lost_for[side] += elapsed
            if self._lost_for[side] > REMEMBERED:
                self._lost_at.pop(side, None)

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
            self._lost_at.pop(side, None)  # an untracked hand would only suspend the stroke
            return self._unseen[side] > LONGEST_UNSEEN
        if controller and controller.palm:
            self._see(side, controller.palm)
            return False
        self._unseen[side] += elapsed
        self._waited[side] += 0.0 if paused else elapsed
        return self._waited[side] > LONGEST_WAIT

    def _see(self, side: Side, palm: Pose) -> None:
        self.drawing[side] = palm
        self._unseen[side] = self._waited[side] = 0.0
        self._trail[side].append(palm.position)
