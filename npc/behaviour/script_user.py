"""The user as a script sees them, and the wait for their next gesture."""

import math
from collections.abc import Collection
from numbers import Real

from npc.behaviour.controller import CAPTION_SECONDS, EARLY_GESTURE, NpcController
from npc.errors import PersonalityError
from npc.events import GestureHeeded
from npc.interface import Pointed
from passerby_base.arrays import Floats
from passerby_base.spelling import fold


class User:
    """The user whom the script is about."""

    __slots__ = ("_controller", "_times_met")

    def __init__(self, controller: NpcController, times_met: int) -> None:
        self._controller = controller
        self._times_met = times_met

    @property
    def name(self) -> str:
        return self._controller.user

    @property
    def position(self) -> Floats:
        """(3,): between the eyes."""
        return self._controller.user_eyes.copy()

    @property
    def distance(self) -> float:
        """Metres from the NPC."""
        return self._controller.distance

    @property
    def engaged(self) -> bool:
        """Whether they hold the NPC's eye just now."""
        return self._controller.attention.holds(self._controller.user, self._controller.row)

    @property
    def times_met(self) -> int:
        """How many engagements came before the one in which the script began."""
        return self._times_met

    @property
    def pointed(self) -> Pointed | None:
        """What they last pointed out to this NPC. It has a `kind` and a `name`, and is a place."""
        return self._controller.board.memory(self._controller.row).pointed.get(self.name)

    async def gesture(
        self, timeout: float | None = None, among: Collection[str] | None = None
    ) -> str | None:
        """The name of their next gesture, which then fires no rule. None after `timeout` seconds.

        One made in the 3 s before counts, if no rule answered it: people begin before you finish.
        Given `among`, any other gesture is left to the rules. Without it, so is a pose that is made
        with no button, since a hand that is raised to draw looks like one.
        """
        names = None if among is None else _names(among)
        seconds = math.inf if timeout is None else checked_seconds(timeout)
        return await _listen(self._controller, seconds, names)

    async def yes_or_no(self, timeout: float | None = None) -> bool | None:
        """True at a nod or a thumbs up, and False at a shake of the head. None after `timeout`."""
        answer = await self.gesture(timeout, ("nod", "thumbs_up", "shake"))
        return None if answer is None else answer != "shake"


async def _listen(
    controller: NpcController, seconds: float, awaited: Collection[str] | None
) -> str | None:
    """The name of the next of the awaited gestures, or None if the seconds pass without one."""
    until = controller.time + seconds
    controller.listens = True
    controller.awaited = awaited
    if controller.gesture:
        gesture, made_at = controller.gesture
        # Whoever nods while a line is still being spoken is only following along, unless asked.
        early = CAPTION_SECONDS if gesture.is_incidental and awaited is None else EARLY_GESTURE
        if made_at < controller.board.time - early or not controller.awaits(gesture):
            controller.gesture = None
    try:
        await controller.next_step()
        while not _has_come(controller) and controller.time < until:
            await controller.next_step()
        if not (controller.gesture and _has_come(controller)):
            return None
    finally:
        controller.listens = False
    gesture, _ = controller.gesture
    controller.gesture = None
    controller.latest_gesture = gesture
    controller.known_engagement = controller.engagement
    name = str(gesture.name)
    controller.board.emit(
        GestureHeeded, controller.user, controller.row, gesture=name, **controller.origin
    )
    return name


def _has_come(controller: NpcController) -> bool:
    return controller.gesture is not None and controller.awaits(controller.gesture[0])


def _names(gestures: Collection[str]) -> set[str]:
    if isinstance(gestures, str) or not isinstance(gestures, Collection):
        raise PersonalityError(f'expected gestures, as in ["nod", "v"], not {gestures!r:.100}.')
    return {fold(str(name)) for name in gestures}


def checked_seconds(value: float) -> float:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise PersonalityError(f"expected seconds, 0 or more, not {value!r:.100}.")
    return float(value)
