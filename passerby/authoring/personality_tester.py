"""Puts one personality through a list of acts, in a real simulation, and tells what happens."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from gestures.templates import Stroke, Take
from npc.behaviour.rules.values import checked_name
from npc.behaviour.traits import TRAITS, trait_values
from npc.behaviour.trigger_queue import DEFAULT_WAIT
from npc.behaviour.triggers import Trigger
from npc.events import Dropped, Engaged, GestureHeeded, HandsMet, LeftHanging, Released, Responded
from npc.perception.calls import CALL_GAP
from npc.perception.contact import ARM_REACH, BODIES_MEET
from passerby.authoring.npc_observer import NpcObserver
from passerby.authoring.scripted_user import CREEPING, DISTANCE, Frames, ScriptedUser, open_spot
from passerby.authoring.staged_simulation import NPC, StagedSimulation
from passerby.runner.narration import narrate, timed
from passerby.runner.options import USER
from passerby_base.spelling import known_name
from worlds import TICK, Call, Event, RaiseEvent, World
from worlds.commands import Command
from worlds.errors import located
from worlds.events import Gestured, Left

SCRIBBLE = Take((Stroke(((0, 0, 0), (0.2, 0.3, 0), (0.25, 0, 0), (0, 0.2, 0), (0.3, 0.2, 0))),))
LONGEST_WAIT = 20.0
"""Seconds for which an NPC is given the chance to stop, or to let go."""
WAITING = ("listening", "offering")
"""The activities in which it is the user's turn."""
Kind = TypeVar("Kind", bound=Event)


class Act(NamedTuple):
    """One thing for the user to do."""

    kind: str
    """The name of a method of `PersonalityTester`, without its underscore."""
    name: str = ""


