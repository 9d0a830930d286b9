"""Choosing a reply with either hand's ray, by a trigger or a pinch."""

import math
from collections.abc import Callable, Mapping

from passerby.devices.vr.headset import SIDES, Controller, Side
from passerby.devices.vr.pointer import Pointer
from passerby.devices.vr.poses import compose
from passerby.ui.reply_placement import StandingReplies
from passerby_base.arrays import Floats
from passerby_base.vectors import unit
from worlds import Pose
from worlds.snapshot import OpenQuestion

RAY_WITHIN = math.cos(math.radians(28))
"""A hand shows its ray once it is aimed this near to the middle of the list."""


class ReplyPointer:
    """A standing list of replies, and the rays on it, in world space.

    A trigger that is pulled on a reply chooses it as it is let go. If the hand moves off meanwhile,
    it was drawing a gesture, which only happened to begin there.
    """

    def __init__(self) -> None:
        self.list = StandingReplies()
        self.pulse: Callable[[Side, float, float], None] = lambda side, seconds, strength: None
        self.ray: Floats | None = None
        self._pointers: dict[Side, Pointer] = {}
        self._question: OpenQuestion | None = None

    @property
    def pressing(self) -> list[Side]:
        """The hands whose triggers are held on a reply, and so must not draw."""
        return [side for side, pointer in self._pointers.items() if pointer.pressing]

    def update(
        self, head: Pose, controllers: Mapping[Side, Controller], room: Pose, elapsed: float
    ) -> list[Side]:
        """Aim the controllers. Returns the hands whose question has gone from under their press."""
        chooser = self.list.chooser
        interrupted = []
        if chooser.question != self._question or not chooser.count:
            interrupted = self.pressing
            self._pointers = {}
        self._question = chooser.question
        self.list.update(head, elapsed, held=bool(self.pressing))
        self.ray = None
        if (place := self.list.place) is None or not chooser.count:
            return interrupted
        near = []
        for side in SIDES:
            if side not in self._pointers:
                self._pointers[side] = Pointer(head, side, self.pulse)
            pointer = self._pointers[side]
            pointer.place = place
            held = controllers.get(side)
            aim = compose(room, held.aim) if held and held.aim and not held.steering else None
            pointer.update(chooser, {side: held._replace(aim=aim)} if held else {}, True)
            if aim and pointer.ray is not None:
                nearness = float(aim.forward @ unit(place.pose.position - aim.position))
                if pointer.spot or nearness > RAY_WITHIN:
                    near.append(((pointer.pressing, pointer.hovered is not None, nearness), side))
        chooser.hover(None)
        if near:
            pointer = self._pointers[max(near)[1]]
            chooser.hover(pointer.hovered, pressed=pointer.pressing)
            self.ray = pointer.ray
        return interrupted
