"""Speaking a line, and the other ways in which an NPC addresses someone without going to them."""

from collections.abc import Callable

import numpy as np

from npc.animation.face import speaking_seconds
from npc.behaviour.controller import NpcController
from npc.body.traced_clips import mirroring_clip
from npc.events import Said
from npc.interface import PersonId, Pointed, SeenGesture
from npc.scene_events import Signed

CAPTION_SECONDS = 1.3
"""How long a line is shown, beyond the time that its letters take."""
EARSHOT, IN_SIGHT = 15.0, 30.0
"""Metres within which one NPC's line, and their gesture or call, reach another."""
TURN_SECONDS, READ_SECONDS = 1.2, 0.9
"""The longest to turn to someone before a gesture, and how much of it they need to see."""
SEEN_ASIDE = -0.2
"""The cosine of the angle from straight ahead, out to which people see that they are looked at."""


def line_seconds(text: str) -> float:
    return CAPTION_SECONDS + speaking_seconds(text)


async def speak(
    controller: NpcController, text: str, until: Callable[[], object] = bool, to: str | None = None
) -> bool:
    """Say a line, unless something cuts it short. Returns whether it was not broken off."""
    board = controller.board
    author = controller.dialogue.lead if controller.dialogue else controller
    sounds = (board.personalities[each.row].speech.get(text) for each in (controller, author))
    sound = next(filter(None, sounds), None)
    user = None if to or controller.other_npc else controller.user
    board.emit(Said, user, controller.row, text=text, sound=sound, to=to)
    board.faces.speak(controller.row, text, board.time)
    board.speakers.append(controller.row)
    controller.caption = text
    ends = controller.time + line_seconds(text)
    while controller.caption and controller.time < ends - 1e-9:
        if until():
            board.faces.speak(controller.row, "", board.time)
            break
        await controller.next_step()
    is_whole = controller.caption is not None
    controller.caption = None
    return is_whole


async def say(controller: NpcController, text: str, until: Callable[[], object] = bool) -> None:
    """Say a line to the subject. Another NPC stops for it, and has `heard` it when it ends."""
    if _reached(controller, EARSHOT) is None:
        await speak(controller, text, until)
        return
    _catch_eye(controller, line_seconds(text) + 0.5, stops=True)
    is_whole = await speak(controller, text, until, controller.other_npc)
    if is_whole and (row := _reached(controller, 2 * EARSHOT)) is not None:
        controller.board.trigger_by(controller.row, row, "heard", text)


async def call(controller: NpcController) -> None:
    """Call out the subject's name."""
    subject = controller.subject
    assert subject
    controller.look_at(subject)
    if (row := _reached(controller, IN_SIGHT)) is not None:
        _catch_eye(controller, 3.0, stops=True)
        controller.board.trigger_by(controller.row, row, "called", "by name")
    words = "Hey" if subject.is_user else controller.board.directory.label(subject)
    await speak(controller, f"{words[:1].upper()}{words[1:]}!", to=controller.other_npc)


async def gesture(controller: NpcController, name: str) -> None:
    """Turn to the subject, and make a gesture that their rules answer as they would a user's."""
    controller.look_at(controller.subject)
    await controller.finish_clip()
    await controller.turn(TURN_SECONDS)
    await controller.play(mirroring_clip(name, controller.board.animator.library))
    await sign(controller, name)


async def sign(controller: NpcController, name: str) -> None:
    """Have the subject take the clip that has just begun for a gesture, if they can see it."""
    board = controller.board
    controller.emit(Signed, gesture=name, to=controller.other_npc)
    if _seeing(controller) is not None:
        _catch_eye(controller, 2.5, stops=False)
    await controller.wait(READ_SECONDS)
    if (row := _seeing(controller)) is None:
        return
    if name == "point":
        x, y, z = board.bodies.eyes(row).tolist()
        board.memory(row).pointed[controller.me] = Pointed(
            "person", board.names[row], (x, y, z), None
        )
    seen = SeenGesture(name, "head" if name in ("nod", "shake") else "right")
    board.trigger_by(controller.row, row, "gesture", name, seen)


def be_noticed(controller: NpcController, person: PersonId) -> None:
    """Fire `noticed` for an NPC who is looked at. Not for the cause, or two would never stop."""
    board = controller.board
    if person.row is None or person == controller.trigger.by:
        return
    eyes = board.bodies.eyes(controller.row)
    heading = board.bodies.headings[person.row]
    way = board.toward(person.row, eyes)
    apart = float(np.hypot(*way))
    is_ahead = way @ (np.cos(heading), np.sin(heading)) >= SEEN_ASIDE * apart
    is_near = apart <= board.traits["range"][person.row]
    if is_ahead and is_near and board.surroundings.can_see(board.bodies.eyes(person.row), eyes):
        board.addressed.append((person.row, eyes, 1.5, False))
        board.trigger_by(controller.row, person.row, "noticed")


def _reached(controller: NpcController, within: float) -> int | None:
    """The subject's row, if they are another NPC within so many metres."""
    subject = controller.subject
    is_reached = subject and subject.row != controller.row and controller.distance <= within
    return subject.row if subject and is_reached else None


def _seeing(controller: NpcController) -> int | None:
    row = _reached(controller, IN_SIGHT)
    eyes = controller.board.bodies.eyes
    is_seen = row is not None and controller.surroundings.can_see(eyes(row), eyes(controller.row))
    return row if is_seen else None


def _catch_eye(controller: NpcController, seconds: float, *, stops: bool) -> None:
    board = controller.board
    assert controller.subject and controller.subject.row is not None
    eyes = board.bodies.eyes(controller.row)
    board.addressed.append((controller.subject.row, eyes, seconds, stops))
