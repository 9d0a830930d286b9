"""What an NPC asks of the world's own places: a seat, a place in a queue, or a spot to keep."""

from npc.behaviour.actions.movement import moving
from npc.behaviour.controller import Look, NpcController
from npc.interface import ON_ERRAND, Errand, ErrandKind
from passerby_base.arrays import Floats

WALKS_FROM = 0.3
"""Metres a second."""


def hold_ground(controller: NpcController, *, holds: bool) -> None:
    board = controller.board
    board.holds_ground[controller.row] = holds
    board.requests.errands.append(Errand(controller.row, "hold ground" if holds else "give way"))
    if holds:
        _end_other_walks(controller)


async def stay(controller: NpcController) -> None:
    controller.board.requests.errands.append(Errand(controller.row, "stay"))
    _end_other_walks(controller)


async def sit(controller: NpcController, near: Floats) -> bool:
    return await _walk(controller, "sit", near.copy(), None)


async def stand(controller: NpcController) -> None:
    await _run(controller, "stand", None, None)


async def queue(controller: NpcController, name: str | None) -> bool:
    return await _walk(controller, "queue", None, name)


def _end_other_walks(controller: NpcController) -> None:
    """Give up what this response has interrupted, if that is walking the NPC somewhere."""
    if controller.speed > WALKS_FROM and not controller.has_gone_somewhere:
        controller.gives_up = True


async def _walk(
    controller: NpcController, kind: ErrandKind, near: Floats | None, name: str | None
) -> bool:
    """Run an errand on which the world walks the NPC, and turns it."""
    if not controller.trigger.is_ambient:
        controller.known_engagement = controller.engagement
    look = controller.look
    try:
        with moving(controller):
            controller.is_going = controller.has_gone_somewhere = True
            controller.intent = ON_ERRAND
            controller.facing = None
            controller.look = Look.FREELY
            return await _run(controller, kind, near, name)
    finally:
        controller.look = look


async def _run(
    controller: NpcController, kind: ErrandKind, near: Floats | None, name: str | None
) -> bool:
    """Ask the world, and wait for the outcome. An errand that is put off is asked for again."""
    while True:
        errand = Errand(controller.row, kind, near, name)
        controller.board.requests.errands.append(errand)
        try:
            while errand.state == "open":
                await controller.next_step()
        finally:
            if errand.state == "open":
                errand.state = "withdrawn"
        if errand.state != "put off":
            return errand.state == "done" or controller.fail(errand.reason)
        # Or a rule's errand and one in another's dialogue would put each other off for ever.
        while errand.after and errand.after.state == "open":
            await controller.next_step()
