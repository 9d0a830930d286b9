"""Carries out a rule's steps, by the methods that scripts use."""

from collections import deque
from collections.abc import Sequence
from numbers import Real

from npc.behaviour.actions import asking
from npc.behaviour.actions.dialogue import Dialogue
from npc.behaviour.controller import NpcController
from npc.behaviour.decisions import Decision, Verdict
from npc.behaviour.rules.conditions import unmet
from npc.behaviour.rules.personality import Rule
from npc.behaviour.rules.questions import (
    ANY_GESTURE,
    LONGEST_REPLY,
    MOST_REPLIES,
    SILENCE,
    Answer,
    Question,
)
from npc.behaviour.rules.steps import THERE, Step, seconds_range
from npc.behaviour.rules.values import LONGEST_LINE, LONGEST_NAME, filled, key_in, parse_assignment
from npc.behaviour.rules.who import THEM
from npc.behaviour.situation import situation_of
from npc.interface import PersonId
from npc.scripting import Npc
from npc.scripting.knowing import find_person, remembered
from passerby_base.spelling import fold

LASTING_VERBS = ("follow", "lead", "go", "chase", "queue", "sit", "stay", "ask")
"""Steps that go on wherever the user looks, and that only a gesture interrupts."""
SCENE_VERBS = ("give", "take", "ask", "set", "open", "close", "queue", "sit", "stay")
"""Steps that the rest of a scene counts on, so that a response with one is not lightly dropped."""
GREETING_VERBS = {"shake hands": "handshake", "high five": "high_five"}
MOST_PENDING = 10_000
"""Steps. A question that asks itself before its last step would pile them up without end."""


def takes_over(rule: Rule) -> bool:
    """Whether a rule's answer may send an NPC somewhere, and so ends whatever else it was about."""
    return bool(rule.script or rule.verbs & {*LASTING_VERBS, "leave", "flee"})


class StepRunner:
    """Runs steps in order. A question puts those of its answer first, and some failures end it."""

    def __init__(self, controller: NpcController, steps: Sequence[Step]) -> None:
        self._controller = controller
        self._pending = deque(steps)
        self._dialogue = Dialogue(controller)
        self._actors: dict[str, PersonId | None] = {}

    async def run(self) -> None:
        controller, pending = self._controller, self._pending
        try:
            while 0 < len(pending) < MOST_PENDING:
                step = pending.popleft()
                controller.step = str(step)
                if not controller.rule.verbs.isdisjoint(GREETING_VERBS):
                    verbs = {later.verb for later in pending if not (later.actor or later.target)}
                    offered = verbs & GREETING_VERBS.keys()
                    controller.coming_greetings = {GREETING_VERBS[verb] for verb in offered}
                actor = await self._actor(step) if step.actor else controller
                if actor is None or not await self._take(actor, step):
                    return
                if self._dialogue.members and not any(later.actor for later in pending):
                    await actor.finish_clip()
                    self._end_dialogue()
        finally:
            self._end_dialogue()

    async def _actor(self, step: Step) -> NpcController | None:
        """The controller of whoever does a step. All who have steps to come are brought in too."""
        controller = self._controller
        self._actors.pop(THEM, None)  # it changes with each "pick"
        later = (each.actor for each in self._pending if each.actor not in ("", THEM))
        for words in dict.fromkeys((step.actor, *later)).keys() - self._actors.keys():
            self._actors[words] = find_person(controller, words)
        people = [
            person for _, person in sorted(self._actors.items()) if person and not person.is_user
        ]
        if len(people) < len(self._actors):
            missing = min(words for words, person in self._actors.items() if person not in people)
            controller.fail(f'"{missing}" is no NPC who is here')
            return None
        is_new = any(person.row not in self._dialogue.members for person in people)
        if is_new and not await self._dialogue.join(people):
            return None
        part = self._dialogue.part(self._actors[step.actor] or controller.me)
        part.step = controller.step
        return part

    def _end_dialogue(self) -> None:
        self._dialogue.end()
        self._actors = {}

    async def _take(self, controller: NpcController, step: Step) -> bool:
        """Do a step. Returns whether the rest, which was written for its success, may follow."""
        npc = Npc(controller)
        verb, argument, seconds, _, _ = step
        target = step.target or None
        method = getattr(npc, verb.replace(" ", "_"), None)
        match verb:
            case "follow" | "give up" if controller is not self._controller and not (
                argument or seconds
            ):
                controller.parts.cues.append((controller, step._replace(actor="")))
                await controller.next_step()
            case "wait":
                await npc.wait(*seconds_range(argument))
            case "play":
                await npc.play(argument, seconds)
            case "say":
                await npc.say(_filled(controller, argument) or argument, target)
            case "ask":
                return await self._ask(controller.rule.questions[fold(argument)])
            case "shake hands" | "high five" | "mirror" | "gesture":
                return await _answer_in_kind(npc, controller, step)
            case "look" | "go" | "lead" | "point":
                await _aim(npc, controller, verb, argument)
            case "follow":
                await npc.follow(target, float(argument) if argument else seconds)
            case "chase":
                return await npc.chase(target, seconds)
            case "pick":
                return await npc.pick(step.target)
            case "give" | "take" if method:
                thing = _filled(controller, argument, LONGEST_NAME).replace("=", " ").strip()
                if not thing or "{" in thing:
                    return controller.fail("nothing is remembered or set under that name")
                return bool(await method(thing, target))
            case "queue":
                return await npc.queue(argument)
            case "flee" | "hide" if method:
                await method(target, seconds)
            case "approach" | "step back" | "call" | "sit" | "stay" if method:
                await method(target)
            case "express" | "open" | "close" if method:
                await method(argument)
            case "raise":
                await npc.raise_event(argument)
            case "mood":
                npc.mood = argument
            case "set":
                change = parse_assignment(argument, verb)
                old = npc.variables.get(key_in(npc.variables, change.name))
                await npc.set(
                    change.name, change.result(old, lambda text: _filled(controller, text))
                )
            case "remember" | "count" | "forget":
                _change_memory(controller, verb, argument)
            case _ if method:
                await method()
            case _:
                raise NotImplementedError(f'the step "{verb}" is parsed, and never run')
        return True

    async def _ask(self, question: Question) -> bool:
        controller = self._controller
        board = controller.board
        now = situation_of(controller)
        possible = [answer for answer in question.answers if not unmet(answer.when, now)]
        shown = {
            answer.reply: _filled(controller, answer.reply, LONGEST_REPLY) or answer.reply
            for answer in possible
            if answer.reply
        }
        replies = list(dict.fromkeys(shown.values()))[:MOST_REPLIES]
        cues = {cue for answer in possible for cue in answer.on}
        gestures = cues - {ANY_GESTURE, SILENCE}
        line = _filled(controller, question.line) or question.line
        takes_any = ANY_GESTURE in cues
        reply = await asking.ask(
            controller, line, replies, gestures, question.wait, takes_any=takes_any
        )
        if reply is None:
            return False

        def covers(answer: Answer) -> bool:
            if reply.words:
                return shown.get(answer.reply or "") == reply.words
            return bool(
                {reply.gesture, ANY_GESTURE} & {*answer.on}
                if reply.gesture
                else SILENCE in answer.on
            )

        verdicts = []
        now = situation_of(controller)
        memory = board.memory(controller.row)
        for number, answer in enumerate(question.answers, 1):
            if covers(answer):
                cause = unmet(answer.when, now) or memory.bad_luck(answer.when.chance)
                verdicts.append(
                    Verdict(f"question {question.name}", number, False, cause, "answer")
                )
                if cause is None:
                    self._pending.extendleft(reversed(answer.steps))
                    break
        trigger = f"reply {reply.words}" if reply.words else reply.gesture or SILENCE
        by = controller.subject and controller.subject.name
        decision = Decision(board.time, controller.me.name, trigger, by, tuple(verdicts))
        board.decisions.add(controller.row, decision)
        return True


