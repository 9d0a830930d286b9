"""Waiting for a gesture, and asking a question."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from npc.behaviour.actions.speech import CAPTION_SECONDS, say
from npc.behaviour.controller import NpcController
from npc.behaviour.listening import EARLY_GESTURE, AskedQuestion
from npc.events import GestureHeeded
from npc.scene_events import Answered, Asked

ASKS_WITHIN = 15.0
"""Metres. Nobody further off is asked, and whoever goes further leaves the question."""


class Reply(NamedTuple):
    """How a question was answered. With neither, it met with silence."""

    words: str | None = None
    gesture: str | None = None


async def await_gesture(
    controller: NpcController, seconds: float, among: Collection[str] | None
) -> str | None:
    """The name of the next of some gestures, or of any. None if the seconds pass without one."""
    listening = controller.listening
    listening.expect(among or (), takes_any=among is None)
    try:
        _forget_early_gesture(controller)
        until = controller.time + seconds
        await controller.next_step()
        while not listening.gesture and controller.time < until:
            await controller.next_step()
        return _heed(controller)
    finally:
        listening.is_open = False


async def ask(
    controller: NpcController,
    text: str,
    replies: Sequence[str],
    gestures: Collection[str],
    seconds: float,
    *,
    takes_any: bool,
) -> Reply | None:
    """Put a question to the subject. Returns None if they are not there to answer it."""
    if not _is_within_reach(controller):
        return None
    listening = controller.listening
    controller.stands = True
    controller.turned_to = None
    controller.look_at(controller.subject)
    controller.emit(Asked, text=text, replies=list(replies), to=controller.other_npc)
    listening.kept = None
    listening.expect(gestures, takes_any=takes_any)
    listening.question = AskedQuestion(text, tuple(replies), controller.board.time)
    try:
        await controller.next_step()  # or questions that ask each other might never let time pass
        await say(controller, text, until=lambda: listening.is_cut_short)
        _forget_early_gesture(controller)
        until = controller.time + seconds
        while not (listening.reply or listening.gesture) and controller.time < until:
            if not _is_within_reach(controller):
                return None
            await controller.next_step()
        reply = Reply(listening.reply) if listening.reply else Reply(gesture=_heed(controller))
    finally:
        listening.is_open = False
        listening.question = None
    controller.known_engagement = controller.engagement
    controller.emit(Answered, answer=reply.words or reply.gesture, by=controller.other_npc)
    return reply


def _is_within_reach(controller: NpcController) -> bool:
    if not controller.has_subject:
        return controller.fail("there is nobody to ask")
    return controller.distance <= ASKS_WITHIN or controller.fail("they are too far off")


def _forget_early_gesture(controller: NpcController) -> None:
    listening = controller.listening
    if listening.kept:
        gesture, made_at = listening.kept
        # Whoever nods while a line is still being spoken is only following along, unless asked.
        is_stray = gesture.is_incidental and gesture.name not in listening.named
        early = CAPTION_SECONDS if is_stray else EARLY_GESTURE
        if made_at < controller.board.time - early or not listening.awaits(gesture):
            listening.kept = None


def _heed(controller: NpcController) -> str | None:
    """Take up the gesture that has come, if one has."""
    listening = controller.listening
    if (gesture := listening.gesture) is None:
        return None
    listening.kept = None
    listening.latest = gesture
    controller.known_engagement = controller.engagement
    by: Literal["question", "script"] = "question" if listening.question else "script"
    controller.emit(GestureHeeded, gesture=str(gesture.name), by=by, **controller.origin)
    return gesture.name
