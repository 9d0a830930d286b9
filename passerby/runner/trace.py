"""What the overlay tells of a running scene: one person's latest rules, and the variables."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from npc.behaviour.decisions import Decision
from npc.behaviour.rules.values import as_words
from passerby.runner.narration import explains, is_deliberate, no_rule, verdict_in_words
from worlds import Simulation, Snapshot


class TraceLine(NamedTuple):
    time: float
    words: str
    outcome: Literal["fired", "passed over", "no rule"]


class Trace(NamedTuple):
    facts: tuple[tuple[str, str], ...]
    """Headings and values: the person's mood, what they and the user have, and the variables."""
    lines: tuple[TraceLine, ...] = ()
    """The oldest first."""


def read_trace(simulation: Simulation, snapshot: Snapshot, user: str) -> Trace:
    """The trace of whomever a user looks at. The snapshot is the simulation's latest."""
    state = snapshot.users.get(user)
    variables = (f"{name} = {as_words(value)}" for name, value in simulation.variables.items())
    facts = {"You have": ", ".join(state.has if state else ()), "World": ", ".join(variables)}
    lines: tuple[TraceLine, ...] = ()
    if state and state.target is not None:
        npc = simulation.npc(snapshot.names[snapshot.row(state.target)])
        facts = {"Mood": npc.mood, "Has": ", ".join(npc.has)} | facts
        lines = _latest_of_each(simulation.trace(npc.name))
    return Trace(tuple((heading, value) for heading, value in facts.items() if value), lines)


def _latest_of_each(decisions: Sequence[Decision]) -> tuple[TraceLine, ...]:
    """The decisions in words. Of those that went the same way, only the last is kept."""
    latest: dict[object, Decision] = {}
    for decision in decisions:
        key = decision.trigger, decision.by, decision.fired
        latest.pop(key, None)
        latest[key] = decision
    return tuple(line for decision in latest.values() for line in _lines_of(decision))


def _lines_of(decision: Decision) -> Iterator[TraceLine]:
    if not decision.verdicts and is_deliberate(decision.trigger):
        yield TraceLine(decision.time, no_rule(decision), "no rule")
    for verdict in decision.verdicts:
        if explains(decision, verdict):
            words = verdict_in_words(decision, verdict)
            yield TraceLine(decision.time, words, "passed over" if verdict.obstacle else "fired")
