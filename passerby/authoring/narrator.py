"""Puts a run into lines: its events, the trace of its rules, and what people are seen to do."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from npc.behaviour.decisions import Decision
from npc.events import Dropped, Engaged, Responded, ScriptFailed, Touched
from npc.scene_events import Answered, Asked, Handed, VariableSet
from passerby.authoring.line_folder import LineFolder
from passerby.authoring.npc_observer import NpcObserver
from passerby.authoring.simulation_view import SimulationView
from passerby.runner.narration import explains, in_words, is_deliberate, no_rule, verdict_in_words
from passerby.runner.options import USER
from passerby_base.arrays import Floats
from worlds import Event, World
from worlds.events import Gestured, PushedIn, TurnCame

INVOLVED_FOR = 10.0
"""Seconds for which a stranger is told of, after dealing with the visitor or the named cast."""
PARTIES = ("to", "by", "giver", "taker")
"""The keys of an event's detail that may name a second person."""
MEASUREMENT = re.compile(r"-?\d+\.\d+")
WORD = re.compile(r"([\w-]+)(?: with [\w ]+(?=, not))?")
"""A word, and if it is a name in a verdict, the things that are listed with it."""


class Line(NamedTuple):
    """One thing that happened, whether or not it was shown."""

    time: float
    words: str
    npc: str | None = None
    event: Event | None = None
    is_shown: bool = True


