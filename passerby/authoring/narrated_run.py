"""A simulation with its scripted visitor and its narrator: what each form of `try` drives."""

from collections.abc import Callable
from typing import TypeVar

from npc.scene_events import Asked
from passerby.authoring.narrator import Narrator
from passerby.authoring.scripted_user import Frames, ScriptedUser
from passerby.authoring.simulation_view import SimulationView
from passerby.authoring.staged_simulation import StagedSimulation
from passerby.runner.options import USER
from passerby_base.spelling import find_name, fold
from worlds import Event, InputFrame, World
from worlds.commands import Command

QUESTION_WITHIN = 30.0
READS_FOR = 1.0
"""Seconds for which the visitor waits for a question, and for which they look at its replies."""
Kind = TypeVar("Kind", bound=Event)


class NarratedRun:
    """Steps a simulation with the visitor's frames, and has each step told."""

    def __init__(
        self,
        world: World,
        seed: int,
        output: Callable[[str], None],
        *,
        is_scene: bool,
        tells_all: bool = False,
    ) -> None:
        self.world = world
        self.view = SimulationView(StagedSimulation(world, seed))
        self.visitor = ScriptedUser(world, self.view)
        self.narrator = Narrator(world, self.view, output, is_scene=is_scene, tells_all=tells_all)
        self.commands: list[Command] = []
        """For the next step."""
        self.events: list[Event] = []

    def step(self, frame: InputFrame | None) -> None:
        """Advance by one tick, with the visitor or without."""
        commands, self.commands = self.commands, []
        events = self.view.simulation.step({USER: frame} if frame else {}, commands)
        self.events += events
        visitor = self.visitor
        visitor.hear(events)
        self.narrator.tell(events, visitor.position if frame else None, visitor.partner)

    def events_since(self, since: int, *kinds: type[Kind]) -> list[Kind]:
        return [event for event in self.events[since:] if isinstance(event, kinds)]

    def await_question(self, reply: str) -> Frames:
        """Wait for a question that offers a reply, and then for a moment more."""
        yield from self.visitor.wait(QUESTION_WITHIN, lambda: self.offered(reply))
        yield from self.visitor.wait(READS_FOR, lambda: not self.offered(reply))

    def why_not_offered(self) -> str:
        asked = [event for event in self.events_since(0, Asked) if event.to is None]
        if not asked:
            return f"nobody has asked the {USER} anything"
        replies = ", ".join(f'"{reply}"' for reply in asked[-1].replies)
        return (
            f"no question offered it within {QUESTION_WITHIN:g} s. The last was {asked[-1].npc}'s, "
            f"at {asked[-1].time:.1f} s, with {replies or 'no replies'}"
        )

    def offered(self, text: str) -> str | None:
        """The open question's reply that is that text, or else the only one that has it."""
        replies = self.view.question.replies if self.view.question else ()
        partly = [reply for reply in replies if fold(text) in fold(reply)]
        return find_name(text, replies) or (partly[0] if len(partly) == 1 else None)
