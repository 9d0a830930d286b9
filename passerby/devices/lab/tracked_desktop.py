"""The desktop with gear. A tracked head is the view, and keys and mouse carry the room about."""

import math
from dataclasses import replace

import numpy as np

from passerby.devices.desktop import Desktop
from passerby.devices.lab.gear import Gear
from passerby.devices.lab.mapping import ASLEEP, Sample
from passerby.devices.vr.headset import SIDES, Side
from passerby.devices.vr.poses import compose
from passerby.devices.vr.triggers import Triggers
from worlds import TICK, Hand, InputFrame, Pose, World
from worlds.strokes import BETWEEN_STROKES

LEAP = 1.0
"""Metres from one sample to the next at which it is the tracking that has moved, not the head."""


class TrackedDesktop(Desktop):
    """The walker stays under the head. So walls stop real steps too, and the room gives way."""

    def __init__(self, world: World, gear: Gear) -> None:
        super().__init__(world)
        self._gear, self._triggers = gear, Triggers()
        self._sample = Sample({}, {}, set(), set())
        self._stood, self._looked = np.zeros(2), 0.0
        """Where in the room the head last was, and its heading there."""
        self._head: Pose | None = None
        self._last: InputFrame | None = None
        self._leapt = False
        self.lift = 0.0
        """Metres by which the room is raised, for someone whose body is taller than they are."""
        self.hands_free = self.wants_menu = False
        self.records = False
        """Whether the gesture recorder wants strokes, though the menu is open."""

    @property
    def room(self) -> Pose:
        walker = self._walker
        turned = Pose.facing((0.0, 0.0, 0.0), walker.heading - self._looked)
        x, y = walker.position - self._stood @ turned.axes[:2, :2]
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
            hands = {side: it for side in SIDES if (it := sample.controller(side)) != ASLEEP}
            self._cancelled |= self._triggers.step(hands, TICK, self.paused and not self.records)
            frames.append(self._tracked(self._frame()))
        if frames and self._leapt:
            frames[0], self._leapt = replace(frames[0], teleported=True), False
        if not frames:
            self._follow(self._gear.newest())
            self._walk(elapsed)
        self._gear.follow(self.room)
        self._last = frames[-1] if frames else None
        return frames

    def shown(self, turned: float = 0.0) -> InputFrame:
        if self._last and self._head and not (self.drawing or self.awaited):
            return self._last
        return self._tracked(super().shown(turned))

    def let_go(self) -> None:
        super().let_go()
        if self._triggers.drawing:
            self._triggers.drop()
            self._cancelled = True

    def expect(self, more: bool) -> None:
        """The mouse has no part in a gesture that a tracked hand is drawing."""
        by_hand = bool(self._triggers.trails) and self._triggers.idle_seconds < 2 * BETWEEN_STROKES
        self.awaited = more and not by_hand

    def _follow(self, sample: Sample) -> None:
        place, walker = sample.places.get("head"), self._walker
        self._sample, self._head = sample, place.pose if place else None
        self.pushed = (0.0, 0.0) if self.paused else sample.walk
        self.steered = 0.0 if self.paused else -sample.levels.get("turn", 0.0)
        if head := self._head:
            step = head.position[:2] - self._stood
            self._leapt |= math.hypot(*step) > LEAP
            walker.move(step @ self.room.axes[:2, :2])
            pitch = math.asin(min(max(head.forward[2], -1.0), 1.0))
            walker.turn(head.heading - self._looked, pitch - walker.pitch)
            walker.eye_height = float(head.position[2]) + self.lift
            self._stood, self._looked = head.position[:2], head.heading

    def _tracked(self, frame: InputFrame) -> InputFrame:
        """The mouse's hand, while it draws, comes before a tracked one."""
        room = self.room
        return replace(
            frame,
            head=compose(room, self._head) if self._head else frame.head,
            left=frame.left or self._hand("left", room),
            right=frame.right or self._hand("right", room),
            points={**({} if self._head else frame.points), **self._sample.points(room)},
            hands_free=self.hands_free,
        )

    def _hand(self, side: Side, room: Pose) -> Hand | None:
        held, last_seen = self._sample.controller(side), self._triggers.drawing.get(side)
        if held.palm:
            pose = compose(room, held.palm)
            return Hand(pose, bool(last_seen), trigger=held.trigger, grip=held.grip)
        return Hand(compose(room, last_seen), True, tracked=False) if last_seen else None
