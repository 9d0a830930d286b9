"""The scripted visitor's walk through a world, a moment at a time."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

from passerby.runner.options import USER
from passerby.runner.outputs import VIDEO_RATE
from passerby.runner.visitor import Visitor
from passerby.ui.feedback import Feedback
from worlds import TICK, Event, InputFrame, Simulation, Snapshot, World

TICKS_PER_MOMENT = round(1 / (VIDEO_RATE * TICK))


class Steppable(Protocol):
    """A simulation, or something that wraps one."""

    def step(self, frames: Mapping[str, InputFrame]) -> list[Event]: ...

    def snapshot(self) -> Snapshot: ...


class Moment(NamedTuple):
    """A snapshot, the events since the one before, and what the user is told of them."""

    snapshot: Snapshot
    events: list[Event]
    feedback: Feedback


def visit(
    world: World, seed: int, seconds: float, simulation: Steppable | None = None
) -> Iterator[Moment]:
    """The visitor's walk, at VIDEO_RATE moments a second."""
    simulation = simulation or Simulation(world, seed)
    visitor = Visitor(world, USER, seed)
    moment = Moment(simulation.snapshot(), [], Feedback())
    for _ in range(max(round(seconds * VIDEO_RATE), 1)):
        visitor.observe(moment.snapshot, moment.events)
        events = []
        for _ in range(TICKS_PER_MOMENT):
            events += simulation.step({USER: visitor.frame()})
        snapshot = simulation.snapshot()
        moment = Moment(snapshot, events, moment.feedback.after(snapshot, events, USER))
        yield moment
