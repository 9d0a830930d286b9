"""Puts one personality through a list of acts, in a real simulation, and tells what happens."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gestures.templates import Stroke, Take, Template
from npc.behaviour.rules.traits import TRAITS, trait_values
from npc.behaviour.rules.triggers import Trigger
from npc.behaviour.rules.values import checked_name
from npc.behaviour.trigger_queue import DEFAULT_WAIT
from npc.events import Dropped, Engaged, GestureHeeded, HandsMet, LeftHanging, Released, Responded
from npc.perception.calls import CALL_GAP
from npc.perception.contact import ARM_REACH, BODIES_MEET
from npc.scene_events import Answered
from passerby.authoring.narrated_run import NarratedRun
from passerby.authoring.scripted_user import CREEPING, Frames
from passerby.authoring.staged_simulation import DISTANCE, NPC, open_spot
from passerby.runner.options import USER
from passerby.runner.performance import performable
from passerby_base.spelling import known_name
from worlds import TICK, Call, RaiseEvent, World
from worlds.errors import located
from worlds.events import Gestured, Left

SCRIBBLE = Take((Stroke(((0, 0, 0), (0.2, 0.3, 0), (0.25, 0, 0), (0, 0.2, 0), (0.3, 0.2, 0))),))
LONGEST_WAIT = 20.0
"""Seconds for which an NPC is given the chance to stop, or to let go."""
WAITING = ("listening", "offering")
"""The activities in which it is the user's turn."""


class Act(NamedTuple):
    """One thing for the user to do."""

    kind: str
    """The name of a method of `PersonalityTester`, without its underscore."""
    name: str = ""


class PersonalityTester:
    """Does acts to one NPC. Each act is a method that yields an input frame for each tick."""

    def __init__(
        self,
        world: World,
        seed: int,
        output: Callable[[str], None],
        *,
        seated: bool = False,
        tells_all: bool = False,
    ) -> None:
        """The world is one from `alone_in`. `output` is given each line of the narration."""
        self._world = world
        run = NarratedRun(world, seed, output, is_scene=False, tells_all=tells_all)
        self._run = run
        self._simulation = run.view.simulation
        if seated:
            self._simulation.seat(NPC)
        self._personality = world.npcs[0].personality
        self._traits = np.array(trait_values(self._personality.traits, world.attention), TRAITS)
        self._templates = performable(world.gestures.templates)
        self._user = run.visitor
        self._user.partner = NPC
        self._note = run.narrator.note
        self._longest = 0.0
        self._limits_told: set[tuple[str, int]] = set()
        self.events = run.events
        self.events_since = run.events_since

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
        if self._is_users_turn:
            self._play(self._watch_answer(to_the_end=True))

    def _checked(self, act: Act) -> Act:
        with located(f"--{act.kind}"):
            if act.kind == "gesture":
                return Act(act.kind, known_name(act.name, self._templates, "gesture"))
            return Act(act.kind, checked_name(act.name, "event")) if act.kind == "event" else act

    def _play(self, frames: Frames) -> None:
        for frame in frames:
            since = len(self.events)
            self._run.step(frame)
            for answer in self.events_since(since, Responded):
                self._note_limit(answer)
            if NPC not in self._run.view.rows:
                break
        self._run.narrator.end_passage(is_last=True)

    def _gesture(self, name: str) -> Frames:
        if not self._is_users_turn and self._activity != "escorting":
            yield from self._engage()
        scribble = Template(name="", takes=(SCRIBBLE,))
        yield from self._user.perform(self._templates[name] if name else scribble)
        since = len(self.events)
        yield from self._user.wait(2.0, lambda: self.events_since(since, Gestured))
        read = next((event.name for event in self.events_since(since, Gestured)), None)
        trigger = Trigger("gesture", read) if read else Trigger("unrecognised")
        yield from self._await_answer(trigger, since)

    _scribble = _gesture

    def _reply(self, text: str) -> Frames:
        if not self._is_users_turn:
            yield from self._engage()
        yield from self._run.await_question(text)
        if reply := self._run.offered(text):
            yield self._user.frame_with(reply=reply)
        else:
            self._note(f'the {USER} cannot reply "{text}": {self._run.why_not_offered()}')
        yield from self._watch_answer()

    def _call(self, name: str) -> Frames:
        since = len(self.events)
        yield self._user.frame_with(call=Call(name=name or None))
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
        self._run.commands.append(RaiseEvent(name, (x, y)))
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
            if not self._run.narrator.is_moving(NPC):  # else they are still walking off
                self._user.stand_in_front(NPC)
            if self._user.distance > near:
                self._user.step_toward(self._run.view.feet(NPC))
        if not self._engaged:
            reason = self._simulation.snapshot().users[USER].ruled_out
            self._note(f"{NPC} does not stop{f': {reason}' if reason else ''}")
        yield from self._watch_answer()

    def _await_answer(self, trigger: Trigger, since: int, within: float = 0.0) -> Frames:
        """Waits for a rule to answer the trigger and watches that, or says why none did."""

        def answered() -> bool:
            fired: list[Responded | Dropped] = self.events_since(since, Responded, Dropped)
            by_rule = any(event.trigger.startswith(trigger.kind) for event in fired)
            return by_rule or bool(self.events_since(since, GestureHeeded, HandsMet, Answered))

        yield from self._user.wait(within, answered)
        if not answered() and self._activity in ("answering", "escorting"):
            # The trigger may yet have its turn.
            yield from self._user.wait(
                DEFAULT_WAIT + TICK, lambda: answered() or not self._activity
            )
        if not answered():
            by_head = any(made.hands == "head" for made in self.events_since(since, Gestured))
            common = self._world.gestures.responses
            has_rule = any(self._personality.rules_for(trigger, common, by_head=by_head))
            cause = "" if has_rule else ": there is no rule for it"  # else the trace has said why
            self._note(f'nothing answers "{trigger}"{cause}')
        yield from self._watch_answer()

    def _watch_answer(self, *, to_the_end: bool = False) -> Frames:
        """Watch an answer to its end, or until it waits for a gesture. Go along if led."""

        def done() -> bool:
            last = self.events[-1] if self.events else None
            if isinstance(last, LeftHanging) and last.time == self._simulation.time:
                return False  # a rule may answer that in the next tick
            return not self._activity or (self._is_users_turn and not to_the_end)

        for frame in self._user.wait(self._longest, done):
            yield frame
            if self._activity == "escorting" and self._user.distance > DISTANCE:
                self._user.step_toward(self._run.view.feet(NPC))
        yield from self._user.wait(1.0, lambda: not self._run.narrator.is_moving(NPC))
        if self._run.view.question:
            return
        if self._activity == "listening":
            self._note(f"{NPC}'s script waits for a gesture")
        elif self._activity == "offering":
            self._note(f"{NPC} holds out a hand")
        elif self._activity:
            self._note(f"{NPC} is still at it")

    def _note_limit(self, answer: Responded) -> None:
        key = answer.file, answer.rule
        rules = (*self._personality.rules, *self._world.gestures.responses)
        limit = next((rule.at_most for rule in rules if (rule.file, rule.number) == key), None)
        if limit and key not in self._limits_told:
            self._limits_told.add(key)
            self._note(f"in a crowd, only the first {limit} to react would answer so")

    @property
    def _activity(self) -> str | None:
        return self._run.view.activity(NPC)

    @property
    def _is_users_turn(self) -> bool:
        return self._activity in WAITING or self._run.view.question is not None

    @property
    def _engaged(self) -> bool:
        return self._run.view.engaged == NPC
