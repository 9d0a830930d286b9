"""Events and the trace of rules in plain words, and the report that a headless run prints."""

from collections import Counter
from collections.abc import Sequence

from npc.base_event import TypedEvent
from npc.behaviour.decisions import Decision, Verdict
from npc.events import Looked
from passerby.runner.options import USER
from passerby.runner.outputs import EventLog
from passerby.terminal import printable
from worlds import Event
from worlds.events import Entered, Left

DELIBERATE = (
    *("gesture", "unrecognised", "called", "touched", "given"),
    *("joined", "pushed in", "customer", "served"),
)
"""How the triggers begin that someone sets off on purpose, and so expects an answer to."""


class EventReport:
    """Logs events, counts them by kind, and prints the notable ones."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self.counts = Counter[str]()

    def add(self, events: Sequence[Event]) -> None:
        self._log(events)
        self.counts.update(event.kind for event in events)
        for event in filter(is_notable, events):
            print(printable(narrate(event)), flush=True)  # its words may be a stranger's


def is_notable(event: Event) -> bool:
    """Whether an event is worth telling. Some come so thick that they would drown the rest."""
    return event.kind not in (Entered.kind, Left.kind, Looked.kind)


def in_words(event: Event) -> str:
    """What happened. An event that this version does not understand is told by its kind alone."""
    user = f"the {USER}" if event.user == USER else event.user
    return event.describe(user) if isinstance(event, TypedEvent) else event.kind


def is_deliberate(trigger: str) -> bool:
    return trigger.startswith(DELIBERATE)


def explains(decision: Decision, verdict: Verdict) -> bool:
    """Whether a verdict is worth telling.

    An author's rule is, if it was reached. A shipped one is if it fired, or if it explains why a
    deliberate trigger had no answer.
    """
    if fired := decision.fired:
        is_reached = decision.verdicts.index(verdict) <= decision.verdicts.index(fired)
        return verdict == fired or (is_reached and not verdict.shipped)
    return not verdict.shipped or is_deliberate(decision.trigger)


def verdict_in_words(decision: Decision, verdict: Verdict) -> str:
    rule = f"{verdict.kind} {verdict.rule} of {verdict.file}"
    if verdict.obstacle is None and verdict.kind == "answer":
        return f"{decision.npc} goes on with {rule}"
    if verdict.obstacle is None:
        return f"{decision.npc} answers {_cause(decision)}, by {rule}"
    return f"{decision.npc} passes over {rule}, on {_cause(decision)}: {verdict.obstacle}"


def no_rule(decision: Decision) -> str:
    return f"{decision.npc} has no rule for {_cause(decision)}"


def _cause(decision: Decision) -> str:
    """The trigger, and whoever caused it if that is not plain."""
    by = decision.by
    is_plain = by in (None, USER, decision.npc) or decision.trigger.startswith(f"{by} ")
    return decision.trigger if is_plain else f"{decision.trigger} from {by}"


def narrate(event: Event) -> str:
    return timed(event.time, in_words(event))


def timed(time: float, words: str) -> str:
    return f"{time:6.1f} s  {words}"
