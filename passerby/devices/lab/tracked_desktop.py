"""The desktop with gear. A tracked head is the view, and keys and mouse carry the room about."""

import math
from dataclasses import replace

import numpy as np

from passerby.devices.desktop import Desktop
from passerby.devices.lab.gear import Gear
from passerby.devices.lab.mapping import ASLEEP, Sample
from passerby.devices.vr.headset import SIDES
from passerby.devices.vr.poses import compose
from passerby.devices.vr.stroke_buttons import StrokeButtons
from worlds import TICK, InputFrame, Pose, World
from worlds.simulation.strokes import BETWEEN_STROKES

LEAP = 1.0
"""Metres from one sample to the next at which it is the tracking that has moved, not the head."""


class TrackedDesktop(Desktop):
    """A desktop whose walker stays under the tracked head: at a wall, the room gives way."""

    def __init__(self, world: World, gear: Gear) -> None:
        super().__init__(world)
        self._gear = gear
        self._triggers = StrokeButtons()
        self._sample = Sample({}, {}, set(), set())
        self._head_xy = np.zeros(2)
        self._head_yaw = 0.0
        """Where in the room the head last was, and its heading there."""
        self._head: Pose | None = None
        self._last: InputFrame | None = None
        self._leapt = False
        self.lift = 0.0
        """Metres by which the room is raised, for someone whose body is taller than they are."""
        self.wants_menu = False
        self.records = False
        """Whether the gesture recorder wants strokes, though the menu is open."""

    @property
    def room(self) -> Pose:
        walker = self._walker
        turned = Pose.facing((0.0, 0.0, 0.0), walker.heading - self._head_yaw)
        x, y = walker.position - self._head_xy @ turned.axes[:2, :2]
        return Pose((x, y, walker.floor + self.lift), turned.rotation)

    @property
    def head(self) -> Pose:
        return compose(self.room, self._head) if self._head else self._walker.head

    @property
    def tracked_height(self) -> float | None:
        return float(self._head.position[2]) if self._head else None

    def frames(self, elapsed: float, ticks: int) -> list[InputFrame]:
        frames: list[InputFrame] = []
        for sample in self._gear.samples(ticks):
            self._follow(sample)
            if "call" in sample.pressed and not self.paused:
                self.call()
            self.wants_menu ^= "menu" in sample.pressed
            self._walk(elapsed / ticks)
            self._advance_pen(math.ceil(len(self._pending) / (ticks - len(frames))))
            hands = {side: hand for side in SIDES if (hand := sample.controller(side)) != ASLEEP}
            self._cancelled |= self._triggers.step(hands, TICK, self.paused and not self.records)
            tracked = self._with_tracking(self._frame())
            frames.append(self._performed(tracked))
        if frames and self._leapt:
            frames[0] = replace(frames[0], teleported=True)
            self._leapt = False
        if not frames:
            self._follow(self._gear.newest())
            self._walk(elapsed)
        self._gear.follow(self.room)
        self._last = tracked if frames else None
        return frames

    def _unperformed(self, turned: float) -> InputFrame:
        if self._last and self._head and not (self.drawing or self.awaiting_stroke):
            return self._last
        return self._with_tracking(super()._unperformed(turned))

    def let_go(self) -> None:
        super().let_go()
        if self._triggers.drawing:
            self._triggers.drop()
            self._cancelled = True

    def expect(self, more: bool) -> None:
        """Await another stroke, unless a tracked hand is drawing: the mouse has no part in that."""
        by_hand = bool(self._triggers.trails) and self._triggers.idle_seconds < 2 * BETWEEN_STROKES
        super().expect(more)
        self.awaiting_stroke &= not by_hand

    def _follow(self, sample: Sample) -> None:
        transform = sample.transforms.get("head")
        walker = self._walker
        self._sample = sample
        self._head = transform.pose if transform else None
        self.analog_walk = (0.0, 0.0) if self.paused else sample.walk
        self.analog_turn = 0.0 if self.paused else -sample.levels.get("turn", 0.0)
        if head := self._head:
            step = head.position[:2] - self._head_xy
            self._leapt |= math.hypot(*step) > LEAP
            walker.move(step @ self.room.axes[:2, :2])
            pitch = math.asin(min(max(head.forward[2], -1.0), 1.0))
            walker.turn(head.heading - self._head_yaw, pitch - walker.pitch)
            walker.eye_height = float(head.position[2]) + self.lift
            self._head_xy = head.position[:2]
            self._head_yaw = head.heading

    def _with_tracking(self, frame: InputFrame) -> InputFrame:
        """The frame with what is tracked. The mouse's hand, while it draws, comes first."""
        room = self.room
        left, right = (self._triggers.hand(s, self._sample.controller(s), room) for s in SIDES)
        return replace(
            frame,
            head=compose(room, self._head) if self._head else frame.head,
            left=frame.left or left,
            right=frame.right or right,
            points={**({} if self._head else frame.points), **self._sample.points(room)},
            hands_free=self.hands_free,
        )