class Narrator:
    """Keeps every line, and shows those about the named cast, the visitor and whom they meet."""

    def __init__(
        self,
        world: World,
        view: SimulationView,
        output: Callable[[str], None],
        *,
        is_scene: bool,
        tells_all: bool = False,
    ) -> None:
        """`is_scene` is False where one personality is met alone, and places mean nothing."""
        self._view = view
        self._places = world.crowd_config.places
        self._is_scene = is_scene
        self._tells_all = tells_all
        self._folder = LineFolder(output, folds=not tells_all)
        self._cast = {npc.name for npc in world.npcs}
        self._observers = {
            npc.name: NpcObserver(view.npc(npc.name), self._places, in_scene=is_scene)
            for npc in world.npcs
        }
        self._involved_until: dict[str, float] = {}
        self._told_of_timers: set[str] = set()
        self._strangers: set[str] = set()
        """Those who have had a part in anything."""
        self._answering: set[str] = set()
        """Those whose latest trigger came from the visitor."""
        self._passage = 0
        self.lines: list[Line] = []

    def is_moving(self, name: str) -> bool:
        return name in self._observers and self._observers[name].walked is not None

    def note(self, words: str) -> None:
        """Tell something of the visitor's, which is never folded."""
        self.lines.append(Line(self._view.time, words))
        self._folder.show(self._view.time, words)

    def end_passage(self, *, is_last: bool = False) -> None:
        """Sum up what has been folded, as one step of the visitor's ends."""
        self._folder.end_passage(is_last=is_last)
        self._passage += 1

    def tell(self, events: Sequence[Event], visitor: Floats | None, partner: str | None) -> None:
        """Tell the latest step. `visitor` is where they stand, and `partner` whom they look at."""
        decisions = list(self._view.simulation.trace())
        self._involve([partner])
        for decision in decisions:
            self._note_trigger(decision)
        for event in events:
            self._note_dealings(event)
        for event in events:
            if isinstance(event, Responded):
                self._observe_from_now(event.npc)
                if cause := _decision_behind(event, decisions):
                    decisions.remove(cause)
                    self._explain(cause)
            is_shown = isinstance(event, ScriptFailed) or self._is_told(event.npc)
            if isinstance(event, Dropped) and event.trigger.startswith("timer"):
                is_shown &= self._is_news(in_words(event))
            self._add(Line(event.time, in_words(event), event.npc, event, is_shown))
            if isinstance(event, Answered) and (taken := _taken_answer(event, decisions)):
                decisions.remove(taken)
                self._explain(taken)
        for decision in decisions:
            self._explain(decision)
        self._observe(visitor)

    def _note_trigger(self, decision: Decision) -> None:
        self._note_strangers([decision.npc, decision.by])
        if decision.by == USER:
            self._answering.add(decision.npc)
            fired = decision.fired
            if fired and (not fired.shipped or is_deliberate(decision.trigger)):
                self._involve([decision.npc])
        elif decision.verdicts:
            self._answering.discard(decision.npc)

    def _note_dealings(self, event: Event) -> None:
        parties = [event.npc, *(event.detail.get(key) for key in PARTIES)]
        names = [name for name in parties if isinstance(name, str)]
        self._note_strangers(names)
        is_direct = isinstance(event, Engaged | Gestured | Touched | TurnCame | PushedIn) or (
            isinstance(event, Asked | Handed) and None in _ends_of(event)
        )
        if is_direct or not self._cast.isdisjoint(names):
            self._involve(names)

    def _note_strangers(self, names: Iterable[str | None]) -> None:
        here = (name for name in names if name in self._view.rows)
        self._strangers.update(name for name in here if name and name not in self._cast)

    def _involve(self, names: Iterable[str | None]) -> None:
        until = self._view.time + INVOLVED_FOR
        self._involved_until.update((name, until) for name in names if name)

    def _is_told(self, npc: str | None) -> bool:
        if npc is None or npc in self._cast:
            return True
        return self._view.time <= self._involved_until.get(npc, -math.inf)

    def _explain(self, decision: Decision) -> None:
        is_told = self._is_told(decision.npc)
        if not decision.verdicts and self._is_scene:
            is_meant = decision.npc in self._cast or decision.trigger != "touched"  # else a bump
            is_shown = (
                is_told and is_meant and decision.by == USER and is_deliberate(decision.trigger)
            )
            self._add(Line(decision.time, no_rule(decision), decision.npc, None, is_shown))
        for verdict in decision.verdicts:
            if verdict.obstacle is not None or verdict.kind != "rule":  # else an event tells it
                words = verdict_in_words(decision, verdict)
                is_shown = is_told and explains(decision, verdict)
                if is_shown and decision.trigger.startswith("timer"):
                    is_shown = self._is_news(words)
                self._add(Line(decision.time, words, decision.npc, None, is_shown))

    def _is_news(self, words: str) -> bool:
        """Whether a timer has not been held up in this way before."""
        pattern = self._pattern(words)
        is_new = pattern not in self._told_of_timers
        self._told_of_timers.add(pattern)
        return is_new

    def _observe_from_now(self, name: str | None) -> None:
        """Watch a stranger for as long as they answer. The step has already begun their clip."""
        if name and name not in self._observers and name in self._view.rows:
            before = replace(self._view.npc(name), clip="idle", expression="neutral")
            self._observers[name] = NpcObserver(before, self._places, in_scene=True)

    def _observe(self, visitor: Floats | None) -> None:
        for name, observer in list(self._observers.items()):
            npc = self._view.npc(name) if name in self._view.rows else None
            for words in observer.observe(npc, visitor) if npc else ():
                self._add(Line(self._view.time, words, name, None, self._is_told(name)))
            if not npc or not (npc.activity or name in self._cast):
                del self._observers[name]

    def _add(self, line: Line) -> None:
        if line.npc:
            self._view.describe(line.npc)  # noted while they are still here
        if line.is_shown or self._tells_all:
            line = line._replace(is_shown=self._folder.add(line.time, line.words, self._key(line)))
        self.lines.append(line)

    def _key(self, line: Line) -> Hashable:
        """What a line has in common with its repeats: all but measurements and strangers' names.

        What answers the visitor is new in each passage.
        """
        passage = self._passage if line.npc is None or line.npc in self._answering else None
        if isinstance(line.event, VariableSet):
            return passage, line.event.name
        return passage, self._pattern(line.words)

    def _pattern(self, words: str) -> str:
        def masked(found: re.Match[str]) -> str:
            return "someone" if found[1] in self._strangers else found[0]

        return WORD.sub(masked, MEASUREMENT.sub("#", words))


def _ends_of(event: Asked | Handed) -> tuple[str | None, ...]:
    """Who is asked, or who gives and takes. None stands for the visitor."""
    return (event.to,) if isinstance(event, Asked) else (event.giver, event.taker)


def _decision_behind(answer: Responded, decisions: Sequence[Decision]) -> Decision | None:
    own = (decision for decision in decisions if decision.npc == answer.npc and decision.fired)
    return next((decision for decision in own if decision.trigger == answer.trigger), None)


def _taken_answer(answer: Answered, decisions: Sequence[Decision]) -> Decision | None:
    own = (decision for decision in decisions if decision.npc == answer.npc and decision.verdicts)
    return next((decision for decision in own if decision.verdicts[0].kind == "answer"), None)
