"""Keeps another NPC for a meeting, without their rules being asked."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from npc.behaviour.actions.dialogue import Dialogue
from npc.behaviour.controller import NpcController
from npc.behaviour.rules.triggers import FiredTrigger


class _Aside(Dialogue):
    """A dialogue that waits for nobody: the other's own answer may be waiting for the thing."""

    def is_held(self, is_taken_up: Callable[[int], bool]) -> bool:
        return False


def are_in_dialogue(controller: NpcController, row: int) -> bool:
    """Whether its NPC and another are members of one dialogue, whoever leads it."""
    own, other = controller.parts.get(controller.row), controller.parts.get(row)
    return own is not None and other is not None and own.dialogue is other.dialogue


@contextmanager
def held(controller: NpcController, row: int) -> Iterator[NpcController | None]:
    """A context that gives the controller of another NPC, or None if a dialogue has a claim."""
    dialogue, parts = controller.dialogue, controller.parts
    with ExitStack() as stack:
        part = dialogue.members.get(row) if dialogue else None
        if row not in parts and (dialogue or controller.row not in parts):
            if not dialogue:
                dialogue = _Aside(controller)
                dialogue.enrol(controller)
                stack.callback(_leave, dialogue, controller)
            fired = FiredTrigger(row, controller.user, controller.trigger)
            part = NpcController(
                controller.board, controller.attention, fired, controller.rule, parts
            )
            part.stands = False  # so they go on their way, if the response is interrupted
            dialogue.enrol(part)
            stack.callback(_leave, dialogue, part)
        if part:
            stack.enter_context(part.about(controller.me))
            part.look_at(controller.me)
        yield part


def _leave(dialogue: Dialogue, part: NpcController) -> None:
    turned_to = part.turned_to
    if part.row in dialogue.members:
        dialogue.release(part.row)
    part.turned_to = turned_to
