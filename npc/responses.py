"""Runs each NPC's response as a coroutine, a step at a time and in row order."""

from collections.abc import Coroutine

from npc.actor import Actor, Stage
from npc.steps import Step, perform


class Responses:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.actors: dict[int, Actor] = {}
        self._coroutines: dict[int, Coroutine[None, None, None]] = {}

    def start(self, row: int, user: str, steps: tuple[Step, ...]) -> None:
        """Begin a response, in place of any that this NPC was giving."""
        self.cancel(row)
        self.actors[row] = Actor(self._stage, row, user)
        self._coroutines[row] = perform(self.actors[row], steps)

    def cancel(self, row: int) -> None:
        if self.actors.pop(row, None):
            self._coroutines.pop(row).close()
            self._stage.animator.stop(row)
            self._stage.faces.speak(row, "", self._stage.time)

    def step(self) -> None:
        for row in sorted(self.actors):
            if self.actors[row].user not in self._stage.users:
                self.cancel(row)
                continue
            try:
                self._coroutines[row].send(None)
            except StopIteration:
                del self.actors[row], self._coroutines[row]