class PersonalityTester:
    """Does acts to one NPC. Each act is a method that yields an input frame for each tick."""

    def __init__(
        self, world: World, seed: int, output: Callable[[str], None], *, seated: bool = False
    ) -> None:
        """The world is one from `alone_in`. `output` is given each line of the narration."""
        self._world = world
        self._simulation = StagedSimulation(world, seed)
        if seated:
            self._simulation.seat(NPC)
        self._output = output
        self._personality = world.npcs[0].personality
        self._traits = np.array(trait_values(self._personality.traits, world.attention), TRAITS)
        templates = reversed(world.gestures.templates)
        self._takes = {template.name: template.takes[0] for template in templates}
        self._user = ScriptedUser(world, self._simulation, NPC)
        self._observer = NpcObserver(self._simulation.npc(NPC), world.crowd_config.places)
        self._commands: list[Command] = []
        self._engaged = False
        self._longest = 0.0
        self.events: list[Event] = []

    def run(self, acts: Sequence[Act], longest: float) -> None:
        """Does the acts in order. An answer is watched for `longest` seconds at most."""
        acts = [self._checked(act) for act in acts]
        self._longest = longest
        for number, act in enumerate(acts, 1):
            self._play(getattr(self, f"_{act.kind}")(act.name))
            if self.events_since(0, Left):
                if number < len(acts):
                    self._note(f"the remaining acts are left out, since {NPC} has gone")
                return
        if self._activity in WAITING:
            self._play(self._watch_answer(to_the_end=True))

    def _checked(self, act: Act) -> Act:
        with located(f"--{act.kind}"):
            if act.kind == "gesture":
                return Act(act.kind, known_name(act.name, self._takes, "gesture"))
            return Act(act.kind, checked_name(act.name, "event")) if act.kind == "event" else act

    def _play(self, frames: Frames) -> None:
        for frame in frames:
            commands, self._commands = self._commands, []
            events = self._simulation.step({USER: frame}, commands)
            self._user.hear(events, USER)
            for event in events:
                self.events.append(event)
                if isinstance(event, Engaged | Released):
                    self._engaged = isinstance(event, Engaged)
                self._output(narrate(event))
                if isinstance(event, Responded) and (limit := self._limit_of(event)):
                    self._note(f"in a crowd, only the first {limit} to react would answer so")
                if isinstance(event, Left):
                    return
            for words in self._observer.observe(self._simulation.npc(NPC), self._user.position):
                self._note(words)

    def _gesture(self, name: str) -> Frames:
        if self._activity not in (*WAITING, "escorting"):
            yield from self._engage()
        yield from self._user.draw(self._takes[name] if name else SCRIBBLE)
        since = len(self.events)
        yield from self._user.wait(2.0, lambda: self.events_since(since, Gestured))
        read = next((event.name for event in self.events_since(since, Gestured)), None)
        trigger = Trigger("gesture", read) if read else Trigger("unrecognised")
        yield from self._await_answer(trigger, since)

    _scribble = _gesture

    def _call(self, name: str) -> Frames:
        since = len(self.events)
        yield replace(self._user.frame(), call=Call(name=name or None))
        yield from self._await_answer(Trigger("called", "by name" if name else ""), since)
        yield from self._user.wait(CALL_GAP)  # or another call would count as the same

    def _call_name(self, _: str) -> Frames:
        return self._call(NPC)

    def _touch(self, _: str) -> Frames:
        yield from self._user.walk_up(ARM_REACH - 0.05)
        since = len(self.events)
        yield from self._user.reach_out()
        yield from self._await_answer(Trigger("touched"), since)

    def _close(self, _: str) -> Frames:
        since = len(self.events)
        space = float(self._traits["personal_space"])
        self._note(f"the {USER} walks to within {space:g} m")
        yield from self._user.walk_up(max(space, BODIES_MEET) + 0.05)
        yield from self._user.walk_up(space - 0.02, CREEPING)
        yield from self._await_answer(Trigger("too close"), since, 0.1)

    def _stare(self, _: str) -> Frames:
        yield from self._engage()
        since = len(self.events)
        limit = float(self._traits["stare_limit"])
        self._note(f"the {USER} stares")
        yield from self._user.wait(limit, lambda: self.events_since(since, Responded, Released))
        yield from self._await_answer(Trigger("stared"), since, 0.2)

    def _event(self, name: str) -> Frames:
        since = len(self.events)
        npc = self._simulation.npc(NPC)
        x, y = open_spot(self._world, npc.position[:2], npc.heading + math.pi / 3).tolist()
        self._commands.append(RaiseEvent(name, (x, y)))
        yield from self._await_answer(Trigger("event", name), since, 5.0)

    def _join(self, _: str) -> Frames:
        return self._stage("joined", f"the {USER} steps into {NPC}'s circle")

    def _push_in(self, _: str) -> Frames:
        return self._stage("pushed in", f"the {USER} pushes in ahead of {NPC}")

    def _buy(self, _: str) -> Frames:
        yield from self._stage("customer", f"it is the {USER}'s turn at {NPC}'s counter")
        yield from self._stage("served", f"{NPC} has served the {USER}")

    def _stage(self, kind: str, words: str) -> Frames:
        since = len(self.events)
        self._note(words)
        self._simulation.trigger(NPC, USER, kind)
        yield self._user.frame()
        yield from self._await_answer(Trigger(kind), since)

    def _wait(self, seconds: str) -> Frames:
        since = len(self.events)
        yield from self._user.wait(float(seconds))
        if not self.events_since(since, Responded) and not self._activity:
            self._note(f"no rule has fired in {float(seconds):g} s")
        yield from self._watch_answer()

    def _again(self, _: str) -> Frames:
        if not self.events_since(0, Engaged):
            yield from self._engage()
        self._user.looking = False
        self._note(f"the {USER} looks away")
        yield from self._user.wait(LONGEST_WAIT, lambda: not self._engaged)
        yield from self._user.wait(1.0)
        yield from self._watch_answer()
        yield from self._engage()

    def _engage(self) -> Frames:
        if self._engaged:
            return
        self._user.looking = True
        self._note(f"the {USER} looks at {NPC}")
        seconds = float(self._traits["hold_to_engage"]) + LONGEST_WAIT
        near = max(float(self._traits["range"]) - 0.2, BODIES_MEET + 0.1)
        for frame in self._user.wait(seconds, lambda: self._engaged):
            yield frame
            if self._observer.walked is None:  # else they are still walking off
                self._user.stand_in_front()
            if self._user.distance > near:
                self._user.step_toward()
        if not self._engaged:
            reason = self._simulation.snapshot().users[USER].ruled_out
            self._note(f"{NPC} does not stop{f': {reason}' if reason else ''}")
        yield from self._watch_answer()

    def _await_answer(self, trigger: Trigger, since: int, within: float = 0.0) -> Frames:
        """Waits for a rule to answer the trigger and watches that, or says why none did."""

        def answered() -> bool:
            fired: list[Responded | Dropped] = self.events_since(since, Responded, Dropped)
            by_rule = any(event.trigger.startswith(trigger.kind) for event in fired)
            return by_rule or bool(self.events_since(since, GestureHeeded, HandsMet))

        yield from self._user.wait(within, answered)
        if not answered() and self._activity in ("answering", "escorting"):
            # The trigger may yet have its turn.
            yield from self._user.wait(
                DEFAULT_WAIT + TICK, lambda: answered() or not self._activity
            )
        if not answered():
            by_head = any(made.hands == "head" for made in self.events_since(since, Gestured))
            common = self._world.gestures.responses
            rules = self._personality.rules_for(trigger, common, by_head=by_head)
            passed = ", ".join(f"rule {rule.number} of {rule.file}" for rule in rules)
            cause = f"{passed} did not apply" if passed else "there is no rule for it"
            self._note(f'nothing answers "{trigger}": {cause}')
        yield from self._watch_answer()

    def _watch_answer(self, *, to_the_end: bool = False) -> Frames:
        """Watch an answer to its end, or until it waits for a gesture. Go along if led."""

        def done() -> bool:
            last = self.events[-1] if self.events else None
            if isinstance(last, LeftHanging) and last.time == self._simulation.time:
                return False  # a rule may answer that in the next tick
            return not self._activity or (self._activity in WAITING and not to_the_end)

        for frame in self._user.wait(self._longest, done):
            yield frame
            if self._activity == "escorting" and self._user.distance > DISTANCE:
                self._user.step_toward()
        yield from self._user.wait(1.0, lambda: self._observer.walked is None)
        if self._activity == "listening":
            self._note(f"{NPC}'s script waits for a gesture")
        elif self._activity == "offering":
            self._note(f"{NPC} holds out a hand")
        elif self._activity:
            self._note(f"{NPC} is still at it")

    def _limit_of(self, answer: Responded) -> int | None:
        rules = (*self._personality.rules, *self._world.gestures.responses)
        fired = (rule for rule in rules if (rule.file, rule.number) == (answer.file, answer.rule))
        return next((rule.at_most for rule in fired), None)

    @property
    def _activity(self) -> str | None:
        return self._simulation.npc(NPC).activity

    def events_since(self, since: int, *kinds: type[Kind]) -> list[Kind]:
        return [event for event in self.events[since:] if isinstance(event, kinds)]

    def _note(self, words: str) -> None:
        self._output(timed(self._simulation.time, words))