def _filled(controller: NpcController, text: str, longest: int = LONGEST_LINE) -> str:
    """A text with what is remembered, the world's variables, "them" and "me" in its braces."""
    if "{" not in text:
        return text
    board = controller.board
    people = {"me": controller.me, THEM: controller.them}
    labels = {word: board.directory.label(person) for word, person in people.items() if person}
    facts = board.memory(controller.row).recall(remembered(controller))
    return filled(text, facts, board.variables, labels, longest=longest).strip()


def _change_memory(controller: NpcController, verb: str, argument: str) -> None:
    change = parse_assignment(argument, verb)
    change = change._replace(written=_filled(controller, change.written))
    for facts in controller.board.memory(controller.row).affected(remembered(controller)):
        key = key_in(facts, change.name)
        known = facts.get(key)
        if verb == "forget":
            facts.pop(key, None)
        elif verb == "count":
            facts[key] = 1 + (known if isinstance(known, Real) else 0)
        else:
            facts[key] = change.result(known, str)


async def _aim(npc: Npc, controller: NpcController, verb: str, argument: str) -> None:
    """Look, go, lead or point."""
    method = getattr(npc, {"look": "look_at", "go": "go_to"}.get(verb, verb))
    if verb == "look" and argument in ("away", "ahead"):
        await getattr(npc, f"look_{argument}")()
    elif verb == "look" and argument in ("at event", "at user"):
        if argument == "at event" and controller.place:
            await npc.look_at(controller.place)
        else:
            controller.look_at(controller.user_id)
    elif argument == THERE and (verb == "look" or THERE not in controller.surroundings.places):
        if pointed := controller.board.memory(controller.row).pointed.get(controller.subject):
            await method(pointed)
    else:
        await method(argument.removeprefix("at ") if verb == "look" else argument or None)


async def _answer_in_kind(npc: Npc, controller: NpcController, step: Step) -> bool:
    """Greet, gesture, or copy a gesture. Returns False if a hand is left hanging."""
    trigger = controller.trigger
    if step.verb == "mirror":
        has_met = await npc.mirror(trigger.name if trigger.kind == "gesture" else "")
    else:
        has_met = await npc.gesture(
            GREETING_VERBS.get(step.verb, step.argument), step.target or None
        )
    other = controller.faced
    if not (has_met or controller.is_greeting_dropped) and controller.board.directory.is_here(
        other
    ):
        if other and other.row is not None:
            controller.board.trigger_by(other.row, controller.row, "left hanging")
        else:
            controller.board.trigger(controller.row, controller.user, "left hanging")
    return has_met
