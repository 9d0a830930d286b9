"""Each NPC's responses: the one that runs, and those that it has interrupted."""

from collections.abc import Callable

from npc.behaviour.actions.dialogue_parts import DialogueParts
from npc.behaviour.controller import NpcController
from npc.behaviour.response import Response
from npc.behaviour.rules.triggers import CUE
from npc.events import Cancelled, Continued, Interrupted


class ResponsesUnderWay:
    """One response runs at a time. Those that it interrupted go on after it, the latest first."""

    def __init__(self) -> None:
        self.running: dict[int, Response] = {}
        self.interrupted: dict[int, list[Response]] = {}
        """By row, with the latest last."""
        self.parts = DialogueParts()

    def of(self, row: int) -> list[Response]:
        """An NPC's responses, with the running one last."""
        running = self.running.get(row)
        return [*self.interrupted.get(row, ()), *([running] if running else ())]

    def rows(self) -> list[int]:
        return sorted({*self.running, *self.interrupted})

    def controllers(self) -> dict[int, NpcController]:
        """What moves each NPC. A part in a dialogue comes before what they do in the background."""
        found = {row: response.controller for row, response in self.running.items()}
        for row, part in self.parts.items():
            own = found.get(row)
            is_free = own is None or not (self.is_taken_up(row) or part.paused_at is not None)
            if own is None or (is_free and (part.intent or not own.intent)):
                found[row] = part
        return found

    def claims(self) -> dict[int, str]:
        """The rows that a response keeps from other users, each with its own user."""
        claiming = (response.controller for response in self.running.values() if response.claims)
        return {each.row: each.user for each in claiming if each.user is not None}

    def captions(self) -> dict[int, str]:
        controllers = *(each.controller for each in self.running.values()), *self.parts.values()
        return {each.row: each.caption for each in controllers if each.caption}

    def is_taken_up(self, row: int) -> bool:
        """Whether an NPC's own response leaves no room for a part in another's dialogue."""
        response = self.running.get(row)
        if response is None or response.trigger.kind == CUE:
            return False
        is_brief = response.trigger.is_ambient and not (
            response.trigger.is_timed or response.lasting
        )
        return not response.is_background or is_brief or response.controller.caption is not None

    def must_wait(self, controller: NpcController) -> bool:
        """Whether a user has stopped it on its way, or its dialogue is held up."""
        dialogue = controller.dialogue
        is_held = dialogue is not None and dialogue.is_held(self.is_taken_up)
        return is_held or any(member.is_detained for member in controller.cast)

    def interrupt(self, row: int, by: str) -> None:
        response = self.running.pop(row)
        self.interrupted.setdefault(row, []).append(response)
        controller = response.controller
        controller.pause()
        controller.emit(Interrupted, by=by, **controller.origin)

    def resume(self, row: int) -> None:
        response = self.running[row] = self.interrupted[row].pop()
        if not self.interrupted[row]:
            del self.interrupted[row]
        response.controller.resume()
        response.controller.emit(Continued, **response.controller.origin)

    def cancel(self, row: int, reason: str, which: Callable[[Response], bool]) -> None:
        for response in filter(which, reversed(self.of(row))):
            controller = response.controller
            controller.emit(Cancelled, reason=reason, **controller.origin)
            response.close()
            if response is self.running.get(row):
                del self.running[row]
                controller.stop_line_and_clip()
            elif len(self.interrupted[row]) > 1:
                self.interrupted[row].remove(response)
            else:
                del self.interrupted[row]

    def cancel_dialogues(self, row: int, reason: str) -> None:
        """End the responses whose dialogues an NPC is in."""
        leads = [part.dialogue.lead for part in self.parts.all_of(row) if part.dialogue]
        for lead in reversed(leads):
            self.cancel(lead.row, reason, lambda old: old.controller in leads)
