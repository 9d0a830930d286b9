"""A script's wait for the user's next gesture."""

from collections.abc import Collection

from npc.behaviour.controller import CAPTION_SECONDS, EARLY_GESTURE, NpcController
from npc.events import GestureHeeded


async def listen(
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
